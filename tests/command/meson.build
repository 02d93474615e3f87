suites = ['chart', 'date',   'number', 'table']
# Tables of cases leave their last fields to the defaults.
suite_dependencies = [command_parts_dep,
                      declare_dependency(compile_args: '-Wno-missing-field-initializers')]

# The command as users call it. These need only Python's standard library.
scripts = ['analyse', 'constants', 'control', 'equations', 'files', 'learn', 'logs', 'outputs',
           'simulate', 'stamps', 'tables', 'tolerance', 'usage', 'validate']
scripts += libzip.found() ? ['export'] : []
command_python = find_program('python3', required: false)
if command_python.found() and meson.can_run_host_binaries() and not meson.is_cross_build()
  foreach name : scripts
    test('uni-' + name, command_python, args: ['-B', files('test_@0@.py'.format(name))],
         env: {'UNI_COMMAND': uni_command.full_path(), 'UNI_HAS_GSL': gsl.found().to_string(),
               'UNI_HAS_MATIO': matio.found().to_string(),
               'UNI_HAS_ZIP': libzip.found().to_string()},
         depends: [uni_command, matlab_module, zip_module, get_variable('libuni_export', [])],
         suite: 'command', timeout: 600)
  endforeach
endif
