suites += ['options', 'team']
