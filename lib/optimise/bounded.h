/* Least squares within the unit cube, for a few unknowns whose every trial is costly.
 *
 * This is Levenberg-Marquardt in its trust-region form (More, 1978). Unlike uni_minimise(), it
 * holds unknowns on their bounds, takes undamped steps as soon as they fit the region, and ends on
 * the predicted fall, without trying that step. */
#ifndef UNI_OPTIMISE_BOUNDED_H
#define UNI_OPTIMISE_BOUNDED_H

#include "base/memory.h"

typedef struct uni_bounded_objective {
    void *context;

    /* The cost at z, or infinity. It may give up once that is sure to be above `bar`. */
    uni_status (*cost)(void *context, const double *z, double bar, double *cost);

    /* The latest point is the best: writes its J'J and J'r. False ends the search there. */
    bool (*accept)(void *context, double *matrix, double *gradient);
} uni_bounded_objective;

typedef struct uni_bounded_solver {
    size_t count;
    double *matrix, *gradient, *factor, *shifts, *right, *step, *spare, *trial;
    bool *held;
} uni_bounded_solver;

/* The pool is for the caller to check. */
uni_bounded_solver uni_bounded_solver_make(uni_pool *pool, size_t count);

/* Goes on from z, which is the objective's latest point, until a step promises less than the share
 * `negligible` of the cost. If `*cost` is infinite, the first step that has any cost is taken. */
uni_status uni_minimise_bounded(const uni_bounded_solver *solver,
                                const uni_bounded_objective *objective, double negligible,
                                size_t most_trials, double *z, double *cost);

#endif
