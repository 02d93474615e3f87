/* The report of a validation: one HTML page that needs no other file and runs no script. */
#ifndef SHOW_REPORT_H
#define SHOW_REPORT_H

#include "show/prediction.h"
#include "show/scores.h"

typedef struct report {
    const uni_model *model;
    const uni_validation *validation;
    prediction shown; /* the longest run */
    size_t runs, warmup, ahead;
    const char *model_name, *data_names, *description;
} report;

void report_write(FILE *stream, const report *contents);

/* Its charts. Each adds nothing where it has nothing to show. */
void figure_add_detail(figure *page, arena *memory, const report *contents);
void figure_add_residuals(figure *page, arena *memory, const report *contents);
void figure_add_correlations(figure *page, arena *memory, const report *contents);
void figure_add_horizons(figure *page, arena *memory, const report *contents);
void figure_add_region(figure *page, arena *memory, const report *contents);

#endif
