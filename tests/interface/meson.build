# The library as a whole: its layers, its exports, and how it behaves inside a host.
root = meson.project_source_root()
test('layers', find_program('layers.sh'), args: [root, folders, 'export'], suite: 'interface')
if not meson.is_cross_build()
  test('circles', find_program('circles.sh'), args: [root, meson.project_build_root()],
       depends: libuni, suite: ['interface', 'long'], timeout: 600)
  test('headers', find_program('headers.sh'), args: [root, libuni], suite: 'interface', timeout: 600)
endif

exporters = not libzip.found() ? [] : declare_dependency(
  link_with: export_part, dependencies: export_dependencies, compile_args: '-DWITH_EXPORT')
test('allocation',
  executable('test-allocation', 'failing.c',
             'allocation.c', 'allocation_analysis.c', 'allocation_constants.c',
             'allocation_equations.c', 'allocation_firmware.c', 'allocation_fit.c',
             'allocation_flow.c', 'allocation_pruning.c', 'allocation_region.c',
             'allocation_solver.c', 'allocation_structure.c', 'allocation_training.c',
             dependencies: [test_support, zoo, exporters],
             c_args: gsl.found() ? '-DWITH_GSL' : [], override_options: 'b_lto=false',
             link_args: ['-Wl,--wrap=calloc', '-Wl,--wrap=realloc', '-Wl,--wrap=free']),
  env: {'UNI_FAILED_STACKS': meson.current_build_dir() / 'failed-stacks',
        'ASAN_OPTIONS': 'quarantine_size_mb=1'}, # less memory to fork
  suite: 'interface', timeout: 1200, priority: 1) # the longest, so it starts first

test('traps', executable('test-traps', 'traps.c', dependencies: test_support,
                         c_args: gsl.found() ? '-DWITH_GSL' : []),
     suite: 'interface', timeout: 600)

test('version', executable('test-version', 'version.c', dependencies: test_support),
     suite: 'interface')

gslcblas = cc.find_library('gslcblas', required: false)
if gsl.found() and gslcblas.found() and has_comma_locale
  test('host',
    executable('test-host', 'host.c', '../support/main.c', include_directories: '..',
               dependencies: [gslcblas, gsl, uni_dep, check, comma_locale, libm]),
    suite: 'interface', timeout: 600)
endif
