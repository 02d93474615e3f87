suites = ['chart', 'date', 'equations', 'number', 'table']
# Tables of cases leave their last fields to the defaults.
suite_dependencies = [command_parts_dep,
                      declare_dependency(compile_args: '-Wno-missing-field-initializers')]
