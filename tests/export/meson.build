# These run the machine's own compiler, and load what it makes.
if not libzip.found() or meson.is_cross_build()
  subdir_done()
endif

suites += ['c99', 'cuda', 'files', 'loop', 'tolerance']
exporters = declare_dependency(
  link_with: export_part, dependencies: export_dependencies, link_args: '-Wl,--export-dynamic',
  compile_args: '-DEXAMPLE_SYSTEMS="@0@"'.format(meson.project_source_root() / 'docs/examples/systems'))
suite_dependencies += [zoo, libdl, exporters]

# Python is looked up when the tests run, so that an active virtual environment counts.
reference = executable('reference', 'reference.c', include_directories: '..',
                       dependencies: [zoo, exporters, uni_internal_dep])
foreach format : ['fmu', 'onnx']
  test('outside-' + format, find_program('env'),
       args: ['python3', files('outside.py'), format, uni_command, reference],
       depends: libuni_export, suite: ['export', 'long'], timeout: 600)
endforeach

if gsl.found()
  test('cortex-m4', find_program('env'), args: ['python3', files('cortex_m4.py'), uni_command],
       depends: libuni_export, suite: ['export', 'long'], timeout: 600)
endif
