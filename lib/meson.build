# Each folder adds to these, and includes only the folders before it.
sources = []
simd_sources = []
folders = ['base', 'kernel', 'optimise', 'program', 'approx', 'interpreter', 'equations', 'flow',
           'data', 'truth',
           'scheme', 'model', 'integrate', 'train', 'estimate', 'analyse', 'select', 'control',
           'store']
foreach folder : folders
  subdir(folder)
endforeach

private_headers = [public_headers, include_directories('.')]
library_dependencies = [blas, lapacke, gsl, jansson, threads, libm]

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512f', '-mavx512dq', '-mavx512vl', '-mfma', '-mprefer-vector-width=512'],
  }
endif

# A subproject inherits its parent's build type, and unoptimised kernels are of no use to it.
optimised = meson.is_subproject() and get_option('optimization') == '0' ? ['optimization=3'] : []

# The objects are compiled once, for the shared library, the static one and the tests.
parts = [static_library('portable', sources,
  include_directories: private_headers, dependencies: library_dependencies,
  gnu_symbol_visibility: 'hidden', pic: true,
  override_options: optimised)]
foreach name, flags : instruction_sets
  parts += static_library(name, simd_sources,
    c_args: flags + ['-DUNI_ISA_SUFFIX=' + name, '-ffp-contract=fast', '-fopenmp-simd'],
    include_directories: private_headers, gnu_symbol_visibility: 'hidden', pic: true,
    override_options: optimised)
endforeach

version_script = meson.current_source_dir() / 'libuni.map'
libuni = library('uni',
  link_whole: parts,
  dependencies: library_dependencies,
  link_args: '-Wl,--version-script=' + version_script,
  link_depends: version_script,
  version: meson.project_version(), soversion: '0',
  install: true)

uni_dep = declare_dependency(link_with: libuni, include_directories: public_headers)
meson.override_dependency('uni', uni_dep)
uni_internal_dep = declare_dependency(
  link_with: parts, include_directories: private_headers, dependencies: library_dependencies)

# The companion is built beside libuni.so, as it is installed: the command looks for it there.
if libzip.found()
  subdir('export')
  # These keep no state, so the companion has its own copies and libuni.so need not export them.
  stateless = files('approx/lower.c', 'base/draft.c', 'base/memory.c', 'base/text.c',
                    'control/core/layout.c',
                    'program/functions.c', 'program/writer.c', 'store/replace.c')

  export_version_script = meson.current_source_dir() / 'export/libuni-export.map'
  libuni_export = library('uni-export', stateless,
    link_whole: export_part, link_with: libuni, dependencies: export_dependencies,
    include_directories: private_headers, gnu_symbol_visibility: 'hidden',
    link_args: '-Wl,--version-script=' + export_version_script,
    link_depends: export_version_script,
    version: meson.project_version(), soversion: '0',
    install: true)

  uni_export_dep = declare_dependency(link_with: libuni_export, dependencies: uni_dep)
  meson.override_dependency('uni-export', uni_export_dep)
endif

if mpi.found()
  subdir('mpi')
endif
