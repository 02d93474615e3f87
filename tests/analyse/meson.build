suites += ['validate']
suites += ['step_errors']
suites += ['analysis', 'linearisation']
suite_dependencies += zoo
