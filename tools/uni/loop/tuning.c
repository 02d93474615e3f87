#include "loop/tuning.h"

#include "cli/operand.h"

#include <math.h>

void tuned_release(tuned *made)
{
    uni_controller_free(made->controller);
    uni_model_free(made->loaded);
}

/* The model */

bool model_of_equations(uni_model **model, arena *memory, const equations *known, double dt,
                        size_t substeps)
{
    TRY_UNI(uni_model_from_system(model, known->system, dt, substeps, NULL));
    size_t lines = 0;
    while (uni_system_output(known->system, lines))
        lines++;
    if (lines == 0)
        return true;
    const size_t states = known->state_count;
    const char **names = TAKE(memory, const char *, states + lines);
    for (size_t i = 0; i < states + lines; i++)
        names[i] =
            i < states ? known->states[i].name : uni_system_output(known->system, i - states);
    OWNED(uni_model) of_states = *model;
    *model = NULL;
    TRY_UNI(uni_model_with_outputs(model, of_states, states + lines, names));
    return true;
}

/* `states` becomes the number of outputs that are states of an equation file. */
static bool model_from_equations(uni_model **model, size_t *states, invocation *call,
                                 bool own_params)
{
    if (!option_given(call, "dt"))
        return WRONG_USAGE(call, "--dt DT is required when the model is an equation file");
    SCOPED_EQUATIONS(known);
    TRY(own_params ? equations_read_with_params(&known, call, call->operands[0])
                   : equations_read(&known, call, call->operands[0]));
    *states = known.state_count;
    return model_of_equations(model, &call->memory, &known, option_number(call, "dt", 0), 0);
}

static bool model_from_file(uni_model **model, const invocation *call)
{
    TRY(model_load(model, call->operands[0]));
    const double dt = option_number(call, "dt", uni_model_dt(*model));
    if (dt == uni_model_dt(*model))
        return true;
    OWNED(uni_model) loaded = *model;
    *model = NULL;
    TRY_OPTION("dt", uni_model_with_integrator(model, loaded, dt, NULL));
    return true;
}

/* The states of equations are measured, and their `output` lines are not, unless --outputs names
 * some of either. A name for each output is instead the plant's name for it. */
static bool choose_measured(tuned *made, invocation *call, size_t states)
{
    size_t count;
    const char **chosen = option_items(call, "outputs", &count);
    made->selects = count > 0 && (count < made->outputs || states < made->outputs);
    made->measured = TAKE(&call->memory, bool, made->outputs);
    for (size_t i = 0; !made->selects && i < states; i++)
        made->measured[i] = true;
    for (size_t k = 0; made->selects && k < count; k++) {
        const size_t i = index_of_name(chosen[k], made->names, made->outputs);
        REQUIRE(
            i < made->outputs,
            "--outputs: '%s' is not one of %s; name those that are measured, or give the plant's "
            "name for each",
            chosen[k], arena_join(&call->memory, made->names, made->outputs));
        made->measured[i] = true;
    }
    for (size_t i = 0; i < made->outputs; i++)
        TRY_UNI(uni_controller_set_measured(made->controller, i, made->measured[i]));
    return true;
}

/* The settings */

static bool read_ranges(variable **ranges, invocation *call, const char *option,
                        const char *const *names, size_t count)
{
    const char **texts;
    TRY(named_texts(&texts, call, option, names, count, false));
    *ranges = TAKE(&call->memory, variable, count);
    for (size_t i = 0; i < count; i++) {
        variable *range = *ranges + i;
        range->name = texts[i] ? names[i] : NULL;
        if (texts[i] && !parse_range(texts[i], &range->low, &range->high))
            return WRONG_USAGE(call, "--%s: '%s' is not a range LOW:HIGH, such as -2:2 or :0.5",
                               option, texts[i]);
    }
    return true;
}

static bool set_limits(tuned *made, invocation *call)
{
    uni_controller *controller = made->controller;
    const size_t outputs = made->outputs;
    variable *rates;
    TRY(read_ranges(&made->limits, call, "limit", made->names, outputs + made->inputs) &&
        read_ranges(&rates, call, "rate", made->names + outputs, made->inputs));
    TRY(read_ranges(&made->zones, call, "zone", made->names, outputs));
    for (size_t i = 0; i < outputs; i++) {
        const variable *limit = &made->limits[i], *zone = &made->zones[i];
        if (zone->name)
            TRY_OPTION("zone", uni_controller_set_zone(controller, i, zone->low, zone->high));
        if (limit->name)
            TRY_OPTION("limit",
                       uni_controller_set_output_limits(controller, i, limit->low, limit->high));
    }
    for (size_t j = 0; j < made->inputs; j++) {
        const variable *limit = &made->limits[outputs + j];
        if (limit->name)
            TRY_OPTION("limit",
                       uni_controller_set_input_limits(controller, j, limit->low, limit->high));
        if (rates[j].name)
            TRY_OPTION("rate",
                       uni_controller_set_rate_limits(controller, j, rates[j].low, rates[j].high));
    }
    return true;
}

static bool set_weights(tuned *made, invocation *call)
{
    uni_controller *controller = made->controller;
    const size_t outputs = made->outputs, inputs = made->inputs;
    double *weights, *moves, *targets;
    TRY(named_numbers(&weights, call, "weight", made->names, outputs + inputs, false) &&
        named_numbers(&moves, call, "move-weight", made->names + outputs, inputs, true) &&
        named_numbers(&targets, call, "input-target", made->names + outputs, inputs, true) &&
        named_numbers(&made->prices, call, "price", made->names + outputs, inputs, true));
    for (size_t i = 0; i < outputs; i++)
        if (!isnan(weights[i]))
            TRY_OPTION("weight", uni_controller_set_output_weight(controller, i, weights[i]));
    for (size_t j = 0; j < inputs; j++) {
        const double weight = weights[outputs + j];
        REQUIRE(!isnan(weight) || isnan(targets[j]), "--input-target needs a --weight for '%s'",
                made->names[outputs + j]);
        if (!isnan(weight))
            TRY_OPTION("weight",
                       uni_controller_set_input_weight(controller, j, weight, targets[j]));
        if (!isnan(made->prices[j]))
            TRY_OPTION("price", uni_controller_set_input_price(controller, j, made->prices[j]));
        if (!isnan(moves[j]))
            TRY_OPTION("move-weight", uni_controller_set_move_weight(controller, j, moves[j]));
    }
    if (option_given(call, "terminal"))
        TRY_OPTION("terminal", uni_controller_set_terminal_cost(
                                   controller, option_number(call, "terminal", 0)));
    return true;
}

static bool set_feedback(tuned *made, invocation *call)
{
    uni_controller *controller = made->controller;
    TRY(named_numbers(&made->noise, call, "noise", made->names, made->outputs, true));
    for (size_t i = 0; i < made->outputs; i++)
        if (!isnan(made->noise[i]))
            TRY_OPTION("noise", uni_controller_set_noise(controller, i, made->noise[i]));
    if (option_given(call, "filter"))
        TRY_OPTION("filter",
                   uni_controller_set_filter(controller, option_number(call, "filter", 0)));
    if (option_given(call, "iterations"))
        TRY_OPTION("iterations", uni_controller_set_max_iterations(
                                     controller, option_count(call, "iterations", 0)));
    if (option_given(call, "input")) {
        TRY(numbers_for(&made->input, call, "input", made->names + made->outputs, made->inputs));
        TRY_UNI(uni_controller_reset(controller, made->input));
    }
    return true;
}

bool tuned_create(tuned *made, invocation *call, uni_control structure, bool own_params)
{
    size_t states = 0;
    TRY(operand_is_equations(call) ? model_from_equations(&made->loaded, &states, call, own_params)
                                   : model_from_file(&made->loaded, call));
    made->model = uni_model_representative(made->loaded);
    made->outputs = uni_model_output_count(made->model);
    made->inputs = uni_model_input_count(made->model);
    made->names = channel_names(&call->memory, made->model);
    TRY_UNI(uni_controller_create(&made->controller, made->model, structure,
                                  option_count(call, "horizon", 0)));
    return choose_measured(made, call, states > 0 ? states : made->outputs) &&
           named_numbers(&made->setpoint, call, "setpoint", made->names, made->outputs,
                         made->outputs == 1) &&
           set_limits(made, call) && set_weights(made, call) && set_feedback(made, call);
}

const option_spec aim_options[] = {
    OPTION("setpoint", OPTION_TEXT, "NAME=VALUE", "Hold an output here"),
    OPTION("zone", OPTION_TEXT, "NAME=LOW:HIGH", "Keep an output anywhere in this range"),
    OPTION("price", OPTION_TEXT, "[NAME=]COST", "Use little of an input: its cost in each step"),
    OPTION("limit", OPTION_TEXT, "NAME=LOW:HIGH",
           "Hard for an input, soft for an output (default: the trained range)"),
    OPTION("rate", OPTION_TEXT, "NAME=LOW:HIGH", "Limit an input's change per unit of time"),
    {0},
};

const option_spec tuning_options[] = {
    OPTION("horizon", OPTION_COUNT, "N", "Steps to plan (default: from the step response)"),
    OPTION("weight", OPTION_TEXT, "NAME=W", "Weigh an output's error, or an input"),
    OPTION("move-weight", OPTION_TEXT, "[NAME=]W", "Weigh an input's changes"),
    OPTION("input-target", OPTION_TEXT, "[NAME=]U",
           "Where an input's weight pulls it (default: where it holds the set-point)"),
    OPTION("terminal", OPTION_NUMBER, "M", "The multiple of the cost past the horizon (default 1)"),
    OPTION("filter", OPTION_NUMBER, "TIME", "The time constant in which mismatch is taken up"),
    OPTION("iterations", OPTION_COUNT, "N", "The most in a step; 1 is the real-time mode"),
    {0},
};
