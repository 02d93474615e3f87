suites += ['observer', 'predict', 'validate']
suites += ['fit', 'fit_options']
