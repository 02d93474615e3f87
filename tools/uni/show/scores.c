#include "show/scores.h"

#include <math.h>

const char *const measure_titles[MEASURES] = {"RMSE", "fit %", "NSE"};

const char *reach_title(arena *memory, const uni_validation *validation, uni_reach reach)
{
    const size_t ahead = uni_validation_ahead(validation);
    if (reach != UNI_REACH_AHEAD)
        return reach == UNI_REACH_ONE_STEP ? "1 step" : "free run";
    return ahead > 1 ? arena_printf(memory, "%zu steps", ahead) : NULL;
}

bool is_scored(const uni_validation *validation, uni_forecaster forecaster)
{
    return !isnan(uni_validation_score(validation, forecaster, UNI_REACH_ONE_STEP, UNI_MEASURE_RMSE,
                                       UNI_ALL));
}

const char *score_text(arena *memory, const uni_validation *validation, uni_forecaster forecaster,
                       uni_reach reach, uni_measure measure, size_t output)
{
    const double score = uni_validation_score(validation, forecaster, reach, measure, output);
    const double hopeless = -999; /* below this, the digits of a fit say nothing */
    if (measure == UNI_MEASURE_RMSE && !isnan(score))
        return isinf(score) ? "diverges" : arena_printf(memory, "%.4g", score);
    if (!isfinite(score))
        return "-";
    if (score < hopeless)
        return arena_printf(memory, "<%g", hopeless);
    return arena_printf(memory, "%.*f", measure == UNI_MEASURE_FIT_PERCENT || score < -9 ? 1 : 3,
                        score);
}

static const char *p_value_text(arena *memory, double p)
{
    const double least = 0.001;
    if (isnan(p))
        return "not tested";
    return p < least ? arena_printf(memory, "p < %g", least) : arena_printf(memory, "p = %.3f", p);
}

const char *residual_tests_text(arena *memory, const uni_validation *validation,
                                const uni_model *model, size_t output)
{
    char *text = arena_printf(memory, "Tests of the one-step residuals: whiteness, %s",
                              p_value_text(memory, uni_validation_whiteness(validation, output)));
    for (size_t input = 0; input < uni_model_input_count(model); input++)
        text = arena_append(
            memory, text, "; independence from %s, %s", uni_model_input_name(model, input),
            p_value_text(memory, uni_validation_independence(validation, output, input)));
    return text;
}

const char *shares_text(arena *memory, const uni_validation *validation)
{
    const double coverage = uni_validation_coverage(validation);
    return arena_printf(
        memory, "Steps outside the trained region: %.1f%%.%s",
        100 * uni_validation_outside_share(validation),
        isnan(coverage) ? ""
                        : arena_printf(memory, " Measurements inside the 90%% interval: %.1f%%.",
                                       100 * coverage));
}

static void say_table(invocation *call, const uni_validation *validation, size_t output)
{
    static const int widths[MEASURES] = {11, 7, 7};
    SCOPED_ARENA(memory);
    const char *titles[REACHES];
    say(call, "%11s", "");
    for (uni_reach reach = 0; reach < (uni_reach)REACHES; reach++)
        if ((titles[reach] = reach_title(&memory, validation, reach)))
            say(call, "%*s", widths[0] + widths[1] + widths[2], titles[reach]);
    for (int row = -1; row < FORECASTERS; row++) {
        const uni_forecaster forecaster = (uni_forecaster)row;
        if (row >= 0 && !is_scored(validation, forecaster))
            continue;
        say(call, "\n%-11s", row < 0 ? "" : uni_forecaster_name(forecaster));
        for (int reach = 0; reach < REACHES; reach++)
            for (int measure = 0; titles[reach] && measure < MEASURES; measure++)
                say(call, "%*s", widths[measure],
                    row < 0 ? measure_titles[measure]
                            : score_text(&memory, validation, forecaster, reach, measure, output));
    }
    say(call, "\n");
}

void say_scores(invocation *call, const uni_validation *validation, const uni_model *model)
{
    for (size_t output = 0; output < uni_model_output_count(model); output++) {
        say(call, "Output %s\n", uni_model_output_name(model, output));
        say_table(call, validation, output);
        say(call, "%s\n\n", residual_tests_text(&call->memory, validation, model, output));
    }
    say(call, "%s\n%s", shares_text(&call->memory, validation), uni_validation_verdict(validation));
}

static json_t *measures_summary(const uni_validation *validation, uni_forecaster forecaster,
                                uni_reach reach, size_t output)
{
    static const char *const keys[MEASURES] = {"rmse", "fit_percent", "nash_sutcliffe"};
    json_t *measures = json_object();
    for (int measure = 0; measure < MEASURES; measure++)
        json_object_set_new(
            measures, keys[measure],
            summary_number(uni_validation_score(validation, forecaster, reach, measure, output)));
    return measures;
}

static json_t *table_summary(const uni_validation *validation, size_t output)
{
    static const char *const keys[REACHES] = {"one_step", "k_step", "free_run"};
    json_t *table = json_object();
    for (int forecaster = 0; forecaster < FORECASTERS; forecaster++) {
        json_t *row = is_scored(validation, forecaster) ? json_object() : json_null();
        for (int reach = 0; json_is_object(row) && reach < REACHES; reach++)
            json_object_set_new(row, keys[reach],
                                measures_summary(validation, forecaster, reach, output));
        json_object_set_new(table, uni_forecaster_name(forecaster), row);
    }
    return table;
}

static json_t *output_summary(const uni_validation *validation, const uni_model *model,
                              size_t output)
{
    json_t *independence = json_object();
    for (size_t input = 0; input < uni_model_input_count(model); input++)
        summary_set(independence, uni_model_input_name(model, input),
                    summary_number(uni_validation_independence(validation, output, input)));
    return json_pack("{s:o, s:o, s:o, s:o}", "name",
                     summary_text(uni_model_output_name(model, output)), "scores",
                     table_summary(validation, output), "whiteness_p",
                     summary_number(uni_validation_whiteness(validation, output)), "independence_p",
                     independence);
}

json_t *scores_summary(const uni_validation *validation, const uni_model *model, size_t ahead)
{
    json_t *summary = measures_summary(validation, UNI_FORECASTER_MODEL,
                                       ahead ? UNI_REACH_AHEAD : UNI_REACH_FREE_RUN, UNI_ALL);
    json_t *outputs = json_array();
    for (size_t output = 0; output < uni_model_output_count(model); output++)
        json_array_append_new(outputs, output_summary(validation, model, output));
    json_object_update_new(
        summary,
        json_pack("{s:b, s:o, s:o, s:o, s:I, s:o, s:o}",                                     //
                  "has_skill", uni_validation_has_skill(validation),                         //
                  "verdict", summary_lines(uni_validation_verdict(validation)),              //
                  "outside_share", summary_number(uni_validation_outside_share(validation)), //
                  "coverage", summary_number(uni_validation_coverage(validation)),           //
                  "k", (json_int_t)uni_validation_ahead(validation),                         //
                  "scores", table_summary(validation, UNI_ALL),                              //
                  "outputs", outputs));
    return summary;
}
