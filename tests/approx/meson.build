suites += ['mlp']
isa_suites += ['mlp']
suites += ['custom', 'local', 'pairs', 'paraconsistent', 'polynomial', 'svr']
isa_suites += ['local', 'paraconsistent', 'polynomial']
if gsl.found()
  suites += ['learning']
endif
