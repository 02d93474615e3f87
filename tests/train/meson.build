suites += ['nist']
