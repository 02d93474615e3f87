suites += ['derivatives', 'narmax', 'orders']
suites += ['schedule']
isa_suites += ['schedule']
