/* A model and its Kalman filter, in the form that the core calls. */
#ifndef UNI_CONTROL_LOOP_MODEL_H
#define UNI_CONTROL_LOOP_MODEL_H

#include "control/core/disturbance_observer.h"
#include "control/sweeps.h"
#include "interpreter/schedule.h"
#include "model/model.h"

#include <uni/observer.h>

/* Frames of F and H on some lanes, with the identity as the tangents of (x, u). */
typedef struct uni_loop_frames {
    uni_frame step, output;
    double *seeds;
} uni_loop_frames;

typedef struct uni_loop_model {
    uni_dynamics dynamics; /* its context is this, which therefore must not move */
    uni_sweep_function sweep;
    uni_observer *observer;
    uni_status fault; /* of the latest call that failed, which left its message */

    uni_loop_frames point, path; /* of one lane, and of a lane for each of several stages */
    uni_schedule schedule;
    double *tangents;
    const uni_wide_sweep *kernels;
} uni_loop_model;

/* Follow it by uni_loop_model_free(), even if it fails. */
uni_status uni_loop_model_init(uni_loop_model *self, uni_pool *pool, const uni_model *model);
void uni_loop_model_free(uni_loop_model *self);

/* Makes room to linearise paths of about so many stages. */
uni_status uni_loop_model_reserve(uni_loop_model *self, uni_pool *pool, size_t horizon);

/* The `filter` of an estimate whose dynamics are those of a uni_loop_model. */
const double *uni_loop_model_filter(const uni_disturbance_observer *estimate, double t,
                                    const double *y, const double *applied);

/* The program that starts a model from its outputs, but with any latent states at rest. */
static inline uni_role uni_resting_start(const uni_model *model)
{
    return uni_model_has_latent_states(model) ? UNI_ROLE_SEED : UNI_ROLE_START;
}

/* A Kalman filter with some process noise even if the model fitted its log perfectly: the plant may
 * since have changed. */
uni_status uni_loop_observer_create(uni_observer **observer, const uni_model *model);

/* uni_observer_update_held(), for a `t` that may be read from a clock: a call that comes a little
 * early or late still stands for whole steps of the model. */
uni_status uni_loop_observer_update(uni_observer *observer, double t, const double *y,
                                    const double *applied);

#endif
