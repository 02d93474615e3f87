sources += files(
  'adam.c',
  'blocks.c',
  'direct.c',
  'direct_normal.c',
  'direct_objective.c',
  'direct_project.c',
  'direct_start.c',
  'examples.c',
  'lbfgs.c',
  'marquardt.c',
  'minimise.c',
  'session.c',
  'solver.c',
  'step.c',
  'step_chain.c',
)
sources += files('horizon.c', 'horizon_curvature.c', 'horizon_normal.c', 'horizon_shots.c',
                 'horizon_train.c', 'horizon_walk.c')
