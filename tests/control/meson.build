suites = ['adapting', 'fitted', 'optimum', 'safety', 'tracking']
