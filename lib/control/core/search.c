#include "control/core/search.h"

enum {
    FIRST_HORIZON = 4,
    GROWING_ITERATIONS = 6,
    TRIAL_ITERATIONS = 12,
    SHOOTING_ROUNDS = 4,
    LOST = 4, /* times as far off, in squares */
    RAMPS = 2,
    STARTS = 14,       /* the ramps, and then square waves */
    PATIENCE_SHARE = 3 /* of the horizon: the steps without progress that make a stall */
};

static const double ROUGH_TOLERANCE = 1e-3;

/* Squared tracking errors, in scales: one that is worth a search in the loop, and in a first plan.
 */
static const double FAR_OFF = 0.05 * 0.05, SLIGHTLY_OFF = 1e-3 * 1e-3;

/* Ratios of costs or of squared errors: a fall that is progress, and a rise that is an upset. */
static const double PROGRESS = 0.9, UPSET = 1.5;

/* The best long plan creeps towards its goal on saturated inputs, and noise then defeats it. So an
 * input of one scale costs this share of the error at which the loop stalled, which leaves a
 * margin.
 */
static const double EFFORT_SHARE = 0.15;

/* The largest squared error from the set-points in the stages from `first` up to `end`. */
static double tracking_error(const uni_mpc *mpc, size_t first, size_t end)
{
    const uni_control_problem *problem = &mpc->problem;
    const size_t outputs = problem->dynamics->outputs;
    double largest = 0;
    for (size_t k = first; k < end; k++) {
        const double *wanted = mpc->reference + uni_min(k, mpc->tuning->horizon - 1) * outputs;
        const double *weights = uni_stage_weights(problem, k);
        double sum = 0;
        for (size_t i = 0, row = uni_first_output_row(problem->dynamics); i < outputs; i++, row++) {
            const double error =
                uni_error_of(problem, mpc->planner.plan.values, k * problem->rows + row);
            sum += isnan(wanted[i]) ? 0 : weights[row] * error * error;
        }
        largest = sum > largest ? sum : largest;
    }
    return largest / problem->unit;
}

/* In the last quarter of the horizon. */
static double final_error(const uni_mpc *mpc)
{
    return tracking_error(mpc, 3 * mpc->problem.horizon / 4, mpc->problem.horizon);
}

static bool keep_if_cheaper(uni_planner *planner)
{
    const bool cheaper = planner->candidate.cost < planner->plan.cost;
    if (cheaper)
        uni_swap_plans(&planner->plan, &planner->candidate);
    return cheaper;
}

/* Simple starts */

/* The linear controller about the path in `kept`, from the present state. The model would not
 * follow that path, which the defects tell: this is a step of multiple shooting. Unlike a free run,
 * it is good for an unstable plant too. */
static void try_linearised(uni_planner *planner, bool exactly)
{
    const uni_control_problem *problem = planner->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const size_t n = dynamics->states, size = uni_size_of(dynamics);
    uni_plan *nominal = &planner->kept;
    double *defects = planner->candidate.z; /* which is free until the model is run */
    uni_copy(size, problem->start, nominal->z);
    for (size_t k = 0; k < problem->horizon; k++) {
        double *next = nominal->z + (k + 1) * size, *defect = defects + k * n;
        for (size_t j = 0; j < dynamics->inputs; j++)
            if (problem->is_disturbance[j])
                next[n + j] = problem->references[k * problem->rows + j];
        uni_planner_fill_rows(planner, nominal, k);
        uni_dynamics_step(dynamics, problem->t + (double)k * dynamics->dt, next - size, next + n,
                          problem->drift, defect);
        for (size_t i = 0; i < n; i++)
            defect[i] -= next[i];
    }
    planner->qp.damping = 0;
    if (!uni_planner_find_step(planner, nominal, defects) ||
        (exactly && !uni_planner_finish_step(planner, nominal)))
        return;
    uni_planner_roll_out(planner, nominal, 1);
    (void)keep_if_cheaper(planner);
}

/* The same for a plant that stayed where it is. */
static void try_linearised_at_start(uni_planner *planner)
{
    const uni_control_problem *problem = planner->problem;
    const size_t size = uni_size_of(problem->dynamics);
    for (size_t k = 1; k <= problem->horizon; k++)
        uni_copy(size, problem->start, planner->kept.z + k * size);
    uni_qp_clear_active_set(&planner->qp);
    try_linearised(planner, false);
}

/* Runs the previous plan's feedback law. Where saturated inputs leave that no authority, a small
 * upset can lose a plan that reached its set-points. Multiple shooting then wins it back. True if
 * that has spent the step's one iteration. */
static bool follow_previous_plan(uni_mpc *mpc)
{
    uni_planner *planner = &mpc->planner;
    const bool real_time = mpc->problem.real_time, arrived = final_error(mpc) < FAR_OFF;
    planner->plan.cost = INFINITY;
    uni_planner_roll_out(planner, &planner->plan, 0);
    if (!keep_if_cheaper(planner) || !arrived || final_error(mpc) < LOST * FAR_OFF)
        return false;
    uni_swap_plans(&planner->candidate, &planner->kept);
    for (int round = 0; round < (real_time ? 1 : SHOOTING_ROUNDS); round++) {
        try_linearised(planner, !real_time);
        if (final_error(mpc) < FAR_OFF)
            break;
        uni_planner_take_linear_step(planner, &planner->kept);
    }
    return true;
}

/* Asks of the candidate that an input be this share of the way across its range. An input without
 * one moves by its scale. */
static void want_input(uni_planner *planner, size_t k, size_t j, double share)
{
    const uni_control_problem *problem = planner->problem;
    const size_t at = problem->dynamics->states + j;
    const uni_limit *range = &problem->limits[j];
    const double low = isfinite(range->low) ? range->low : problem->start[at] - range->scale;
    const double high = isfinite(range->high) ? range->high : problem->start[at] + range->scale;
    planner->candidate.z[(k + 1) * uni_size_of(problem->dynamics) + at] =
        low + share * (high - low);
}

/* In real time, only until there is a plan. */
static void try_constant_inputs(uni_planner *planner)
{
    static const double shares[] = {NAN /* as they are */, 0.5, 0, 1};
    for (size_t i = 0; i < UNI_COUNT(shares); i++) {
        if (planner->problem->real_time && planner->plan.cost < INFINITY)
            return;
        for (size_t k = 0; k < planner->problem->horizon; k++)
            for (size_t j = 0; j < planner->problem->dynamics->inputs; j++)
                want_input(planner, k, j, shares[i]);
        uni_planner_run_candidate(planner);
        (void)keep_if_cheaper(planner);
    }
}

/* Starts that are iterated on before they are judged */

/* Iterates briefly on a candidate, which replaces the plan if it ends up cheaper. */
static void try_candidate(uni_mpc *mpc)
{
    uni_control_problem *problem = &mpc->problem;
    uni_planner *planner = &mpc->planner;
    if (problem->real_time || planner->candidate.cost == INFINITY) {
        (void)keep_if_cheaper(planner);
        return;
    }
    const double tolerance = problem->tolerance;
    uni_swap_plans(&planner->plan, &planner->kept);
    uni_swap_plans(&planner->plan, &planner->candidate);
    uni_qp_clear_active_set(&planner->qp);
    problem->iterations = TRIAL_ITERATIONS;
    problem->tolerance = ROUGH_TOLERANCE;
    const bool improved = uni_planner_improve(planner);
    problem->iterations = mpc->tuning->iterations;
    problem->tolerance = tolerance;
    if (improved && planner->plan.cost < planner->kept.cost) {
        uni_planner_roll_out(planner, &planner->plan, 0); /* its last step was only linear */
        uni_swap_plans(&planner->plan, &planner->candidate);
    }
    if (!improved || !(planner->plan.cost < planner->kept.cost)) {
        uni_swap_plans(&planner->plan, &planner->kept);
        uni_qp_clear_active_set(&planner->qp);
    }
}

/* Every input crosses its range: steadily, or back and forth ever more often, as it must to pump
 * energy into a mode of that period. Odd starts mirror the even ones. */
static void try_start(uni_mpc *mpc, size_t number)
{
    const uni_control_problem *problem = &mpc->problem;
    const size_t half_periods = number < RAMPS ? 0 : (number / 2) * (number / 2 + 3) / 4 + 2;
    for (size_t k = 0; k < problem->horizon; k++) {
        const double share = number < RAMPS ? ((double)k + 0.5) / (double)problem->horizon
                                            : (double)(k * half_periods / problem->horizon % 2);
        for (size_t j = 0; j < problem->dynamics->inputs; j++)
            want_input(&mpc->planner, k, j, number % 2 ? 1 - share : share);
    }
    uni_planner_run_candidate(&mpc->planner);
    try_candidate(mpc);
}

/* Repeats the plan's last stage, with its feedback law, from stage `first` up to `end`. */
static void hold_from(uni_planner *planner, size_t first, size_t end)
{
    const uni_dynamics *dynamics = planner->problem->dynamics;
    const size_t size = uni_size_of(dynamics), gains = dynamics->inputs * dynamics->width;
    uni_riccati *riccati = &planner->qp.riccati;
    for (size_t k = first; k < end; k++)
        uni_copy(size, planner->plan.z + k * size, planner->plan.z + (k + 1) * size);
    uni_fill((end - first) * gains, 0, riccati->gains + first * gains);
    for (size_t k = first, rows = riccati->rows; first > 0 && k < end; k++) {
        uni_copy(gains, riccati->gains + (k - 1) * gains, riccati->gains + k * gains);
        uni_copy(rows, planner->plan.values + (k - 1) * rows, planner->plan.values + k * rows);
    }
    uni_fill((end - first) * dynamics->inputs, 0, riccati->offsets + first * dynamics->inputs);
    memset(riccati->sides + first * riccati->rows, UNI_WITHIN, (end - first) * riccati->rows);
}

/* Plans a few steps ahead, then half as far again, and so on. Where the input acts in a way that is
 * far from linear, as an angle does, this stays on the branch that a long horizon would jump from.
 */
static void try_growing_horizon(uni_mpc *mpc)
{
    uni_control_problem *problem = &mpc->problem;
    uni_planner *planner = &mpc->planner;
    const uni_control_problem whole = *problem;
    problem->iterations = GROWING_ITERATIONS;
    problem->tolerance = ROUGH_TOLERANCE;
    problem->horizon = 0;
    uni_swap_plans(&planner->plan, &planner->kept);
    uni_copy(uni_size_of(problem->dynamics), problem->start, planner->plan.z);
    do {
        const size_t planned = problem->horizon;
        problem->horizon = uni_min(uni_max(planned + planned / 2, FIRST_HORIZON), whole.horizon);
        problem->terminal = problem->horizon < whole.horizon ? NULL : whole.terminal;
        hold_from(planner, planned, problem->horizon);
        uni_planner_roll_out(planner, &planner->plan, 0);
        uni_swap_plans(&planner->plan, &planner->candidate);
    } while (planner->plan.cost < INFINITY && problem->horizon < whole.horizon &&
             uni_planner_improve(planner));
    if (problem->horizon < whole.horizon)
        planner->plan.cost = INFINITY;
    *problem = whole;
    uni_swap_plans(&planner->plan, &planner->candidate);
    uni_swap_plans(&planner->plan, &planner->kept);
    try_candidate(mpc);
}

/* Planning */

/* A first plan is doubted if it has not converged, or if it ends no nearer its set-points than it
 * begins. Towards a steady one, it is trusted all the same if full Gauss-Newton steps led to it. */
static bool is_doubtful(const uni_mpc *mpc)
{
    const uni_planner *planner = &mpc->planner;
    const bool plain = mpc->steady && planner->iterations > 1 && planner->qp.damping == 0;
    return !planner->converged ||
           (!plain && final_error(mpc) > fmax(SLIGHTLY_OFF, PROGRESS * tracking_error(mpc, 0, 1)));
}

uni_outcome uni_mpc_plan(uni_mpc *mpc)
{
    const uni_control_problem *problem = &mpc->problem;
    uni_planner *planner = &mpc->planner;
    if (!planner->warm || planner->qp.riccati.rows != problem->rows)
        uni_qp_clear_active_set(&planner->qp);
    bool iterated = planner->warm && follow_previous_plan(mpc);
    if (!planner->warm)
        planner->plan.cost = INFINITY;
    if (planner->plan.cost == INFINITY || problem->horizon > mpc->tuning->horizon ||
        !(planner->converged || problem->real_time)) {
        try_linearised_at_start(planner);
        try_constant_inputs(planner);
        iterated = true;
        if (planner->plan.cost == INFINITY)
            return UNI_NO_FINITE_PATH;
    }
    if (iterated && problem->real_time) {
        planner->iterations = 1;
        return UNI_PLANNED;
    }
    if (mpc->search.active && mpc->search.tried < STARTS)
        try_start(mpc, mpc->search.tried++);
    if (!uni_planner_improve(planner))
        return UNI_NO_FINITE_SLOPE;
    if (planner->warm || problem->real_time || !is_doubtful(mpc))
        return UNI_PLANNED;
    try_growing_horizon(mpc);
    for (size_t number = 0; number < RAMPS; number++)
        try_start(mpc, number);
    return uni_planner_improve(planner) ? UNI_PLANNED : UNI_NO_FINITE_SLOPE;
}

/* A model that is linear between the plant and its target has only one minimum. */
static bool may_have_better_minimum(const uni_mpc *mpc)
{
    return mpc->target.found && !mpc->target.limited && !(mpc->alerts & 1U << UNI_LIMIT_BROKEN) &&
           uni_target_slopes_differ(&mpc->target, mpc->planner.qp.riccati.jacobians);
}

static void set_horizon(uni_mpc *mpc, size_t horizon)
{
    if (horizon > mpc->problem.horizon)
        hold_from(&mpc->planner, mpc->problem.horizon, horizon);
    mpc->problem.horizon = horizon;
}

void uni_mpc_watch_progress(uni_mpc *mpc)
{
    const size_t usual = mpc->tuning->horizon;
    uni_plan_search *search = &mpc->search;
    const double cost = mpc->planner.plan.cost;
    const bool arrives = tracking_error(mpc, usual - 1, mpc->problem.horizon) < FAR_OFF;
    if (!mpc->steady || arrives) {
        *search = (uni_plan_search){0};
        set_horizon(mpc, usual);
        return;
    }
    if (search->active) {
        search->active = search->tried < STARTS;
        return;
    }
    if (final_error(mpc) < FAR_OFF) {
        *search = (uni_plan_search){0};
        return;
    }
    if (search->waited++ == 0)
        search->mark = cost;
    if (cost < PROGRESS * search->mark || cost > UPSET * search->mark)
        *search = (uni_plan_search){0};
    if (search->waited <= usual / PATIENCE_SHARE + 1 || search->exhausted)
        return;
    if (search->tried > 0) {
        *search = (uni_plan_search){.tried = STARTS, .exhausted = true};
        set_horizon(mpc, usual);
    } else if (may_have_better_minimum(mpc)) {
        *search = (uni_plan_search){.active = true};
        mpc->effort = EFFORT_SHARE * final_error(mpc);
        set_horizon(mpc, mpc->problem.real_time ? usual : mpc->tuning->longest_horizon);
    }
}
