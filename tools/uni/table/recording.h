/* From the columns of tables to the library's recorded runs. */
#ifndef TABLE_RECORDING_H
#define TABLE_RECORDING_H

#include "table/table.h"

/* Which columns to take. */
typedef struct column_choice {
    size_t outputs, inputs;
    const char **names; /* the outputs, then the inputs */
    const char *time;   /* a column, or "date,time" for two; NULL if rows are `dt` apart */
    double dt;
    double jitter; /* in steps: how far stamps may be moved to make them even, besides rounding */
    const char *runs;     /* NULL, or a column whose every change starts a new run */
    bool exact_stamps;    /* none is moved at all */
    bool without_outputs; /* none is read, so the table need not have them */
    bool row_for_row;     /* a result is wanted for each row, so empty ones at the end count */
} column_choice;

/* Where a run was read: its rows are those of `lines` from `first` on. */
typedef struct run_origin {
    const char *file;
    line_map lines;
    size_t first;
} run_origin;

typedef struct recording {
    uni_data *data;
    bool clock_is_set; /* by a model or by the first table; later tables are put on that clock */
    calendar dates;
    const char **names, **units; /* as in the selection; a unit may be NULL */
    const char *time_name, *time_unit;
    const double *stamps_read; /* of the latest table, if they were moved and results need them */
    size_t label_count;
    double *labels; /* the value that marks each run, if a column does */
    size_t run_count;
    run_origin *origins;
} recording;

void recording_free(recording *log);
#define SCOPED_RECORDING(name) __attribute__((cleanup(recording_free))) recording name = {0}

/* Moves the runs of a table into the log. The table can then only be freed. */
bool recording_add(recording *log, arena *memory, table *read, const column_choice *chosen);

/* The file and the line, from 1, that hold a row of a run of `log->data`; both of those count from
 * 0. In a file of arrays, the line is the row's number. */
const char *recording_file(const recording *log, size_t run);
size_t recording_line(const recording *log, size_t run, size_t row);

#endif
