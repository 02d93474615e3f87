sources += files(
  'adapter.c',
  'alerts.c',
  'controller.c',
  'disturbance_observer.c',
  'dynamics.c',
  'formulation.c',
  'initial_plan.c',
  'planner.c',
  'qp.c',
  'remainder.c',
  'riccati.c',
  'rls.c',
  'settings.c',
  'step_response.c',
  'supervisor.c',
  'target.c',
)
simd_sources += files(
  'riccati_simd.c',
)
