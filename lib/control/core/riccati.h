/* The linear-quadratic problem behind every step, solved by Riccati's recursion.
 *
 * From an unchanged z(0), the changes c of all rows, and dz of the last z, minimise
 *
 *     sum (curvature c^2 / 2 + slope c) + dz' terminal dz / 2 + terminal_slope' dz
 *
 * and the penalties of the limits in the active set. */
#ifndef UNI_CONTROL_CORE_RICCATI_H
#define UNI_CONTROL_CORE_RICCATI_H

#include "control/core/problem.h"

/* Where a row lies, beside its limits. */
typedef signed char uni_side;
enum {
    UNI_BELOW = -1,
    UNI_WITHIN = 0,
    UNI_ABOVE = 1
};

typedef struct uni_riccati {
    const uni_dynamics *dynamics;
    size_t horizon, rows;
    const bool *is_disturbance; /* for each input: it cannot be changed */
    double *jacobians;          /* of each stage: F at its start, and H at its end */
    const double *defect;       /* states x horizon, added to each change of x; or NULL */
    double *curvature, *slope;
    const double *terminal, *terminal_slope; /* either may be NULL, for zero */

    /* Unless `limits` is NULL, the rows on a side of theirs are penalised. The changes then keep
     * the hard limits, and `sides` becomes where the rows would go. */
    const uni_limit *limits;
    const double *values; /* of the rows, before the change */
    uni_side *sides;
    bool revise;  /* the sides of each input as the recursion reaches it, from the last solution */
    bool settled; /* no row left the side that it was taken to be on */

    double *changes; /* rows x horizon */
    double *steps;   /* dz: size x (horizon + 1) */
    /* The inputs of a stage are found from the last to the first, each taking the place of its
     * previous value in dz: du = offset + gain' dz. A gain is `width` long. */
    double *gains, *offsets;
    double *cost_to_go; /* the Hessian at z(0), size x size; or NULL if it is not wanted */
    double *scratch;
    void (*sweep)(struct uni_riccati *problem); /* an instance of uni_sweep() */
} uni_riccati;

/* Two matrices of `width` columns, with room for a gradient and for whole tiles, and a vector. */
#define UNI_RICCATI_SCRATCH(size, width) ((2 * ((size) + 4) + 1) * (width))

/* False unless the solution is finite: whatever is not, anywhere, reaches the last step. An input
 * on which nothing depends is left unchanged. */
static inline bool uni_riccati_solve(uni_riccati *problem)
{
    const size_t size = uni_size_of(problem->dynamics);
    problem->sweep(problem);
    return uni_all_finite(size, problem->steps + problem->horizon * size);
}

#endif
