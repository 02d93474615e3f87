/* From a controller's settings and its estimate of the state to the optimal control problem. */
#ifndef UNI_CONTROL_FORMULATION_H
#define UNI_CONTROL_FORMULATION_H

#include "control/workspace.h"

/* Fills in the default weights, and the problem's limits. Call it before either of the others. */
void uni_controller_resolve(uni_controller *controller);

/* Moves the steady-state target to this set-point, or as near as the output limits allow. */
void uni_controller_find_target(uni_controller *controller, double t, const double *setpoint);

/* Sets the start, the references, the weights and the terminal cost of the step at time t. */
void uni_controller_formulate(uni_controller *controller, double t);

#endif
