/* What a user can ask of a model. */
#include "base/numbers.h"
#include "model/model.h"

#include <uni/tolerance.h>

size_t uni_model_output_count(const uni_model *model)
{
    return model ? model->signals.outputs : 0;
}

size_t uni_model_input_count(const uni_model *model)
{
    return model ? model->signals.inputs : 0;
}

size_t uni_model_state_count(const uni_model *model)
{
    return model ? model->states : 0;
}

size_t uni_model_order(const uni_model *model)
{
    return model ? model->members[0].order : 0;
}

size_t uni_model_member_count(const uni_model *model)
{
    return model ? model->member_count : 0;
}

size_t uni_model_parameter_count(const uni_model *model)
{
    return model ? model->parameter_count : 0;
}

uni_method uni_model_method(const uni_model *model)
{
    return model ? model->members[0].method : UNI_METHOD_AUTO;
}

uni_family uni_model_family(const uni_model *model)
{
    const uni_approximator *dynamics = model ? model->members[0].dynamics : NULL;
    const uni_flow *flow = model ? model->members[0].flow : NULL;
    for (size_t i = 0; flow && !dynamics && i < flow->leaf_count; i++)
        dynamics = flow->leaves[i].network;
    return dynamics ? dynamics->family->family : UNI_FAMILY_AUTO;
}

uni_hold uni_model_hold(const uni_model *model)
{
    return model ? model->members[0].hold : UNI_HOLD_ZERO_ORDER;
}

double uni_model_dt(const uni_model *model)
{
    return model ? model->dt : NAN;
}

const char *uni_model_output_name(const uni_model *model, size_t index)
{
    return index < uni_model_output_count(model) ? model->signals.names[index] : NULL;
}

const char *uni_model_input_name(const uni_model *model, size_t index)
{
    return index < uni_model_input_count(model)
               ? model->signals.names[model->signals.outputs + index]
               : NULL;
}

uni_clock uni_model_clock(const uni_model *model)
{
    return model ? model->signals.clock : UNI_CLOCK_PLAIN;
}

const char *uni_model_time_name(const uni_model *model)
{
    return model ? model->signals.time_name : NULL;
}

static uni_status get_range(const uni_model *model, bool input, size_t index, double *low,
                            double *high)
{
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE_GIVEN(low);
    UNI_REQUIRE_GIVEN(high);
    size_t channel = 0;
    UNI_TRY(uni_signals_find(&model->signals, input, index, &channel));
    const uni_range range = model->signals.ranges[channel];
    *low = uni_range_is_known(range) ? range.low : -INFINITY;
    *high = uni_range_is_known(range) ? range.high : INFINITY;
    return UNI_OK;
}

uni_status uni_model_output_range(const uni_model *model, size_t index, double *low, double *high)
{
    UNI_MASK_TRAPS();
    return get_range(model, false, index, low, high);
}

uni_status uni_model_input_range(const uni_model *model, size_t index, double *low, double *high)
{
    UNI_MASK_TRAPS();
    return get_range(model, true, index, low, high);
}

const uni_model *uni_model_representative(const uni_model *model)
{
    return model && model->representative ? model->representative : model;
}

double uni_model_output_turn(const uni_model *model, size_t index)
{
    return model && index < model->signals.outputs ? uni_turn_of(&model->signals, index) : 0;
}

const uni_model *uni_model_backward(const uni_model *model)
{
    return model ? model->backward : NULL;
}

size_t uni_model_dead_time(const uni_model *model)
{
    size_t longest = 0;
    for (size_t i = 0; i < model->member_count; i++)
        for (size_t j = 0; j < model->signals.inputs; j++)
            longest = uni_max(longest, model->members[i].input_channels[j].dead_time);
    return longest;
}

size_t uni_model_least_warmup(const uni_model *model)
{
    size_t rows = 0;
    for (size_t i = 0; model && i < model->member_count; i++)
        rows = uni_max(rows, 1 + uni_scheme_lookback(&model->members[i]));
    return rows;
}

double uni_model_unused_step(const uni_model *model)
{
    return model ? model->signals.unused_step : 0;
}

double uni_model_relative_tolerance(const uni_model *model)
{
    return model && model->members->flow ? model->members->flow->problem.relative : 0;
}

double uni_model_absolute_tolerance(const uni_model *model, size_t state)
{
    const uni_flow *flow = model ? model->members->flow : NULL;
    return flow && state < flow->problem.states ? flow->problem.absolute[state] : 0;
}
