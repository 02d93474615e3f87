/* Charts of a model's outputs: against time, and against each other where there are two. */
#ifndef SHOW_PATHS_H
#define SHOW_PATHS_H

#include "cli/deliver.h"

/* The values of all outputs at the same instants. */
typedef struct path {
    const char *label;
    colour colour;
    bool dashed, may_leave;
    size_t rows;
    strided t;
    strided y;                   /* of the first output; each other follows it */
    const double *lower, *upper; /* NULL, or an interval laid out like y */
    const char *interval_label;
    const unsigned char *outside; /* or NULL */
} path;

typedef struct figure {
    size_t count;
    chart *charts;
} figure;

enum {
    MOST_SHOWN_CHANNELS = 16
};

/* Adds a chart for each output, up to MOST_SHOWN_CHANNELS. The first path is drawn lowest. */
void figure_add_time_series(figure *page, arena *memory, const path *paths, size_t count,
                            const char *const *labels, size_t outputs, axis time);

/* The same, after a phase portrait if there are two outputs. */
void figure_add_paths(figure *page, arena *memory, const path *paths, size_t count,
                      const char *const *labels, size_t outputs, axis time);

#endif
