suites = ['adapting', 'aims', 'fitted', 'optimum', 'safety', 'tracking']
