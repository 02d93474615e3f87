/* What a model tells of its training and of its structure. */
#include "model/report.h"

#include "base/numbers.h"
#include "base/plain_locale.h"
#include "model/model.h"

#include <stdarg.h>
#include <stdio.h>

static const struct {
    const char *name;
    bool has_channel;
    size_t values;
} kinds[] = {
    [UNI_NOTICE_OTHER] = {"other", false, 0},
    [UNI_NOTICE_CONSTANT_OUTPUT] = {"constant_output", true, 0},
    [UNI_NOTICE_CONSTANT_INPUT] = {"constant_input", true, 0},
    [UNI_NOTICE_LONG_LOG] = {"long_log", false, 2},
    [UNI_NOTICE_CHOSEN] = {"chosen", false, 1},
    [UNI_NOTICE_ENSEMBLE] = {"ensemble", false, 1},
    [UNI_NOTICE_DEAD_TIME] = {"dead_time", true, 1},
    [UNI_NOTICE_UNEVEN_STAMPS] = {"uneven_stamps", false, 2},
    [UNI_NOTICE_SEARCH] = {"search", false, 4},
    [UNI_NOTICE_UNUSED_STEPS] = {"unused_steps", false, 2},
    [UNI_NOTICE_REPLACED_STARTS] = {"replaced_starts", false, 1},
    [UNI_NOTICE_UNSTABLE_METHOD] = {"unstable_method", false, 1},
    [UNI_NOTICE_UNUSABLE] = {"unusable", false, 2},
    [UNI_NOTICE_WORSE_THAN_EULER] = {"worse_than_euler", false, 0},
    [UNI_NOTICE_SET_ASIDE] = {"set_aside", true, 2},
    [UNI_NOTICE_ANGLE] = {"angle", true, 1},
    [UNI_NOTICE_COLLINEAR_INPUTS] = {"collinear_inputs", true, 2},
    [UNI_NOTICE_FEEDBACK] = {"feedback", false, 0},
    [UNI_NOTICE_FEW_LEVELS] = {"few_levels", true, 2},
    [UNI_NOTICE_RESAMPLED] = {"resampled", false, 1},
    [UNI_NOTICE_PRINCIPAL_COMPONENTS] = {"principal_components", false, 1},
    [UNI_NOTICE_MAY_BE_UNSTABLE] = {"may_be_unstable", false, 0},
    [UNI_NOTICE_ONE_PATH] = {"one_path", false, 0},
};

const char *uni_notice_kind_name(uni_notice_kind kind)
{
    return (size_t)kind < UNI_COUNT(kinds) ? kinds[kind].name : NULL;
}

bool uni_notice_has_channel(uni_notice_kind kind)
{
    return kinds[kind].has_channel;
}

size_t uni_notice_value_count(uni_notice_kind kind)
{
    return kinds[kind].values;
}

uni_status uni_report_notice_line(uni_report *report, uni_notice notice, const char *line,
                                  size_t length)
{
    UNI_TRY(uni_reserve(&report->notice_list, &report->notice_capacity, report->notice_count + 1,
                        sizeof notice));
    notice.text = uni_allocate(length + 1, 1);
    if (!notice.text)
        return UNI_ERR_MEMORY;
    for (size_t i = 0; i < length; i++) /* a channel's name may hold a line break */
        notice.text[i] = (char)(line[i] == '\n' ? ' ' : line[i]);
    report->notice_list[report->notice_count++] = notice;
    uni_text_append(&report->notices, "%s\n", notice.text);
    return report->notices.status;
}

uni_status uni_report_notice(uni_report *report, uni_notice notice, const char *format, ...)
{
    UNI_SCOPED_PLAIN_LOCALE(locale);
    char line[UNI_MESSAGE_SIZE + UNI_MAX_NAME];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    return uni_report_notice_line(report, notice, line, strlen(line));
}

uni_status uni_report_copy(uni_report *report, uni_pool *pool, const uni_report *source)
{
    *report = (uni_report){.stop = source->stop, .curve_length = source->curve_length};
    uni_copy(UNI_FIGURE_COUNT, source->figures, report->figures);
    report->curve = UNI_COPY(pool, double, source->curve, 2 * source->curve_length);
    report->fault_count = source->fault_count;
    report->faults = UNI_COPY(pool, uni_faulty_rows, source->faults, source->fault_count);
    for (size_t i = 0; i < source->notice_count; i++) {
        const uni_notice notice = source->notice_list[i];
        UNI_TRY(uni_report_notice_line(report, notice, notice.text, strlen(notice.text)));
    }
    return pool->status;
}

void uni_report_release(uni_report *report)
{
    for (size_t i = 0; i < report->notice_count; i++)
        uni_release(report->notice_list[i].text);
    uni_release(report->notice_list);
    uni_release(report->notices.characters);
}

const char *uni_fault_name(uni_fault fault)
{
    static const char *const names[] = {"none", "spike", "sentinel", "frozen", "held"};
    return (size_t)fault < UNI_COUNT(names) ? names[fault] : NULL;
}

uni_fault uni_model_fault(const uni_model *model, size_t index, size_t *channel, size_t *run,
                          size_t *first, size_t *rows)
{
    if (!model || index >= model->report.fault_count || !channel || !run || !first || !rows)
        return UNI_FAULT_NONE;
    const uni_faulty_rows found = model->report.faults[index];
    *channel = found.channel;
    *run = found.run;
    *first = found.first;
    *rows = found.rows;
    return found.fault;
}

double uni_model_figure(const uni_model *model, uni_figure figure)
{
    return model && (unsigned)figure < UNI_FIGURE_COUNT ? model->report.figures[figure] : NAN;
}

uni_stop uni_model_stop_reason(const uni_model *model)
{
    return model ? model->report.stop : UNI_STOP_NONE;
}

const double *uni_model_learning_curve(const uni_model *model, size_t *iterations)
{
    if (iterations)
        *iterations = model ? model->report.curve_length : 0;
    return model ? model->report.curve : NULL;
}

const char *uni_model_notices(const uni_model *model)
{
    return model && model->report.notices.characters ? model->report.notices.characters : "";
}

size_t uni_model_notice_count(const uni_model *model)
{
    return model ? model->report.notice_count : 0;
}

static const uni_notice *notice_at(const uni_model *model, size_t index)
{
    static const uni_notice none = {.kind = UNI_NOTICE_OTHER};
    return index < uni_model_notice_count(model) ? &model->report.notice_list[index] : &none;
}

const char *uni_model_notice_text(const uni_model *model, size_t index)
{
    return notice_at(model, index)->text;
}

uni_notice_kind uni_model_notice_kind(const uni_model *model, size_t index)
{
    return notice_at(model, index)->kind;
}

size_t uni_model_notice_channel(const uni_model *model, size_t index)
{
    const uni_notice *notice = notice_at(model, index);
    const bool has_channel =
        uni_notice_has_channel(notice->kind) &&
        notice->channel <
            model->signals.outputs + model->signals.inputs; /* not in an edited file */
    return has_channel ? notice->channel : UNI_NO_CHANNEL;
}

const double *uni_model_notice_values(const uni_model *model, size_t index, size_t *count)
{
    const uni_notice *notice = notice_at(model, index);
    const size_t values = uni_notice_value_count(notice->kind);
    if (count)
        *count = values;
    return values > 0 ? notice->values : NULL;
}

/* The structure of each member */

static const uni_scheme *member_at(const uni_model *model, size_t member)
{
    return model && member < model->member_count ? &model->members[member] : NULL;
}

static const uni_approximator *map_at(const uni_model *model, size_t member, uni_map map)
{
    const uni_scheme *scheme = member_at(model, member);
    return !scheme                   ? NULL
           : map == UNI_MAP_DYNAMICS ? scheme->dynamics
           : map == UNI_MAP_OUTPUT   ? scheme->output_map
                                     : NULL;
}

uni_method uni_member_method(const uni_model *model, size_t member)
{
    const uni_scheme *scheme = member_at(model, member);
    return scheme ? scheme->method : UNI_METHOD_AUTO;
}

uni_family uni_member_family(const uni_model *model, size_t member, uni_map map)
{
    const uni_approximator *approximator = map_at(model, member, map);
    return approximator ? approximator->family->family : UNI_FAMILY_AUTO;
}

size_t uni_member_size(const uni_model *model, size_t member, uni_map map)
{
    const uni_approximator *approximator = map_at(model, member, map);
    return approximator ? approximator->features : 0;
}

size_t uni_member_parameter_count(const uni_model *model, size_t member, uni_map map)
{
    const uni_approximator *approximator = map_at(model, member, map);
    return approximator ? approximator->parameter_count : 0;
}

int uni_member_has_bypass(const uni_model *model, size_t member, uni_map map)
{
    const uni_approximator *approximator = map_at(model, member, map);
    return approximator && approximator->bypass;
}

double uni_member_property(const uni_model *model, size_t member, uni_property property,
                           size_t channel)
{
    static const double powers[] = {
        [UNI_TRANSFORM_NONE] = 1, [UNI_TRANSFORM_ROOT] = 0.5, [UNI_TRANSFORM_LOG] = 0};
    const uni_scheme *scheme = member_at(model, member);
    if (!scheme)
        return NAN;
    const uni_output_channel *output =
        channel < scheme->outputs ? &scheme->output_channels[channel] : NULL;
    const uni_input_channel *input =
        channel < scheme->inputs ? &scheme->input_channels[channel] : NULL;
    switch (property) {
    case UNI_PROPERTY_ORDER:
        return (double)scheme->order;
    case UNI_PROPERTY_FEEDTHROUGH:
        return scheme->feedthrough;
    case UNI_PROPERTY_SEASON:
        return scheme->harmonics > 0 ? scheme->season : 0;
    case UNI_PROPERTY_HARMONICS:
        return (double)scheme->harmonics;
    case UNI_PROPERTY_SUBSTEPS:
        return (double)scheme->substeps;
    case UNI_PROPERTY_OUTPUT_LAGS:
        return output ? (double)output->lags : NAN;
    case UNI_PROPERTY_ERROR_LAGS:
        return output ? (double)output->error_lags : NAN;
    case UNI_PROPERTY_POWER:
        return output ? powers[output->transform] : NAN;
    case UNI_PROPERTY_SHIFT:
        return output ? output->shift : NAN;
    case UNI_PROPERTY_INPUT_LAGS:
        return input ? (double)input->lags : NAN;
    case UNI_PROPERTY_DEAD_TIME:
        return input ? (double)input->dead_time : NAN;
    default:
        return NAN;
    }
}
