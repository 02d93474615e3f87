/* The state that a controller plans from, with the constant disturbances that make its tracking
 * offset-free (Pannocchia and Rawlings, 2003). In each step, with the Kalman filter's estimate xk,
 *
 *     c = state_gain (xk - F(x, u)),    x' = F(x, u) + c,
 *     drift += gain (c - drift),        bias += gain (y - H(x') - bias).
 *
 * With the drift added to F and the bias to H, the model stands still exactly where the plant does.
 *
 * Predictive control has a state gain of 1. Internal model control has 0, so that only the filtered
 * bias is fed back, unless the model has modes that are slower than that filter. Those would ring
 * on undamped, or grow under mismatch, so the state gain is raised until they fade as the filter
 * does. */
#ifndef UNI_CONTROL_CORE_DISTURBANCE_OBSERVER_H
#define UNI_CONTROL_CORE_DISTURBANCE_OBSERVER_H

#include "control/core/dynamics.h"

/* What is known of the state at the next measurement. */
typedef enum uni_start {
    UNI_START_UNKNOWN, /* or the filter predicts it */
    UNI_START_GUESSED, /* z is the mean of the filter's prior */
    UNI_START_GIVEN    /* z is exact */
} uni_start;

typedef struct uni_disturbance_observer {
    const uni_dynamics *dynamics;
    /* Gives the Kalman filter the measurement y, one step after the last under the inputs
     * `applied`, or starts it anew as `started` and `start` say. Returns its x, or NULL if it has
     * failed. */
    const double *(*filter)(const struct uni_disturbance_observer *estimate, double t,
                            const double *y, const double *applied);

    double gain; /* of the first-order filter on the disturbances */
    double state_gain;

    bool started;
    uni_start start;
    double *z; /* x and the last u */
    double *drift, *bias;
    double *y;
} uni_disturbance_observer;

/* Sets the drift and the bias to zero. */
static inline void uni_disturbance_observer_clear(uni_disturbance_observer *estimate)
{
    uni_fill(estimate->dynamics->states, 0, estimate->drift);
    uni_fill(estimate->dynamics->outputs, 0, estimate->bias);
}

static inline void uni_disturbance_observer_reset(uni_disturbance_observer *estimate)
{
    estimate->started = false;
    estimate->start = UNI_START_UNKNOWN;
    uni_disturbance_observer_clear(estimate);
}

static inline void uni_disturbance_observer_start_at(uni_disturbance_observer *estimate,
                                                     const double *x, uni_start start)
{
    uni_disturbance_observer_reset(estimate);
    uni_copy(estimate->dynamics->states, x, estimate->z);
    estimate->start = start;
}

/* NULL if there is none yet. */
static inline const double *uni_disturbance_observer_state(const uni_disturbance_observer *estimate)
{
    return estimate->started || estimate->start != UNI_START_UNKNOWN ? estimate->z : NULL;
}

/* Advances to t under the inputs `applied`, and takes in y. NaN marks a missing value; with none
 * present, an estimate that has not started stays so. False if the filter or the model fails. */
UNI_CORE bool uni_disturbance_observer_update(uni_disturbance_observer *estimate, double t,
                                              const double *y, const double *applied);

#endif
