sources += files('memory.c', 'random.c', 'status.c', 'team.c', 'text.c')
