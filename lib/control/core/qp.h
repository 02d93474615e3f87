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

/* One limit of one row of one stage: with the excess e = sign (change - room), the conditions are
 * slack = multiplier / penalty - e >= 0, multiplier >= 0 and slack multiplier = 0. */
typedef struct uni_barrier {
    double slack, multiplier;
    double kept; /* through a Newton step */
} uni_barrier;

typedef struct uni_qp {
    /* Its `changes`, `steps`, `gains` and `offsets` are the solution. Its `sides` are a guess going
     * in, and the answer coming out. */
    uni_riccati riccati;
    const uni_control_problem *problem;
    double damping;        /* added to the inputs' weights, in scales */
    uni_barrier *barriers; /* horizon x the finite bounds of the rows */
    double smoothing;      /* mu of smoothing.h; 0 unless that has begun */
    size_t smoothed;       /* the number of bounds that it began with */
} uni_qp;

/* A lower or an upper bound of a row, in the stages that have it. */
typedef struct uni_bound {
    size_t number; /* of those looked at so far, two for each row */
    size_t row, stages;
    double value, sign;
    const uni_limit *limit;
    uni_barrier *barriers;
} uni_bound;

/* Goes through the finite ones: for (uni_bound bound = {0}; uni_next_bound(qp, &bound);) */
static inline bool uni_next_bound(const uni_qp *qp, uni_bound *bound)
{
    const uni_control_problem *problem = qp->problem;
    do {
        if (bound->number == 2 * problem->rows)
            return false;
        bound->row = bound->number / 2;
        bound->limit = &problem->limits[bound->row];
        bound->sign = bound->number++ % 2 ? 1 : -1;
        bound->value = bound->sign > 0 ? bound->limit->high : bound->limit->low;
    } while (!isfinite(bound->value));
    bound->stages = uni_min(bound->limit->stages, problem->horizon);
    bound->barriers = bound->barriers ? bound->barriers + problem->horizon : qp->barriers;
    return true;
}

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
