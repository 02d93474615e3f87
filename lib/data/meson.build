sources += files('arrays.c', 'data.c', 'signals.c', 'spacing.c', 'system.c')
