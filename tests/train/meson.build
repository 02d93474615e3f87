suites += ['nist']
suites += ['horizon']
