/* Charts as plain SVG, whose size does not grow with the number of points. NaN breaks a line. */
#ifndef DRAW_CHART_H
#define DRAW_CHART_H

#include "common/strided.h"

#include <stdbool.h>
#include <stdio.h>
#include <uni/data.h>

typedef enum series_style {
    STYLE_LINE,   /* x rises */
    STYLE_DASHED, /* likewise */
    STYLE_STEPS,  /* each y is held until the next x */
    STYLE_PATH,   /* x is free, as in a phase portrait */
    STYLE_MARKED, /* a path with a dot at each point, for a few points */
    STYLE_DOTS,   /* the dots alone */
    STYLE_STEMS,  /* a bar from 0 to each y */
    STYLE_BAND,   /* fills between y and `upper` */
    STYLE_SHADE   /* shades the x at which `flags` are set */
} series_style;

/* They stay apart for readers who do not see all colours. */
typedef enum colour {
    COLOUR_BLUE,
    COLOUR_ORANGE,
    COLOUR_GREEN,
    COLOUR_PURPLE,
    COLOUR_RED,
    COLOUR_SKY,
    COLOUR_INK,
    COLOUR_GREY,
    COLOUR_COUNT
} colour;

typedef struct series {
    const char *label; /* NULL keeps it out of the legend */
    series_style style;
    colour colour;
    size_t count;
    strided x, y, upper; /* without x, points count from 0 */
    const unsigned char *flags;
    bool may_leave; /* it stretches the axes only so far, so that it cannot flatten the others */
} series;

typedef struct axis {
    const char *label;
    uni_clock clock; /* dates are drawn unless it is plain */
    bool logarithmic;
} axis;

enum {
    MOST_SERIES = 12,
    CHART_WIDTH = 900
};

typedef struct chart {
    const char *title;
    axis x, y;
    int width, height; /* in pixels; 0 is the full width, and a height that suits a time series */
    size_t count;
    series series[MOST_SERIES]; /* the first is drawn lowest */
} chart;

/* Adds a series, unless the chart is full. */
void chart_add(chart *plot, series added);

/* One <svg> element, good as a file and inside a page. Charts fill rows of CHART_WIDTH. */
void charts_write(FILE *stream, const chart *charts, size_t count);

/* Writes text so that it stays text in HTML and XML, attributes included. */
void write_escaped(FILE *stream, const char *text);

#endif
