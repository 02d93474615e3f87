suites += ['reader', 'derivatives', 'models', 'outputs']
isa_suites += ['derivatives']
