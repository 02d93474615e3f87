#include "show/report.h"

#include "show/analysis.h"
#include "show/description.h"

static void write_opening(FILE *stream, const report *contents)
{
    SCOPED_ARENA(memory);
    page_begin(stream, arena_printf(&memory, "Validation of %s", contents->model_name));
    const char *use = contents->ahead ? arena_printf(&memory, "%zu step%s ahead", contents->ahead,
                                                     plural(contents->ahead))
                                      : "as a free run";
    page_note(stream,
              arena_printf(&memory, "On %s, judged %s after a warm-up of %zu row%s.",
                           contents->data_names, use, contents->warmup, plural(contents->warmup)));
    page_verdict(stream, uni_validation_has_skill(contents->validation),
                 uni_validation_verdict(contents->validation));
}

static void write_score_table(FILE *stream, const uni_validation *validation, size_t output)
{
    SCOPED_ARENA(memory);
    const char *titles[REACHES];
    fputs("<table>\n<thead><tr><td></td>", stream);
    for (int reach = 0; reach < REACHES; reach++)
        if ((titles[reach] = reach_title(&memory, validation, reach)))
            page_element(stream, "th colspan=\"3\"", titles[reach]);
    for (int row = -1; row < FORECASTERS; row++) {
        if (row >= 0 && !is_scored(validation, row))
            continue;
        fputs(row == 0 ? "</tr></thead>\n<tbody><tr>" : "</tr>\n<tr>", stream);
        page_element(stream, "th", row < 0 ? "" : uni_forecaster_name(row));
        for (int reach = 0; reach < REACHES; reach++)
            for (int measure = 0; titles[reach] && measure < MEASURES; measure++)
                page_element(stream, row < 0 ? "th" : "td",
                             row < 0
                                 ? measure_titles[measure]
                                 : score_text(&memory, validation, row, reach, measure, output));
    }
    fputs("</tr></tbody>\n</table>\n", stream);
}

static void write_scores(FILE *stream, const report *contents)
{
    SCOPED_ARENA(memory);
    page_element(stream, "h2", "Scores");
    page_note(stream,
              "A fit of 100% and a Nash-Sutcliffe efficiency (NSE) of 1 are perfect; 0 is no "
              "better than the mean. Persistence repeats the last known value, and the "
              "linear baseline is fitted to this very data.");
    for (size_t output = 0; output < contents->shown.outputs; output++) {
        page_element(stream, "h3", contents->shown.labels[output]);
        write_score_table(stream, contents->validation, output);
        page_note(stream,
                  residual_tests_text(&memory, contents->validation, contents->model, output));
    }
    page_element(stream, "p", shares_text(&memory, contents->validation));
}

static void add_comparison(figure *page, arena *memory, const report *contents)
{
    figure_add_prediction(page, memory, &contents->shown, false);
}

static void add_learning_curve(figure *page, arena *memory, const report *contents)
{
    chart curve;
    if (!learning_curve_chart(&curve, contents->model))
        return;
    curve.title = NULL;
    APPEND(memory, page->charts, page->count, curve);
}

/* A model that cannot be analysed is still validated, and its report goes without. */
static void add_step_responses(figure *page, arena *memory, const report *contents)
{
    OWNED(uni_analysis) analysis = NULL;
    if (uni_model_input_count(contents->model) == 0 ||
        uni_analyse(&analysis, contents->model, 0, NULL, NULL) != UNI_OK)
        return;
    findings found = {memory, analysis, .model = contents->model};
    channel_list_init(&found.outputs, memory, analysis, false, 0, NULL);
    channel_list_init(&found.inputs, memory, analysis, true, 0, NULL);
    findings_list_pairs(&found);
    if (findings_add_step_responses(&found))
        figure_add_simulated_steps(page, &found);
}

static const struct {
    const char *title, *note;
    void (*add_charts)(figure *page, arena *memory, const report *contents);
} sections[] = {
    {"Measured against simulated", NULL, add_comparison},
    {"Around the largest error", NULL, figure_add_detail},
    {"Residuals", "Measured less simulated, after the warm-up.", figure_add_residuals},
    {"Correlations of the one-step residuals",
     "Bars that stand well outside the band show something predictable that the model has missed.",
     figure_add_correlations},
    {"Error against horizon",
     "The model is of use where its line lies under those of the baselines.", figure_add_horizons},
    {"Step responses", simulated_steps_note, add_step_responses},
    {"The data and the trained region",
     "Beyond the ranges that it was trained on, the model extrapolates.", figure_add_region},
    {"Learning curve", NULL, add_learning_curve},
};

void report_write(FILE *stream, const report *contents)
{
    write_opening(stream, contents);
    write_scores(stream, contents);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        SCOPED_ARENA(memory);
        figure page = {0};
        sections[i].add_charts(&page, &memory, contents);
        page_section(stream, sections[i].title, sections[i].note, page.charts, page.count);
        if (i == 0 && contents->runs > 1)
            page_note(stream, "The scores cover all runs; plots against time show the longest.");
        if (i == 0 && contents->shown.outputs > MOST_SHOWN_CHANNELS)
            page_note(stream, "The scores cover all outputs; plots show the first of them.");
    }
    page_element(stream, "h2", "The model");
    page_element(stream, "pre", contents->description);
    if (!learning_curve_chart(&(chart){0}, contents->model))
        page_note(stream, "The model file holds no learning curve.");
    page_end(stream);
}
