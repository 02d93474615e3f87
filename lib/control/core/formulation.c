#include "control/core/formulation.h"

enum {
    TARGET_ITERATIONS = 12,
    REAL_TIME_GUESS_ITERATIONS = 4
};

/* Default costs of a move, and of an output without a set-point, that is off by its scale (half its
 * trained range), beside 1 for an output with a set-point. */
static const double MOVE_WEIGHT = 0.1, RESTING_WEIGHT = 0.01;
static const double LEAST_EFFECT = 1e-3;

/* Penalties on an excess, beside 1 for a tracking error of the same size: over a limit of an output
 * or state, and outside the trained region. The planner sets those of the hard limits. */
static const double SOFT_PENALTY = UNI_BY_PRECISION(1e5, 1e4), REGION_PENALTY = 1e2;

static double scale_of_row(const uni_mpc *mpc, size_t row)
{
    const uni_dynamics *dynamics = mpc->problem.dynamics;
    const size_t first_output = uni_first_output_row(dynamics);
    const double *scales = mpc->tuning->response.scales;
    if (row < first_output)
        return scales[dynamics->states + row % dynamics->inputs];
    if (row < uni_first_state_row(dynamics))
        return scales[uni_size_of(dynamics) + (row - first_output) % dynamics->outputs];
    return scales[row - uni_first_state_row(dynamics)];
}

static bool has_zone(const uni_mpc *mpc, size_t output)
{
    const size_t row = uni_first_zone_row(mpc->problem.dynamics) + output;
    return row < mpc->problem.rows && mpc->tuning->settings[row].limited;
}

/* A weak input has to move further for the same effect, so its moves are charged by their effect.
 */
static double default_move_weight(const uni_mpc *mpc, size_t input)
{
    const size_t outputs = mpc->problem.dynamics->outputs;
    double effect = 0;
    for (size_t i = 0; i < outputs; i++)
        if (!isnan(mpc->reference[i]) || has_zone(mpc, i))
            effect = fmax(effect, mpc->tuning->response.effects[input * outputs + i]);
    effect = effect > 0 ? fmax(effect, LEAST_EFFECT) : 1;
    return MOVE_WEIGHT * effect * effect;
}

/* The stages up to the last set-point, or 0 if there is none. The last one is held. */
static size_t wanted_stages(const uni_mpc *mpc)
{
    const size_t outputs = mpc->problem.dynamics->outputs, horizon = mpc->tuning->horizon;
    size_t count = outputs * horizon;
    while (count > 0 && isnan(mpc->reference[count - 1]))
        count--;
    return count > outputs * (horizon - 1) ? SIZE_MAX / mpc->tuning->rows
                                           : uni_divide_up(count, outputs);
}

/* Returns the largest cost of an input's scale. Where prices are all that there is to minimise,
 * that is the unit of the default weights, so the plan does not depend on the currency. */
static double resolve_weights(uni_mpc *mpc, bool has_setpoint)
{
    const uni_row_setting *settings = mpc->tuning->settings;
    uni_control_problem *problem = &mpc->problem;
    const size_t inputs = problem->dynamics->inputs;
    double spending = 0;
    for (size_t j = 0; j < inputs; j++) {
        mpc->prices[j] =
            problem->is_disturbance[j] ? 0 : settings[j].price / 2; /* as the squares are */
        spending = fmax(spending, fabs(mpc->prices[j]) * problem->limits[j].scale);
    }
    const double usual = spending > 0 && !has_setpoint ? spending : 1;
    double unit = spending;
    for (size_t row = 0; row < uni_first_zone_row(problem->dynamics); row++) {
        const double scale = problem->limits[row].scale;
        const bool move = row >= inputs && row < 2 * inputs;
        double weight = settings[row].weight;
        if (isnan(weight))
            weight = usual * (move ? default_move_weight(mpc, row - inputs) : 1) / (scale * scale);
        mpc->weights[row] = weight;
        unit = fmax(unit, weight * scale * scale);
    }
    problem->unit = unit > 0 ? unit : 1;
    return spending;
}

/* Leaving a zone costs as a tracking error does. A price would pull the output well out of it, so
 * beside one a zone that has not been given a weight is kept as a limit is. */
static double penalty_of_row(const uni_mpc *mpc, size_t row, bool priced)
{
    const uni_control_problem *problem = &mpc->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const uni_row_setting *settings = mpc->tuning->settings;
    if (row >= uni_first_zone_row(dynamics) && row < uni_first_state_row(dynamics) &&
        !(priced && isnan(settings[row - dynamics->outputs].weight)))
        return mpc->weights[row - dynamics->outputs];
    const double penalty = settings[row].limited ? SOFT_PENALTY : REGION_PENALTY;
    return penalty * problem->unit / (problem->limits[row].scale * problem->limits[row].scale);
}

/* Past the last set-point, the plan may leave the trained region. */
void uni_mpc_resolve(uni_mpc *mpc)
{
    const uni_tuning *tuning = mpc->tuning;
    uni_control_problem *problem = &mpc->problem;
    const size_t inputs = problem->dynamics->inputs, wanted = wanted_stages(mpc);
    problem->iterations = tuning->iterations;
    problem->real_time = tuning->iterations == 1;
    problem->tolerance = fmax(tuning->tolerance, UNI_BY_PRECISION(0, 1e-4));
    problem->rows = uni_rows_in_use(tuning, problem->dynamics);
    for (size_t row = 0; row < problem->rows; row++)
        problem->limits[row].scale = scale_of_row(mpc, row);
    const bool priced = resolve_weights(mpc, wanted > 0) > 0;
    for (size_t row = 0; row < problem->rows; row++) {
        const uni_row_setting *setting = &tuning->settings[row];
        uni_limit *limit = &problem->limits[row];
        limit->penalty = penalty_of_row(mpc, row, priced);
        const bool is_free =
            (row < 2 * inputs && problem->is_disturbance[row % inputs]) || limit->penalty == 0;
        limit->low = is_free ? -INFINITY : setting->low;
        limit->high = is_free ? INFINITY : setting->high;
        limit->stages =
            setting->limited || row < 2 * inputs || wanted == 0 ? tuning->longest_horizon : wanted;
    }
}

/* The target */

static double disturbance_at(const uni_mpc *mpc, size_t input, size_t k)
{
    const size_t horizon = mpc->tuning->horizon;
    return mpc->disturbances[input * horizon + uni_min(k, horizon - 1)];
}

void uni_mpc_find_target(uni_mpc *mpc, double t, const double *setpoint, bool at_once)
{
    const uni_control_problem *problem = &mpc->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const size_t first = uni_first_output_row(dynamics);
    uni_copy(uni_size_of(dynamics),
             mpc->estimate.started ? mpc->estimate.z : mpc->tuning->response.nominal, mpc->near);
    for (size_t j = 0; j < dynamics->inputs; j++)
        if (problem->is_disturbance[j])
            mpc->near[dynamics->states + j] = disturbance_at(mpc, j, SIZE_MAX);
    bool moved = false;
    for (size_t i = 0; i < dynamics->outputs; i++) {
        const double wanted = uni_within(&problem->limits[first + i], setpoint[i]);
        moved |= !isnan(wanted) && wanted != mpc->setpoint[i];
        mpc->setpoint[i] = wanted;
    }
    /* An input may have no slope at its limit, so a target that ended there is not built on. */
    if (mpc->target.limited && (at_once || (moved && mpc->target.settled)))
        mpc->target.found = false;
    const uni_target_request request = {t,         mpc->setpoint, mpc->weights + first,
                                        mpc->near, false,         at_once ? TARGET_ITERATIONS : 1};
    uni_target_find(&mpc->target, &request);
}

void uni_mpc_guess_start(uni_mpc *mpc, double t)
{
    const uni_dynamics *dynamics = mpc->problem.dynamics;
    const size_t first = uni_first_output_row(dynamics);
    const uni_row_setting *outputs = mpc->tuning->settings + first;
    bool any_measured = false, any_hidden = mpc->tuning->has_latent_states;
    for (size_t i = 0; i < dynamics->outputs; i++) {
        any_measured |= !isnan(mpc->measured[i]);
        any_hidden |= outputs[i].unmeasured;
    }
    if (!any_measured || !any_hidden)
        return;
    double *weights = mpc->setpoint;
    uni_copy(dynamics->states, mpc->tuning->response.nominal, mpc->near);
    uni_copy(dynamics->inputs, mpc->applied, mpc->near + dynamics->states);
    for (size_t i = 0; i < dynamics->outputs; i++) {
        const double scale = mpc->problem.limits[first + i].scale;
        weights[i] = mpc->problem.unit / (scale * scale);
        if (dynamics->direct && !isnan(mpc->measured[i]))
            mpc->near[i] = mpc->measured[i];
    }
    const uni_target_request request = {t,
                                        mpc->measured,
                                        weights,
                                        mpc->near,
                                        mpc->knows_input,
                                        mpc->problem.real_time ? REAL_TIME_GUESS_ITERATIONS
                                                               : TARGET_ITERATIONS};
    mpc->target.found = false;
    uni_target_find(&mpc->target, &request);
    if (!mpc->target.found)
        return;
    uni_disturbance_observer_start_at(&mpc->estimate, mpc->target.z, UNI_START_GUESSED);
    for (size_t i = 0; i < dynamics->outputs; i++)
        if (outputs[i].unmeasured)
            mpc->measured[i] = mpc->target.y[i];
    mpc->target.found = false;
}

/* The stages */

/* An output that never has a set-point may be brought to rest, unless a path keeps it moving. */
static bool may_rest(const uni_mpc *mpc, size_t output)
{
    return mpc->steady && isnan(mpc->reference[output]) && !has_zone(mpc, output) &&
           mpc->weights[uni_first_output_row(mpc->problem.dynamics) + output] > 0;
}

static bool needs_target(const uni_mpc *mpc)
{
    const uni_dynamics *dynamics = mpc->problem.dynamics;
    bool needed = mpc->tuning->terminal_multiple > 0;
    for (size_t j = 0; j < dynamics->inputs; j++)
        needed |= mpc->weights[j] > 0 && isnan(mpc->tuning->settings[j].reference);
    for (size_t i = 0; i < dynamics->outputs; i++)
        needed |= may_rest(mpc, i);
    return needed;
}

static void formulate_input(uni_mpc *mpc, size_t j)
{
    uni_control_problem *problem = &mpc->problem;
    const size_t move = problem->dynamics->inputs + j, at = problem->dynamics->states + j;
    const bool given = problem->is_disturbance[j];
    const double set = mpc->tuning->settings[j].reference;
    const double reference = isnan(set) ? mpc->target.z[at] : set;
    for (size_t k = 0, first = 0; k < problem->horizon; k++, first += problem->rows) {
        problem->references[first + j] = given ? disturbance_at(mpc, j, k) : reference;
        problem->references[first + move] = 0;
    }
    problem->weights[j] = given ? 0 : mpc->weights[j];
    problem->weights[move] = given ? 0 : mpc->weights[move];
    problem->start[at] = uni_within(&problem->limits[j], problem->start[at]);
}

static void formulate_output(uni_mpc *mpc, size_t i)
{
    uni_control_problem *problem = &mpc->problem;
    const uni_target *target = &mpc->target;
    const size_t row = uni_first_output_row(problem->dynamics) + i;
    const bool rests = may_rest(mpc, i) && target->found && !target->moving[i];
    problem->weights[row] = (rests ? RESTING_WEIGHT : 1) * mpc->weights[row];
    for (size_t k = 0, cell = row; k < problem->horizon; k++, cell += problem->rows) {
        const double wanted =
            mpc->reference[uni_min(k, mpc->tuning->horizon - 1) * problem->dynamics->outputs + i];
        problem->references[cell] =
            uni_within(&problem->limits[row], rests ? target->y[i] : wanted);
    }
}

/* From the weights in the first stage, to those of all three kinds and to the terminal cost. */
static void formulate_weights(uni_mpc *mpc, const double *setpoint)
{
    const uni_tuning *tuning = mpc->tuning;
    uni_control_problem *problem = &mpc->problem;
    const size_t rows = problem->rows, inputs = problem->dynamics->inputs;
    double *first = problem->weights, *between = first + rows, *beyond = between + rows;
    for (size_t row = 0; row < rows; row++)
        beyond[row] =
            isnan(problem->references[(problem->horizon - 1) * rows + row]) ? 0 : first[row];
    problem->terminal = uni_target_terminal_cost(&mpc->target, beyond, tuning->terminal_multiple);

    for (size_t j = 0; problem->horizon > tuning->horizon && j < inputs; j++)
        first[j] +=
            mpc->effort * problem->unit / (problem->limits[j].scale * problem->limits[j].scale);
    uni_copy(rows, first, between);
    uni_copy(rows, first, beyond);
    double *last = uni_stage_weights(problem, problem->horizon - 1);
    for (size_t i = 0, row = 2 * inputs; i < problem->dynamics->outputs; i++, row++)
        last[row] += isnan(setpoint[i]) ? 0 : tuning->settings[row].end_weight;
    /* A move from an input that was only assumed costs next to nothing. */
    for (size_t j = 0; !mpc->knows_input && j < inputs; j++)
        first[inputs + j] *= RESTING_WEIGHT;
}

static bool reference_is_steady(const uni_mpc *mpc)
{
    const size_t outputs = mpc->problem.dynamics->outputs;
    const double *wanted = mpc->reference;
    bool steady = true;
    for (size_t i = outputs; steady && i < outputs * mpc->tuning->horizon; i++)
        steady =
            wanted[i] == wanted[i - outputs] || (isnan(wanted[i]) && isnan(wanted[i - outputs]));
    return steady;
}

void uni_mpc_formulate(uni_mpc *mpc, double t)
{
    const uni_tuning *tuning = mpc->tuning;
    uni_control_problem *problem = &mpc->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const double *setpoint = mpc->reference + (tuning->horizon - 1) * dynamics->outputs;
    problem->t = t;
    uni_copy(uni_size_of(dynamics), mpc->estimate.z, problem->start);
    mpc->steady = reference_is_steady(mpc);
    if (needs_target(mpc))
        uni_mpc_find_target(mpc, t + (double)problem->horizon * dynamics->dt, setpoint,
                            !problem->real_time);
    else
        mpc->target.found = false;

    uni_fill(problem->rows, 0, problem->weights);
    if (problem->rows > uni_first_zone_row(dynamics))
        uni_fill(problem->rows * problem->horizon, NAN, problem->references);
    for (size_t j = 0; j < dynamics->inputs; j++)
        formulate_input(mpc, j);
    for (size_t i = 0; i < dynamics->outputs; i++)
        formulate_output(mpc, i);
    formulate_weights(mpc, setpoint);
}
