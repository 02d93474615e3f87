suites += ['observer', 'predict', 'validate']
suites += ['candidate', 'fit', 'fit_hard', 'fit_options']
