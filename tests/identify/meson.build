suites += ['observer', 'predict', 'validate']
