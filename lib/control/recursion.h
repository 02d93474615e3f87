/* Recursive least squares with forgetting, for errors that are linear in a change of weights.
 *
 * Three things guard it:
 * - No weight's variance passes a ceiling, so forgetting cannot wind up.
 * - A sample that tells nothing new and errs only by noise is skipped, so the weights do not drift.
 * - Errors are clipped, so that an outlier leaves little behind; but a run of them on one side
 *   means that the plant has changed, and raises the variances at once. */
#ifndef UNI_CONTROL_RECURSION_H
#define UNI_CONTROL_RECURSION_H

#include "base/memory.h"

/* One output: its sample, which the caller fills in, and what is known of its errors. */
typedef struct uni_error_channel {
    double *slopes; /* of the prediction, in the weights */
    double error;   /* NaN if there is none */

    double noise, latest; /* variances: the usual one, and that of the last few samples */
    double last_error;    /* NaN after a gap */
    double trend;         /* the recent mean, in deviations */
    double widest;        /* the variance that the ceilings would give this prediction */
    double clipped;       /* the part of the error that was not learnt */
} uni_error_channel;

typedef struct uni_recursion {
    size_t count, outputs;
    double forgetting;
    uni_error_channel *channels;
    double *ceilings;   /* of each weight's variance */
    double *covariance; /* count x count */
    double *change;     /* of the weights, in this step */
    double *guess;      /* the part of that which the next step takes back */
    double *gain;       /* followed by room for its opposite */
    bool informed;      /* by the latest step */
} uni_recursion;

/* Copies the ceilings. */
uni_status uni_recursion_init(uni_recursion *recursion, uni_pool *pool, size_t count,
                              const double *ceilings, size_t outputs);

/* Takes in the channels' samples, and sets `change`. */
void uni_recursion_step(uni_recursion *recursion);

#endif
