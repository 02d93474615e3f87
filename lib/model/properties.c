/* What a user can ask of a model. */
#include "model/model.h"

size_t uni_model_output_count(const uni_model *model)
{
    return model->signals.outputs;
}

size_t uni_model_input_count(const uni_model *model)
{
    return model->signals.inputs;
}

size_t uni_model_state_count(const uni_model *model)
{
    return model->states;
}

size_t uni_model_order(const uni_model *model)
{
    return model->members[0].order;
}

size_t uni_model_member_count(const uni_model *model)
{
    return model->member_count;
}

size_t uni_model_parameter_count(const uni_model *model)
{
    return model->parameter_count;
}

uni_method uni_model_method(const uni_model *model)
{
    return model->members[0].method;
}

uni_family uni_model_family(const uni_model *model)
{
    const uni_approximator *dynamics = model->members[0].dynamics;
    return dynamics ? dynamics->family->family : UNI_FAMILY_AUTO;
}

uni_hold uni_model_hold(const uni_model *model)
{
    return model->members[0].hold;
}

double uni_model_dt(const uni_model *model)
{
    return model->dt;
}

const char *uni_model_output_name(const uni_model *model, size_t index)
{
    return index < model->signals.outputs ? model->signals.names[index] : NULL;
}

const char *uni_model_input_name(const uni_model *model, size_t index)
{
    const uni_signals *signals = &model->signals;
    return index < signals->inputs ? signals->names[signals->outputs + index] : NULL;
}

uni_clock uni_model_clock(const uni_model *model)
{
    return model->signals.clock;
}

const char *uni_model_time_name(const uni_model *model)
{
    return model->signals.time_name;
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
    return get_range(model, false, index, low, high);
}

uni_status uni_model_input_range(const uni_model *model, size_t index, double *low, double *high)
{
    return get_range(model, true, index, low, high);
}

const uni_model *uni_model_backward(const uni_model *model)
{
    return model->backward;
}

double uni_model_figure(const uni_model *model, uni_figure figure)
{
    return (unsigned)figure < UNI_FIGURE_COUNT ? model->report.figures[figure] : NAN;
}

uni_stop uni_model_stop_reason(const uni_model *model)
{
    return model->report.stop;
}

const double *uni_model_learning_curve(const uni_model *model, size_t *iterations)
{
    if (iterations)
        *iterations = model->report.curve_length;
    return model->report.curve;
}

const char *uni_model_notices(const uni_model *model)
{
    return model->report.notices.characters ? model->report.notices.characters : "";
}
