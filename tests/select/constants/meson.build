suites += ['constants/sensitivities', 'constants/estimates', 'constants/coverage']
isa_suites += ['constants/sensitivities']
long_suites += ['constants/coverage']
