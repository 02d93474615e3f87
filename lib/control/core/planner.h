/* The best inputs over a horizon, by Gauss-Newton iterations (iterative LQR: Li and Todorov, 2004).
 *
 * Each iteration linearises the whole horizon at once, solves the linear-quadratic problem with its
 * limits, and runs the model again under the resulting feedback law. So every plan is one that the
 * model can follow within the hard limits, the cost never rises, an unstable plant stays near the
 * path on which it was linearised, and the iterations may stop at any time. */
#ifndef UNI_CONTROL_CORE_PLANNER_H
#define UNI_CONTROL_CORE_PLANNER_H

#include "control/core/qp.h"

typedef struct uni_plan {
    size_t slot;    /* which of the planner's three places in memory it has */
    double *z;      /* (states + inputs) x (horizon + 1): x and the last u */
    double *values; /* rows x horizon */
    double cost;
} uni_plan;

typedef struct uni_planner {
    const uni_control_problem *problem;
    uni_qp qp;
    uni_plan plan, candidate, kept;
    double *terminal_slope, *deviation;
    bool warm; /* `plan` is that of the previous step */
    size_t iterations;
    bool converged;
} uni_planner;

/* Begins a step: moves the plan on, repeating its last stage. */
UNI_CORE void uni_planner_shift(uni_planner *planner);

/* The rows of a stage, from its z(k) and z(k+1). */
UNI_CORE void uni_planner_fill_rows(const uni_planner *planner, uni_plan *plan, size_t k);

/* Runs the model into `candidate`, a `length` of the latest step from `nominal`. A path that fails
 * has an infinite cost. */
UNI_CORE void uni_planner_roll_out(uni_planner *planner, const uni_plan *nominal, double length);

/* The same in open loop, as near to the inputs in the candidate's z as the limits allow. */
UNI_CORE void uni_planner_run_candidate(uni_planner *planner);

/* Linearises about a plan, and takes a few sweeps of the linear-quadratic problem. False if the
 * model has no finite slope there. */
UNI_CORE bool uni_planner_find_step(uni_planner *planner, uni_plan *plan, const double *defect);

/* Solves that problem to the end. False as above. */
UNI_CORE bool uni_planner_finish_step(uni_planner *planner, const uni_plan *plan);

/* Adds its solution to the plan. */
UNI_CORE void uni_planner_take_linear_step(const uni_planner *planner, uni_plan *plan);

/* Iterates on `plan`, which the model must have run. False as above. */
UNI_CORE bool uni_planner_improve(uni_planner *planner);

static inline void uni_swap_plans(uni_plan *first, uni_plan *second)
{
    const uni_plan kept = *first;
    *first = *second;
    *second = kept;
}

#endif
