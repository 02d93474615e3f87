suites = gsl.found() ? ['compare', 'patterns', 'plant'] : ['without_gsl']
