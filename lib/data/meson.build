sources += files('arrays.c', 'data.c', 'signals.c', 'system.c')
