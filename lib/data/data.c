/* The table of rows, and what can be read from it. */
#include "data/data.h"

#include "base/numbers.h"

/* Stamps printed to few digits, or counted in seconds since 1970, differ from even ones by this
 * share of a step. */
static const double stamp_rounding = 1e-3;

enum {
    STEPS_SAMPLED = 4096
};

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
    UNI_REQUIRE((unsigned)clock <= UNI_CLOCK_MONTHS, "%d is no uni_clock", (int)clock);
    if (name) {
        UNI_TRY(uni_check_name(name));
        const char *copy = uni_pool_string(&data->pool, name);
        UNI_TRY(uni_pool_recover(&data->pool));
        data->signals.time_name = copy;
    }
    data->signals.clock = clock;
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
    UNI_TRY(uni_reserve(&data->values, &data->value_capacity, (size_t)all_rows * width,
                        sizeof *data->values));
    UNI_TRY(uni_reserve(&data->run_starts, &data->run_capacity, data->runs + runs + 1,
                        sizeof *data->run_starts));

    const bool like_the_rest =
        data->kind == UNI_DATA_EMPTY || (data->kind == kind && data->run_starts[1] == length);
    data->kind = like_the_rest ? kind : UNI_DATA_RUNS;
    data->width = width;
    *first_row = data->values + data->rows * width;
    for (size_t i = 0; i < runs; i++) {
        data->rows += length;
        data->run_starts[++data->runs] = data->rows;
    }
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

bool uni_same_step(double h, double dt)
{
    return fabs(h - dt) <= stamp_rounding * fabs(dt);
}

/* The mean of the largest group of sorted steps that are all the same, or the median if no group
 * holds a quarter of them, as under jitter. */
static double most_common(size_t count, const double *steps)
{
    size_t best_first = count / 2, best_size = 1;
    for (size_t first = 0, end = 0; first < count; first++) {
        while (end < count && uni_same_step(steps[end], steps[first]))
            end++;
        if (end - first > best_size && 4 * (end - first) >= count) {
            best_first = first;
            best_size = end - first;
        }
    }
    double excess = 0;
    for (size_t i = 0; i < best_size; i++)
        excess += steps[best_first + i] - steps[best_first];
    return steps[best_first] + excess / (double)best_size;
}

/* 0.1 for 0.10000000000000142: differences of stamps carry the stamps' rounding. */
static double without_rounding_noise(double step)
{
    const double scale = pow(10, 5 - floor(log10(fabs(step))));
    const double short_step = round(step * scale) / scale;
    return fabs(short_step - step) <= 1e-9 * fabs(step) ? short_step : step;
}

static double usual_of(size_t count, double *steps)
{
    uni_sort(count, steps);
    return count > 0 ? without_rounding_noise(most_common(count, steps)) : 0;
}

uni_status uni_data_usual_step(const uni_data *data, double *dt)
{
    UNI_SCOPED_POOL(pool);
    double *steps = UNI_TAKE(&pool, double, STEPS_SAMPLED);
    UNI_TRY(pool.status);
    const size_t stride = uni_divide_up(data->rows - data->runs, STEPS_SAMPLED);
    size_t count = 0, seen = 0;
    for (size_t run = 0; run < data->runs; run++)
        for (size_t row = data->run_starts[run] + 1; row < data->run_starts[run + 1]; row++)
            if (seen++ % stride == 0)
                steps[count++] = uni_row_time(data, row) - uni_row_time(data, row - 1);
    *dt = usual_of(count, steps);
    return UNI_OK;
}

uni_status uni_stamps_spacing(size_t count, const double *t, double *dt, size_t *gaps,
                              size_t *uneven)
{
    UNI_REQUIRE(t && dt && gaps && uneven, "uni_stamps_spacing: an argument is NULL");
    UNI_SCOPED_POOL(pool);
    double *steps = UNI_TAKE(&pool, double, STEPS_SAMPLED);
    UNI_TRY(pool.status);
    size_t sampled = 0;
    for (size_t i = 1; i < count; i += uni_divide_up(count - 1, STEPS_SAMPLED))
        steps[sampled++] = t[i] - t[i - 1];
    *dt = usual_of(sampled, steps);
    *gaps = *uneven = 0;
    for (size_t i = 1; i < count; i++)
        if (!uni_same_step(t[i] - t[i - 1], *dt))
            ++*(t[i] - t[i - 1] > 1.5 * *dt ? gaps : uneven);
    return UNI_OK;
}
