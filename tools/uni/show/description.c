#include "show/description.h"

#include "show/choice.h"

#include <math.h>
#include <string.h>
#include <uni/report.h>

channel channel_of(const uni_model *model, size_t index)
{
    const bool input = index >= uni_model_output_count(model);
    index -= input ? uni_model_output_count(model) : 0;
    channel found = {(input ? uni_model_input_name : uni_model_output_name)(model, index), NAN,
                     NAN};
    (input ? uni_model_input_range : uni_model_output_range)(model, index, &found.low, &found.high);
    return found;
}

const char *step_in_words(arena *memory, double dt, uni_clock clock)
{
    const char *unit = clock_unit(clock);
    const int length = (int)strlen(unit) - (dt == 1 && strlen(unit) > 1); /* 1 day, but 1 s */
    return arena_printf(memory, "%.9g%s%.*s", dt, *unit ? " " : "", length, unit);
}

static bool structure_in_words(char **lines, arena *memory, const uni_model *model)
{
    if (has_tolerance(model)) {
        *lines = arena_printf(memory, "%s", choice_in_words(memory, model));
        return true;
    }
    char *text;
    TRY_UNI(uni_model_describe(&text, model));
    *lines = arena_printf(memory, "%s%zu parameters, at a step of %s\n", text,
                          uni_model_parameter_count(model),
                          step_in_words(memory, uni_model_dt(model), uni_model_clock(model)));
    uni_text_free(text);
    return true;
}

bool model_in_words(const char **words, arena *memory, const uni_model *model)
{
    char *lines;
    TRY(structure_in_words(&lines, memory, model));
    for (size_t i = 0; i < uni_model_output_count(model) + uni_model_input_count(model); i++) {
        const channel each = channel_of(model, i);
        lines = arena_append(memory, lines, "%s %s, trained on [%.6g, %.6g]\n",
                             i < uni_model_output_count(model) ? "output" : "input", each.name,
                             each.low, each.high);
    }
    *words = lines;
    return true;
}

static void say_figures(const invocation *call, const uni_model *model, const char *title)
{
    static const struct {
        uni_figure figure;
        int digits;
        const char *before, *after;
    } shown[] = {
        {UNI_FIGURE_EXPECTED_RMSE, 3, "expected RMSE ", ""},
        {UNI_FIGURE_VALIDATION_MSE, 3, "validation MSE ", ""},
        {UNI_FIGURE_TEST_MSE, 3, "test MSE ", ""},
        {UNI_FIGURE_PATTERNS, 15, "", " patterns"},
        {UNI_FIGURE_ITERATIONS, 15, "", " iterations"},
        {UNI_FIGURE_SECONDS, 3, "", " s"},
    };
    if (!model || uni_model_stop_reason(model) == UNI_STOP_NONE)
        return;
    say(call, "%s:", title);
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        const double value = uni_model_figure(model, shown[i].figure);
        if (!isnan(value))
            say(call, " %s%.*g%s,", shown[i].before, shown[i].digits, value, shown[i].after);
    }
    say(call, " stop: %s\n", uni_stop_name(uni_model_stop_reason(model)));
}

void say_training(const invocation *call, const uni_model *model)
{
    const uni_model *backward = uni_model_backward(model);
    say_figures(call, model, backward ? "Forward" : "Training");
    say_figures(call, backward, "Backward");
    if (!isnan(uni_model_figure(model, UNI_FIGURE_WORST_ERROR)))
        say(call,
            "Error of one step, over the whole region: typically %.2e of a range, at worst %.2e\n",
            uni_model_figure(model, UNI_FIGURE_TYPICAL_ERROR),
            uni_model_figure(model, UNI_FIGURE_WORST_ERROR));
    say(call, "%s", uni_model_notices(model));
}

static json_t *channels_summary(const uni_model *model, size_t first, size_t count)
{
    json_t *channels = json_array();
    for (size_t i = first; i < first + count; i++) {
        const channel each = channel_of(model, i);
        json_array_append_new(
            channels, json_pack("{s:o, s:o, s:o}", "name", summary_text(each.name), "low",
                                summary_number(each.low), "high", summary_number(each.high)));
    }
    return channels;
}

static json_t *training_summary(const uni_model *model)
{
    static const char *const keys[] = {[UNI_FIGURE_TRAINING_MSE] = "training_mse",
                                       [UNI_FIGURE_VALIDATION_MSE] = "validation_mse",
                                       [UNI_FIGURE_TEST_MSE] = "test_mse",
                                       [UNI_FIGURE_ITERATIONS] = "iterations",
                                       [UNI_FIGURE_PATTERNS] = "patterns",
                                       [UNI_FIGURE_SECONDS] = "train_seconds",
                                       [UNI_FIGURE_TYPICAL_ERROR] = "typical_error",
                                       [UNI_FIGURE_WORST_ERROR] = "worst_error",
                                       [UNI_FIGURE_TYPICAL_CHANGE] = "typical_change",
                                       [UNI_FIGURE_EXPECTED_RMSE] = "expected_rmse"};
    json_t *summary =
        json_pack("{s:I, s:s?}", "parameters", (json_int_t)uni_model_parameter_count(model), "stop",
                  uni_stop_name(uni_model_stop_reason(model)));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        json_object_set_new(summary, keys[i],
                            summary_number(uni_model_figure(model, (uni_figure)i)));
    return summary;
}

static json_t *notices_summary(const uni_model *model)
{
    json_t *notices = json_array();
    for (size_t i = 0; i < uni_model_notice_count(model); i++) {
        const size_t about = uni_model_notice_channel(model, i);
        size_t count = 0;
        const double *values = uni_model_notice_values(model, i, &count);
        json_t *numbers = json_array();
        for (size_t k = 0; k < count; k++)
            json_array_append_new(numbers, summary_number(values[k]));
        json_array_append_new(
            notices,
            json_pack(
                "{s:s, s:o, s:o, s:o}",                                        //
                "kind", uni_notice_kind_name(uni_model_notice_kind(model, i)), //
                "channel",
                summary_text(about == UNI_NO_CHANNEL ? NULL : channel_of(model, about).name), //
                "values", numbers,                                                            //
                "text", summary_text(uni_model_notice_text(model, i))));
    }
    return notices;
}

static json_t *map_summary(const uni_model *model, size_t member, uni_map map)
{
    const char *family = uni_family_name(uni_member_family(model, member, map));
    if (!family)
        return json_null();
    return json_pack("{s:s, s:I, s:b, s:I}", "approximator", family,          //
                     "size", (json_int_t)uni_member_size(model, member, map), //
                     "bypass", uni_member_has_bypass(model, member, map),     //
                     "parameters", (json_int_t)uni_member_parameter_count(model, member, map));
}

/* A property of the outputs or of the inputs is a list, in their order. */
static json_t *member_summary(const uni_model *model, size_t member)
{
    static const struct {
        const char *key;
        uni_property property;
        size_t (*channels)(const uni_model *model);
    } shown[] = {
        {"order", UNI_PROPERTY_ORDER, NULL},
        {"substeps", UNI_PROPERTY_SUBSTEPS, NULL},
        {"season", UNI_PROPERTY_SEASON, NULL},
        {"harmonics", UNI_PROPERTY_HARMONICS, NULL},
        {"output_lags", UNI_PROPERTY_OUTPUT_LAGS, uni_model_output_count},
        {"error_lags", UNI_PROPERTY_ERROR_LAGS, uni_model_output_count},
        {"power", UNI_PROPERTY_POWER, uni_model_output_count},
        {"shift", UNI_PROPERTY_SHIFT, uni_model_output_count},
        {"input_lags", UNI_PROPERTY_INPUT_LAGS, uni_model_input_count},
        {"dead_time", UNI_PROPERTY_DEAD_TIME, uni_model_input_count},
    };
    json_t *summary = json_pack(
        "{s:s?, s:o, s:o, s:b}",                                     //
        "method", uni_method_name(uni_member_method(model, member)), //
        "dynamics", map_summary(model, member, UNI_MAP_DYNAMICS),    //
        "output_map", map_summary(model, member, UNI_MAP_OUTPUT),    //
        "feedthrough", uni_member_property(model, member, UNI_PROPERTY_FEEDTHROUGH, 0) > 0);
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        const uni_property property = shown[i].property;
        json_t *value = shown[i].channels
                            ? json_array()
                            : summary_number(uni_member_property(model, member, property, 0));
        for (size_t k = 0; shown[i].channels && k < shown[i].channels(model); k++)
            json_array_append_new(value,
                                  summary_number(uni_member_property(model, member, property, k)));
        json_object_set_new(summary, shown[i].key, value);
    }
    return summary;
}

json_t *model_summary(const uni_model *model)
{
    SCOPED_ARENA(memory);
    const uni_model *backward = uni_model_backward(model);
    const size_t outputs = uni_model_output_count(model);
    const char *words = "";
    model_in_words(&words, &memory, model);
    json_t *summary =
        json_pack("{s:s?, s:s?, s:f, s:o, s:o, s:o, s:I, s:I, s:I}",                        //
                  "method", uni_method_name(uni_model_method(model)),                       //
                  "approximator", uni_family_name(uni_model_family(model)),                 //
                  "dt", uni_model_dt(model),                                                //
                  "time", summary_text(uni_model_time_name(model)),                         //
                  "outputs", channels_summary(model, 0, outputs),                           //
                  "inputs", channels_summary(model, outputs, uni_model_input_count(model)), //
                  "states", (json_int_t)uni_model_state_count(model),                       //
                  "order", (json_int_t)uni_model_order(model),                              //
                  "members", (json_int_t)uni_model_member_count(model));
    json_t *structures = json_array();
    for (size_t member = 0; member < uni_model_member_count(model); member++)
        json_array_append_new(structures, member_summary(model, member));
    json_object_set_new(summary, "structures", structures);
    json_object_update_new(summary, training_summary(model));
    json_object_set_new(summary, "backward", backward ? training_summary(backward) : json_null());
    if (has_tolerance(model))
        json_object_set_new(summary, "tolerance", choice_summary(model));
    json_object_set_new(summary, "usable", json_boolean(uni_model_is_usable(model)));
    json_object_set_new(summary, "description", summary_lines(words));
    json_object_set_new(summary, "notices", summary_lines(uni_model_notices(model)));
    json_object_set_new(summary, "notice_details", notices_summary(model));
    return summary;
}

bool learning_curve_chart(chart *plot, const uni_model *model)
{
    size_t count = 0;
    const double *curve = uni_model_learning_curve(model, &count);
    if (count < 2)
        return false;
    *plot = (chart){.title = "Learning curve",
                    .x.label = "iteration",
                    .y = {.label = "mean squared error", .logarithmic = true}};
    chart_add(plot, (series){"training", .colour = COLOUR_BLUE, .count = count, .y = {curve, 2}});
    chart_add(plot,
              (series){"validation", .colour = COLOUR_ORANGE, .count = count, .y = {curve + 1, 2}});
    return true;
}
