#include "control/initial_plan.h"

enum {
    FIRST_HORIZON = 4,
    GROWING_ITERATIONS = 6,
    RAMP_ITERATIONS = 12
};

static const double ROUGH_TOLERANCE = 1e-3;

static void keep_if_cheaper(uni_planner *planner, const uni_plan *nominal, double length,
                            uni_status *status)
{
    const uni_status ran = uni_planner_roll_out(planner, nominal, length);
    *status = ran == UNI_OK ? *status : ran;
    if (planner->candidate.cost < planner->plan.cost)
        uni_swap_plans(&planner->plan, &planner->candidate);
}

/* The linear controller for a plant that stayed where it is. The model would not stay there, which
 * the defects tell; unlike a free run, this nominal path is good for an unstable plant too. */
static uni_status solve_linearised_at_start(uni_planner *planner, bool *solved)
{
    const uni_control_problem *problem = planner->problem;
    const uni_dynamics *path = &planner->path;
    const size_t n = path->states, size = n + path->inputs;
    uni_plan *nominal = &planner->nominal;
    uni_copy(size, problem->start, nominal->z);
    for (size_t k = 0; k < problem->horizon; k++) {
        double *next = nominal->z + (k + 1) * size;
        for (size_t i = 0; i < size; i++)
            next[i] = i >= n && problem->is_disturbance[i - n]
                          ? problem->references[k * problem->rows + i - n]
                          : problem->start[i];
        UNI_TRY(uni_planner_fill_rows(planner, nominal, k));
    }
    UNI_TRY(uni_planner_linearise(planner, nominal));
    for (size_t k = 0; k < problem->horizon; k++)
        for (size_t i = 0; i < n; i++)
            planner->defect[k * n + i] =
                path->step.results[i * path->lanes + k] + problem->drift[i] - problem->start[i];
    nominal->cost = uni_planner_cost(planner, nominal);
    planner->damping = 0;
    *solved = uni_planner_find_step(planner, nominal, planner->defect);
    return UNI_OK;
}

/* Replaces the plan by the path that the model takes under it; false if that fails. */
static bool run_plan(uni_planner *planner)
{
    (void)uni_planner_roll_out(planner, &planner->plan, 0);
    uni_swap_plans(&planner->plan, &planner->candidate);
    return planner->plan.cost < INFINITY;
}

/* Holds the plan's last input from stage `first` on, in open loop. */
static void hold_from(uni_planner *planner, size_t first, size_t horizon)
{
    const size_t m = planner->path.inputs, size = planner->path.states + m;
    for (size_t k = first; k < horizon; k++)
        uni_copy(size, planner->plan.z + k * size, planner->plan.z + (k + 1) * size);
    uni_fill((horizon - first) * m * (size + 1), 0,
             planner->qp.riccati.gains + first * m * (size + 1));
}

/* Plans a few steps ahead, then half as far again, and so on. Where the input acts in a way that is
 * far from linear, as an angle does, this stays on the branch that a long horizon would jump from.
 * It costs no more than some twenty iterations. */
static void grow_horizon(uni_planner *planner)
{
    const uni_control_problem *whole = planner->problem;
    uni_control_problem part = *whole;
    part.iterations = GROWING_ITERATIONS;
    part.tolerance = ROUGH_TOLERANCE;
    part.horizon = 0;
    planner->problem = &part;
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
    planner->problem = whole;
    planner->qp.riccati.horizon = whole->horizon;
    planner->iterations = 0;
    uni_qp_clear_active_set(&planner->qp);
}

/* Moves every input steadily from one end of its range to the other. */
static void ramp_inputs(uni_planner *planner, bool down)
{
    const uni_control_problem *problem = planner->problem;
    const size_t n = planner->path.states, m = planner->path.inputs;
    hold_from(planner, 0, problem->horizon);
    for (size_t k = 0; k < problem->horizon; k++)
        for (size_t j = 0; j < m; j++) {
            const uni_limit *range = &problem->limits[j];
            const double share = fabs(down - ((double)k + 0.5) / (double)problem->horizon);
            planner->plan.z[(k + 1) * (n + m) + n + j] =
                range->low + share * (range->high - range->low);
        }
}

/* A growing horizon can commit to a branch that only its end shows to be wrong. So the best start
 * is also set against ramps up and down, each after a few iterations. */
static void try_ramps(uni_planner *planner)
{
    const uni_control_problem *whole = planner->problem;
    uni_control_problem brief = *whole;
    brief.iterations = RAMP_ITERATIONS;
    brief.tolerance = ROUGH_TOLERANCE;
    planner->problem = &brief;
    (void)uni_planner_improve(planner);
    for (int down = 0; down <= 1; down++) {
        uni_swap_plans(&planner->plan, &planner->kept);
        ramp_inputs(planner, down);
        if (run_plan(planner))
            (void)uni_planner_improve(planner);
        if (planner->kept.cost <= planner->plan.cost)
            uni_swap_plans(&planner->plan, &planner->kept);
    }
    planner->problem = whole;
    (void)uni_planner_roll_out(planner, &planner->plan, 0); /* its last step was only linear */
    if (planner->candidate.cost < INFINITY)
        uni_swap_plans(&planner->plan, &planner->candidate);
}

/* If the previous plan had converged, no other guess is tried. */
static uni_status choose_cheapest(uni_planner *planner)
{
    static const double constant_inputs[] = {NAN /* as they are */, 0.5, 0, 1};
    uni_status status = UNI_OK;
    planner->plan.cost = planner->kept.cost = INFINITY;
    if (planner->warm) {
        keep_if_cheaper(planner, &planner->plan, 0, &status);
        if (planner->plan.cost < INFINITY &&
            (planner->converged || planner->problem->iterations == 1))
            return UNI_OK;
    } else {
        uni_swap_plans(&planner->plan, &planner->kept);
        grow_horizon(planner);
        if (planner->plan.cost == INFINITY)
            uni_swap_plans(&planner->plan, &planner->kept);
    }

    bool solved = false;
    if (solve_linearised_at_start(planner, &solved) == UNI_OK && solved)
        keep_if_cheaper(planner, &planner->nominal, 1, &status);
    for (size_t i = 0; i < UNI_COUNT(constant_inputs); i++)
        keep_if_cheaper(planner, NULL, constant_inputs[i], &status);
    if (planner->plan.cost < INFINITY)
        return UNI_OK;
    UNI_TRY(status);
    return UNI_FAIL(UNI_ERR_DIVERGED,
                    "at t = %g the model's prediction is not finite for any input that was tried; "
                    "check the measurement, or shorten the horizon",
                    planner->problem->t);
}

uni_status uni_find_initial_plan(uni_planner *planner)
{
    uni_qp *qp = &planner->qp;
    const uni_control_problem *problem = planner->problem;
    if (!planner->warm || qp->riccati.rows != problem->rows) {
        qp->riccati.rows = problem->rows;
        uni_qp_clear_active_set(qp);
    }
    UNI_TRY(choose_cheapest(planner));
    if (!planner->warm && problem->iterations > 1)
        try_ramps(planner);
    return UNI_OK;
}
