#include "control/core/mpc.h"

#include "control/core/alerts.h"
#include "control/core/formulation.h"

static void start_afresh(uni_mpc *mpc)
{
    uni_disturbance_observer_reset(&mpc->estimate);
    mpc->planner.warm = mpc->target.found = false;
    mpc->search = (uni_plan_search){0};
    mpc->problem.horizon = mpc->tuning->horizon;
}

void uni_mpc_init(uni_mpc *mpc, const uni_mpc_host *host, uni_arena arena)
{
    memset(mpc, 0, sizeof *mpc);
    mpc->planner.candidate.slot = 1;
    mpc->planner.kept.slot = 2;
    uni_mpc_lay_out(mpc, host, &arena);
    uni_fill(arena.number_count, 0, arena.numbers);
    memset(arena.bytes, 0, arena.byte_count);
    mpc->target.tail.horizon = 1;
    mpc->target.tail.rows = uni_first_zone_row(host->dynamics);
    mpc->estimate.state_gain = 1;
    uni_fill(host->dynamics->outputs * host->tuning->horizon, NAN, mpc->reference);
    start_afresh(mpc);
}

void uni_mpc_reset(uni_mpc *mpc, const double *u)
{
    start_afresh(mpc);
    mpc->target.multiple = 0;
    mpc->target.in_terminal = 0;
    mpc->has_plan = false;
    mpc->knows_input = u != NULL;
    if (u)
        uni_copy(mpc->problem.dynamics->inputs, u, mpc->applied);
}

void uni_mpc_set_reference(uni_mpc *mpc, size_t count, const double *y, size_t ld)
{
    const size_t outputs = mpc->problem.dynamics->outputs;
    for (size_t k = 0; k < mpc->tuning->horizon; k++)
        for (size_t i = 0; i < outputs; i++)
            mpc->reference[k * outputs + i] = y[uni_min(k, count - 1) * ld + i];
}

void uni_mpc_set_disturbance(uni_mpc *mpc, size_t input, size_t count, const double *values)
{
    const size_t horizon = mpc->tuning->horizon;
    for (size_t k = 0; k < horizon; k++)
        mpc->disturbances[input * horizon + k] = values[uni_min(k, count - 1)];
}

void uni_mpc_begin_step(uni_mpc *mpc)
{
    const uni_control_problem *problem = &mpc->problem;
    mpc->alerts = 0;
    uni_mpc_resolve(mpc);
    for (size_t j = 0; !mpc->knows_input && j < problem->dynamics->inputs; j++)
        mpc->applied[j] = problem->is_disturbance[j] ? mpc->disturbances[j * mpc->tuning->horizon]
                                                     : uni_within(&problem->limits[j], 0);
    uni_planner_shift(&mpc->planner);
}

void uni_mpc_measure(uni_mpc *mpc, double t, const double *y)
{
    uni_mpc_check_measurement(mpc, y);
    if (!uni_disturbance_observer_state(&mpc->estimate))
        uni_mpc_guess_start(mpc, t);
}

uni_outcome uni_mpc_solve(uni_mpc *mpc, double t)
{
    if (!mpc->estimate.started)
        return UNI_PLANNED;
    uni_mpc_formulate(mpc, t);
    const uni_outcome outcome = uni_mpc_plan(mpc);
    if (outcome != UNI_PLANNED)
        return outcome;
    mpc->has_plan = mpc->planner.warm = true;
    uni_mpc_check_plan(mpc);
    uni_mpc_watch_progress(mpc);
    return UNI_PLANNED;
}

/* The plan's first input or, without a plan, the last input again. */
static void apply_first_input(uni_mpc *mpc)
{
    const uni_control_problem *problem = &mpc->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const double *planned = mpc->planner.plan.z + uni_size_of(dynamics) + dynamics->states;
    for (size_t j = 0; j < dynamics->inputs; j++) {
        const double last = mpc->applied[j];
        const double wanted = mpc->has_plan && isfinite(planned[j]) ? planned[j] : last;
        mpc->applied[j] = problem->is_disturbance[j] ? mpc->disturbances[j * mpc->tuning->horizon]
                                                     : uni_clip_input(problem, j, last, wanted);
    }
    mpc->knows_input = true;
}

/* Moves the reference and the forecasts on by a step, holding their last values. */
static void shift_references(uni_mpc *mpc)
{
    const size_t outputs = mpc->problem.dynamics->outputs, horizon = mpc->tuning->horizon;
    uni_copy(outputs * (horizon - 1), mpc->reference + outputs, mpc->reference);
    for (size_t j = 0; j < mpc->problem.dynamics->inputs; j++) {
        double *values = mpc->disturbances + j * horizon;
        uni_copy(horizon - 1, values + 1, values);
    }
}

void uni_mpc_end_step(uni_mpc *mpc, bool failed, double *u)
{
    if (failed) {
        mpc->alerts |= 1U << UNI_STEP_FAILED;
        start_afresh(mpc);
    }
    apply_first_input(mpc);
    shift_references(mpc);
    uni_copy(mpc->problem.dynamics->inputs, mpc->applied, u);
}

unsigned uni_mpc_step(uni_mpc *mpc, double t, const double *y, double *u)
{
    uni_mpc_begin_step(mpc);
    uni_mpc_measure(mpc, t, y);
    const bool planned =
        uni_disturbance_observer_update(&mpc->estimate, t, mpc->measured, mpc->applied) &&
        uni_mpc_solve(mpc, t) == UNI_PLANNED;
    uni_mpc_end_step(mpc, !planned, u);
    return mpc->alerts;
}
