sources += files(
  'adam.c',
  'bounded.c',
  'genetic.c',
  'lbfgs.c',
  'least_squares.c',
  'marquardt.c',
  'minimise.c',
  'search.c',
  'session.c',
  'solver.c',
)
