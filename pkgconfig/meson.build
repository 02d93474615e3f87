# Left to itself, Meson would make every user need our dependencies' .pc files, and would name
# gsl.pc, whose gslcblas captures BLAS calls. So they are listed here, and only for static linking.
has_shared = get_option('default_library') != 'static'
has_static = get_option('default_library') != 'shared'

packages = [{
  'name': 'uni',
  'description': 'Universal numerical integrator: learn, simulate and control systems',
  'requires': [],
  'variables': ['fortran_source=${includedir}/uni/uni.f90'],
  'static_requires': [lapacke, blas, jansson],
  'static_flags': (gsl.found() ? ['-L' + gsl_folder, '-lgsl'] : []) + ['-pthread', '-lm'],
}]
if libzip.found()
  packages += {
    'name': 'uni-export',
    'description': 'Export libuni models as C, FMU or ONNX',
    'requires': ['uni = ' + meson.project_version()],
    'static_requires': [libzip],
    'static_flags': [],
  }
endif

foreach package : packages
  import('pkgconfig').generate(name: package['name'], description: package['description'],
    variables: package.get('variables', []),
    libraries: ['-L${libdir}', '-l' + package['name'], has_shared ? [] : package['static_flags']],
    requires: [package['requires'], has_shared ? [] : package['static_requires']],
    libraries_private: has_shared and has_static ? package['static_flags'] : [],
    requires_private: has_shared and has_static ? package['static_requires'] : [])
endforeach

# The CMake files find the rest from their own place, so an installed tree can be moved.
up_to_prefix = ''
foreach part : get_option('libdir').split('/')
  up_to_prefix += '/..'
endforeach
cmake_prefix = get_option('libdir').startswith('/') ? get_option('prefix') : '${_uni_libraries}' + up_to_prefix
foreach name : ['uniConfig.cmake', 'uniConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, format: 'cmake@',
    configuration: {'VERSION': meson.project_version(),
                    'HEADERS': cmake_prefix / get_option('includedir'),
                    'POINTER_SIZE': cc.sizeof('void *')},
    install_dir: get_option('libdir') / 'cmake/uni', install_tag: 'devel')
endforeach
