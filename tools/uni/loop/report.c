/* What a closed loop came to: its path, its plot and its summary. */
#include "loop/loop.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The true path of one of the model's channels. */
static strided path_of(const loop *closed, size_t channel)
{
    return channel < closed->outputs
               ? (strided){closed->states + closed->wires[channel], closed->plant.state_count}
               : (strided){closed->applied + closed->wires[channel], closed->plant.input_count};
}

static bool is_tracked(const loop *closed, size_t output)
{
    bool tracked = false;
    for (size_t row = 1; row <= closed->steps; row++)
        tracked |= !isnan(closed->reference[row * closed->outputs + output]);
    return tracked;
}

/* The first row is given, so it counts in no error and no violation. */
static json_t *report_errors(const loop *closed, const invocation *call)
{
    json_t *errors = json_object();
    for (size_t i = 0; i < closed->outputs; i++) {
        double squares = 0, worst = 0, last = NAN, count = 0;
        for (size_t row = 1; row <= closed->steps; row++) {
            const double wanted = closed->reference[row * closed->outputs + i];
            if (isnan(wanted))
                continue;
            last = fabs(strided_at(path_of(closed, i), row) - wanted);
            worst = fmax(worst, last);
            squares += last * last;
            count++;
        }
        if (count == 0)
            continue;
        const double rms = sqrt(squares / count);
        say(call, "Error of %s: rms %.3g, worst %.3g, final %.3g\n", closed->names[i], rms, worst,
            last);
        summary_set(errors, closed->names[i],
                    json_pack("{s:o, s:o, s:o}", "rms", summary_number(rms), "worst",
                              summary_number(worst), "final", summary_number(last)));
    }
    return errors;
}

static json_t *report_violations(const loop *closed, const invocation *call)
{
    json_t *violations = json_object();
    for (size_t i = 0; i < closed->outputs + closed->inputs; i++) {
        const variable *limit = &closed->limits[i];
        if (!limit->name)
            continue;
        double worst = 0;
        json_int_t rows = 0;
        for (size_t row = 1; row <= closed->steps; row++) {
            const double value = strided_at(path_of(closed, i), row);
            const double excess = fmax(value - limit->high, limit->low - value);
            rows += excess > 0;
            worst = fmax(worst, excess);
        }
        if (rows)
            say(call, "Limit of %s: passed in %lld rows, by %.3g at most\n", limit->name, rows,
                worst);
        else
            say(call, "Limit of %s: kept\n", limit->name);
        summary_set(violations, limit->name,
                    json_pack("{s:I, s:o}", "rows", rows, "worst", summary_number(worst)));
    }
    return violations;
}

static int by_value(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static json_t *report_times(loop *closed, const invocation *call)
{
    const size_t steps = closed->steps;
    double mean = 0;
    for (size_t row = 0; row < steps; row++)
        mean += closed->seconds[row] / (double)steps;
    qsort(closed->seconds, steps, sizeof(double), by_value);
    const double median = closed->seconds[steps / 2], worst = closed->seconds[steps - 1];
    say(call, "Solves over %zu steps ahead: median %.0f us, worst %.0f us, %.1f iterations each\n",
        uni_controller_horizon(closed->controller), 1e6 * median, 1e6 * worst,
        (double)closed->iterations / (double)steps);
    return json_pack("{s:f, s:f, s:f}", "mean", mean, "median", median, "worst", worst);
}

/* A set-point can seem out of reach while the mismatch is still being found. */
static json_t *report_alerts(const loop *closed)
{
    static const char *const keys[ALERT_KINDS] = {
        "measurement", "setpoint_outside", "unreachable", "state_outside",
        "limit",       "unconverged",      "failed"};
    json_t *alerts = json_object();
    for (unsigned kind = 0; kind < ALERT_KINDS; kind++) {
        const alert_count *count = &closed->alerts[kind];
        const bool passed = 1U << kind == UNI_ALERT_UNREACHABLE &&
                            count->last + 1 < closed->steps && 4 * count->steps < closed->steps;
        if (count->steps == 0 || passed)
            continue;
        notice("in %zu of %zu steps, first at t = %g: %s", count->steps, closed->steps,
               closed->t[count->first], count->message);
        json_object_set_new(alerts, keys[kind],
                            json_pack("{s:I, s:o}", "steps", (json_int_t)count->steps, "message",
                                      summary_text(count->message)));
    }
    return alerts;
}

static void add_column(results *table, arena *memory, const char *name, strided numbers)
{
    for (size_t i = 0; i < table->count; i++)
        if (strcmp(table->columns[i].name, name) == 0) {
            add_column(table, memory, arena_printf(memory, "%s_", name), numbers);
            return;
        }
    results_add(table, memory, (result_column){name, .numbers = numbers});
}

static results tabulate(const loop *closed, arena *memory)
{
    const equations *plant = &closed->plant;
    results table = {.rows = closed->steps + 1};
    add_column(&table, memory, "t", (strided){closed->t, 1});
    for (size_t i = 0; i < plant->state_count; i++)
        add_column(&table, memory, plant->states[i].name,
                   (strided){closed->states + i, plant->state_count});
    for (size_t j = 0; j < plant->input_count; j++)
        add_column(&table, memory, plant->inputs[j].name,
                   (strided){closed->applied + j, plant->input_count});
    for (size_t i = 0; i < closed->outputs; i++) {
        if (is_tracked(closed, i))
            add_column(&table, memory, arena_printf(memory, "%s_reference", closed->names[i]),
                       (strided){closed->reference + i, closed->outputs});
        if (closed->noise[i] > 0)
            add_column(&table, memory, arena_printf(memory, "%s_measured", closed->names[i]),
                       (strided){closed->measured + i, closed->outputs});
    }
    return table;
}

static void draw_channel(chart *plot, const loop *closed, size_t channel)
{
    const bool output = channel < closed->outputs;
    const variable *limit = &closed->limits[channel];
    const size_t rows = closed->steps + 1;
    const strided t = {closed->t, 1};
    *plot = (chart){.x = {.label = "t"}, .y = {.label = closed->names[channel]}};
    if (output && closed->noise[channel] > 0)
        chart_add(plot, (series){"measured", STYLE_DOTS, COLOUR_GREY, rows, t,
                                 .y = {closed->measured + channel, closed->outputs}});
    if (output && is_tracked(closed, channel))
        chart_add(plot, (series){"reference", STYLE_DASHED, COLOUR_ORANGE, rows, t,
                                 .y = {closed->reference + channel, closed->outputs}});
    const double *ends[] = {&limit->low, &limit->high};
    const char *label = "limit";
    for (size_t i = 0; limit->name && i < COUNT_OF(ends); i++)
        if (isfinite(*ends[i])) {
            chart_add(plot, (series){label, STYLE_DASHED, COLOUR_RED, rows, t, .y = {ends[i], 0},
                                     .may_leave = true});
            label = NULL;
        }
    chart_add(plot, (series){output ? "plant" : NULL, output ? STYLE_LINE : STYLE_STEPS,
                             output ? COLOUR_BLUE : COLOUR_GREEN, rows, t,
                             .y = path_of(closed, channel)});
}

bool loop_report(loop *closed, invocation *call)
{
    const size_t channels = closed->outputs + closed->inputs;
    if (option_given(call, "plot")) {
        chart *charts = TAKE(&call->memory, chart, channels);
        for (size_t i = 0; i < channels; i++)
            draw_channel(&charts[i], closed, i);
        TRY(deliver_plot(call, charts, channels));
    }
    json_t *summary = json_pack("{s:I, s:I, s:I}", "steps", (json_int_t)closed->steps, "horizon",
                                (json_int_t)uni_controller_horizon(closed->controller),
                                "iterations", (json_int_t)closed->iterations);
    json_object_set_new(summary, "errors", report_errors(closed, call));
    json_object_set_new(summary, "violations", report_violations(closed, call));
    json_object_set_new(summary, "solve_seconds", report_times(closed, call));
    json_object_set_new(summary, "alerts", report_alerts(closed));
    const results table = tabulate(closed, &call->memory);
    return deliver_results(call, &table, summary);
}
