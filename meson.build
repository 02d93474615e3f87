project('libuni', 'c',
  version: '0.2.0',
  license: 'BSD-3-Clause',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-DUNI_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
                             '-fno-math-errno'),
  language: 'c')

libm = cc.find_library('m', required: false)
threads = dependency('threads')
jansson = dependency('jansson')
blas = dependency(get_option('blas'))
# Some providers bundle LAPACKE.
lapacke = cc.has_function('LAPACKE_dpotrf_work', dependencies: blas) ? [] : dependency('lapacke')

# gsl.pc also names gslcblas, which would capture BLAS calls: take libgsl alone.
gsl = dependency('gsl', required: get_option('gsl'))
if gsl.found()
  gsl_folder = gsl.get_variable('libdir')
  gsl = declare_dependency(
    dependencies: [gsl.partial_dependency(compile_args: true, includes: true),
                   cc.find_library('gsl', dirs: gsl_folder)])
endif

libzip = dependency('libzip', version: '>=1.7', required: get_option('export'))
mpi = dependency('mpi', language: 'c', required: get_option('mpi'))

public_headers = include_directories('include')
install_subdir('include/uni', install_dir: get_option('includedir'),
               exclude_files: ['cpp/.clang-format'] + (mpi.found() ? [] : ['mpi.h']) +
                              (libzip.found() ? [] : ['export.h']),
               install_tag: 'devel')

subdir('lib')
subdir('pkgconfig')

# Python's and Fortran's declarations are made from the headers, so neither can fall behind.
declare = files('tools/bindings/declare.py')
declared_headers = files('include/uni/uni.h', libzip.found() ? 'include/uni/export.h' : [])
subdir('fortran')

host_python = import('python').find_installation('python3', modules: 'cffi',
  required: get_option('python').require(libzip.found(), error_message: 'it needs -Dexport'))
if host_python.found()
  subdir('python')
endif

# A subproject builds only the libraries, unless more is asked for.
with_command = get_option('command').disable_auto_if(meson.is_subproject()).allowed()
if with_command
  subdir('tools/uni')
endif

check = dependency('check', required: get_option('tests').require(with_command,
  error_message: 'the tests need the command'))
if check.found()
  subdir('tests')
  subdir('docs/examples')
endif
subdir('docs')
if get_option('bench')
  subdir('bench')
endif
