/* Detecting what went wrong in a controller's step. */
#ifndef UNI_CONTROL_CORE_ALERTS_H
#define UNI_CONTROL_CORE_ALERTS_H

#include "control/core/state.h"

/* Copies y into `measured`, with NaN for an unusable value, and checks it and the references
 * against the trained region. */
UNI_CORE void uni_mpc_check_measurement(uni_mpc *mpc, const double *y);

/* Checks that the set-points can be held, and that the plan keeps its limits, has converged and
 * has not stalled. */
UNI_CORE void uni_mpc_check_plan(uni_mpc *mpc);

#endif
