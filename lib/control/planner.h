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
    uni_plan plan, trial, guide;
    double *terminal_slope, *defect;
    bool warm; /* `plan` is that of the previous step */

    size_t iterations;
    bool converged;
} uni_planner;

/* The task and the one-lane dynamics are shared with the caller. */
uni_status uni_planner_init(uni_planner *planner, uni_pool *pool, const uni_model *model,
                            const uni_control_task *task, uni_dynamics *point);

/* Begins a step: moves the plan on, repeating its last stage. */
void uni_planner_shift(uni_planner *planner);

/* Improves the plan. If the model cannot be run at all, the plan stays as it was. */
uni_status uni_planner_solve(uni_planner *planner);

/* The nearest that input j can come to `wanted` in one step. Its range wins over its rate. */
static inline double uni_clip_input(const uni_control_task *task, size_t inputs, size_t j,
                                    double last, double wanted)
{
    const uni_limit *range = &task->limits[j], *move = &task->limits[inputs + j];
    return uni_clamp(uni_clamp(wanted, last + move->low, last + move->high), range->low,
                     range->high);
}

#endif
