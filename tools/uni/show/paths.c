#include "show/paths.h"

enum {
    PORTRAIT_HEIGHT = 460
};

static const char outside_label[] = "outside the trained region";

static bool any_set(const unsigned char *flags, size_t count)
{
    for (size_t i = 0; flags && i < count; i++)
        if (flags[i])
            return true;
    return false;
}

static series line_of(const path *along, size_t output)
{
    return (series){along->label,
                    along->dashed ? STYLE_DASHED : STYLE_LINE,
                    along->colour,
                    along->rows,
                    along->t,
                    .y = {along->y.values + output, along->y.stride},
                    .may_leave = along->may_leave};
}

/* The shading and the interval go under all lines. */
static void add_background(chart *plot, const path *along, size_t output)
{
    if (any_set(along->outside, along->rows))
        chart_add(plot, (series){outside_label, STYLE_SHADE, COLOUR_RED, along->rows, along->t,
                                 .flags = along->outside});
    if (!along->lower)
        return;
    series band = line_of(along, output);
    band.label = along->interval_label;
    band.style = STYLE_BAND;
    band.y.values = along->lower + output;
    band.upper = (strided){along->upper + output, along->y.stride};
    chart_add(plot, band);
}

void figure_add_time_series(figure *page, arena *memory, const path *paths, size_t count,
                            const char *const *labels, size_t outputs, axis time)
{
    for (size_t output = 0; output < outputs && output < MOST_SHOWN_CHANNELS; output++) {
        chart plot = {.x = time, .y.label = labels[output]};
        for (size_t i = 0; i < count; i++)
            add_background(&plot, &paths[i], output);
        for (size_t i = 0; i < count; i++)
            chart_add(&plot, line_of(&paths[i], output));
        APPEND(memory, page->charts, page->count, plot);
    }
}

static chart phase_portrait(const path *paths, size_t count, const char *const *labels)
{
    chart plot = {"Phase portrait", .x.label = labels[0], .y.label = labels[1],
                  .height = PORTRAIT_HEIGHT};
    for (size_t i = 0; i < count; i++) {
        series orbit = line_of(&paths[i], 1);
        orbit.style = paths[i].dashed ? STYLE_DOTS : STYLE_PATH;
        orbit.x = paths[i].y;
        chart_add(&plot, orbit);
    }
    series start = plot.series[0];
    start.label = "start";
    start.style = STYLE_DOTS;
    start.colour = COLOUR_GREEN;
    start.count = 1;
    chart_add(&plot, start);
    return plot;
}

void figure_add_paths(figure *page, arena *memory, const path *paths, size_t count,
                      const char *const *labels, size_t outputs, axis time)
{
    if (outputs == 2)
        APPEND(memory, page->charts, page->count, phase_portrait(paths, count, labels));
    figure_add_time_series(page, memory, paths, count, labels, outputs, time);
}
