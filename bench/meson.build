# A benchmark is NAME.c, NAME.py or both, and one line here with the further dependencies of NAME.c.
benchmarks = {}
benchmarks += {'intervals': []}
benchmarks += {'perceptron': []}
benchmarks += {'plants': [], 'identification': []}
libsvm = cc.find_library('svm', has_headers: 'libsvm/svm.h', required: false)
with_libsvm = declare_dependency(dependencies: libsvm, compile_args: '-DHAVE_LIBSVM')
benchmarks += {'support_vectors': libsvm.found() ? [with_libsvm] : []}
benchmarks += {'terms': []}
with_own_systems = declare_dependency(
  compile_args: '-DBENCH_SYSTEMS="@0@"'.format(meson.current_source_dir() / 'systems'))
benchmarks += {'constants': [with_own_systems], 'grey_box': []}
benchmarks += {'from_python': []}
benchmarks += {'tables': [command_parts_dep], 'readers': []}
if gsl.found()
  cvode = cc.find_library('sundials_cvode', has_headers: 'cvode/cvode.h', required: false)
  classical_solvers = [command_parts_dep, declare_dependency(sources: 'precision_peers.c')]
  if cvode.found()
    sundials = [cvode, cc.find_library('sundials_core', required: false)]
    classical_solvers += declare_dependency(sources: 'precision_cvode.c', compile_args: '-DHAVE_CVODE',
                                            dependencies: sundials)
  endif
  benchmarks += {'experiments': [command_parts_dep]}
  benchmarks += {'training': [gsl], 'training_scale': [], 'large_network': [], 'defaults': [],
                 'short_learn': []}
  benchmarks += {'through_rk4': [], 'growth': [], 'dense': [], 'families': [], 'flame': []}
  benchmarks += {'stepping': [], 'commands': [command_parts_dep]}
  benchmarks += libzip.found() ? {'export': []} : {}
  with_systems = declare_dependency(
    compile_args: '-DSYSTEMS="@0@"'.format(meson.project_source_root() / 'docs/examples/systems'))
  benchmarks += {'choosing': [command_parts_dep, with_systems]}
  benchmarks += {'control': [declare_dependency(
    compile_args: '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()))]}
  benchmarks += {'precision': classical_solvers}
endif

fs = import('fs')
python = find_program('python3')
harness = declare_dependency(
  link_with: static_library('harness', 'harness.c', dependencies: uni_internal_dep),
  dependencies: uni_internal_dep)

programs = [libuni, executable('machine', 'machine.c', dependencies: harness)]
foreach name, needs : benchmarks
  if fs.exists(name + '.c')
    programs += executable(name, name + '.c', dependencies: [harness, needs])
    benchmark(name, programs[-1], timeout: 0)
  endif
  if fs.exists(name + '.py')
    benchmark(name, python, args: meson.current_source_dir() / name + '.py', timeout: 0)
  endif
endforeach
alias_target('benchmarks', programs, get_variable('uni_command', []),
             get_variable('libuni_export', []), get_variable('matlab_module', []))
