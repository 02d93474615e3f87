/* The model's linearised step response in the middle of its trained region, from which a controller
 * takes its default horizon, filter and move weights. */
#ifndef UNI_CONTROL_STEP_RESPONSE_H
#define UNI_CONTROL_STEP_RESPONSE_H

#include "control/core/target.h"
#include "control/loop_model.h"

uni_status uni_step_response_init(uni_step_response *response, uni_pool *pool,
                                  const uni_model *model, const uni_dynamics *dynamics);

/* The default time constant of the disturbances' filter. */
double uni_default_filter(const uni_step_response *response, const uni_model *model);

#endif
