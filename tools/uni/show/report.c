#include "show/report.h"

#include "show/description.h"

#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body { font: 15px/1.5 Helvetica, Arial, sans-serif; color: #1f2328; background: #fff;\n"
    "  max-width: 900px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.6em; margin-bottom: .2em }\n"
    "h2 { font-size: 1.2em; margin: 1.8em 0 .3em; border-bottom: 1px solid #d8dee4 }\n"
    "h3 { font-size: 1em; margin: 1.2em 0 0 }\n"
    "p { margin: .4em 0 }\n"
    ".note { color: #57606a }\n"
    ".verdict { margin: 1em 0; padding: .5em 1em; border-left: 4px solid #d5450f; "
    "background: #fdf1ec }\n"
    ".verdict.skill { border-color: #009e73; background: #ebf7f3 }\n"
    ".verdict p:first-child { font-weight: bold }\n"
    "table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .2em .6em; text-align: right; white-space: nowrap }\n"
    "thead th { font-weight: normal; color: #57606a }\n"
    "th[colspan] { text-align: center; border-bottom: 1px solid #d8dee4; "
    "border-left: 1.5em solid #fff }\n"
    "tbody th { text-align: left; font-weight: normal }\n"
    "tbody tr:first-child > * { font-weight: bold; background: #f3f5f7 }\n"
    "body > svg { max-width: 100%; height: auto; break-inside: avoid }\n"
    "pre { padding: 1em; background: #f3f5f7; font-size: 13px; white-space: pre-wrap }\n"
    "</style>\n";

/* `opening` is a tag's name and attributes. All text of the page passes through here. */
static void write_element(FILE *stream, const char *opening, const char *text)
{
    fprintf(stream, "<%s>", opening);
    write_escaped(stream, text);
    fprintf(stream, "</%.*s>\n", (int)strcspn(opening, " "), opening);
}

static void write_note(FILE *stream, const char *text)
{
    write_element(stream, "p class=\"note\"", text);
}

static void write_opening(FILE *stream, const report *contents)
{
    SCOPED_ARENA(memory);
    const char *title = arena_printf(&memory, "Validation of %s", contents->model_name);
    fputs(head, stream);
    write_element(stream, "title", title);
    fputs("</head>\n<body>\n", stream);
    write_element(stream, "h1", title);
    const char *use = contents->ahead ? arena_printf(&memory, "%zu step%s ahead", contents->ahead,
                                                     plural(contents->ahead))
                                      : "as a free run";
    write_note(stream,
               arena_printf(&memory, "On %s, judged %s after a warm-up of %zu row%s.",
                            contents->data_names, use, contents->warmup, plural(contents->warmup)));
    fprintf(stream, "<div class=\"verdict%s\">\n",
            uni_validation_has_skill(contents->validation) ? " skill" : "");
    size_t count;
    const char **lines =
        split_list(&memory, uni_validation_verdict(contents->validation), '\n', &count);
    for (size_t i = 0; i < count; i++)
        if (*lines[i])
            write_element(stream, "p", lines[i]);
    fputs("</div>\n", stream);
}

static void write_score_table(FILE *stream, const uni_validation *validation, size_t output)
{
    SCOPED_ARENA(memory);
    const char *titles[REACHES];
    fputs("<table>\n<thead><tr><td></td>", stream);
    for (int reach = 0; reach < REACHES; reach++)
        if ((titles[reach] = reach_title(&memory, validation, reach)))
            write_element(stream, "th colspan=\"3\"", titles[reach]);
    for (int row = -1; row < FORECASTERS; row++) {
        if (row >= 0 && !is_scored(validation, row))
            continue;
        fputs(row == 0 ? "</tr></thead>\n<tbody><tr>" : "</tr>\n<tr>", stream);
        write_element(stream, "th", row < 0 ? "" : uni_forecaster_name(row));
        for (int reach = 0; reach < REACHES; reach++)
            for (int measure = 0; titles[reach] && measure < MEASURES; measure++)
                write_element(stream, row < 0 ? "th" : "td",
                              row < 0
                                  ? measure_titles[measure]
                                  : score_text(&memory, validation, row, reach, measure, output));
    }
    fputs("</tr></tbody>\n</table>\n", stream);
}

static void write_scores(FILE *stream, const report *contents)
{
    SCOPED_ARENA(memory);
    write_element(stream, "h2", "Scores");
    write_note(stream,
               "A fit of 100% and a Nash-Sutcliffe efficiency (NSE) of 1 are perfect; 0 is no "
               "better than the mean. Persistence repeats the last known value, and the "
               "linear baseline is fitted to this very data.");
    for (size_t output = 0; output < contents->shown.outputs; output++) {
        write_element(stream, "h3", contents->shown.labels[output]);
        write_score_table(stream, contents->validation, output);
        write_note(stream,
                   residual_tests_text(&memory, contents->validation, contents->model, output));
    }
    write_element(stream, "p", shares_text(&memory, contents->validation));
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
        if (!page.count)
            continue;
        write_element(stream, "h2", sections[i].title);
        if (sections[i].note)
            write_note(stream, sections[i].note);
        if (i == 0 && contents->runs > 1)
            write_note(stream, "The scores cover all runs; plots against time show the longest.");
        if (i == 0 && contents->shown.outputs > MOST_SHOWN_CHANNELS)
            write_note(stream, "The scores cover all outputs; plots show the first of them.");
        charts_write(stream, page.charts, page.count);
    }
    write_element(stream, "h2", "The model");
    write_element(stream, "pre", contents->description);
    if (!learning_curve_chart(&(chart){0}, contents->model))
        write_note(stream, "The model file holds no learning curve.");
    fprintf(stream, "<p class=\"note\">Written by uni %s.</p>\n</body>\n</html>\n", uni_version());
}
