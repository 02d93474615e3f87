suites += ['mlp']
isa_suites += ['mlp']
