/* Runs and patterns, stored as one table of rows. */
#ifndef UNI_DATA_DATA_H
#define UNI_DATA_DATA_H

#include "data/signals.h"

/* Patterns are independent draws, and may be split at random; runs are split in time. */
typedef enum uni_data_kind {
    UNI_DATA_EMPTY,
    UNI_DATA_RUNS,
    UNI_DATA_PATTERNS,   /* short runs of one length; time falls in backward patterns */
    UNI_DATA_DERIVATIVES /* runs of one row, each with its f */
} uni_data_kind;

struct uni_data {
    uni_pool pool;
    uni_signals signals; /* ranges: of all rows, or the box that patterns were drawn from */
    uni_data_kind kind;
    bool depends_on_time; /* drawn from a system that does */
    size_t width;         /* of a row: t, y, u and, for derivatives, f */
    size_t rows, runs;
    double *values;
    size_t *run_starts; /* runs + 1 row numbers */
    size_t value_capacity, run_capacity;
};
UNI_OWNABLE(uni_data);

/* An empty set with the same channels, ranges included. */
uni_status uni_data_create_like(uni_data **data, const uni_signals *signals);

/* A copy of the runs, as recorded runs. */
uni_status uni_data_copy(uni_data **copy, const uni_data *data);

/* Appends `runs` runs of `length` zeroed rows, for the caller to fill through `*first_row`. */
uni_status uni_data_extend(uni_data *data, uni_data_kind kind, size_t runs, size_t length,
                           double **first_row);

/* Refuses stamps that are not finite, or do not rise from `before` on. */
uni_status uni_check_stamps(size_t count, const double *t, double before);

/* The most common distance between stamps; negative for backward patterns, 0 if there is none. */
uni_status uni_data_usual_step(const uni_data *data, double *dt);

/* Whether two steps are the same but for the rounding of stamps near `t`: as they were printed, and
 * as doubles, which hold nanoseconds since 1970 only to the nearest 256. */
bool uni_same_step(double h, double dt, double t);

static inline double uni_row_time(const uni_data *data, size_t row)
{
    return data->values[row * data->width];
}

static inline const double *uni_row_outputs(const uni_data *data, size_t row)
{
    return data->values + row * data->width + 1;
}

static inline const double *uni_row_inputs(const uni_data *data, size_t row)
{
    return uni_row_outputs(data, row) + data->signals.outputs;
}

static inline const double *uni_row_derivative(const uni_data *data, size_t row)
{
    return uni_row_inputs(data, row) + data->signals.inputs;
}

#endif
