sources += files('adams.c', 'dynamics.c', 'frame.c', 'functions.c', 'mean.c', 'methods.c',
                 'narmax.c', 'pattern.c', 'roles.c', 'runge_kutta.c', 'schedule.c', 'scheme.c',
                 'writer.c')
simd_sources += files('interpreter_simd.c', 'schedule_simd.c')
