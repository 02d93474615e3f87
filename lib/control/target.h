/* The steady-state target, which is the state and input that hold a set-point, and the terminal
 * cost of the distance from it.
 *
 * The target is a least-squares solution. In falling order of weight it meets the set-points, is a
 * steady state, and lies near the plant. So it exists even where no steady state does: at a motor's
 * set speed the angle keeps turning, and `moving` says so. */
#ifndef UNI_CONTROL_TARGET_H
#define UNI_CONTROL_TARGET_H

#include "control/problem.h"
#include "control/step_response.h"

typedef struct uni_target {
    uni_dynamics *point;
    const uni_step_response *response;
    const uni_control_problem *problem;

    bool found;
    double *z, *y;
    bool *moving; /* for each output: it does not stand still there */
    bool limited; /* an input's limit keeps it from being steady */

    double *triangle, *row, *step, *defect;
    bool *fixed;

    uni_riccati tail;
    double *terminal, *zeros;
    double *last_jacobians; /* for which `terminal` was found */
    double last_multiple;
} uni_target;

uni_status uni_target_init(uni_target *target, uni_pool *pool, uni_dynamics *point,
                           const uni_step_response *response, const uni_control_problem *problem);

/* Moves the target to these set-points (NaN: none) with their weights, under the problem's limits,
 * drift and bias, and leaves `point` linearised there. `near` is a z = (x, u), whose measured
 * disturbances are kept. Sets `found`. */
void uni_target_find(uni_target *target, double t, const double *setpoint, const double *weights,
                     const double *near);

/* Sets `terminal` to a multiple of the cost of all further stages, each with these weights on its
 * rows; zero without a target. It is found anew only when the model's slopes have changed. */
void uni_target_terminal_cost(uni_target *target, const double *weights, double multiple);

/* The spectral radius of dF/dx at the target. */
double uni_target_spectral_radius(uni_target *target);

#endif
