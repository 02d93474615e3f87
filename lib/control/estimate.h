/* The state that a controller plans from, and the mismatch that keeps its tracking offset-free.
 *
 * A model runs beside the plant under the same inputs, and each step pulls it some way towards the
 * observer's estimate. What the pull adds is filtered into a drift of the state, and what it leaves
 * between measured and modelled output into a bias. With both, the model stands still exactly where
 * the plant does, whatever their difference.
 *
 * Predictive control pulls all the way. Internal model control does not pull, so only the filtered
 * bias is fed back, unless the model has modes that are slower than the filter. Those would ring
 * on undamped, or grow under mismatch, so they are pulled until they fade as the filter does.
 */
#ifndef UNI_CONTROL_ESTIMATE_H
#define UNI_CONTROL_ESTIMATE_H

#include "control/dynamics.h"

#include <uni/observer.h>

typedef struct uni_estimate {
    uni_dynamics *point;
    uni_observer *observer;
    double gain; /* of the filter, in each step */
    double pull;
    bool started;
    double *z, *drift, *bias;
    double *y;
} uni_estimate;

/* An observer that heeds its measurements even if the model fitted its log perfectly: the plant may
 * since have changed. */
uni_status uni_wary_observer(uni_observer **observer, const uni_model *model);

/* uni_observer_update_held(), for a `t` that may be read from a clock: a call that comes a little
 * early or late still stands for whole steps of the model. */
uni_status uni_observe_in_step(uni_observer *observer, double t, const double *y,
                               const double *applied);

uni_status uni_estimate_init(uni_estimate *estimate, uni_pool *pool, const uni_model *model,
                             uni_dynamics *point);
void uni_estimate_reset(uni_estimate *estimate);
void uni_estimate_drop_mismatch(uni_estimate *estimate);

/* Sets the pull of internal model control, for a model with this spectral radius. */
void uni_estimate_pull_slow_modes(uni_estimate *estimate, double growth);

/* Advances to t under the inputs `applied`, and takes in y. NaN marks a missing value; with none
 * present, an estimate that has not started stays so. */
uni_status uni_estimate_update(uni_estimate *estimate, double t, const double *y,
                               const double *applied);

#endif
