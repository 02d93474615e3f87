suites += ['limits', 'stepping']
