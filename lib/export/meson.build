# The companion library. It reads models through libuni's private headers.

# C text that goes into the exports, as string literals: templates, and the library's own cores.
texts = {'templates.h': {}}
foreach name : ['arithmetic.c', 'controller.c', 'controller.h', 'declarations.h', 'differences.c',
                'filter.c', 'flow.c', 'fmi.c', 'fmu.c', 'fmu_controller.c', 'fmu_model.c', 'fmu_state.c',
                'functions.c', 'leaves.c', 'observer.c', 'observer.h', 'preamble.c', 'region.c',
                'solver.c', 'strips.c', 'vectors.c']
  texts += {'templates.h': texts['templates.h'] +
            {'UNI_TEMPLATE_' + name.underscorify().to_upper(): ['templates' / name + '.in']}}
endforeach
controller_core = []
foreach name : ['dynamics.h', 'problem.h', 'riccati.h', 'sweep.h', 'qp.h', 'qp.c', 'smoothing.h',
                'smoothing.c', 'planner.h', 'planner.c', 'target.h', 'target.c',
                'disturbance_observer.h', 'disturbance_observer.c', 'state.h', 'layout.h',
                'layout.c', 'formulation.h', 'formulation.c', 'alerts.h', 'alerts.c', 'search.h',
                'search.c', 'mpc.h', 'mpc.c']
  controller_core += '../control/core' / name
endforeach
texts += {'cores.h': {
  'UNI_CORE_OF_OBSERVER': ['../base/numbers.h', '../estimate/core/freestanding.h',
                           '../estimate/core/kalman.h', '../estimate/core/kalman.c'],
  'UNI_CORE_OF_CONTROLLER': controller_core}}
foreach header, macros : texts
  literals = configuration_data()
  foreach macro, paths : macros
    text = ''
    foreach path : paths
      text += import('fs').read(path) + (header == 'cores.h' ? '\n' : '')
    endforeach
    literals.set(macro,
      '"' + text.replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n') + '"')
  endforeach
  configure_file(output: header, configuration: literals)
endforeach

export_dependencies = [libzip, jansson, libm]
export_part = static_library('export',
  files('c99.c', 'code.c', 'code_blocks.c', 'code_controller.c', 'code_cores.c', 'code_flow.c',
        'code_leaves.c', 'code_model.c', 'code_observer.c', 'code_program.c', 'code_single.c',
        'code_subroutine.c', 'compile.c', 'exported_model.c', 'fmu.c', 'fmu_description.c', 'onnx.c',
        'onnx_functions.c', 'onnx_nodes.c', 'onnx_program.c', 'protobuf.c', 'registers.c', 'zip.c'),
  include_directories: private_headers, dependencies: export_dependencies,
  gnu_symbol_visibility: 'hidden', pic: true)
