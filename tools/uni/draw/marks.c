#include "draw/marks.h"

#include "common/arena.h"

enum {
    FAR_OUTSIDE = 10000, /* pixels; a line to there leaves at much the right angle */
    CELL = 3,            /* pixels; the grain at which a long path is thinned */
    MOST_EXACT_POINTS = 4000,
    DENSE_POINTS = 1500 /* more are drawn with a thinner line */
};

typedef struct point {
    double x, y;
} point;

typedef struct canvas {
    FILE *stream;
    const series *data;
    const scale *x, *y;
} canvas;

/* The points that fall on one column of pixels, or NaN where there are none. */
typedef struct column {
    point top, bottom;
    bool top_first;
} column;

static void open_path(FILE *stream, const series *data)
{
    static const char *const palette[COLOUR_COUNT] = {"#0072b2", "#e69f00", "#009e73", "#9467bd",
                                                      "#d5450f", "#56b4e9", "#30363d", "#8c959f"};
    const char *ink = palette[data->colour % COLOUR_COUNT];
    const series_style style = data->style;
    if (style == STYLE_BAND || style == STYLE_SHADE) {
        fprintf(stream, "<path fill=\"%s\" opacity=\"%s\" d=\"", ink,
                style == STYLE_BAND ? ".22" : ".16");
        return;
    }
    const double width = style == STYLE_DOTS          ? 6
                         : style == STYLE_STEMS       ? 3
                         : data->count > DENSE_POINTS ? 1
                                                      : 1.6;
    fprintf(stream, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"%g\" %s d=\"", ink, width,
            style == STYLE_DASHED ? "stroke-dasharray=\"5 5\"" : "opacity=\".9\"");
}

static void close_path(FILE *stream)
{
    fputs("\"/>\n", stream);
}

static void pen(FILE *stream, char move, point to)
{
    fprintf(stream, "%c%g %g", move, round(10 * to.x) / 10, round(10 * to.y) / 10);
}

static double near_enough(double pixel)
{
    return isfinite(pixel) ? fmax(-FAR_OUTSIDE, fmin(pixel, FAR_OUTSIDE)) : NAN;
}

static point point_at(const canvas *on, strided y, size_t index)
{
    return (point){near_enough(scale_pixel(on->x, series_x(on->data, index))),
                   near_enough(scale_pixel(on->y, strided_at(y, index)))};
}

static bool is_drawable(point at)
{
    return !isnan(at.x + at.y);
}

/* Takes the points from `*index` on that share a column of pixels. */
static column next_column(const canvas *on, strided y, size_t *index)
{
    const point first = point_at(on, y, (*index)++);
    column taken = {first, first, true};
    for (; *index < on->data->count; ++*index) {
        const point next = point_at(on, y, *index);
        if (floor(next.x) != floor(first.x))
            break;
        if (!is_drawable(taken.top))
            taken.top = taken.bottom = next;
        else if (next.y < taken.top.y)
            taken.top = next, taken.top_first = false;
        else if (next.y > taken.bottom.y)
            taken.bottom = next, taken.top_first = true;
    }
    return taken;
}

static void draw_line(const canvas *on)
{
    bool lifted = true;
    for (size_t i = 0; i < on->data->count;) {
        const column taken = next_column(on, on->data->y, &i);
        const point first = taken.top_first ? taken.top : taken.bottom;
        const point second = taken.top_first ? taken.bottom : taken.top;
        if (is_drawable(first)) {
            if (!lifted && on->data->style == STYLE_STEPS)
                fprintf(on->stream, "H%.1f", first.x);
            pen(on->stream, lifted ? 'M' : 'L', first);
            if (lifted || second.y != first.y) /* a lone point still shows, as a dot */
                pen(on->stream, 'L', second);
        }
        lifted = !is_drawable(first);
    }
}

static void draw_band(const canvas *on)
{
    SCOPED_ARENA(memory);
    point *way_back = NULL;
    size_t count = 0;
    for (size_t i = 0, j = 0; i < on->data->count;) {
        const point upper = next_column(on, on->data->upper, &i).top;
        const point lower = next_column(on, on->data->y, &j).bottom;
        const bool drawable = is_drawable(upper) && is_drawable(lower);
        if (drawable) {
            pen(on->stream, count ? 'L' : 'M', upper);
            APPEND(&memory, way_back, count, lower);
        }
        while ((!drawable || i == on->data->count) && count)
            pen(on->stream, 'L', way_back[--count]);
    }
}

/* Each flag shades up to the next point. Stretches less than a pixel apart are joined. */
static void draw_shade(const canvas *on)
{
    const series *data = on->data;
    double left = NAN, right = NAN;
    for (size_t i = 0; i <= data->count; i++) {
        if (i < data->count && !data->flags[i])
            continue;
        const double here = i < data->count ? scale_pixel(on->x, series_x(data, i)) : INFINITY;
        const double next = i + 1 < data->count ? scale_pixel(on->x, series_x(data, i + 1)) : here;
        const double from = fmin(here, next), to = fmax(here, next);
        if (from > right + 1 || to < left - 1) {
            fprintf(on->stream, "M%.1f 0h%.1fV%gH%.1fz", left, fmax(right - left, 1), on->y->first,
                    left);
            left = right = NAN;
        }
        left = fmin(left, from);
        right = fmax(right, to);
    }
}

static size_t cell_along(double pixel, size_t cells)
{
    return (size_t)fmax(0, fmin(pixel / CELL, (double)cells - 1));
}

/* A long path keeps only the strokes that reach or leave a cell for the first time. */
static void draw_path(const canvas *on)
{
    SCOPED_ARENA(memory);
    const size_t across = (size_t)on->x->last / CELL + 1, down = (size_t)on->y->first / CELL + 1;
    bool *visited = TAKE(&memory, bool, across *down);
    const bool thinned = on->data->count > MOST_EXACT_POINTS;
    const bool dots = on->data->style == STYLE_DOTS;
    point last = {NAN, NAN};
    size_t last_cell = SIZE_MAX;
    bool lifted = true, was_new = false;
    for (size_t i = 0; i < on->data->count; i++) {
        const point next = point_at(on, on->data->y, i);
        const size_t cell = cell_along(next.x, across) + across * cell_along(next.y, down);
        if (thinned && cell == last_cell)
            continue;
        const bool is_new = !thinned || !visited[cell];
        const point from = dots ? next : last;
        const bool drawn = (is_new || (was_new && !dots)) && is_drawable(from) && is_drawable(next);
        if (drawn && (lifted || dots))
            pen(on->stream, 'M', from);
        if (drawn)
            pen(on->stream, 'L', next);
        visited[cell] = true;
        lifted = !drawn, was_new = is_new, last = next, last_cell = cell;
    }
}

static void draw_stems(const canvas *on)
{
    for (size_t i = 0; i < on->data->count; i++) {
        const point tip = point_at(on, on->data->y, i);
        if (is_drawable(tip))
            fprintf(on->stream, "M%.1f %.1fV%.1f", tip.x, tip.y,
                    fmin(scale_pixel(on->y, 0), FAR_OUTSIDE));
    }
}

void marks_draw(FILE *stream, const series *data, const scale *x, const scale *y)
{
    static void (*const drawers[])(const canvas *) = {
        [STYLE_LINE] = draw_line,   [STYLE_DASHED] = draw_line, [STYLE_STEPS] = draw_line,
        [STYLE_PATH] = draw_path,   [STYLE_MARKED] = draw_path, [STYLE_DOTS] = draw_path,
        [STYLE_STEMS] = draw_stems, [STYLE_BAND] = draw_band,   [STYLE_SHADE] = draw_shade};
    open_path(stream, data);
    drawers[data->style](&(canvas){stream, data, x, y});
    close_path(stream);
    if (data->style == STYLE_MARKED) {
        series dots = *data;
        dots.style = STYLE_DOTS;
        marks_draw(stream, &dots, x, y);
    }
}

void marks_draw_key(FILE *stream, const series *data, double x, double y, double width)
{
    open_path(stream, &(series){.style = data->style, .colour = data->colour});
    if (data->style == STYLE_BAND || data->style == STYLE_SHADE)
        fprintf(stream, "M%g %gh%gv10h%gz", x, y - 5, width, -width);
    else if (data->style == STYLE_DOTS)
        fprintf(stream, "M%g %gh0", x + width / 2, y);
    else
        fprintf(stream, "M%g %gh%g", x, y, width);
    close_path(stream);
}
