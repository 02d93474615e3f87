/* The plan that the iterations start from, which decides the minimum that they find. */
#include "control/planner.h"

enum {
    FIRST_HORIZON = 4,
    GROWING_ITERATIONS = 6,
    SWEEP_ITERATIONS = 12
};

static const double ROUGH_TOLERANCE = 1e-3;

static void offer(uni_planner *planner, const uni_plan *guide, double length, uni_status *status)
{
    const uni_status ran = uni_planner_roll_out(planner, guide, length);
    *status = ran == UNI_OK ? *status : ran;
    if (planner->trial.cost < planner->plan.cost)
        uni_swap_plans(&planner->plan, &planner->trial);
}

/* The linear controller for a plant that stayed where it is. The model would not stay there, which
 * the defects tell; unlike a free run, this guide is good for an unstable plant too. */
static uni_status solve_standing_still(uni_planner *planner, bool *solved)
{
    const uni_control_task *task = planner->task;
    const uni_dynamics *path = &planner->path;
    const size_t n = path->states, size = n + path->inputs;
    uni_plan *guide = &planner->guide;
    uni_copy(size, task->start, guide->z);
    for (size_t k = 0; k < task->horizon; k++) {
        double *next = guide->z + (k + 1) * size;
        for (size_t i = 0; i < size; i++)
            next[i] =
                i >= n && task->given[i - n] ? task->aims[k * task->rows + i - n] : task->start[i];
        UNI_TRY(uni_planner_fill_rows(planner, guide, k));
    }
    UNI_TRY(uni_planner_linearise(planner, guide));
    for (size_t k = 0; k < task->horizon; k++)
        for (size_t i = 0; i < n; i++)
            planner->defect[k * n + i] =
                path->step.results[i * path->lanes + k] + task->drift[i] - task->start[i];
    guide->cost = uni_planner_cost(planner, guide);
    planner->damping = 0;
    *solved = uni_planner_find_step(planner, guide, planner->defect);
    return UNI_OK;
}

/* Replaces the plan by the path that the model takes under it; false if that fails. */
static bool run_plan(uni_planner *planner)
{
    (void)uni_planner_roll_out(planner, &planner->plan, 0);
    uni_swap_plans(&planner->plan, &planner->trial);
    return planner->plan.cost < INFINITY;
}

/* Holds the plan's last input from stage `first` on, in open loop. */
static void hold_from(uni_planner *planner, size_t first, size_t horizon)
{
    const size_t m = planner->path.inputs, size = planner->path.states + m;
    for (size_t k = first; k < horizon; k++)
        uni_copy(size, planner->plan.z + k * size, planner->plan.z + (k + 1) * size);
    uni_fill((horizon - first) * m * (size + 1), 0,
             planner->problem.riccati.gains + first * m * (size + 1));
}

/* Plans a few steps ahead, then half as far again, and so on. Where the input acts in a way that is
 * far from linear, as an angle does, this stays on the branch that a long horizon would jump from.
 * It costs no more than some twenty iterations. */
static void grow_horizon(uni_planner *planner)
{
    const uni_control_task *whole = planner->task;
    uni_control_task part = *whole;
    part.iterations = GROWING_ITERATIONS;
    part.tolerance = ROUGH_TOLERANCE;
    part.horizon = 0;
    planner->task = &part;
    uni_copy(planner->path.states + planner->path.inputs, whole->start, planner->plan.z);
    do {
        const size_t planned = part.horizon;
        part.horizon = uni_min(uni_max(planned + planned / 2, FIRST_HORIZON), whole->horizon);
        part.terminal = part.horizon < whole->horizon ? planner->no_terminal : whole->terminal;
        hold_from(planner, planned, part.horizon);
    } while (run_plan(planner) && part.horizon < whole->horizon &&
             uni_planner_improve(planner) == UNI_OK);
    if (part.horizon < whole->horizon)
        planner->plan.cost = INFINITY;
    planner->task = whole;
    planner->problem.riccati.horizon = whole->horizon;
    planner->iterations = 0;
    uni_limited_forget(&planner->problem);
}

/* Moves every input steadily from one end of its range to the other. */
static void sweep_inputs(uni_planner *planner, bool down)
{
    const uni_control_task *task = planner->task;
    const size_t n = planner->path.states, m = planner->path.inputs;
    hold_from(planner, 0, task->horizon);
    for (size_t k = 0; k < task->horizon; k++)
        for (size_t j = 0; j < m; j++) {
            const uni_limit *range = &task->limits[j];
            const double share = fabs(down - ((double)k + 0.5) / (double)task->horizon);
            planner->plan.z[(k + 1) * (n + m) + n + j] =
                range->low + share * (range->high - range->low);
        }
}

/* A growing horizon can commit to a branch that only its end shows to be wrong. So the best start
 * is also set against sweeps up and down, each after a few iterations. */
static void try_sweeps(uni_planner *planner)
{
    const uni_control_task *whole = planner->task;
    uni_control_task brief = *whole;
    brief.iterations = SWEEP_ITERATIONS;
    brief.tolerance = ROUGH_TOLERANCE;
    planner->task = &brief;
    (void)uni_planner_improve(planner);
    for (int down = 0; down <= 1; down++) {
        uni_swap_plans(&planner->plan, &planner->kept);
        sweep_inputs(planner, down);
        if (run_plan(planner))
            (void)uni_planner_improve(planner);
        if (planner->kept.cost <= planner->plan.cost)
            uni_swap_plans(&planner->plan, &planner->kept);
    }
    planner->task = whole;
    (void)uni_planner_roll_out(planner, &planner->plan, 0); /* its last step was only linear */
    if (planner->trial.cost < INFINITY)
        uni_swap_plans(&planner->plan, &planner->trial);
}

/* Leaves the cheapest of the starts in `plan`. A plan that converged has no rivals. */
static uni_status start(uni_planner *planner)
{
    static const double constant_inputs[] = {NAN /* as they are */, 0.5, 0, 1};
    uni_status status = UNI_OK;
    planner->plan.cost = planner->kept.cost = INFINITY;
    if (planner->warm) {
        offer(planner, &planner->plan, 0, &status);
        if (planner->plan.cost < INFINITY && (planner->converged || planner->task->iterations == 1))
            return UNI_OK;
    } else {
        uni_swap_plans(&planner->plan, &planner->kept);
        grow_horizon(planner);
        if (planner->plan.cost == INFINITY)
            uni_swap_plans(&planner->plan, &planner->kept);
    }

    bool solved = false;
    if (solve_standing_still(planner, &solved) == UNI_OK && solved)
        offer(planner, &planner->guide, 1, &status);
    for (size_t i = 0; i < UNI_COUNT(constant_inputs); i++)
        offer(planner, NULL, constant_inputs[i], &status);
    if (planner->plan.cost < INFINITY)
        return UNI_OK;
    UNI_TRY(status);
    return UNI_FAIL(UNI_ERR_DIVERGED,
                    "at t = %g the model's prediction is not finite for any input that was tried; "
                    "check the measurement, or shorten the horizon",
                    planner->task->t);
}

uni_status uni_planner_solve(uni_planner *planner)
{
    uni_limited *problem = &planner->problem;
    const uni_control_task *task = planner->task;
    if (!planner->warm || problem->riccati.rows != task->rows) {
        problem->riccati.rows = task->rows;
        uni_limited_forget(problem);
    }
    uni_status status = start(planner);
    if (status == UNI_OK && !planner->warm && task->iterations > 1)
        try_sweeps(planner);
    if (status == UNI_OK)
        status = uni_planner_improve(planner);
    planner->warm = status == UNI_OK;
    return status;
}
