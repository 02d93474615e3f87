sources += files(
  'autoregression.c',
  'block_function.c',
  'covariance.c',
  'estimate.c',
  'estimates.c',
  'feedback.c',
  'filter_error.c',
  'minimise.c',
  'nodes.c',
  'notices.c',
  'outliers.c',
  'problem.c',
  'realise.c',
  'remainder.c',
  'search.c',
  'shooting.c',
  'terms.c',
  'walk.c',
)
simd_sources += files(
  'condense_simd.c',
  'sensitivities_simd.c',
)
