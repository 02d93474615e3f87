suites += ['candidate', 'ensemble', 'fit', 'fit_dirty', 'fit_hard', 'fit_known', 'fit_options', 'interrupt', 'region',
           'report', 'selector', 'tolerance']
if gsl.found()
  suites += ['learn', 'candidates']
endif
subdir('constants')
