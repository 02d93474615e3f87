/* Checking a log, and what can be seen in it before any model is fitted. */
#include "select/logs/prepared_log.h"

#include "base/numbers.h"

enum {
    LEAST_ROWS = 20,
    LEAST_VALUES = 10, /* of each output */
    /* Drift is tested at a lag of one part in so many of a stretch, up to the longest. */
    DRIFT_LAGS = 50,
    LONGEST_DRIFT_LAG = 64
};
static const double LEAST_SKEWNESS = 0.5;

/* An output that is exactly zero in this share of the rows, and never less, has a floor there. */
static const double RESTING_SHARE = 0.05;

/* Outputs that move by less than this many standard deviations are at rest. */
static const double REST = 0.2;

size_t uni_moments(size_t count, const double *values, size_t stride, uni_scale *moments)
{
    size_t present = 0;
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = values[i * stride], offset = value - mean;
        if (isnan(value))
            continue;
        mean += offset / (double)++present;
        squares += offset * (value - mean);
    }
    *moments = (uni_scale){mean, present > 0 ? sqrt(squares / (double)present) : 0};
    return present;
}

static uni_status check_outputs(uni_prepared_log *prepared, const uni_data *data)
{
    const uni_signals *signals = &data->signals;
    size_t varying = 0;
    for (size_t i = 0; i < signals->outputs; i++) {
        uni_scale *scale = &prepared->scales[i];
        const size_t values = uni_moments(data->rows, data->values + 1 + i, data->width, scale);
        UNI_REQUIRE(values >= LEAST_VALUES,
                    "the output '%s' has %zu numbers, and at least %d are needed",
                    signals->names[i], values, LEAST_VALUES);
        UNI_REQUIRE(isfinite(scale->spread), "the output '%s' is too large to square; rescale it",
                    signals->names[i]);
        varying += scale->spread > 0;
        prepared->constant[i] = scale->spread == 0;
        if (prepared->constant[i])
            scale->spread = 1;
    }
    UNI_REQUIRE(varying > 0,
                "the output '%s' never varies%s, so there is nothing to learn; give a log in "
                "which the plant moves",
                signals->names[0], signals->outputs > 1 ? ", and nor does any other" : "");
    return UNI_OK;
}

static uni_status check_inputs(uni_prepared_log *prepared, const uni_data *data)
{
    const uni_signals *signals = &data->signals;
    size_t varying = 0;
    for (size_t i = 0, channel = signals->outputs; i < signals->inputs; i++, channel++) {
        uni_scale *scale = &prepared->scales[channel];
        const char *name = signals->names[channel];
        UNI_REQUIRE(uni_moments(data->rows, data->values + 1 + channel, data->width, scale) > 0,
                    "the input '%s' has no numbers; fill it or leave it out", name);
        UNI_REQUIRE(isfinite(scale->spread), "the input '%s' is too large to square; rescale it",
                    name);
        prepared->constant[channel] = scale->spread == 0;
        varying += scale->spread > 0;
        const uni_choice lags = uni_structure_channel(&prepared->options->fixed, UNI_INPUT_LAGS, i);
        prepared->inputs[i].lags = scale->spread > 0 && uni_choice_or(lags, 1) > 0;
        prepared->inputs_in_use += prepared->inputs[i].lags;
    }
    UNI_REQUIRE(varying > 0 || signals->inputs == 0,
                "the input '%s' never varies%s, so its effect cannot be learnt; give a log in "
                "which an input moves, or name no inputs",
                signals->names[signals->outputs],
                signals->inputs > 1 ? ", and nor does any other" : "");
    return UNI_OK;
}

/* Between known values linearly, and beyond them constantly. */
static void interpolate(double *y, size_t stride, size_t rows, double otherwise)
{
    size_t next = 0; /* the first row that is still to be filled */
    for (size_t row = 0; row < rows; row++) {
        if (isnan(y[row * stride]))
            continue;
        otherwise = y[row * stride];
        const double before = next > 0 ? y[(next - 1) * stride] : otherwise;
        for (size_t k = next; k < row; k++)
            y[k * stride] =
                before + (otherwise - before) * (double)(k + 1 - next) / (double)(row + 1 - next);
        next = row + 1;
    }
    for (; next < rows; next++)
        y[next * stride] = otherwise;
}

static uni_status fill_outputs(uni_prepared_log *prepared)
{
    UNI_TRY(uni_data_copy(&prepared->filled, prepared->data));
    const uni_data *data = prepared->filled;
    for (size_t run = 0; run < data->runs; run++)
        for (size_t i = 0, first = data->run_starts[run]; i < data->signals.outputs; i++)
            interpolate(data->values + first * data->width + 1 + i, data->width,
                        data->run_starts[run + 1] - first, prepared->scales[i].centre);
    return UNI_OK;
}

static uni_status find_stretches(uni_prepared_log *prepared)
{
    UNI_TRY(uni_row_ranges_of_data(&prepared->stretches, &prepared->pool, prepared->data, 0));
    prepared->rows = uni_row_ranges_rows(prepared->stretches);
    double squares = 0;
    for (size_t i = 0; i < prepared->stretches.count; i++)
        squares += pow((double)prepared->stretches.items[i].rows, 2);
    prepared->typical_rows =
        prepared->rows > 0 ? (size_t)round(squares / (double)prepared->rows) : 0;
    UNI_REQUIRE(prepared->rows >= LEAST_ROWS && prepared->typical_rows >= 2,
                "only %zu rows follow each other with all their inputs present, and at least %d "
                "are needed; give a longer log",
                prepared->typical_rows >= 2 ? prepared->rows : 0, LEAST_ROWS);
    return UNI_OK;
}

static double standard_output(const uni_prepared_log *prepared, size_t row, size_t i)
{
    return (uni_row_outputs(prepared->filled, row)[i] - prepared->scales[i].centre) /
           prepared->scales[i].spread;
}

static bool is_skewed(const uni_prepared_log *prepared, size_t i)
{
    double cubes = 0;
    for (size_t row = 0; row < prepared->filled->rows; row++)
        cubes += pow(standard_output(prepared, row, i), 3);
    return prepared->data->signals.ranges[i].low >= 0 &&
           cubes > LEAST_SKEWNESS * (double)prepared->filled->rows;
}

/* Whether the output still has a correlation of a half with itself after the lag. */
static bool is_drifting(const uni_prepared_log *prepared, size_t i)
{
    const size_t lag =
        uni_min(uni_divide_up(prepared->typical_rows, DRIFT_LAGS), LONGEST_DRIFT_LAG);
    double excess = 0;
    for (size_t s = 0; s < prepared->stretches.count; s++) {
        const uni_row_range stretch = prepared->stretches.items[s];
        for (size_t row = stretch.first + lag; row < stretch.first + stretch.rows; row++)
            excess +=
                pow(standard_output(prepared, row, i) - standard_output(prepared, row - lag, i),
                    2) -
                1;
    }
    return excess < 0;
}

static bool rests_at_zero(const uni_prepared_log *prepared, size_t i)
{
    const uni_data *data = prepared->data;
    size_t zeros = 0;
    bool has_moved = false; /* before that, it may only be a deviation from rest */
    for (size_t row = 0; data->signals.ranges[i].low == 0 && row < data->rows; row++) {
        zeros += has_moved && uni_row_outputs(data, row)[i] == 0;
        has_moved |= uni_row_outputs(data, row)[i] > 0;
    }
    return (double)zeros > RESTING_SHARE * (double)data->rows;
}

bool uni_is_declared(const uni_options *options, const uni_signals *signals, size_t output,
                     uni_output_kind kind)
{
    for (const uni_declared_output *at = options->log.outputs; at; at = at->earlier)
        if (at->kind == kind && (at->name ? strcmp(at->name, signals->names[output]) == 0
                                          : at->output == output || at->output == UNI_ALL))
            return true;
    return false;
}

static uni_status describe_outputs(uni_prepared_log *prepared)
{
    const uni_signals *signals = &prepared->data->signals;
    UNI_TRY(fill_outputs(prepared));
    prepared->skewed = prepared->drifting = 0;
    for (size_t i = 0; i < signals->outputs; i++)
        prepared->integrates |= uni_is_declared(prepared->options, signals, i, UNI_OUTPUT_INTEGRAL);
    for (size_t i = 0; i < signals->outputs; i++) {
        uni_output_traits *traits = &prepared->traits[i];
        traits->skewed = is_skewed(prepared, i);
        traits->drifting = prepared->integrates
                               ? uni_is_declared(prepared->options, signals, i, UNI_OUTPUT_INTEGRAL)
                               : is_drifting(prepared, i);
        traits->non_negative = !prepared->loadings && (rests_at_zero(prepared, i) ||
                                                       uni_is_declared(prepared->options, signals,
                                                                       i, UNI_OUTPUT_NON_NEGATIVE));
        prepared->skewed += traits->skewed;
        prepared->drifting += traits->drifting;
    }
    return UNI_OK;
}

static uni_status describe_channels(uni_prepared_log *prepared, const uni_data *data)
{
    const size_t outputs = data->signals.outputs, inputs = data->signals.inputs;
    prepared->scales = UNI_TAKE(&prepared->pool, uni_scale, outputs + inputs);
    prepared->constant = UNI_TAKE(&prepared->pool, bool, outputs + inputs);
    prepared->traits = UNI_TAKE(&prepared->pool, uni_output_traits, outputs);
    prepared->inputs = UNI_TAKE(&prepared->pool, uni_input_channel, inputs);
    UNI_TRY(prepared->pool.status);
    return check_outputs(prepared, data);
}

uni_status uni_prepared_log_init(uni_prepared_log *prepared, const uni_data *data,
                                 const uni_options *options)
{
    *prepared = (uni_prepared_log){.options = options};
    UNI_REQUIRE(data->rows >= LEAST_ROWS,
                "there are %zu rows of '%s', and at least %d are needed; give a longer log",
                data->rows, data->signals.names[0], LEAST_ROWS);
    UNI_TRY(describe_channels(prepared, data));
    UNI_TRY(check_inputs(prepared, data));
    UNI_TRY(uni_lay_time_grid(prepared, data));
    UNI_TRY(find_stretches(prepared));
    return describe_outputs(prepared);
}

uni_status uni_prepared_log_derive(uni_prepared_log *derived, const uni_prepared_log *source,
                                   uni_data *data, const double *loadings)
{
    *derived = *source;
    derived->loadings = loadings;
    derived->pool = (uni_pool){0};
    derived->data = data;
    derived->filled = NULL;
    UNI_TRY(describe_channels(derived, data));
    for (size_t i = 0; i < data->signals.inputs; i++) {
        derived->inputs[i] = source->inputs[i];
        derived->scales[data->signals.outputs + i] =
            source->scales[source->data->signals.outputs + i];
    }
    return describe_outputs(derived);
}

void uni_prepared_log_release(uni_prepared_log *prepared)
{
    uni_data_free(prepared->data);
    uni_data_free(prepared->filled);
    uni_pool_free(&prepared->pool);
}

static bool starts_at_rest(const uni_prepared_log *prepared, size_t first, size_t rows)
{
    bool resting = true;
    for (size_t row = first; row < first + rows; row++)
        for (size_t i = 0; i < prepared->data->signals.outputs; i++)
            resting &= fabs(standard_output(prepared, row, i) -
                            standard_output(prepared, first, i)) < REST;
    return resting;
}

/* What the inputs were before a stretch is not known. Where it starts at rest they had their first
 * values; otherwise the outputs that they drive are taken as missing. */
static void delay_stretch(uni_data *data, const uni_prepared_log *source, uni_row_range stretch,
                          const size_t *dead_times)
{
    const size_t outputs = data->signals.outputs;
    double *rows = data->values + stretch.first * data->width;
    size_t longest = 0;
    for (size_t i = 0; i < data->signals.inputs; i++) {
        longest = uni_min(uni_max(longest, dead_times[i]), stretch.rows);
        for (size_t k = 0; k < stretch.rows; k++)
            rows[k * data->width + 1 + outputs + i] =
                uni_row_inputs(source->data, stretch.first + k - uni_min(k, dead_times[i]))[i];
    }
    for (size_t k = starts_at_rest(source, stretch.first, longest) ? longest : 0; k < longest; k++)
        uni_fill(outputs, NAN, rows + k * data->width + 1);
}

uni_status uni_prepared_log_delay(uni_prepared_log *delayed, const uni_prepared_log *source,
                                  const size_t *dead_times)
{
    uni_data *data = NULL;
    UNI_TRY(uni_data_copy(&data, source->data));
    for (size_t s = 0; s < source->stretches.count; s++)
        delay_stretch(data, source, source->stretches.items[s], dead_times);
    UNI_TRY(uni_prepared_log_derive(delayed, source, data, source->loadings));
    for (size_t i = 0; i < data->signals.inputs; i++)
        delayed->inputs[i].dead_time = dead_times[i];
    return UNI_OK;
}

uni_output_channel uni_transformed_channel(const uni_prepared_log *prepared, size_t output,
                                           uni_transform transform)
{
    uni_output_channel channel = {.lags = 1, .non_negative = prepared->traits[output].non_negative};
    if (!prepared->traits[output].skewed || transform == UNI_TRANSFORM_NONE)
        return channel;
    /* Both transforms are steepest at zero: the shift keeps the least value this far from it. */
    const double margin =
        (transform == UNI_TRANSFORM_LOG ? 0.1 : 0.02) * prepared->scales[output].centre;
    channel.transform = transform;
    channel.shift = fmax(margin - prepared->data->signals.ranges[output].low, 0.1 * margin);
    return channel;
}

uni_row_range uni_longest_rows(uni_row_ranges ranges, size_t most)
{
    uni_row_range longest = {0};
    for (size_t i = 0; i < ranges.count; i++)
        longest = ranges.items[i].rows > longest.rows ? ranges.items[i] : longest;
    longest.rows = uni_min(longest.rows, most);
    return longest;
}

uni_data uni_view_of_rows(const uni_data *data, uni_row_range rows, size_t run_starts[2])
{
    run_starts[0] = 0;
    run_starts[1] = rows.rows;
    return (uni_data){.signals = data->signals,
                      .kind = data->kind,
                      .width = data->width,
                      .rows = rows.rows,
                      .runs = 1,
                      .values = data->values + rows.first * data->width,
                      .run_starts = run_starts};
}
