mpi_version_script = meson.current_source_dir() / 'libuni-mpi.map'
libuni_mpi = library('uni-mpi', 'communicator.c',
  dependencies: [uni_dep, mpi],
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,--version-script=' + mpi_version_script,
  link_depends: mpi_version_script,
  version: meson.project_version(), soversion: '0',
  install: true)
uni_mpi_dep = declare_dependency(link_with: libuni_mpi, dependencies: [uni_dep, mpi])
meson.override_dependency('uni-mpi', uni_mpi_dep)

import('pkgconfig').generate(name: 'uni-mpi', description: 'libuni across MPI ranks; use with mpicc',
                             libraries: ['-L${libdir}', '-luni-mpi'], requires: 'uni')
