# Each folder lists its Check suites in `suites`. All are linked against the library's objects,
# so that they can reach its private functions.
test_support = declare_dependency(
  link_with: static_library('test-support', 'support/main.c', 'support/specimens.c',
                            'support/systems.c', 'support/untrained.c',
                            dependencies: [check, uni_internal_dep]),
  include_directories: include_directories('.'),
  dependencies: [check, uni_internal_dep])

zoo = declare_dependency(link_with: static_library('zoo', 'support/folder.c', 'support/zoo.c',
                                                   'support/untrained.c',
                                                   dependencies: [check, uni_internal_dep]))

# Suites that are also in `isa_suites` run again on each lesser instruction set, and on the AVX-512
# logic, emulated: its objects take the place of the baseline's.
vector_functions = files('kernel/functions_simd.c')
other_isas = host_machine.cpu_family() == 'x86_64' ? ['baseline', 'avx2'] : []
# With sanitizers, the emulation would take minutes to compile.
emulates = other_isas.length() > 0 and get_option('b_sanitize') == 'none'
emulated_avx512 = not emulates ? [] : static_library(
  'emulated-avx512', simd_sources, vector_functions,
  c_args: ['-include', meson.current_source_dir() / 'support/emulated_avx512.h',
           '-DUNI_ISA_SUFFIX=baseline', '-fopenmp-simd', '-Wno-psabi'],
  include_directories: private_headers, override_options: 'optimization=1')

# The suite `long` has the studies of accuracy, whose code other suites run too, and the tests whose
# time goes to other people's tools. .ci/run leaves it out under the sanitizers.
long_suites = ['cuda', 'fit_hard', 'indirect', 'learn', 'learning']

foreach folder : folders + ['export', 'command']
  suites = []
  isa_suites = []
  suite_dependencies = []
  subdir(folder)
  foreach name : suites
    program = executable('test-@0@-@1@'.format(folder, name.replace('/', '-')),
                         folder / name + '.c',
                         dependencies: [test_support, suite_dependencies])
    test(name, program, suite: [folder] + (name in long_suites ? ['long'] : []),
         timeout: 600)
    if name in isa_suites and other_isas.length() > 0
      foreach isa : other_isas
        test(name + '-' + isa, program, env: {'UNI_ISA': isa}, suite: folder, timeout: 600)
      endforeach
    endif
    if name in isa_suites and emulates
      test(name + '-emulated-avx512',
        executable(program.name() + '-emulated',
                   objects: program.extract_all_objects(recursive: false),
                   link_whole: emulated_avx512, dependencies: [test_support, suite_dependencies]),
        env: {'UNI_ISA': 'baseline'}, suite: folder, timeout: 600)
    endif
  endforeach
endforeach

subdir('interface')
subdir('fuzz')
subdir('manual')
subdir('install')
subdir('hosts')
