/* Switching between a fixed model and an adapting one (Narendra and Balakrishnan, 1997).
 *
 * A loop that holds a set-point shows too little of its plant to identify it, and adaptation then
 * takes loads and noise for changes of gain. So each model keeps its own offset-free estimate, and
 * the controller plans with the adapted one only while that clearly predicts better. */
#ifndef UNI_CONTROL_SUPERVISOR_H
#define UNI_CONTROL_SUPERVISOR_H

#include "control/loop_model.h"

#include <uni/adapt.h>

typedef struct uni_supervisor {
    uni_adapter *adapter;
    uni_model *in_use, *standby; /* one has the fixed parameters, and the other the adapted */
    bool adapted_in_use;
    uni_loop_model loop_model;         /* of the standby model */
    uni_disturbance_observer estimate; /* likewise */
    double evidence;   /* for the adapted model: a cumulative sum of log-likelihood ratios */
    double *variances; /* of each output's smaller prediction error */
    double *parameters, *z, *errors;
} uni_supervisor;

/* Follow it by uni_supervisor_free(), even if it fails. */
uni_status uni_supervisor_init(uni_supervisor *supervisor, uni_pool *pool, const uni_model *model);
void uni_supervisor_free(uni_supervisor *supervisor);

void uni_supervisor_restart(uni_supervisor *supervisor);

/* In place of uni_disturbance_observer_update() on the estimate of the model in use: compares both
 * models with the measurement, adapts, and leaves the better model and its estimate in use. */
bool uni_supervisor_update(uni_supervisor *supervisor, uni_disturbance_observer *estimate, double t,
                           const double *y, const double *applied);

#endif
