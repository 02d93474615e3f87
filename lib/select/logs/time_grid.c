/* From stamps and missing inputs to stretches that a model can run along. */
#include "select/logs/prepared_log.h"

#include "base/numbers.h"

enum {
    SHORT_STRETCH = 50, /* rows: stretches no longer than this show little of the dynamics */
    /* Of a longer log, only evenly spread blocks are kept. */
    MOST_VALUES = 1 << 21,
    MOST_ROWS = 1 << 18
};

/* A few odd steps only end their runs. More make the stamps uneven. */
static const double ODD_STEPS_TOLERATED = 0.01;

/* Among uneven stamps, a step longer than so many usual ones is a gap. */
static const double LONGEST_UNEVEN_STEP = 4;

/* An input that moves less than this share of its range across a hole is known well enough. */
static const double QUIET_CHANGE = 0.05;

static double step_before(const uni_data *data, size_t row)
{
    return uni_row_time(data, row) - uni_row_time(data, row - 1);
}

/* The steps of dt since the row before; 0 if that is no whole number. */
static size_t steps_before(const uni_data *data, size_t row, double dt)
{
    const double h = step_before(data, row), count = round(h / dt);
    const bool whole = count >= 1 && uni_same_step(h / count, dt, uni_row_time(data, row));
    return whole && count <= UNI_LONGEST_BRIDGE + 1 ? (size_t)count : 0;
}

static double share_of_odd_steps(const uni_data *data, double dt)
{
    size_t odd = 0;
    for (size_t run = 0; run < data->runs; run++)
        for (size_t row = data->run_starts[run] + 1; row < data->run_starts[run + 1]; row++) {
            const double h = step_before(data, row);
            odd += h < LONGEST_UNEVEN_STEP * dt && steps_before(data, row, dt) == 0;
        }
    return (double)odd / (double)(data->rows - data->runs);
}

/* The rows of the grid from the row before to this one; 0 across a gap. */
static size_t advance(const uni_prepared_log *prepared, const uni_data *data, size_t row)
{
    const double h = step_before(data, row);
    return prepared->uneven ? h <= LONGEST_UNEVEN_STEP * prepared->dt
                            : steps_before(data, row, prepared->dt);
}

static uni_status copy_run(uni_prepared_log *prepared, const uni_data *data, size_t first,
                           size_t end)
{
    size_t rows = 1;
    for (size_t row = first + 1; row < end; row++)
        rows += advance(prepared, data, row);
    double *to = NULL;
    UNI_TRY(uni_data_extend(prepared->data, UNI_DATA_RUNS, 1, rows, &to));
    for (size_t row = first; row < end; row++, to += data->width) {
        const size_t steps = row > first ? advance(prepared, data, row) : 0;
        for (size_t missing = 1; missing < steps; missing++, to += data->width) {
            uni_fill(data->width, NAN, to);
            to[0] = uni_row_time(data, row - 1) + (double)missing * prepared->dt;
        }
        if (steps > 0)
            uni_range_include(&prepared->steps, step_before(data, row) / (double)steps);
        uni_copy(data->width, data->values + row * data->width, to);
    }
    return UNI_OK;
}

static uni_status copy_runs(uni_prepared_log *prepared, const uni_data *data, size_t block_stride)
{
    for (size_t run = 0; run < data->runs; run++) {
        const size_t end = data->run_starts[run + 1];
        for (size_t first = data->run_starts[run], row = first + 1; row <= end; row++) {
            const bool block_ends = block_stride > 1 && row % UNI_BLOCK_ROWS == 0;
            if (row < end && !block_ends && advance(prepared, data, row) > 0)
                continue;
            if (first / UNI_BLOCK_ROWS % block_stride == 0 && row - first > 1)
                UNI_TRY(copy_run(prepared, data, first, row));
            first = row;
        }
    }
    return UNI_OK;
}

/* Fills short holes in one input: all of them, or only those across which it hardly moves. */
static void bridge_input(uni_data *data, size_t input, bool all)
{
    const size_t channel = data->signals.outputs + input, width = data->width;
    const uni_range range = data->signals.ranges[channel];
    double *u = data->values + 1 + channel;
    for (size_t run = 0; run < data->runs; run++) {
        const size_t end = data->run_starts[run + 1];
        for (size_t known = data->run_starts[run], row = known + 1; row < end; row++) {
            if (isnan(u[row * width]) && row + 1 == end)
                u[row * width] = u[(row - 1) * width];
            if (isnan(u[row * width]))
                continue;
            const double change = u[row * width] - u[known * width];
            const bool quiet = fabs(change) <= QUIET_CHANGE * (range.high - range.low);
            if (row - known <= UNI_LONGEST_BRIDGE + 1 && (all || quiet))
                for (size_t k = known + 1; k < row; k++)
                    u[k * width] =
                        u[known * width] + change * (double)(k - known) / (double)(row - known);
            known = row;
        }
    }
}

/* A guessed input misleads the fit, and a cut only costs one more start. So holes are cut out,
 * unless there are so many that little would be left. */
static uni_status bridge_inputs(uni_prepared_log *prepared)
{
    uni_data *data = prepared->data;
    for (size_t i = 0; i < data->signals.inputs; i++) {
        for (size_t row = 0; prepared->inputs[i].lags == 0 && row < data->rows; row++)
            data->values[row * data->width + 1 + data->signals.outputs + i] = 0;
        bridge_input(data, i, false);
    }
    UNI_SCOPED_POOL(pool);
    uni_row_ranges stretches;
    UNI_TRY(uni_row_ranges_of_data(&stretches, &pool, data, 0));
    const bool fragmented = uni_row_ranges_rows(stretches) <= SHORT_STRETCH * stretches.count;
    for (size_t i = 0; fragmented && i < data->signals.inputs; i++)
        bridge_input(data, i, true);
    return UNI_OK;
}

uni_status uni_lay_time_grid(uni_prepared_log *prepared, const uni_data *data)
{
    UNI_TRY(uni_data_usual_step(data, &prepared->dt));
    UNI_REQUIRE(prepared->dt > 0, "no run has two rows in rising time; give longer runs");
    prepared->uneven = share_of_odd_steps(data, prepared->dt) > ODD_STEPS_TOLERATED;
    prepared->steps = UNI_NO_RANGE;
    const size_t most_rows = uni_max(uni_min(MOST_ROWS, MOST_VALUES / data->width), UNI_BLOCK_ROWS);
    prepared->block_stride = uni_divide_up(data->rows, most_rows);
    UNI_TRY(uni_data_create_like(&prepared->data, &data->signals));
    UNI_TRY(copy_runs(prepared, data, prepared->block_stride));
    return bridge_inputs(prepared);
}
