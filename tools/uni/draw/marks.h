/* Drawing one series between its axes. */
#ifndef DRAW_MARKS_H
#define DRAW_MARKS_H

#include "draw/scale.h"

static inline double series_x(const series *data, size_t index)
{
    return data->x.values ? strided_at(data->x, index) : (double)index;
}

/* Both scales map onto pixels from 0. */
void marks_draw(FILE *stream, const series *data, const scale *x, const scale *y);

/* The sample of a series in a legend, `width` wide from this point. */
void marks_draw_key(FILE *stream, const series *data, double x, double y, double width);

#endif
