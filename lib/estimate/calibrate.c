#include "estimate/calibrate.h"

#include "base/numbers.h"
#include "estimate/filter_pass.h"
#include "estimate/interval.h"
#include "estimate/latent_moments.h"

#include <float.h>

enum {
    TUNING_ROWS = 3000, /* more would not change the choice, nor the quantiles */
    CALIBRATION_ROWS = 20000,
    TUNING_HORIZON = 128,
    LEAST_HORIZON = 2,
    AHEAD_PER_ROW = 16, /* a longer horizon is tuned on a sample of the origins */
    OCTAVES = 16,       /* enough for CALIBRATION_ROWS */
    LEAST_ERRORS = 8,
    WIDEST_SPREADS = 100 /* in half-ranges: stands for the error of a forecast that diverges */
};

/* The ratios of process noise to measurement noise that are tried. */
static const double drifts[] = {UNI_EXACT_DRIFT, 5, 2, 1, 0.5, 0.2, 0.1, 0.03, 0.01, 0.001};

/* The sizes of the errors at one octave of the horizon, for one output. */
typedef struct error_list {
    double *sizes;
    size_t count, capacity;
} error_list;

/* The held-out records, and the errors of the forecasts along them. */
typedef struct error_samples {
    uni_pool pool;
    uni_observer *observer;
    uni_team *team;
    size_t outputs, record_count;
    uni_record *records;
    size_t first_origin; /* of the record that is being filtered */

    size_t ahead, longest_horizon;
    double *squares, *counts; /* outputs x 2: `ahead` steps ahead, and at all horizons */
    error_list *lists;        /* OCTAVES x outputs */
} error_samples;

static void error_samples_free(error_samples *self)
{
    for (size_t i = 0; self->lists && i < OCTAVES * self->outputs; i++)
        uni_release(self->lists[i].sizes);
    uni_observer_free(self->observer);
    uni_pool_free(&self->pool);
}

#define SCOPED_ERROR_SAMPLES(name)                                                                 \
    __attribute__((cleanup(error_samples_free))) error_samples name = {0}

/* A segment is cut at a very long gap, and to a fair share of `budget` rows after its warm-up. */
static uni_status error_samples_init(error_samples *self, const uni_model *model,
                                     const uni_data *data, const uni_data_segment *segments,
                                     size_t count, size_t budget)
{
    UNI_TRY(uni_observer_create(&self->observer, model));
    self->outputs = model->signals.outputs;
    self->records = UNI_TAKE(&self->pool, uni_record, count);

    self->squares = UNI_TAKE(&self->pool, double, 2 * self->outputs);
    self->counts = UNI_TAKE(&self->pool, double, 2 * self->outputs);
    UNI_TRY(self->pool.status);
    for (size_t i = 0; i < count && budget > 0; i++) {
        uni_data_segment segment = segments[i];
        segment = uni_segment_split(&segment, data, model->dt);
        if (segment.rows <= segment.warmup)
            continue;
        const size_t share = uni_max(budget / (count - i), TUNING_HORIZON);
        segment.rows = segment.warmup + uni_min(segment.rows - segment.warmup, share);
        budget -= uni_min(budget, segment.rows - segment.warmup);
        uni_record *record = &self->records[self->record_count];
        UNI_TRY(uni_record_init(record, &self->pool, model, data, segment));
        self->record_count += uni_record_can_start(record);
    }
    return UNI_OK;
}

/* Every second origin is forecast twice as far, every fourth four times, and so on. Each octave of
 * the horizon then sees every row about once, at a cost of n log n. */
static size_t horizon_from(void *context, size_t origin)
{
    const error_samples *self = context;
    const size_t index = origin - self->first_origin;
    const size_t lowest_bit = index == 0 ? CALIBRATION_ROWS : index & (~index + 1);
    const size_t asked = self->ahead <= AHEAD_PER_ROW * lowest_bit ? self->ahead : 0;
    return uni_max(asked, uni_min(LEAST_HORIZON * lowest_bit, self->longest_horizon));
}

static uni_status filter_records(error_samples *self, double drift, uni_forecast_visitor visit)
{
    const uni_filter_pass pass = {drift, visit, horizon_from, self, self->team};
    for (size_t i = 0; i < self->record_count; i++) {
        self->first_origin = uni_max(self->records[i].warmup, 1) - 1;
        UNI_TRY(uni_filter_record(self->observer, &self->records[i], &pass));
    }
    return UNI_OK;
}

/* NaN if there is no measurement. A forecast that diverged is infinitely wrong. */
static double error_size(const uni_forecast *forecast, size_t output)
{
    const uni_output_channel *channel =
        &forecast->record->model->members[0].output_channels[output];
    const double measured = uni_record_outputs(forecast->record, forecast->row)[output];
    if (isnan(measured) || forecast->row == forecast->origin)
        return NAN;
    return forecast->y ? fabs(uni_transformed(channel, measured) -
                              uni_transformed(channel, forecast->y[output]))
                       : INFINITY;
}

/* An error counts for at most the whole range, so that one wild forecast decides nothing. */
static uni_status add_squares(void *context, const uni_forecast *forecast)
{
    error_samples *self = context;
    for (size_t k = 0; k < self->outputs; k++) {
        const double size = error_size(forecast, k);
        if (isnan(size))
            continue;
        const double share = fmin(size / self->observer->filters[0].output_spreads[k], 2);
        for (size_t use = forecast->row - forecast->origin != self->ahead; use < 2; use++) {
            self->squares[use * self->outputs + k] += share * share;
            self->counts[use * self->outputs + k]++;
        }
    }
    return UNI_OK;
}

/* The geometric means over the outputs of the two mean squares, as logarithms. */
static uni_status score(error_samples *self, double drift, double scores[2])
{
    uni_fill(2 * self->outputs, 0, self->squares);
    uni_fill(2 * self->outputs, 0, self->counts);
    self->observer->drift = drift;
    const uni_status status = filter_records(self, drift, add_squares);
    uni_fill(2, status == UNI_OK ? 0 : INFINITY, scores);
    for (size_t i = 0; i < 2 * self->outputs; i++)
        if (self->counts[i] > 0)
            scores[i / self->outputs] += log(self->squares[i] / self->counts[i] + DBL_MIN);
    return status == UNI_ERR_DIVERGED ? UNI_OK : status;
}

/* The one-step errors under the observer's own drift stand for the noise. */
static uni_status estimate_noise(error_samples *self)
{
    double scores[2];
    self->ahead = self->longest_horizon = 1;
    UNI_TRY(score(self, self->observer->drift, scores));
    for (size_t k = 0; k < self->outputs; k++)
        if (self->counts[k] > 0)
            self->observer->noise[k] =
                fmax(sqrt(self->squares[k] / self->counts[k]), UNI_LEAST_NOISE);
    return UNI_OK;
}

/* A step of a filter costs the cube of its size. Many measured lags average the noise out anyway.
 */
static bool is_worth_tuning(const uni_observer *observer)
{
    size_t largest = 0;
    for (size_t m = 0; m < observer->model->member_count; m++)
        largest = uni_max(largest, observer->filters[m].size);
    return largest <= UNI_MOST_FILTERED_LAGS || uni_model_has_latent_states(observer->model);
}

/* Keeps two drifts: the best `ahead` steps ahead, and the best at all horizons, for free runs. */
static uni_status tune_filters(uni_model *model, const uni_data *data,
                               const uni_data_segment *segments, size_t count, size_t ahead,
                               uni_team *team)
{
    SCOPED_ERROR_SAMPLES(self);
    self.team = team;
    UNI_TRY(error_samples_init(&self, model, data, segments, count, TUNING_ROWS));
    UNI_TRY(estimate_noise(&self));
    double chosen[2] = {self.observer->drift, self.observer->free_drift};
    double best[2] = {INFINITY, INFINITY};
    self.ahead = uni_max(ahead, 1);
    self.longest_horizon = TUNING_HORIZON;
    for (size_t d = 0;
         self.record_count > 0 && is_worth_tuning(self.observer) && d < UNI_COUNT(drifts); d++) {
        double scores[2];
        UNI_TRY(score(&self, drifts[d], scores));
        for (size_t use = 0; use < 2; use++)
            if (scores[use] < best[use]) {
                best[use] = scores[use];
                chosen[use] = drifts[d];
            }
    }
    double *noise = UNI_COPY(&model->pool, double, self.observer->noise, self.outputs);
    UNI_TRY(uni_pool_recover(&model->pool));
    model->uncertainty =
        (uni_uncertainty){.noise = noise, .drift = chosen[0], .free_drift = chosen[1]};
    return UNI_OK;
}

static uni_status list_errors(void *context, const uni_forecast *forecast)
{
    error_samples *self = context;
    size_t octave = 0;
    while (((size_t)1 << octave) < forecast->row - forecast->origin)
        octave++;
    for (size_t k = 0; k < self->outputs; k++) {
        error_list *list = &self->lists[k * OCTAVES + octave];
        const double size = error_size(forecast, k);
        if (isnan(size))
            continue;
        UNI_TRY(uni_reserve(&list->sizes, &list->capacity, list->count + 1, sizeof size));
        list->sizes[list->count++] = size;
    }
    return UNI_OK;
}

/* A new error is below the j-th of n sorted ones with probability j / (n + 1). Past the last, the
 * tail is taken as normal. */
static double quantile(const error_list *list, double probability)
{
    const double count = (double)list->count, rank = fmax(1, probability * (count + 1));
    if (rank >= count)
        return list->sizes[list->count - 1] * uni_normal_half_width(probability) /
               uni_normal_half_width(count / (count + 1));
    const double *below = &list->sizes[(size_t)rank - 1], share = rank - floor(rank);
    return (1 - share) * below[0] + share * below[1];
}

/* Widths never shrink with the horizon, and an octave with too few errors repeats the last. */
static void tabulate(const error_samples *self, size_t output, size_t octaves, double *widths)
{
    const double widest = WIDEST_SPREADS * self->observer->filters[0].output_spreads[output];
    for (size_t octave = 0; octave < octaves; octave++, widths += UNI_INTERVAL_LEVELS) {
        const error_list *list = &self->lists[output * OCTAVES + octave];
        const bool enough = list->count >= (octave == 0 ? 1 : LEAST_ERRORS);
        if (enough)
            uni_sort(list->count, list->sizes);
        for (size_t j = 0; j < UNI_INTERVAL_LEVELS; j++) {
            const double least = octave > 0 ? (widths - UNI_INTERVAL_LEVELS)[j] : 0;
            const double found = enough       ? quantile(list, uni_interval_levels[j])
                                 : octave > 0 ? 0
                                              : widest;
            widths[j] = fmax(least, fmin(found, widest));
        }
    }
}

static uni_status measure_widths(uni_model *model, error_samples *self)
{
    self->lists = UNI_TAKE(&self->pool, error_list, (OCTAVES * self->outputs));
    UNI_TRY(self->pool.status);
    size_t longest = 0;
    for (size_t i = 0; i < self->record_count; i++)
        longest = uni_max(longest, self->records[i].rows - self->records[i].warmup);
    size_t octaves = 1;
    while (octaves < OCTAVES &&
           ((size_t)1 << octaves) <= uni_max(longest / 2, uni_min(longest, LEAST_ERRORS)))
        octaves++;
    self->longest_horizon = (size_t)1 << (octaves - 1);
    const uni_status status = filter_records(self, model->uncertainty.drift, list_errors);
    if (status != UNI_OK || self->record_count == 0)
        return status == UNI_ERR_DIVERGED ? UNI_OK : status; /* the model stays without intervals */

    const size_t table_size = UNI_INTERVAL_LEVELS * octaves;
    double *widths = UNI_TAKE(&model->pool, double, (table_size * self->outputs));
    UNI_TRY(uni_pool_recover(&model->pool));
    for (size_t k = 0; k < self->outputs; k++)
        tabulate(self, k, octaves, widths + k * table_size);
    model->uncertainty.octaves = octaves;
    model->uncertainty.widths = widths;
    return UNI_OK;
}

uni_status uni_calibrate(uni_model *model, const uni_data *data, const uni_data_segment *segments,
                         size_t count, size_t ahead, uni_team *team)
{
    bool missing = false;
    for (size_t m = 0; m < model->member_count; m++)
        missing |= model->members[m].order > 0 && !model->members[m].latent_moments;
    if (missing)
        UNI_TRY(uni_estimate_latent_moments(model, data, team));
    UNI_TRY(tune_filters(model, data, segments, count, ahead, team));
    SCOPED_ERROR_SAMPLES(self);
    self.team = team;
    UNI_TRY(error_samples_init(&self, model, data, segments, count, CALIBRATION_ROWS));
    return measure_widths(model, &self);
}
