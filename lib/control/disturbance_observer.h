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
#ifndef UNI_CONTROL_DISTURBANCE_OBSERVER_H
#define UNI_CONTROL_DISTURBANCE_OBSERVER_H

#include "control/dynamics.h"

#include <uni/observer.h>

typedef struct uni_disturbance_observer {
    uni_dynamics *point;
    uni_observer *observer;
    double gain; /* of the first-order filter on the disturbances */
    double state_gain;
    bool started;
    double *z; /* x and the last u */
    double *drift, *bias;
    double *y;
} uni_disturbance_observer;

/* A Kalman filter with some process noise even if the model fitted its log perfectly: the plant may
 * since have changed. */
uni_status uni_loop_observer_create(uni_observer **observer, const uni_model *model);

/* uni_observer_update_held(), for a `t` that may be read from a clock: a call that comes a little
 * early or late still stands for whole steps of the model. */
uni_status uni_loop_observer_update(uni_observer *observer, double t, const double *y,
                                    const double *applied);

uni_status uni_disturbance_observer_init(uni_disturbance_observer *estimate, uni_pool *pool,
                                         const uni_model *model, uni_dynamics *point);
void uni_disturbance_observer_reset(uni_disturbance_observer *estimate);

/* Sets the drift and the bias to zero. */
void uni_disturbance_observer_clear(uni_disturbance_observer *estimate);

/* Sets the state gain of internal model control, for a model with this spectral radius. */
void uni_disturbance_observer_damp(uni_disturbance_observer *estimate, double spectral_radius);

/* Advances to t under the inputs `applied`, and takes in y. NaN marks a missing value; with none
 * present, an estimate that has not started stays so. */
uni_status uni_disturbance_observer_update(uni_disturbance_observer *estimate, double t,
                                           const double *y, const double *applied);

#endif
