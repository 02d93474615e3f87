/* What internal model control adds to predictive control: its model runs in open loop. */
#ifndef UNI_CONTROL_INTERNAL_MODEL_H
#define UNI_CONTROL_INTERNAL_MODEL_H

#include "control/workspace.h"

/* Finds the model's spectral radius at this set-point, and refuses one at which it is unstable. */
uni_status uni_internal_model_accept(uni_controller *controller, const double *setpoint);

/* Sets the state gain of the estimate, for that radius and the present filter. */
void uni_internal_model_damp(uni_controller *controller);

#endif
