# One file, installed as source, since each compiler has its own format for modules.
fortran_module = custom_target(output: 'uni.f90', depfile: 'uni.f90.d',
  input: [declared_headers, 'support.f90', 'systems.f90', 'models.f90', 'workspaces.f90', 'uni.f90'],
  command: [find_program('python3'), declare, 'fortran', '@OUTPUT@', '@INPUT@'],
  install: true, install_dir: get_option('includedir') / 'uni', install_tag: 'devel')
