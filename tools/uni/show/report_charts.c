#include "show/report.h"

#include "show/description.h"

#include <math.h>

enum {
    HALF_WIDTH = CHART_WIDTH / 2,
    LOW_HEIGHT = 190,
    HALF_HEIGHT = 230,
    HORIZON_HEIGHT = 300,
    DETAIL_ROWS = 300,
    CROWDED_ROWS = 1500, /* more cannot be told apart across the page */
    MOST_CORRELATIONS = 32
};

static size_t shown_outputs(const report *contents)
{
    const size_t outputs = contents->shown.outputs;
    return outputs < MOST_SHOWN_CHANNELS ? outputs : MOST_SHOWN_CHANNELS;
}

/* Measured less predicted; NaN in the warm-up, which is not scored. */
static double residual_at(const report *contents, size_t output, size_t row)
{
    const path *measured = &contents->shown.measured, *predicted = &contents->shown.predicted;
    if (row < contents->warmup)
        return NAN;
    return measured->y.values[row * measured->y.stride + output] -
           predicted->y.values[row * predicted->y.stride + output];
}

static path excerpt_of(path whole, size_t first, size_t rows)
{
    whole.rows = rows;
    whole.t.values += first * whole.t.stride;
    whole.y.values += first * whole.y.stride;
    if (whole.lower) {
        whole.lower += first * whole.y.stride;
        whole.upper += first * whole.y.stride;
    }
    if (whole.outside)
        whole.outside += first;
    return whole;
}

void figure_add_detail(figure *page, arena *memory, const report *contents)
{
    const prediction *shown = &contents->shown;
    const size_t rows = shown->predicted.rows;
    for (size_t output = 0; rows > CROWDED_ROWS && output < shown_outputs(contents); output++) {
        size_t worst = 0;
        double largest = 0;
        for (size_t row = 0; row < rows; row++)
            if (fabs(residual_at(contents, output, row)) > largest) {
                largest = fabs(residual_at(contents, output, row));
                worst = row;
            }
        size_t first = worst > DETAIL_ROWS / 2 ? worst - DETAIL_ROWS / 2 : 0;
        if (first > rows - DETAIL_ROWS)
            first = rows - DETAIL_ROWS;
        const path paths[] = {excerpt_of(shown->measured, first, DETAIL_ROWS),
                              excerpt_of(shown->predicted, first, DETAIL_ROWS)};
        figure all = {0};
        figure_add_time_series(&all, memory, paths, COUNT_OF(paths), shown->labels, output + 1,
                               shown->time);
        APPEND(memory, page->charts, page->count, all.charts[output]);
    }
}

/* A level line from `from` to `to`. */
static series level_line(arena *memory, const char *label, double from, double to, double level)
{
    double *ends = TAKE(memory, double, 3);
    ends[0] = from;
    ends[1] = to;
    ends[2] = level;
    return (series){label, STYLE_DASHED, COLOUR_GREY, 2, .x = {ends, 1}, .y = {ends + 2, 0}};
}

static series level_along(arena *memory, const char *label, const path *along, double level)
{
    return level_line(memory, label, strided_at(along->t, 0), strided_at(along->t, along->rows - 1),
                      level);
}

void figure_add_residuals(figure *page, arena *memory, const report *contents)
{
    const prediction *shown = &contents->shown;
    const size_t rows = shown->predicted.rows;
    for (size_t output = 0; output < shown_outputs(contents); output++) {
        double *residuals = TAKE(memory, double, rows);
        for (size_t row = 0; row < rows; row++)
            residuals[row] = residual_at(contents, output, row);
        chart plot = {.x = shown->time, .y.label = shown->labels[output], .height = LOW_HEIGHT};
        chart_add(&plot, level_along(memory, NULL, &shown->measured, 0));
        chart_add(&plot, (series){.count = rows, .x = shown->predicted.t, .y = {residuals, 1}});
        APPEND(memory, page->charts, page->count, plot);
    }
}

/* `skipped` lags at the start say nothing: a series always agrees with itself. */
static void add_correlation(figure *page, arena *memory, const char *title, const double *values,
                            size_t lags, size_t skipped, double bound)
{
    if (!values || lags <= skipped || page->count == MOST_CORRELATIONS)
        return;
    chart plot = {title, .x.label = "lag (steps)", .y.label = "correlation", .width = HALF_WIDTH,
                  .height = HALF_HEIGHT};
    series band = level_line(memory, "95% of white noise", 0, (double)lags, -bound);
    band.style = STYLE_BAND;
    band.upper = level_line(memory, NULL, 0, 0, bound).y;
    chart_add(&plot, band);
    chart_add(&plot, (series){NULL, STYLE_STEMS, COLOUR_BLUE, lags - skipped,
                              .x = {even_times(memory, (double)skipped, 1, lags), 1},
                              .y = {values + skipped, 1}});
    APPEND(memory, page->charts, page->count, plot);
}

void figure_add_correlations(figure *page, arena *memory, const report *contents)
{
    const uni_validation *validation = contents->validation;
    for (size_t output = 0; output < shown_outputs(contents); output++) {
        const char *name = uni_model_output_name(contents->model, output);
        const double bound = uni_validation_correlation_bound(validation, output);
        size_t lags = 0;
        const double *values = uni_validation_autocorrelation(validation, output, &lags);
        add_correlation(page, memory, arena_printf(memory, "%s with itself", name), values, lags, 1,
                        bound);
        for (size_t input = 0; input < contents->shown.inputs; input++) {
            const char *title = arena_printf(memory, "%s with %s", name,
                                             uni_model_input_name(contents->model, input));
            values = uni_validation_cross_correlation(validation, output, input, &lags);
            add_correlation(page, memory, title, values, lags, 0, bound);
        }
    }
}

void figure_add_horizons(figure *page, arena *memory, const report *contents)
{
    static const colour colours[FORECASTERS] = {COLOUR_ORANGE, COLOUR_GREY, COLOUR_GREEN,
                                                COLOUR_BLUE};
    const uni_validation *validation = contents->validation;
    size_t count = 0;
    const size_t *horizons = uni_validation_horizons(validation, &count);
    double *steps = TAKE(memory, double, count);
    for (size_t i = 0; i < count; i++)
        steps[i] = (double)horizons[i];
    for (size_t output = 0; count && output < shown_outputs(contents); output++) {
        chart plot = {.x = {"steps ahead", .logarithmic = true},
                      .y = {arena_printf(memory, "RMSE of %s", contents->shown.labels[output]),
                            .logarithmic = true},
                      .width = contents->shown.outputs > 1 ? HALF_WIDTH : CHART_WIDTH,
                      .height = HORIZON_HEIGHT};
        for (int forecaster = FORECASTERS; forecaster-- > 0;) {
            double *errors = TAKE(memory, double, count);
            for (size_t i = 0; i < count; i++)
                errors[i] = uni_validation_horizon_rmse(validation, forecaster, i, output);
            if (is_scored(validation, forecaster))
                chart_add(&plot, (series){uni_forecaster_name(forecaster),
                                          STYLE_MARKED,
                                          colours[forecaster],
                                          count,
                                          {steps, 1},
                                          .y = {errors, 1}});
        }
        APPEND(memory, page->charts, page->count, plot);
    }
}

/* A channel between the ends of its trained range, shaded where it leaves them. */
static chart channel_in_range(arena *memory, const report *contents, size_t index)
{
    const prediction *shown = &contents->shown;
    const path *log = &shown->measured;
    const strided values = {log->y.values + index, log->y.stride};
    const double low = channel_of(contents->model, index).low,
                 high = channel_of(contents->model, index).high;
    unsigned char *beyond = TAKE(memory, unsigned char, log->rows);
    bool leaves = false;
    for (size_t row = 0; row < log->rows; row++)
        leaves |= beyond[row] = strided_at(values, row) < low || strided_at(values, row) > high;
    chart plot = {.x = shown->time, .y.label = shown->labels[index], .height = LOW_HEIGHT + 20};
    if (leaves)
        chart_add(&plot, (series){"beyond the range", STYLE_SHADE, COLOUR_RED, log->rows, log->t,
                                  .flags = beyond});
    const bool input = index >= shown->outputs;
    chart_add(&plot, (series){input ? "input" : "measured", input ? STYLE_STEPS : STYLE_LINE,
                              input ? COLOUR_BLUE : COLOUR_INK, log->rows, log->t, .y = values});
    series ends[] = {level_along(memory, "trained range", log, low),
                     level_along(memory, NULL, log, high)};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        ends[i].colour = COLOUR_RED;
        chart_add(&plot, ends[i]);
    }
    return plot;
}

void figure_add_region(figure *page, arena *memory, const report *contents)
{
    const size_t outputs = contents->shown.outputs;
    for (size_t index = 0; index < outputs + contents->shown.inputs; index++)
        if ((index < outputs ? index : index - outputs) < MOST_SHOWN_CHANNELS)
            APPEND(memory, page->charts, page->count, channel_in_range(memory, contents, index));
}
