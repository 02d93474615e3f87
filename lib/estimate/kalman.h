/* The extended Kalman filter of one member of a model.
 *
 * Only some entries of the state are uncertain: the core (the latent states, or else the outputs),
 * and its lags or past slopes. Past inputs are known. An output that the member transforms, as by a
 * logarithm, is compared in that form. A spread is the half-width of a range. */
#ifndef UNI_ESTIMATE_KALMAN_H
#define UNI_ESTIMATE_KALMAN_H

#include "estimate/simulation.h"

/* From this drift on, a complete measurement simply replaces a measured state. */
#define UNI_EXACT_DRIFT 1e3

/* In spreads. Its square stays above the rounding of the prior's variance. */
#define UNI_LEAST_NOISE 1e-7

typedef struct uni_filter {
    uni_model model; /* the member alone; it borrows all but its programs */
    const uni_scheme *scheme;
    uni_simulation simulation; /* with a direction for each uncertain entry */
    size_t core, size;         /* the numbers of core and of uncertain entries */
    size_t *uncertain;         /* their indices in the state */
    bool has_moving_average;   /* such terms do a filter's work already */
    double *spreads, *output_spreads;
    double *output_floors; /* below which no output is transformed */
    double *prior_mean;    /* of the latent states */
    double *prior;         /* size x size: a covariance */

    /* The owner provides these. */
    double *x, *covariance; /* the estimate; size x size */
    const double *noise;    /* the standard deviation of each output's, in spreads */
    double drift;           /* the ratio of process noise to measurement noise */

    double *predicted, *slopes;  /* the transformed outputs, and their Jacobian by rows */
    double *product, *variances; /* scratch */
} uni_filter;

/* Only the ratio of process noise to measurement noise, the drift, shapes the gain. The larger of
 * the two has the size that `noise` gives. */
static inline double uni_measurement_variance(const uni_filter *filter, size_t output)
{
    const double deviation = fmax(filter->noise[output] / fmax(1, filter->drift), UNI_LEAST_NOISE) *
                             filter->output_spreads[output];
    return deviation * deviation;
}

/* Of an entry of the core, in one step. */
static inline double uni_process_variance(const uni_filter *filter, size_t entry)
{
    const size_t outputs = filter->scheme->outputs;
    const double share_squared =
        filter->scheme->order > 0 ? uni_dot(outputs, filter->noise, filter->noise) / (double)outputs
                                  : filter->noise[entry] * filter->noise[entry];
    const double scale = fmin(1, filter->drift) * filter->spreads[entry];
    return share_squared * scale * scale;
}

uni_status uni_filter_init(uni_filter *filter, uni_pool *pool, const uni_model *model,
                           size_t member);
void uni_filter_free(uni_filter *filter);

/* Takes the prior as the estimate. A measured state starts at `y`, which must be finite. */
uni_status uni_filter_start(uni_filter *filter, double t, const double *y, const double *u);

/* `y` is the measurement that will follow: if it replaces the state, no covariance is needed. */
uni_status uni_filter_predict(uni_filter *filter, const uni_transition *transition,
                              const double *y);

/* NaN marks a missing output. */
uni_status uni_filter_correct(uni_filter *filter, double t, const double *y, const double *u);

/* Sets `predicted` and `slopes` from the simulation's outputs and their tangents. */
void uni_filter_transform_outputs(uni_filter *filter);

#endif
