/* The model's linearised step response in the middle of its trained region, from which a controller
 * takes its default horizon, filter and move weights. */
#ifndef UNI_CONTROL_STEP_RESPONSE_H
#define UNI_CONTROL_STEP_RESPONSE_H

#include "control/dynamics.h"

typedef struct uni_step_response {
    double t, *nominal; /* the operating point z: x, then u */
    double *scales;     /* the usual size of each entry of z, and then of each output */
    size_t horizon;     /* that covers the response */
    double filter;      /* the time constant of the disturbances' filter, in steps */
    /* outputs x inputs: how far an input's step of one scale moves an output within the horizon,
     * in scales, up to 1. */
    double *effects;
} uni_step_response;

uni_status uni_step_response_init(uni_step_response *response, uni_pool *pool,
                                  const uni_model *model, uni_dynamics *point);

#endif
