# The examples link plain programs against the library, and use every feature.
if (command_python.found() and gsl.found() and libzip.found() and not meson.is_cross_build() and
    get_option('b_sanitize') == 'none' and not get_option('b_coverage'))
  pages = ['README.md']
  foreach name : ['analysis', 'approximators', 'choosing', 'command', 'constants', 'control', 'cpp',
                  'export', 'files', 'firmware', 'flame', 'forecasting', 'fortran',
                  'identification', 'model-file', 'python', 'simulation', 'tolerance', 'training',
                  'tutorial']
    pages += 'docs' / name + '.md'
  endforeach
  foreach page : pages
    test(page, command_python, args: ['-B', files('pages.py'), root, meson.project_build_root(), page],
         depends: [uni_command, libuni_export], suite: 'manual', timeout: 600)
  endforeach
  test('pages', command_python, args: ['-B', files('test_pages.py')], suite: 'manual')
endif
