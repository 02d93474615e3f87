# The examples learn from equations. A sanitized library cannot be linked by plain programs.
if gsl.found() and not meson.is_cross_build() and not meson.is_subproject() and get_option('b_sanitize') == 'none'
  test('installed', find_program('staged.sh'),
       args: [meson.project_build_root(), get_option('prefix') / get_option('libdir'),
              get_option('prefix') / get_option('bindir')],
       env: {'CFLAGS': get_option('b_coverage') ? '--coverage' : ''},
       depends: [libuni, get_variable('libuni_export', []), get_variable('libuni_mpi', []),
                 uni_command, matlab_module],
       suite: 'install', timeout: 600)
endif
