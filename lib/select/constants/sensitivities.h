/* Integrating a block of lanes (kernel/isa.h), each with steps of its own, together with the
 * variational equations
 *
 *     S' = (df/dx) S + df/dp.
 *
 * Both take the same steps, which the error of x alone chooses. So S is the derivative of the
 * computed x: Bock's internal numerical differentiation. */
#ifndef UNI_SELECT_CONSTANTS_SENSITIVITIES_H
#define UNI_SELECT_CONSTANTS_SENSITIVITIES_H

#include "select/constants/block_function.h"

enum {
    UNI_MOST_SHOT_LANES = 32,
    UNI_MOST_SHOT_STAGES = 7
};

typedef struct uni_lane_values {
    _Alignas(64) double of[UNI_MOST_SHOT_LANES];
} uni_lane_values;

/* A slope in an input, times `factor` unless that is NULL, adds to one column of a result. */
typedef struct uni_input_slope {
    size_t result, column;
    const double *values, *factor;
} uni_input_slope;

/* A function, and how its slopes carry the columns of x to those of its results. */
typedef struct uni_chain_rule {
    uni_block_function function;
    size_t state_slope_count;
    uni_block_slope *state_slopes; /* by result */
    size_t *counts;                /* of those, in each result */
    size_t forcing_count;
    uni_input_slope *forcings;
} uni_chain_rule;

/* An input of f that is `value` at the start, and rises at `rate`. */
typedef struct uni_ramp {
    double *input;
    const double *value, *rate;
} uni_ramp;

typedef struct uni_sensitivities {
    size_t states, lanes;
    size_t columns; /* x itself, and then each direction of S */
    double *y;      /* row i * columns + c of a block */
    uni_chain_rule f;
    size_t ramp_count;
    uni_ramp *ramps;

    double *absolute, *relative; /* the tolerances of each state in one step */
    size_t most_attempts;        /* in one call */

    /* The cheapest explicit method is tried first, and a step that fails moves on to one of a
     * higher order. Where that would need many steps to stay stable, a linearly implicit one takes
     * over. The caller sets these back. */
    size_t method;
    bool stiff;
    uni_lane_values step; /* to try next */

    double *point, *stages; /* like y: one, and UNI_MOST_SHOT_STAGES */
    double *factors;        /* states x states x lanes */
    size_t evaluations;     /* of f, so far */
} uni_sensitivities;

typedef struct uni_sensitivity_kernels {
    /* From the times `t` by `lengths`, which may be 0. `*reached` is false if a lane did not get
     * there. Fails only if a C function does. */
    uni_status (*advance)(uni_sensitivities *self, const double *t, const double *lengths,
                          bool *reached);

    /* The columns of a function that has been run at `y`, each lane's times its `scale`. */
    void (*chain)(const uni_sensitivities *self, const uni_chain_rule *chain, const double *y,
                  const double *scale, double *results);
} uni_sensitivity_kernels;

UNI_DECLARE_PER_ISA(uni_sensitivity_kernels, uni_sensitivity);

#endif
