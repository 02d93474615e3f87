sources += files(
  'calibrate.c',
  'filter_pass.c',
  'first_state.c',
  'forecast_batch.c',
  'interval.c',
  'kalman.c',
  'latent_moments.c',
  'observer.c',
  'predict.c',
  'record.c',
  'segment.c',
  'simulation.c',
)
