/* The linear-quadratic problem behind every step, solved by Riccati's recursion.
 *
 * Stage k chooses u(k), which takes z(k) = (x(k), u(k-1)) to z(k+1). All that has a cost or a limit
 * is a "row" of a stage. In order, the rows are
 *
 *     the inputs u(k), the moves u(k) - u(k-1), the outputs y(k+1), and perhaps the states x(k+1).
 *
 * From an unchanged z(0), the changes c of all rows, and dz of the last z, minimise
 *
 *     sum (curvature c^2 / 2 + slope c) + dz' terminal dz / 2 + terminal_slope' dz. */
#ifndef UNI_CONTROL_RICCATI_H
#define UNI_CONTROL_RICCATI_H

#include "control/dynamics.h"
#include "kernel/isa.h"

typedef struct uni_riccati {
    const uni_dynamics *dynamics; /* lane k holds the Jacobians of stage k */
    size_t horizon, rows;
    const bool *is_disturbance; /* for each input: it cannot be changed */
    const double *defect;       /* states x horizon, added to each change of x; or NULL */
    double *curvature, *slope;
    const double *terminal, *terminal_slope;

    double *changes;    /* rows x horizon */
    double *steps;      /* dz: size x (horizon + 1) */
    double *gains;      /* of each stage and input: du = gain' (dz, 1) */
    double *cost_to_go; /* the Hessian at z(0) */

    double *scratch;
    const struct uni_riccati_kernels *kernels;
} uni_riccati;

typedef struct uni_riccati_kernels {
    void (*solve)(uni_riccati *problem);
} uni_riccati_kernels;

UNI_DECLARE_PER_ISA(uni_riccati_kernels, uni_riccati_kernels);

/* For z of this size: four square matrices and three vectors. */
#define UNI_RICCATI_SCRATCH(size) (4 * (size) * (size) + 3 * (size))

static inline size_t uni_first_output_row(const uni_dynamics *dynamics)
{
    return 2 * dynamics->inputs;
}

static inline size_t uni_first_state_row(const uni_dynamics *dynamics)
{
    return uni_first_output_row(dynamics) + dynamics->outputs;
}

static inline size_t uni_most_rows(const uni_dynamics *dynamics)
{
    return uni_first_state_row(dynamics) + dynamics->states;
}

uni_status uni_riccati_init(uni_riccati *problem, uni_pool *pool, const uni_dynamics *dynamics,
                            size_t horizon, const bool *is_disturbance);

/* False unless the solution is finite. An input on which nothing depends is left unchanged. */
bool uni_riccati_solve(uni_riccati *problem);

#endif
