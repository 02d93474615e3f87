sources += files(
  'adams.c',
  'dynamics.c',
  'flow.c',
  'known.c',
  'mean.c',
  'methods.c',
  'narmax.c',
  'pattern.c',
  'roles.c',
  'runge_kutta.c',
  'scheme.c',
)
