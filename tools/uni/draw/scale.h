/* An axis laid out: from values to pixels, and its ticks. */
#ifndef DRAW_SCALE_H
#define DRAW_SCALE_H

#include "draw/chart.h"
#include "text/date.h"

#include <math.h>

enum {
    MOST_TICKS = 32
};

typedef struct tick {
    double value;
    char label[DATE_ROOM];
} tick;

typedef struct scale {
    axis axis;
    double low, high;   /* as logarithms on such an axis */
    double first, last; /* the pixels of those */
    size_t tick_count;
    tick ticks[MOST_TICKS];
} scale;

/* Not finite where the axis cannot show the value. */
static inline double scale_position(const axis *kind, double value)
{
    return kind->logarithmic ? log10(value) : value;
}

static inline double scale_pixel(const scale *ruler, double value)
{
    const double position = scale_position(&ruler->axis, value);
    return ruler->first +
           (position - ruler->low) * ((ruler->last - ruler->first) / (ruler->high - ruler->low));
}

/* Chooses about `wanted` ticks at round values or dates. */
void scale_choose_ticks(scale *ruler, double wanted);

#endif
