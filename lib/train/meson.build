sources += files(
  'adam.c',
  'lbfgs.c',
  'marquardt.c',
  'minimise.c',
  'session.c',
  'solver.c',
)
