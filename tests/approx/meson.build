suites += ['mlp']
