sources += files(
  'draft.c',
  'memory.c',
  'names.c',
  'options.c',
  'options_by_name.c',
  'options_log.c',
  'options_tolerance.c',
  'random.c',
  'status.c',
  'structure.c',
  'team.c',
  'text.c',
)
