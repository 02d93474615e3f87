/* The quadratic program of one iteration: a linear-quadratic control problem with limits on the
 * rows of its stages (inputs, moves, outputs and states).
 *
 * A row that passes a limit by e costs penalty e^2 / 2. The hard limits, on inputs and moves, have
 * so large a penalty that hardly any excess is left, and the method of multipliers removes that.
 *
 * The limits that bind hardly change from one solve to the next, so an active-set method usually
 * needs a single Riccati sweep. Where it does not settle at once, an interior-point method takes
 * over, whose number of sweeps does not grow with the horizon. */
#ifndef UNI_CONTROL_QP_H
#define UNI_CONTROL_QP_H

#include "control/riccati.h"

typedef struct uni_limit {
    double low, high, penalty;
    double scale;  /* the row's usual size */
    size_t stages; /* the first so many have the limit */
} uni_limit;

typedef enum uni_side {
    UNI_BELOW = -1,
    UNI_WITHIN = 0,
    UNI_ABOVE = 1
} uni_side;

typedef struct uni_qp {
    uni_riccati riccati;     /* its `changes`, `steps` and `gains` are the solution */
    const uni_limit *limits; /* for each row */
    /* rows x horizon: */
    double *curvature, *slope; /* of the cost without the limits */
    uni_side *sides;           /* the active set: a guess going in, the answer coming out */

    double *values;
    struct uni_barrier *barriers;
} uni_qp;

uni_status uni_qp_init(uni_qp *qp, uni_pool *pool, const uni_dynamics *dynamics, size_t horizon,
                       const bool *is_disturbance);

/* Guesses that no limit binds. */
void uni_qp_clear_active_set(uni_qp *qp);

/* `values` are the rows before the change, and `cost` is the rough size of a stage's cost. False
 * unless the solution is finite. */
bool uni_qp_solve(uni_qp *qp, const double *values, double cost);

/* How far a value lies beyond its limits, with its sign. */
static inline double uni_excess(const uni_limit *limit, double value)
{
    return value - uni_clamp(value, limit->low, limit->high);
}

#endif
