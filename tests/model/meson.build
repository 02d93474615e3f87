suites += ['limits', 'properties', 'stepping']
suites += gsl.found() ? ['integrate', 'integrate_gsl'] : ['integrate']
