/* The table of rows, and what can be read from it. */
#include "data/data.h"

#include "base/numbers.h"

uni_status uni_data_create(uni_data **data, size_t outputs, size_t inputs)
{
    UNI_SCOPED_POOL(pool);
    uni_signals signals;
    UNI_TRY(uni_signals_init(&signals, &pool, outputs, inputs));
    return uni_data_create_like(data, &signals);
}

uni_status uni_data_create_like(uni_data **data, const uni_signals *signals)
{
    UNI_REQUIRE_GIVEN(data);
    UNI_OWNED(uni_data) made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    UNI_TRY(uni_signals_copy(&made->signals, &made->pool, signals));
    made->width = 1 + signals->outputs + signals->inputs;
    *data = UNI_MOVE(made);
    return UNI_OK;
}

void uni_data_free(uni_data *data)
{
    if (!data)
        return;
    uni_release(data->values);
    uni_release(data->run_starts);
    uni_pool_free(&data->pool);
    uni_release(data);
}

static uni_status set_name(uni_data *data, bool input, size_t index, const char *name)
{
    UNI_REQUIRE_GIVEN(data);
    size_t channel = 0;
    UNI_TRY(uni_signals_find(&data->signals, input, index, &channel));
    return uni_signals_set_name(&data->signals, &data->pool, channel, name);
}

uni_status uni_data_set_output_name(uni_data *data, size_t index, const char *name)
{
    return set_name(data, false, index, name);
}

uni_status uni_data_set_input_name(uni_data *data, size_t index, const char *name)
{
    return set_name(data, true, index, name);
}

uni_status uni_data_set_clock(uni_data *data, uni_clock clock, const char *name)
{
    UNI_REQUIRE_GIVEN(data);
    UNI_REQUIRE((unsigned)clock <= UNI_CLOCK_WORKING_DAYS, "%d is no uni_clock", (int)clock);
    if (name) {
        UNI_TRY(uni_check_name(name));
        const char *copy = uni_pool_string(&data->pool, name);
        UNI_TRY(uni_pool_recover(&data->pool));
        data->signals.time_name = copy;
    }
    data->signals.clock = clock;
    return UNI_OK;
}

uni_status uni_data_set_unused_step(uni_data *data, double step)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(data);
    UNI_REQUIRE(step >= 0 && isfinite(step), "the step is %g; it must be finite and not negative",
                step);
    data->signals.unused_step = step;
    return UNI_OK;
}

uni_status uni_data_extend(uni_data *data, uni_data_kind kind, size_t runs, size_t length,
                           double **first_row)
{
    const bool derivatives = kind == UNI_DATA_DERIVATIVES;
    UNI_REQUIRE(data->kind == UNI_DATA_EMPTY || derivatives == (data->kind == UNI_DATA_DERIVATIVES),
                "samples of a right-hand side cannot be mixed with runs or patterns");
    const size_t width = 1 + data->signals.outputs * (derivatives ? 2 : 1) + data->signals.inputs;
    const double all_rows = (double)data->rows + (double)runs * (double)length;
    UNI_TRY(uni_check_memory(all_rows * (double)(width * sizeof(double)), "the data"));
    const bool zeroed = !data->values; /* and so untouched, until the caller's threads fill it */
    UNI_TRY(uni_reserve(&data->values, &data->value_capacity, (size_t)all_rows * width,
                        sizeof *data->values));
    UNI_TRY(uni_reserve(&data->run_starts, &data->run_capacity, data->runs + runs + 1,
                        sizeof *data->run_starts));

    const bool like_the_rest =
        data->kind == UNI_DATA_EMPTY || (data->kind == kind && data->run_starts[1] == length);
    data->kind = like_the_rest ? kind : UNI_DATA_RUNS;
    data->width = width;
    *first_row = data->values + data->rows * width;
    if (!zeroed)
        uni_fill(runs * length * width, 0, *first_row);
    for (size_t i = 0; i < runs; i++) {
        data->rows += length;
        data->run_starts[++data->runs] = data->rows;
    }
    return UNI_OK;
}

uni_status uni_data_copy(uni_data **copy, const uni_data *data)
{
    UNI_OWNED(uni_data) made = NULL;
    UNI_TRY(uni_data_create_like(&made, &data->signals));
    for (size_t run = 0; run < data->runs; run++) {
        size_t rows = 0;
        const double *from = uni_data_run_values(data, run, &rows);
        double *to = NULL;
        UNI_TRY(uni_data_extend(made, UNI_DATA_RUNS, 1, rows, &to));
        uni_copy(rows * data->width, from, to);
    }
    *copy = UNI_MOVE(made);
    return UNI_OK;
}

size_t uni_data_run_count(const uni_data *data)
{
    return data ? data->runs : 0;
}

const double *uni_data_run_values(const uni_data *data, size_t index, size_t *rows)
{
    const bool exists = index < uni_data_run_count(data);
    if (rows)
        *rows = exists ? data->run_starts[index + 1] - data->run_starts[index] : 0;
    return exists ? data->values + data->run_starts[index] * data->width : NULL;
}
