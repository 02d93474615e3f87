suites = ['adapting', 'optimum', 'safety', 'tracking']
