# The examples link plain programs against the library, and use every feature.
if (command_python.found() and gsl.found() and libzip.found() and not meson.is_cross_build() and
    get_option('b_sanitize') == 'none' and not get_option('b_coverage'))
  pages = ['README.md']
  pages += run_command('sh', '-c', 'cd ../.. && ls docs/*.md', check: true).stdout().split()
  foreach page : pages
    test(page, command_python, args: ['-B', files('pages.py'), root, meson.project_build_root(), page],
         depends: [uni_command, libuni_export], suite: 'manual', timeout: 600)
  endforeach
  test('pages', command_python, args: ['-B', files('test_pages.py')], suite: 'manual')
endif
