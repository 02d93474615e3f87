/* The algebra of the extended Kalman filter. Only some entries of the state are uncertain, and the
 * first of those, the core, get process noise. */
#ifndef UNI_ESTIMATE_CORE_KALMAN_H
#define UNI_ESTIMATE_CORE_KALMAN_H

#include "estimate/core/freestanding.h"

typedef struct uni_kalman {
    size_t core, size, outputs;
    const size_t *uncertain; /* their indices in the state */
    const double *spreads;   /* the half-width of each one's range */
    const double *prior;     /* size x size: a covariance */
    double *x, *covariance;
    double *scratch; /* size x (size + 1) */
} uni_kalman;

/* P = A P A' + Q. Row i of `tangents` has the slopes of entry i of the state in the uncertain
 * entries, and `variances` is the core's part of the diagonal of Q. */
UNI_CORE void uni_kalman_propagate(const uni_kalman *filter, const double *tangents,
                                   const double *variances);

/* Corrects x and P by each output's measurement less its prediction, or NaN. Row k of `slopes` has
 * those of output k in the uncertain entries. */
UNI_CORE void uni_kalman_correct(const uni_kalman *filter, const double *innovations,
                                 const double *slopes, const double *variances);

/* An angle on the turn that is nearest to `near`. With a `turn` of 0 it is no angle. */
static inline double uni_nearest_turn(double angle, double near, double turn)
{
    return turn > 0 ? angle - turn * round((angle - near) / turn) : angle;
}

#endif
