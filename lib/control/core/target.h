/* The steady-state target, which is the state and input that hold a set-point, and the terminal
 * cost of the distance from it.
 *
 * The target is a least-squares solution. In falling order of weight it meets the set-points, is a
 * steady state, and lies near the plant. So it exists even where no steady state does: at a motor's
 * set speed the angle keeps turning, and `moving` says so.
 *
 * In real time, the work on both is spread over steps. */
#ifndef UNI_CONTROL_CORE_TARGET_H
#define UNI_CONTROL_CORE_TARGET_H

#include "control/core/riccati.h"

/* What is known of the model from its linearised step response in the middle of its region. */
typedef struct uni_step_response {
    double t;
    const double *nominal; /* the operating point z: x, then u */
    const double *scales;  /* the usual size of each entry of z, and then of each output */
    size_t horizon;        /* that covers the response */
    /* outputs x inputs: how far an input's step of one scale moves an output within the horizon,
     * in scales, up to 1. */
    const double *effects;
} uni_step_response;

typedef struct uni_target {
    const uni_step_response *response;
    const uni_control_problem *problem;

    bool found;
    bool settled; /* its iterations have converged */
    bool limited; /* an input's limit keeps it from being steady */
    double *z, *y, *jacobians;
    bool *moving; /* for each output: it does not stand still there */

    double *triangle, *row, *step, *defect;
    bool *fixed;

    /* The Riccati equation, with the Jacobians and the weights for which it is iterated. */
    uni_riccati tail;
    double *terminal;
    double multiple;
    size_t summed, in_terminal; /* the stages in tail.cost_to_go, and in `terminal` */
    bool summing;
} uni_target;

/* What a target is sought for. */
typedef struct uni_target_request {
    double t;
    const double *setpoint, *weights; /* of each output; NaN: none */
    const double *near;               /* a z = (x, u), whose measured disturbances are kept */
    bool keeps_inputs;                /* and so are its other inputs */
    size_t iterations;
} uni_target_request;

/* Moves the target, under the problem's limits, drift and bias. Sets `found`. */
UNI_CORE void uni_target_find(uni_target *target, const uni_target_request *request);

/* Whether Jacobians differ notably from those at the target. */
UNI_CORE bool uni_target_slopes_differ(const uni_target *target, const double *jacobians);

/* A multiple of the cost of all further stages, each with these weights on its rows; NULL without
 * a target. It is found anew only when the model's slopes have changed. */
UNI_CORE const double *uni_target_terminal_cost(uni_target *target, const double *weights,
                                                double multiple);

#endif
