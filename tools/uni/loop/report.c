/* What a closed loop came to: its path and its plot. */
#include "loop/loop.h"

#include <math.h>
#include <string.h>

static void add_column(results *table, arena *memory, const char *name, strided numbers)
{
    for (size_t i = 0; i < table->count; i++)
        if (strcmp(table->columns[i].name, name) == 0) {
            add_column(table, memory, arena_printf(memory, "%s_", name), numbers);
            return;
        }
    results_add(table, memory, (result_column){name, .numbers = numbers});
}

static bool is_noisy(const loop *closed, size_t output)
{
    return closed->control.measured[output] && closed->control.noise[output] > 0;
}

static results tabulate(const loop *closed, arena *memory)
{
    const plant *opened = &closed->plant;
    const tuned *control = &closed->control;
    results table = {.rows = closed->steps + 1};
    add_column(&table, memory, "t", (strided){closed->t, 1});
    for (size_t i = 0; i < opened->signal_count; i++)
        add_column(&table, memory, opened->signals[i],
                   (strided){closed->run.signals + i, opened->signal_count});
    for (size_t j = 0; j < opened->input_count; j++)
        add_column(&table, memory, opened->inputs[j].name,
                   (strided){closed->run.applied + j, opened->input_count});
    for (size_t i = 0; i < control->outputs; i++) {
        if (loop_tracks(closed, i))
            add_column(&table, memory, arena_printf(memory, "%s_reference", control->names[i]),
                       (strided){closed->reference + i, control->outputs});
        if (is_noisy(closed, i))
            add_column(&table, memory, arena_printf(memory, "%s_measured", control->names[i]),
                       (strided){closed->run.measured + i, control->outputs});
    }
    return table;
}

static void draw_range(chart *plot, const loop *closed, const variable *range, const char *label,
                       colour shade)
{
    const double *ends[] = {&range->low, &range->high};
    for (size_t i = 0; range->name && i < COUNT_OF(ends); i++)
        if (isfinite(*ends[i])) {
            chart_add(plot, (series){label,
                                     STYLE_DASHED,
                                     shade,
                                     closed->steps + 1,
                                     {closed->t, 1},
                                     .y = {ends[i], 0},
                                     .may_leave = true});
            label = NULL;
        }
}

static void draw_channel(chart *plot, const loop *closed, size_t channel)
{
    const tuned *control = &closed->control;
    const bool output = channel < control->outputs;
    const size_t rows = closed->steps + 1;
    const strided t = {closed->t, 1};
    const series_style style = output ? STYLE_LINE : STYLE_STEPS;
    *plot = (chart){.x = {.label = "t"}, .y = {.label = control->names[channel]}};
    if (output && is_noisy(closed, channel))
        chart_add(plot, (series){"measured", STYLE_DOTS, COLOUR_GREY, rows, t,
                                 .y = {closed->run.measured + channel, control->outputs}});
    if (output && loop_tracks(closed, channel))
        chart_add(plot, (series){"reference", STYLE_DASHED, COLOUR_ORANGE, rows, t,
                                 .y = {closed->reference + channel, control->outputs}});
    if (output)
        draw_range(plot, closed, &control->zones[channel], "zone", COLOUR_ORANGE);
    draw_range(plot, closed, &control->limits[channel], "limit", COLOUR_RED);
    if (loop_has_baseline(closed) && (output || !closed->given[channel - control->outputs]))
        chart_add(plot,
                  (series){"under PID", style, COLOUR_PURPLE, rows, t,
                           .y = loop_path(closed, &closed->baseline, channel), .may_leave = true});
    chart_add(plot, (series){output ? "plant" : NULL, style, output ? COLOUR_BLUE : COLOUR_GREEN,
                             rows, t, .y = loop_path(closed, &closed->run, channel)});
}

bool loop_report(loop *closed, invocation *call)
{
    const size_t channels = closed->control.outputs + closed->control.inputs;
    if (option_given(call, "plot")) {
        chart *charts = TAKE(&call->memory, chart, channels);
        size_t count = 0;
        for (size_t i = 0; i < channels; i++)
            if (closed->wires[i] != SIZE_MAX)
                draw_channel(&charts[count++], closed, i);
        TRY(deliver_plot(call, charts, count));
    }
    const results table = tabulate(closed, &call->memory);
    return deliver_results(call, &table, loop_summarise(closed, call));
}
