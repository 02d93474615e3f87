native_source = custom_target(output: '_native.c', depfile: '_native.c.d', input: declared_headers,
  command: [host_python, declare, 'python', '@OUTPUT@', '@INPUT@'])

# It only converts arguments, and takes long to compile at -O3. In a wheel it holds the library.
python_extension = host_python.extension_module('_native', native_source,
  dependencies: [uni_export_dep, host_python.dependency()], link_args: '-Wl,--exclude-libs,ALL',
  c_args: '-Wno-missing-prototypes', override_options: ['optimization=1', 'warning_level=1'],
  install: true, install_tag: 'python-runtime', subdir: 'libuni')

modules = ['__init__.py', 'cantera.py', '_native.pyi', 'py.typed']
foreach name : ['analysis', 'callbacks', 'controller', 'dates', 'display', 'estimates',
                'export', 'learning', 'library', 'logs', 'model', 'observer', 'options', 'plots',
                'prediction', 'properties', 'stepping', 'system', 'tables', 'validation']
  modules += '_' + name + '.py'
endforeach
foreach name : modules
  host_python.install_sources('libuni' / name, subdir: 'libuni', pure: false,
                              install_tag: 'python-runtime')
endforeach
