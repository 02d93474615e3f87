/* The best inputs over a horizon, by Gauss-Newton iterations on the model's own path.
 *
 * Each iteration linearises the whole horizon at once, solves the linear-quadratic problem with its
 * limits, and runs the model again under the resulting feedback law. So every plan is one that the
 * model can follow within the hard limits, the cost never rises, an unstable plant stays near the
 * path on which it was linearised, and the iterations may stop at any time. */
#ifndef UNI_CONTROL_PLANNER_H
#define UNI_CONTROL_PLANNER_H

#include "control/limited.h"

/* Minimise sum weight (row - aim)^2 / 2 + (z - centre)' terminal (z - centre) / 2 at the last z,
 * over the rows that riccati.h defines. */
typedef struct uni_control_task {
    size_t horizon, rows;
    double t;
    const double *start;        /* z(0) */
    const double *drift, *bias; /* added to each step and to each output */
    bool *given;                /* for each input: it just takes its aim */
    uni_limit *limits;          /* for each row */
    double *weights, *aims;     /* rows x horizon */
    const double *terminal, *centre;
    double unit; /* the largest cost of a row that is off by its scale */
    size_t iterations;
    double tolerance;
} uni_control_task;

typedef struct uni_plan {
    double *z;      /* size x (horizon + 1) */
    double *values; /* rows x horizon */
    double cost;
} uni_plan;

typedef struct uni_planner {
    const uni_control_task *task;
    uni_dynamics *point, path;
    uni_limited problem;
    uni_plan plan, trial, guide, kept;
    double *terminal_slope, *no_terminal, *defect;
    bool warm; /* `plan` is that of the previous step */

    size_t iterations;
    double damping;
    bool converged;
} uni_planner;

/* The task and the one-lane dynamics are shared with the caller. */
uni_status uni_planner_init(uni_planner *planner, uni_pool *pool, const uni_model *model,
                            const uni_control_task *task, uni_dynamics *point);

/* Begins a step: moves the plan on, repeating its last stage. */
void uni_planner_shift(uni_planner *planner);

/* Improves the plan. If the model cannot be run at all, the plan stays as it was. */
uni_status uni_planner_solve(uni_planner *planner);

/* The parts of a solve, which its start uses too. */

/* The rows of a stage, from its z(k) and z(k+1). */
uni_status uni_planner_fill_rows(uni_planner *planner, uni_plan *plan, size_t k);
double uni_planner_cost(uni_planner *planner, const uni_plan *plan);

/* Runs the model into `trial`: a `length` of the latest step from a guide or, without one, towards
 * constant inputs that lie that far across their ranges. A path that fails has an infinite cost. */
uni_status uni_planner_roll_out(uni_planner *planner, const uni_plan *guide, double length);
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

/* The nearest that input j can come to `wanted` in one step. Its range wins over its rate. */
static inline double uni_clip_input(const uni_control_task *task, size_t inputs, size_t j,
                                    double last, double wanted)
{
    const uni_limit *range = &task->limits[j], *move = &task->limits[inputs + j];
    return uni_clamp(uni_clamp(wanted, last + move->low, last + move->high), range->low,
                     range->high);
}

#endif
