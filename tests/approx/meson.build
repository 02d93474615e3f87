suites += ['mlp']
isa_suites += ['mlp']
suites += ['local', 'polynomial', 'svr']
