/* The linear-quadratic problem with limits on its rows.
 *
 * A row that passes a limit by e costs stiffness e^2 / 2. The hard limits, on inputs and moves, are
 * so stiff that hardly any excess is left, and multipliers take that up.
 *
 * The limits that bind hardly change from one solve to the next, so an active-set method usually
 * needs a single Riccati sweep. Where it does not settle at once, an interior-point method takes
 * over, whose number of sweeps does not grow with the horizon. */
#ifndef UNI_CONTROL_LIMITED_H
#define UNI_CONTROL_LIMITED_H

#include "control/riccati.h"

typedef struct uni_limit {
    double low, high, stiffness;
    double scale;  /* the row's usual size */
    size_t stages; /* the first so many have the limit */
} uni_limit;

typedef enum uni_side {
    UNI_BELOW = -1,
    UNI_WITHIN = 0,
    UNI_ABOVE = 1
} uni_side;

typedef struct uni_limited {
    uni_riccati riccati;     /* its `changes`, `steps` and `gains` are the solution */
    const uni_limit *limits; /* for each row */
    /* rows x horizon: */
    double *curvature, *slope; /* of the cost without the limits */
    uni_side *sides;           /* a guess going in, the answer coming out */

    double *values;
    struct uni_barrier *barriers;
} uni_limited;

uni_status uni_limited_init(uni_limited *problem, uni_pool *pool, const uni_dynamics *dynamics,
                            size_t horizon, const bool *given);

/* Guesses that no limit binds. */
void uni_limited_forget(uni_limited *problem);

/* `values` are the rows before the change, and `cost` is the rough size of a stage's cost. False
 * unless the solution is finite. */
bool uni_limited_solve(uni_limited *problem, const double *values, double cost);

/* How far a value lies beyond its limits, with its sign. */
static inline double uni_excess(const uni_limit *limit, double value)
{
    return value - uni_clamp(value, limit->low, limit->high);
}

#endif
