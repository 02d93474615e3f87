# The examples learn from equations. A sanitized library cannot be linked by plain programs.
is_installable = (gsl.found() and not meson.is_cross_build() and not meson.is_subproject() and
                  get_option('b_sanitize') == 'none')
staged = find_program('staged.sh')
staging = {
  'BUILD': meson.project_build_root(),
  'LIBDIR': get_option('prefix') / get_option('libdir'),
  'BINDIR': get_option('prefix') / get_option('bindir'),
  'CFLAGS': get_option('b_coverage') ? '--coverage' : '',
}
installed_targets = [libuni, get_variable('libuni_export', []), get_variable('libuni_mpi', []),
                     uni_command, matlab_module, zip_module, fortran_module,
                     get_variable('python_extension', [])]
if is_installable
  test('installed', staged, args: files('use.sh'), env: staging, depends: installed_targets,
       suite: 'install', timeout: 600)
endif
