suites += ['data']
