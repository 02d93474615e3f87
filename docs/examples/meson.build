# Each example is a test: it checks its own result.
examples = ['least_squares', 'log_to_loop']
examples += ['analyse', 'constants', 'forecast', 'integrate']
if gsl.found()
  examples += ['custom_approximator', 'earth_mars', 'pendulum', 'robertson']
endif

foreach name : examples
  test(name, executable('example-' + name, name + '.c', dependencies: [uni_dep, libm]),
       suite: 'examples', timeout: 600)
endforeach

# Examples that need another library as well.
cvode = cc.find_library('sundials_cvode', has_headers: 'cvode/cvode.h', required: false)
if gsl.found() and cvode.found()
  cvode = [cvode, cc.find_library('sundials_core', required: false)] # from SUNDIALS 7 on
  test('in_cvode', executable('example-in_cvode', 'in_cvode.c', dependencies: [uni_dep, libm, cvode]),
       suite: 'examples', timeout: 600)
endif
if gsl.found() and mpi.found()
  test('ranks', find_program('mpirun'),
       args: ['-n', '2', executable('example-ranks', 'ranks.c', dependencies: [uni_mpi_dep, libm])],
       env: {'OMPI_ALLOW_RUN_AS_ROOT': '1', 'OMPI_ALLOW_RUN_AS_ROOT_CONFIRM': '1',
             'OMPI_MCA_rmaps_base_oversubscribe': '1', 'OMPI_MCA_btl': 'self,vader',
             'OMPI_MCA_oob_tcp_if_include': 'lo', 'OMPI_MCA_plm': 'isolated'},
       suite: 'examples', timeout: 600)
endif

if gsl.found() and libzip.found() and not meson.is_cross_build()
  learnt_plant = custom_target(input: 'systems/driven-pendulum.ode', output: 'plant.json',
    command: [uni_command, 'learn', '@INPUT@', '--dt', '0.1', '--hidden', '12', '--forward-only',
              '--quiet', '-o', '@OUTPUT@'])
  exported_plant = custom_target(input: learnt_plant, output: ['plant.c', 'plant.h'],
    command: [uni_command, 'export', '@INPUT@', '--format', 'c', '--quiet', '-o', '@OUTPUT0@'],
    depends: libuni_export)
  test('firmware',
       executable('example-firmware', 'firmware.c', exported_plant, dependencies: libm,
                  build_by_default: false),
       suite: 'examples')
  fitted_heater = custom_target(input: 'logs/heater.csv', output: 'heater.json',
    command: [uni_command, 'fit', '@INPUT@', '--inputs', 'power', '--outputs', 'vessel', '--dt', '1',
              '--order', '2', '--members', '1', '--approximator', 'linear', '--quiet', '-o', '@OUTPUT@'])
  exported_loop = custom_target(input: fitted_heater, output: ['loop.c', 'loop.h'],
    command: [uni_command, 'export', '@INPUT@', '--format', 'c', '--controller', 'mpc', '--limit',
              'power=0:1', '--quiet', '-o', '@OUTPUT0@'],
    depends: libuni_export)
  test('controller',
       executable('example-controller', 'controller.c', exported_loop, dependencies: libm,
                  build_by_default: false, override_options: 'optimization=0'),
       suite: 'examples')
endif

if gsl.found() and not meson.is_cross_build()
  classical_hydrogen = custom_target(input: 'flame/hydrogen.ode', output: 'hydrogen.json',
    command: [uni_command, 'learn', '@INPUT@', '--dt', '1e-5', '--method', 'rodas4', '--patterns', '500',
              '--quiet', '-o', '@OUTPUT@'])
  test('flame',
       executable('example-flame', 'flame/flame.c', 'flame/chemistry.c', dependencies: [uni_dep, libm]),
       args: [classical_hydrogen, '128'], suite: 'examples')
endif
