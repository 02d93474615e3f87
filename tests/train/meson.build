suites += ['direct', 'examples', 'horizon', 'nist', 'optimisers', 'solver']
if gsl.found()
  suites += ['indirect', 'learn', 'ranks', 'rival', 'train']
endif
