/* A Kalman filter for each member of a model, and forecasts from their stacked states. */
#ifndef UNI_ESTIMATE_OBSERVER_H
#define UNI_ESTIMATE_OBSERVER_H

#include "estimate/kalman.h"

#include <uni/observer.h>

struct uni_observer {
    uni_pool pool;
    const uni_model *model;
    uni_simulation simulation; /* of the whole model */
    uni_filter *filters;
    double *noise;     /* of each output, as a share of half its range */
    double drift;      /* the ratio of process noise to measurement noise */
    double free_drift; /* the same, for the warm-up before a free run */
    bool drift_given;

    bool started;
    bool corrected; /* by the measurement at t; not so after the state has been set */
    double t;
    /* x, the outputs, the latest inputs and the covariances: in one block, to undo an update. */
    double *estimate, *backup;
    size_t estimate_size;
    double *outputs, *input;
    double *spare_inputs;            /* two sets */
    double *unwrapped;               /* the latest measurement */
    double *first_outputs, *missing; /* to start from; all NaN */
};
UNI_OWNABLE(uni_observer);

/* Gives the filters this drift, and leaves the observer's own setting as it is. */
void uni_observer_use_drift(uni_observer *observer, double drift);

/* The three parts of an update. Inputs are finite, and NaN marks a missing output. */
uni_status uni_observer_start(uni_observer *observer, double t, const double *y, const double *u);
uni_status uni_observer_predict(uni_observer *observer, const uni_transition *transition,
                                const double *y);
uni_status uni_observer_correct(uni_observer *observer, double t, const double *y, const double *u);

#endif
