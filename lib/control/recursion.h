/* Recursive least squares with forgetting, for errors that are linear in a change of weights.
 *
 * Three things guard it:
 * - No weight's variance passes a ceiling, so forgetting cannot wind up.
 * - A sample that tells nothing new and errs only by noise is skipped, so the weights do not drift.
 * - Errors are clipped, so that one outlier does little; but a run of them on one side means that
 *   the plant has changed, and raises the variances at once. */
#ifndef UNI_CONTROL_RECURSION_H
#define UNI_CONTROL_RECURSION_H

#include "base/memory.h"

/* What is known of one output's errors. */
typedef struct uni_error_record {
    double noise;      /* a variance; 0 until the first sample */
    double latest;     /* the same, from the last few samples */
    double last_error; /* NaN if there is none */
    double trend;      /* the recent mean, in deviations */
} uni_error_record;

typedef struct uni_recursion {
    size_t count;
    double forgetting;
    double *ceilings;   /* of each weight's variance */
    double *covariance; /* count x count */
    double *change;     /* of the weights, in this step */
    double *guess;      /* the part of that which the next step takes back */
    double *gain;
    bool informed; /* by a sample of this step */
    bool has_room; /* below the ceilings, to forget or to widen */
} uni_recursion;

/* Fill in the ceilings, and then reset. */
uni_status uni_recursion_init(uni_recursion *recursion, uni_pool *pool, size_t count);
void uni_recursion_reset(uni_recursion *recursion);

/* Forgets a little, if the last step learnt anything, and starts `change`. */
void uni_recursion_begin(uni_recursion *recursion);

/* Takes in one output's error, whose prediction has these slopes in the weights. */
void uni_recursion_learn(uni_recursion *recursion, uni_error_record *record, const double *slopes,
                         double error);

#endif
