/* The charts of an analysis, and its page. */
#include "show/analysis.h"

#include "text/date.h"

#include <math.h>
#include <string.h>

enum {
    MOST_DRAWN_PAIRS = 32,
    PAIR_HEIGHT = 270,
    MAP_HEIGHT = 320
};

/* A simulated step is this share of the input's range, and its interval has this probability. */
static const double STEP_SHARE = 0.2, LEVEL = 0.9;

static size_t drawn_pairs(const findings *found)
{
    return found->pair_count < MOST_DRAWN_PAIRS ? found->pair_count : MOST_DRAWN_PAIRS;
}

static const char *time_unit(const findings *found)
{
    return clock_unit(found->model ? uni_model_clock(found->model) : UNI_CLOCK_PLAIN);
}

static axis time_axis(const findings *found)
{
    const char *unit = time_unit(found);
    return (axis){.label = *unit ? arena_printf(found->memory, "time (%s)", unit) : "time"};
}

static chart pair_chart(const findings *found, const channel_pair *pair, axis x, const char *y)
{
    return (chart){pair_name(found, pair), x, .y.label = y,
                   .width = found->pair_count > 1 ? CHART_WIDTH / 2 : CHART_WIDTH, PAIR_HEIGHT};
}

static void add_curve(chart *plot, const findings *found, size_t count, const double *x,
                      const strided y[BANDS])
{
    if (found->bands > 1)
        chart_add(plot, (series){"members",
                                 STYLE_BAND,
                                 COLOUR_BLUE,
                                 count,
                                 {x, 1},
                                 y[UNI_BAND_LOWER],
                                 y[UNI_BAND_UPPER],
                                 .may_leave = true});
    chart_add(plot, (series){"model", STYLE_LINE, COLOUR_BLUE, count, {x, 1}, .y = *y});
}

/* offset + factor * values */
static strided rescaled(arena *memory, size_t count, strided values, double factor, double offset)
{
    double *result = TAKE(memory, double, count);
    for (size_t k = 0; values.values && k < count; k++)
        result[k] = offset + factor * strided_at(values, k);
    return (strided){result, 1};
}

static bool add_step_responses(figure *page, const findings *found)
{
    for (const channel_pair *pair = found->pairs; pair < found->pairs + drawn_pairs(found);
         pair++) {
        chart plot = pair_chart(found, pair, time_axis(found), "response to a unit step");
        add_curve(&plot, found, found->time_count, found->times, pair->step);
        if (has_first_order(pair)) {
            double *y = TAKE(found->memory, double, found->time_count);
            for (size_t k = 0; k < found->time_count; k++)
                y[k] = uni_first_order_step(pair->first_order, found->times[k]);
            chart_add(&plot, (series){"first order",
                                      STYLE_DASHED,
                                      COLOUR_ORANGE,
                                      found->time_count,
                                      {found->times, 1},
                                      .y = {y, 1}});
        }
        APPEND(found->memory, page->charts, page->count, plot);
    }
    return true;
}

const char simulated_steps_note[] =
    "The model itself, after an input steps up or down by a fifth of its range from the operating "
    "point. Where it parts from the dashed linear response, the gain changes with the level.";

/* The outputs, and then the bounds of their intervals if the model knows its errors. Without a way
 * to integrate equations, there is nothing. */
static bool simulate_step(double *y[BANDS], const findings *found, size_t input, double value)
{
    const size_t outputs = uni_analysis_output_count(found->analysis), count = found->time_count;
    for (int band = 0; band < BANDS; band++)
        y[band] = TAKE(found->memory, double, outputs *count);
    const uni_status status =
        uni_analysis_simulate_step(found->analysis, input, value, count, found->times, *y);
    TRY_UNI(status == UNI_ERR_UNSUPPORTED ? UNI_OK : status);
    bool bounded = found->model && status == UNI_OK;
    for (size_t k = 0; bounded && k < count; k++)
        bounded = uni_model_interval(found->model, LEVEL,
                                     1 + (size_t)(found->times[k] / uni_model_dt(found->model)),
                                     *y + k * outputs, y[UNI_BAND_LOWER] + k * outputs,
                                     y[UNI_BAND_UPPER] + k * outputs) == UNI_OK;
    y[UNI_BAND_MODEL] = status == UNI_OK ? y[UNI_BAND_MODEL] : NULL;
    y[UNI_BAND_LOWER] = bounded ? y[UNI_BAND_LOWER] : NULL;
    return true;
}

/* Adds a step of one input to the charts of its pairs. It stops at the end of the range. */
static bool add_simulated_step(chart *plots, const findings *found, size_t input, double sign)
{
    arena *memory = found->memory;
    const channel_list *inputs = &found->inputs;
    const double from = inputs->values[input], low = inputs->lows[input],
                 high = inputs->highs[input];
    const double change =
        sign * fmin(STEP_SHARE * (high - low), sign > 0 ? high - from : from - low);
    if (!isfinite(change) || !(change * sign > 0))
        return true;
    double *y[BANDS];
    TRY(simulate_step(y, found, inputs->indices[input], from + change));
    const size_t stride = uni_analysis_output_count(found->analysis), count = found->time_count;
    for (size_t k = input; *y && k < drawn_pairs(found); k += inputs->detailed) {
        const channel_pair *pair = &found->pairs[k];
        const size_t i = found->outputs.indices[pair->output];
        const series line = {arena_printf(memory, "to %.4g", from + change),
                             STYLE_LINE,
                             sign > 0 ? COLOUR_BLUE : COLOUR_GREEN,
                             count,
                             {found->times, 1},
                             .y = {*y + i, stride}};
        if (y[UNI_BAND_LOWER])
            chart_add(&plots[k], (series){plots[k].count ? NULL : "90% interval",
                                          STYLE_BAND,
                                          line.colour,
                                          count,
                                          line.x,
                                          {y[UNI_BAND_LOWER] + i, stride},
                                          {y[UNI_BAND_UPPER] + i, stride},
                                          .may_leave = true});
        chart_add(&plots[k], line);
        chart_add(&plots[k], (series){NULL, STYLE_DASHED, COLOUR_GREY, count, line.x,
                                      rescaled(memory, count, *pair->step, change,
                                               found->outputs.values[pair->output]),
                                      .may_leave = true});
    }
    return true;
}

bool figure_add_simulated_steps(figure *page, const findings *found)
{
    chart *plots = TAKE(found->memory, chart, drawn_pairs(found));
    for (size_t k = 0; k < drawn_pairs(found); k++)
        plots[k] = pair_chart(found, &found->pairs[k], time_axis(found),
                              found->outputs.names[found->pairs[k].output]);
    for (size_t input = 0; input < found->inputs.detailed; input++)
        TRY(add_simulated_step(plots, found, input, 1) &&
            add_simulated_step(plots, found, input, -1));
    for (size_t k = 0; k < drawn_pairs(found); k++)
        if (plots[k].count)
            APPEND(found->memory, page->charts, page->count, plots[k]);
    return true;
}

static bool add_frequency_responses(figure *page, const findings *found)
{
    const size_t count = found->frequency_count;
    const axis frequency = {"frequency (radians per unit of time)", .logarithmic = true};
    for (const channel_pair *pair = found->pairs; pair < found->pairs + drawn_pairs(found);
         pair++) {
        if (!(strided_at(*pair->magnitude, count / 2) > 0))
            continue;
        chart gain = pair_chart(found, pair, frequency, "gain"),
              phase = pair_chart(found, pair, frequency, "phase (degrees)");
        gain.y.logarithmic = true;
        gain.width = phase.width = CHART_WIDTH / 2;
        strided degrees[BANDS];
        for (int band = 0; band < BANDS; band++)
            degrees[band] = rescaled(found->memory, count, pair->phase[band], 180 / M_PI, 0);
        add_curve(&gain, found, count, found->frequencies, pair->magnitude);
        add_curve(&phase, found, count, found->frequencies, degrees);
        APPEND(found->memory, page->charts, page->count, gain);
        APPEND(found->memory, page->charts, page->count, phase);
    }
    return true;
}

static bool add_static_curves(figure *page, const findings *found)
{
    for (const channel_pair *pair = found->pairs; pair < found->pairs + drawn_pairs(found);
         pair++) {
        size_t steady = 0, unstable = 0;
        for (size_t k = 0; pair->levels && k < STATIC_POINTS; k++) {
            steady += !isnan(strided_at(*pair->steady, k));
            unstable += pair->unstable[k];
        }
        if (steady < 2)
            continue;
        chart plot = pair_chart(
            found, pair, (axis){.label = found->inputs.names[pair->input]},
            arena_printf(found->memory, "steady %s", found->outputs.names[pair->output]));
        if (unstable)
            chart_add(&plot, (series){"unstable",
                                      STYLE_SHADE,
                                      COLOUR_RED,
                                      STATIC_POINTS,
                                      {pair->levels, 1},
                                      .flags = pair->unstable});
        add_curve(&plot, found, STATIC_POINTS, pair->levels, pair->steady);
        chart_add(&plot, (series){"operating point",
                                  STYLE_DOTS,
                                  COLOUR_ORANGE,
                                  1,
                                  {found->inputs.values + pair->input, 1},
                                  .y = {found->outputs.values + pair->output, 1}});
        APPEND(found->memory, page->charts, page->count, plot);
    }
    return true;
}

static bool add_pole_map(figure *page, const findings *found)
{
    static const double origin = 0;
    const roots poles = found->poles, zeros = found->transmission_zeros;
    chart plot = {.x.label = "real part", .y.label = "imaginary part", .height = MAP_HEIGHT};
    chart_add(&plot, (series){NULL, STYLE_DOTS, COLOUR_GREY, 1, .y = {&origin, 1}});
    chart_add(&plot, (series){"poles",
                              STYLE_DOTS,
                              COLOUR_BLUE,
                              poles.count,
                              {poles.parts, 2},
                              .y = {poles.parts + 1, 2}});
    double *shown = TAKE(found->memory, double, 2 * zeros.count);
    size_t count = 0;
    for (const double *zero = zeros.parts; zero < zeros.parts + 2 * zeros.count; zero += 2)
        if (!comes_of_sampling(found, zero))
            memcpy(shown + 2 * count++, zero, 2 * sizeof *zero);
    if (count)
        chart_add(
            &plot,
            (series){"zeros", STYLE_DOTS, COLOUR_ORANGE, count, {shown, 2}, .y = {shown + 1, 2}});
    if (poles.count)
        APPEND(found->memory, page->charts, page->count, plot);
    return true;
}

static const struct {
    const char *title, *note;
    bool (*add_charts)(figure *page, const findings *found);
} sections[] = {
    {"Step responses", "Of the linear model, to a step of 1 in each input.", add_step_responses},
    {"Large steps", simulated_steps_note, figure_add_simulated_steps},
    {"Frequency responses", NULL, add_frequency_responses},
    {"Static curves", "The steady state over each input's range, with the other inputs held.",
     add_static_curves},
    {"Poles and zeros", "A mode grows if its pole lies to the right of the grey origin.",
     add_pole_map},
};

bool analysis_report_write(FILE *stream, const findings *found, const char *name)
{
    page_begin(stream, arena_printf(found->memory, "Analysis of %s", name));
    page_verdict(stream,
                 uni_analysis_is_steady(found->analysis) &&
                     uni_analysis_stability(found->analysis) == UNI_STABILITY_STABLE,
                 operating_point_text(found));
    page_element(stream, "h2", "Poles");
    page_table(stream, pole_table(found));
    if (found->pair_count) {
        page_element(stream, "h2", "Gains and zeros");
        page_table(stream, gain_table(found));
        if (transmission_zeros_text(found))
            page_element(stream, "p", transmission_zeros_text(found));
        page_element(stream, "h2", "The nearest first-order models");
        page_table(stream, first_order_table(found));
    }
    if (found->outputs.count * found->inputs.count > drawn_pairs(found))
        page_note(stream, "Only the first channels are drawn; --inputs and --outputs pick others.");
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        figure page = {0};
        TRY(sections[i].add_charts(&page, found));
        page_section(stream, sections[i].title, sections[i].note, page.charts, page.count);
    }
    page_end(stream);
    return true;
}

bool analysis_plot_charts(figure *page, const findings *found)
{
    return add_step_responses(page, found) && add_frequency_responses(page, found) &&
           add_static_curves(page, found) && (page->count || add_pole_map(page, found));
}
