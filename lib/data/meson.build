sources += files(
  'angles.c',
  'arrays.c',
  'data.c',
  'grid.c',
  'resample.c',
  'signals.c',
  'spacing.c',
  'system.c',
  'system_text.c',
)
