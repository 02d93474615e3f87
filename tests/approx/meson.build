suites += ['mlp']
isa_suites += ['mlp']
suites += ['custom', 'local', 'pairs', 'polynomial', 'svr']
isa_suites += ['polynomial']
if gsl.found()
  suites += ['learning']
endif
