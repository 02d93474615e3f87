/* A table to write, whose columns point at the caller's arrays. */
#ifndef TABLE_RESULTS_H
#define TABLE_RESULTS_H

#include "common/arena.h"
#include "common/strided.h"
#include "text/date.h"

typedef struct result_column {
    const char *name;
    strided numbers;
    const unsigned char *flags; /* in place of numbers */
    const calendar *dates;      /* NULL, or what the numbers stand for */
} result_column;

typedef struct results {
    size_t rows, count;
    result_column *columns;
} results;

void results_add(results *table, arena *memory, result_column column);

/* CSV with a header, each number in the fewest digits that read back exactly. */
void results_write(FILE *stream, const results *table);

/* Whether a spreadsheet would take a cell that starts so for a formula. An apostrophe is written
 * before such a name, and dropped again on reading. */
bool starts_formula(const char *name);

#endif
