suites += ['derivatives', 'narmax', 'orders']
