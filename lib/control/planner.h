/* The best inputs over a horizon, by Gauss-Newton iterations (iterative LQR: Li and Todorov, 2004).
 *
 * Each iteration linearises the whole horizon at once, solves the linear-quadratic problem with its
 * limits, and runs the model again under the resulting feedback law. So every plan is one that the
 * model can follow within the hard limits, the cost never rises, an unstable plant stays near the
 * path on which it was linearised, and the iterations may stop at any time. */
#ifndef UNI_CONTROL_PLANNER_H
#define UNI_CONTROL_PLANNER_H

#include "control/problem.h"

typedef struct uni_plan {
    double *z;      /* (states + inputs) x (horizon + 1): x and the last u */
    double *values; /* rows x horizon */
    double cost;
} uni_plan;

typedef struct uni_planner {
    const uni_control_problem *problem;
    uni_dynamics *point, path; /* of one lane, and of a lane for each stage */
    uni_qp qp;
    uni_plan plan, candidate, nominal, kept;
    double *terminal_slope, *no_terminal, *defect;
    bool warm; /* `plan` is that of the previous step */

    size_t iterations;
    double damping;
    bool converged;
} uni_planner;

/* The problem and the one-lane dynamics are shared with the caller. */
uni_status uni_planner_init(uni_planner *planner, uni_pool *pool, const uni_model *model,
                            const uni_control_problem *problem, uni_dynamics *point);

/* Begins a step: moves the plan on, repeating its last stage. */
void uni_planner_shift(uni_planner *planner);

/* The rows of a stage, from its z(k) and z(k+1). */
uni_status uni_planner_fill_rows(uni_planner *planner, uni_plan *plan, size_t k);
double uni_planner_cost(uni_planner *planner, const uni_plan *plan);

/* Runs the model into `candidate`: a `length` of the latest step from `nominal` or, if NULL,
 * towards constant inputs that lie that far across their ranges. A path that fails has an infinite
 * cost. */
uni_status uni_planner_roll_out(uni_planner *planner, const uni_plan *nominal, double length);
uni_status uni_planner_linearise(uni_planner *planner, const uni_plan *plan);

/* Solves the linear-quadratic problem about a plan that has been linearised. */
bool uni_planner_find_step(uni_planner *planner, const uni_plan *plan, const double *defect);

/* Iterates on `plan`, which the model must have run. */
uni_status uni_planner_improve(uni_planner *planner);

static inline void uni_swap_plans(uni_plan *first, uni_plan *second)
{
    const uni_plan kept = *first;
    *first = *second;
    *second = kept;
}

#endif
