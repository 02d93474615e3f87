/* The quadratic program of one iteration: a linear-quadratic control problem with limits on the
 * rows of its stages.
 *
 * The limits that bind hardly change from one solve to the next, so an active-set method usually
 * needs a single Riccati sweep. Its solutions keep the hard limits, and may be used before it has
 * settled. Where it does not, an interior-point method takes over, whose number of sweeps does not
 * grow with the horizon. */
#ifndef UNI_CONTROL_CORE_QP_H
#define UNI_CONTROL_CORE_QP_H

#include "control/core/riccati.h"

/* One limit of one row: with the excess e = sign (change - room), the conditions are
 * slack = multiplier / penalty - e >= 0, multiplier >= 0 and slack multiplier = 0. The multiplier
 * of a limit that does not exist is 0. */
typedef struct uni_barrier {
    double slack, multiplier, slack_step, multiplier_step;
} uni_barrier;

typedef struct uni_qp {
    /* Its `changes`, `steps`, `gains` and `offsets` are the solution. Its `sides` are a guess going
     * in, and the answer coming out. */
    uni_riccati riccati;
    const uni_control_problem *problem;
    double damping;        /* added to the inputs' weights, in scales */
    uni_barrier *barriers; /* 2 x rows x horizon */
    /* In real time, in the same memory: q of smoothing.h, for the lower limits and then the upper,
     * followed by twice as much room; and its mu, which is 0 before it has begun. */
    double *differences, smoothing;
} uni_qp;

/* Poses the program about these values of the rows. */
UNI_CORE void uni_qp_pose(uni_qp *qp, const double *values);

/* Guesses that no limit binds. */
UNI_CORE void uni_qp_clear_active_set(uni_qp *qp);

/* At most so many sweeps; riccati.settled tells whether they were enough. False unless the solution
 * is finite. */
UNI_CORE bool uni_qp_sweep(uni_qp *qp, size_t sweeps);

/* Solves it, where the sweeps have not. `cost` is the rough size of a stage's cost. */
UNI_CORE bool uni_qp_finish(uni_qp *qp, double cost);

#endif
