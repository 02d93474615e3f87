#include "draw/marks.h"

#include "common/input.h"

#include <string.h>

/* In pixels. */
enum {
    USUAL_HEIGHT = 260,
    LEFT_MARGIN = 78,
    RIGHT_MARGIN = 24,
    TOP_MARGIN = 10,
    BOTTOM_MARGIN = 44,
    LINE_HEIGHT = 20,
    CHARACTER_WIDTH = 7, /* about, at the size in use */
    KEY_WIDTH = 20,
    X_TICK_SPACING = 105,
    Y_TICK_SPACING = 42
};

typedef struct extent {
    double low, high;
} extent;

void chart_add(chart *plot, series added)
{
    if (plot->count < MOST_SERIES)
        plot->series[plot->count++] = added;
}

void write_escaped(FILE *stream, const char *text)
{
    for (; *text; text++)
        if (strchr("&<>\"'", *text))
            fprintf(stream, "&#%d;", *text);
        else
            putc((unsigned char)*text < ' ' && *text != '\n' ? ' ' : *text, stream);
}

static double text_width(const char *text)
{
    return (double)(CHARACTER_WIDTH * characters_in(span_of(text)));
}

/* Text that is wider than `room` is cut short. */
static void draw_text(FILE *stream, double x, double y, const char *attributes, const char *text,
                      double room)
{
    SCOPED_ARENA(memory);
    if (text_width(text) > room) {
        const span kept = span_shortened(span_of(text), (size_t)(room / CHARACTER_WIDTH));
        text = arena_printf(&memory, "%.*s\u2026", (int)kept.length, kept.start);
    }
    fprintf(stream, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
    write_escaped(stream, text);
    fputs("</text>\n", stream);
}

static void cover(extent *range, const axis *kind, strided values, size_t count)
{
    const double huge = 1e300; /* differences must stay finite */
    for (size_t i = 0; i < count; i++) {
        const double at = scale_position(kind, values.values ? strided_at(values, i) : (double)i);
        if (at < range->low && at > -huge)
            range->low = at;
        if (at > range->high && at < huge)
            range->high = at;
    }
}

static extent extent_of(const chart *plot, bool vertical)
{
    extent firm = {INFINITY, -INFINITY}, loose = firm;
    for (const series *data = plot->series; data < plot->series + plot->count; data++) {
        const bool free_x = data->style >= STYLE_PATH && data->style <= STYLE_DOTS;
        extent *range = data->may_leave && (vertical || free_x) ? &loose : &firm;
        if (!vertical)
            cover(range, &plot->x, data->x, data->count);
        if (vertical && data->y.values)
            cover(range, &plot->y, data->y, data->count);
        if (vertical && data->upper.values)
            cover(range, &plot->y, data->upper, data->count);
        if (vertical && data->style == STYLE_STEMS)
            cover(range, &plot->y, (strided){0}, 1);
    }
    const double give = firm.low < firm.high ? (firm.high - firm.low) / 2 : INFINITY;
    return (extent){fmin(firm.low, fmax(loose.low, firm.low - give)),
                    fmax(firm.high, fmin(loose.high, firm.high + give))};
}

static bool has_loose_points(const chart *plot)
{
    for (size_t i = 0; i < plot->count; i++)
        if (plot->series[i].style >= STYLE_PATH && plot->series[i].style <= STYLE_STEMS)
            return true;
    return false;
}

static void lay_out(scale *ruler, const chart *plot, bool vertical, double pixels)
{
    extent range = extent_of(plot, vertical);
    if (range.low > range.high)
        range = (extent){0, 1};
    const double size = fmax(fabs(range.low), fabs(range.high)), spread = range.high - range.low;
    double margin = vertical || has_loose_points(plot) ? 0.05 * spread : 0;
    if (spread <= 1e-13 * size || spread < 1e-300) /* a constant */
        margin = size > 1e-290 ? 0.1 * size : 1;
    *ruler = (scale){.axis = vertical ? plot->y : plot->x,
                     .low = range.low - margin,
                     .high = range.high + margin,
                     .first = vertical ? pixels : 0,
                     .last = vertical ? 0 : pixels};
    scale_choose_ticks(ruler, fmax(3, pixels / (vertical ? Y_TICK_SPACING : X_TICK_SPACING)));
}

static void draw_axes(FILE *stream, const scale *x, const scale *y)
{
    const double width = x->last, height = y->first;
    const char *const grid = "<path stroke=\"#e6e9ed\" d=\"M";
    for (const tick *mark = x->ticks; mark < x->ticks + x->tick_count; mark++) {
        const double at = scale_pixel(x, mark->value);
        const double last = width + RIGHT_MARGIN - text_width(mark->label) / 2;
        fprintf(stream, "%s%.1f 0v%g\"/>", grid, at, height);
        draw_text(stream, fmin(at, last), height + 16, "text-anchor=\"middle\"", mark->label,
                  width);
    }
    for (const tick *mark = y->ticks; mark < y->ticks + y->tick_count; mark++) {
        const double at = scale_pixel(y, mark->value);
        fprintf(stream, "%s0 %.1fh%g\"/>", grid, at, width);
        draw_text(stream, -6, at + 4, "text-anchor=\"end\"", mark->label, width);
    }
    fprintf(stream, "<path fill=\"none\" stroke=\"#8c959f\" d=\"M0 0v%gh%g\"/>\n", height, width);
    if (x->axis.label)
        draw_text(stream, width / 2, height + 34, "text-anchor=\"middle\"", x->axis.label, width);
    if (y->axis.label)
        draw_text(stream, -height / 2, 14 - LEFT_MARGIN,
                  "text-anchor=\"middle\" transform=\"rotate(-90)\"", y->axis.label,
                  height + BOTTOM_MARGIN);
}

/* Draws the title and the legend, and returns the height that they take. */
static double draw_heading(FILE *stream, const chart *plot, double width)
{
    double top = TOP_MARGIN, left = INFINITY;
    if (plot->title) {
        top += LINE_HEIGHT;
        draw_text(stream, LEFT_MARGIN, top - 7, "font-weight=\"bold\" font-size=\"13\"",
                  plot->title, width);
    }
    for (const series *data = plot->series; data < plot->series + plot->count; data++) {
        if (!data->label)
            continue;
        const double room = KEY_WIDTH + 5 + text_width(data->label);
        if (left + room > LEFT_MARGIN + width) {
            left = LEFT_MARGIN;
            top += LINE_HEIGHT;
        }
        marks_draw_key(stream, data, left, top - 12, KEY_WIDTH);
        draw_text(stream, left + KEY_WIDTH + 5, top - 8, "", data->label, width - KEY_WIDTH);
        left += room + 12;
    }
    return top;
}

static int width_of(const chart *plot)
{
    return plot->width ? plot->width : CHART_WIDTH;
}

static int height_of(const chart *plot)
{
    return plot->height ? plot->height : USUAL_HEIGHT;
}

static void draw_chart(FILE *stream, const chart *plot)
{
    const double width = width_of(plot) - LEFT_MARGIN - RIGHT_MARGIN;
    const double top = draw_heading(stream, plot, width);
    const double height = fmax(Y_TICK_SPACING, height_of(plot) - top - BOTTOM_MARGIN);
    scale x, y;
    lay_out(&x, plot, false, width);
    lay_out(&y, plot, true, height);
    fprintf(stream, "<g transform=\"translate(%d %g)\">\n", LEFT_MARGIN, top);
    draw_axes(stream, &x, &y);
    /* An inner svg element clips what leaves the axes. */
    fprintf(stream, "<svg width=\"%g\" height=\"%g\">\n", width, height);
    for (size_t i = 0; i < plot->count; i++)
        marks_draw(stream, &plot->series[i], &x, &y);
    fputs("</svg></g>\n", stream);
}

void charts_write(FILE *stream, const chart *charts, size_t count)
{
    SCOPED_ARENA(memory);
    int *lefts = TAKE(&memory, int, count), *tops = TAKE(&memory, int, count);
    int width = 0, height = 0;
    for (size_t i = 0; i < count; i++) {
        const int left = i ? lefts[i - 1] + width_of(&charts[i - 1]) : CHART_WIDTH;
        const bool beside = left + width_of(&charts[i]) <= CHART_WIDTH;
        lefts[i] = beside ? left : 0;
        tops[i] = beside ? tops[i - 1] : height;
        width = (int)fmax(width, lefts[i] + width_of(&charts[i]));
        height = (int)fmax(height, tops[i] + height_of(&charts[i]));
    }
    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
            "%d\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" "
            "fill=\"#30363d\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n"
            "<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n",
            width, height, width, height, width, height);
    for (size_t i = 0; i < count; i++) {
        fprintf(stream, "<g transform=\"translate(%d %d)\">\n", lefts[i], tops[i]);
        draw_chart(stream, &charts[i]);
        fputs("</g>\n", stream);
    }
    fputs("</svg>\n", stream);
}
