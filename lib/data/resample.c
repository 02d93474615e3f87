#include "data/resample.h"

#include "base/numbers.h"

/* `row` is the last with a stamp up to t, and `last` that of its piece. */
static void read_outputs(const uni_data *data, size_t row, size_t last, double t, double dt,
                         double *y)
{
    const size_t next = uni_min(row + 1, last);
    const double since = t - uni_row_time(data, row), until = uni_row_time(data, next) - t;
    const bool near = since < dt / 2 || until <= dt / 2;
    const double share = next > row ? since / (since + until) : 0;
    for (size_t i = 0; i < data->signals.outputs; i++) {
        const double from = uni_row_outputs(data, row)[i], to = uni_row_outputs(data, next)[i];
        y[i] = !near ? NAN : share > 0 ? from + share * (to - from) : from;
    }
}

static void read_inputs(const uni_data *data, size_t row, size_t last, double t, double dt,
                        double *u)
{
    for (; row <= last && uni_row_time(data, row) < t + dt; row++) {
        const double until = row < last ? fmin(uni_row_time(data, row + 1), t + dt) : t + dt;
        const double share = (until - fmax(uni_row_time(data, row), t)) / dt;
        for (size_t i = 0; share > 0 && i < data->signals.inputs; i++)
            u[i] += share * uni_row_inputs(data, row)[i];
    }
}

static uni_status resample_piece(uni_data *even, const uni_data *data, size_t first, size_t last,
                                 double dt)
{
    const double start = uni_row_time(data, first);
    const size_t rows = 1 + (size_t)round((uni_row_time(data, last) - start) / dt);
    double *to = NULL;
    UNI_TRY(uni_data_extend(even, UNI_DATA_RUNS, 1, rows, &to));
    for (size_t k = 0, row = first; k < rows; k++, to += even->width) {
        const double t = to[0] = start + (double)k * dt;
        while (row < last && uni_row_time(data, row + 1) <= t)
            row++;
        read_outputs(data, row, last, t, dt, to + 1);
        read_inputs(data, row, last, t, dt, to + 1 + data->signals.outputs);
    }
    return UNI_OK;
}

uni_status uni_data_resample(uni_data **even, const uni_data *data, double dt, size_t longest)
{
    UNI_OWNED(uni_data) made = NULL;
    UNI_TRY(uni_data_create_like(&made, &data->signals));
    for (size_t run = 0; run < data->runs; run++)
        for (size_t first = data->run_starts[run], row = first; row < data->run_starts[run + 1];
             row++)
            if (row + 1 == data->run_starts[run + 1] ||
                uni_row_time(data, row + 1) - uni_row_time(data, row) > (double)longest * dt) {
                UNI_TRY(resample_piece(made, data, first, row, dt));
                first = row + 1;
            }
    *even = UNI_MOVE(made);
    return UNI_OK;
}
