#include "control/formulation.h"

/* Default costs of a move, and of an output without a set-point, that is off by its scale (half its
 * trained range), beside 1 for an output with a set-point. */
static const double MOVE_WEIGHT = 0.1, RESTING_WEIGHT = 0.01;
static const double LEAST_EFFECT = 1e-3;

/* A weak input has to move further for the same effect, so its moves are charged by their effect.
 */
static double default_move_weight(const uni_controller *controller, size_t input)
{
    const size_t outputs = controller->point.outputs;
    double effect = 0;
    for (size_t i = 0; i < outputs; i++)
        if (!isnan(controller->reference[i]))
            effect = fmax(effect, controller->response.effects[input * outputs + i]);
    effect = effect > 0 ? fmax(effect, LEAST_EFFECT) : 1;
    return MOVE_WEIGHT * effect * effect;
}

static void resolve_weights(uni_controller *controller)
{
    const size_t inputs = controller->point.inputs, rows = uni_most_rows(&controller->point);
    uni_control_problem *problem = &controller->problem;
    double unit = 0;
    for (size_t row = 0; row < rows; row++) {
        const uni_limit *limit = &problem->limits[row];
        const bool move = row >= inputs && row < 2 * inputs;
        double weight = controller->settings[row].weight;
        if (isnan(weight))
            weight = (move ? default_move_weight(controller, row - inputs) : 1) /
                     (limit->scale * limit->scale);
        controller->weights[row] = weight;
        unit = fmax(unit, weight * limit->scale * limit->scale);
    }
    problem->unit = unit > 0 ? unit : 1;
}

/* The stages up to the last set-point, or all if there is none. */
static size_t wanted_stages(const uni_controller *controller)
{
    const size_t outputs = controller->point.outputs, horizon = controller->problem.horizon;
    size_t count = outputs * horizon;
    while (count > 0 && isnan(controller->reference[count - 1]))
        count--;
    return count > 0 ? uni_divide_up(count, outputs) : horizon;
}

/* Past the last set-point, the plan may leave the trained region. The states are rows only while
 * one of them has a limit. */
static void resolve_limits(uni_controller *controller)
{
    const size_t inputs = controller->point.inputs, rows = uni_most_rows(&controller->point);
    uni_control_problem *problem = &controller->problem;
    const size_t wanted = wanted_stages(controller);
    problem->rows = uni_first_state_row(&controller->point);
    for (size_t row = 0; row < rows; row++) {
        const uni_row_setting *setting = &controller->settings[row];
        uni_limit *limit = &problem->limits[row];
        const bool is_disturbance =
            row < 2 * inputs && problem->is_disturbance[row < inputs ? row : row - inputs];
        limit->low = is_disturbance ? -INFINITY : setting->low;
        limit->high = is_disturbance ? INFINITY : setting->high;
        limit->stages = setting->limited || row < 2 * inputs ? problem->horizon : wanted;
        limit->penalty = setting->penalty * problem->unit / (limit->scale * limit->scale);
        if (row >= problem->rows && (isfinite(limit->low) || isfinite(limit->high)))
            problem->rows = rows;
    }
}

void uni_controller_resolve(uni_controller *controller)
{
    resolve_weights(controller);
    resolve_limits(controller);
}

static double within(const uni_limit *limit, double value)
{
    return uni_clamp(value, limit->low, limit->high);
}

void uni_controller_find_target(uni_controller *controller, double t, const double *setpoint)
{
    const uni_dynamics *point = &controller->point;
    const uni_control_problem *problem = &controller->problem;
    const size_t first = uni_first_output_row(point), horizon = problem->horizon;
    const uni_disturbance_observer *estimate = &controller->estimate;
    uni_copy(point->states + point->inputs,
             estimate->started ? estimate->z : controller->response.nominal, controller->near);
    for (size_t j = 0; j < point->inputs; j++)
        if (problem->is_disturbance[j])
            controller->near[point->states + j] = controller->disturbances[(j + 1) * horizon - 1];
    for (size_t i = 0; i < point->outputs; i++)
        controller->setpoint[i] = within(&problem->limits[first + i], setpoint[i]);
    uni_target_find(&controller->target, t, controller->setpoint, controller->weights + first,
                    controller->near);
}

/* An output that never has a set-point may be brought to rest, unless a path keeps it moving. */
static bool may_rest(const uni_controller *controller, size_t output)
{
    return controller->steady && isnan(controller->reference[output]) &&
           controller->weights[uni_first_output_row(&controller->point) + output] > 0;
}

static bool needs_target(const uni_controller *controller)
{
    bool needed = controller->terminal_multiple > 0;
    for (size_t j = 0; j < controller->point.inputs; j++)
        needed |= controller->weights[j] > 0 && isnan(controller->settings[j].reference);
    for (size_t i = 0; i < controller->point.outputs; i++)
        needed |= may_rest(controller, i);
    return needed;
}

static void formulate_input(uni_controller *controller, size_t j)
{
    uni_control_problem *problem = &controller->problem;
    const size_t move = controller->point.inputs + j, at = controller->point.states + j;
    const double reference = controller->settings[j].reference;
    for (size_t k = 0, first = 0; k < problem->horizon; k++, first += problem->rows) {
        problem->references[first + j] = problem->is_disturbance[j]
                                             ? controller->disturbances[j * problem->horizon + k]
                                         : isnan(reference) ? controller->target.z[at]
                                                            : reference;
        problem->references[first + move] = 0;
        problem->weights[first + j] = problem->is_disturbance[j] ? 0 : controller->weights[j];
        problem->weights[first + move] = problem->is_disturbance[j] ? 0 : controller->weights[move];
    }
    controller->start[at] = within(&problem->limits[j], controller->start[at]);
}

static void formulate_output(uni_controller *controller, size_t i)
{
    uni_control_problem *problem = &controller->problem;
    const uni_target *target = &controller->target;
    const size_t row = uni_first_output_row(&controller->point) + i;
    const bool rests = may_rest(controller, i) && target->found && !target->moving[i];
    const double weight = controller->weights[row], resting_value = rests ? target->y[i] : 0;
    const double resting_weight = rests ? RESTING_WEIGHT * weight : 0;
    for (size_t k = 0, cell = row; k < problem->horizon; k++, cell += problem->rows) {
        const double wanted = controller->reference[k * controller->point.outputs + i];
        problem->references[cell] =
            within(&problem->limits[row], isnan(wanted) ? resting_value : wanted);
        problem->weights[cell] = isnan(wanted) ? resting_weight : weight;
    }
}

static bool reference_is_steady(const uni_controller *controller)
{
    const size_t outputs = controller->point.outputs;
    const double *wanted = controller->reference;
    bool steady = true;
    for (size_t i = outputs; i < outputs * controller->problem.horizon; i++)
        steady &=
            wanted[i] == wanted[i - outputs] || (isnan(wanted[i]) && isnan(wanted[i - outputs]));
    return steady;
}

void uni_controller_formulate(uni_controller *controller, double t)
{
    const uni_dynamics *point = &controller->point;
    uni_control_problem *problem = &controller->problem;
    const size_t last = problem->horizon - 1, first_output = uni_first_output_row(point);
    const double *setpoint = controller->reference + last * point->outputs;
    problem->t = t;
    uni_copy(point->states + point->inputs, controller->estimate.z, controller->start);
    controller->steady = reference_is_steady(controller);
    if (needs_target(controller))
        uni_controller_find_target(controller, t + (double)problem->horizon * point->dt, setpoint);
    else
        controller->target.found = false;

    if (problem->rows > uni_first_state_row(point))
        uni_fill(problem->rows * problem->horizon, 0, problem->weights);
    for (size_t j = 0; j < point->inputs; j++)
        formulate_input(controller, j);
    for (size_t i = 0; i < point->outputs; i++)
        formulate_output(controller, i);

    double *last_weights = problem->weights + last * problem->rows;
    uni_target_terminal_cost(&controller->target, last_weights, controller->terminal_multiple);
    for (size_t i = 0; i < point->outputs; i++)
        if (!isnan(setpoint[i]))
            last_weights[first_output + i] += controller->settings[first_output + i].end_weight;
    /* A move from an input that was only assumed costs next to nothing. */
    for (size_t j = 0; !controller->knows_input && j < point->inputs; j++)
        problem->weights[point->inputs + j] *= RESTING_WEIGHT;
}
