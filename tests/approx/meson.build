suites += ['mlp']
isa_suites += ['mlp']
suites += ['custom', 'local', 'pairs', 'polynomial', 'svr']
if gsl.found()
  suites += ['learning']
endif
