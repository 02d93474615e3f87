/* Detecting what went wrong in a controller's step. It is put into words only on request. */
#ifndef UNI_CONTROL_ALERTS_H
#define UNI_CONTROL_ALERTS_H

#include "control/workspace.h"

/* Copies y into `measured`, with NaN for an unusable value, and checks it and the references
 * against the trained region. */
void uni_controller_check_measurement(uni_controller *controller, const double *y);

/* Checks that the set-points can be held, and that the plan keeps its limits and has converged. */
void uni_controller_check_plan(uni_controller *controller);

#endif
