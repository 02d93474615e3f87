sources += files('assemble.c', 'batch.c', 'compare.c', 'describe.c', 'integrator.c', 'jacobian.c', 'model.c',
                 'properties.c', 'stepper.c', 'stride.c', 'trajectory.c')
sources += files('bind_custom.c')
