/* Applying the rules to each channel, and finding wrapped angles. */
#include "select/logs/screen.h"

#include "base/numbers.h"
#include "data/angles.h"
#include "select/logs/prepared_log.h"
#include "select/logs/screen_rules.h"

enum {
    LEAST_READINGS = 20,
    ALWAYS_LISTED = 10 /* faults of each rule and channel, even past UNI_MOST_LISTED_FAULTS */
};

/* In turns: a wrap is a move of more than the first, among others of less than the second; and a
 * wrapped angle comes within the third of both ends of its circle. */
static const double LEAST_WRAP = 0.75, MOST_TRUE_MOVE = 0.25, NEAR_END = 0.05;

static void collect(uni_readings *readings, size_t channel)
{
    const uni_data *data = readings->data;
    readings->channel = channel;
    readings->count = 0;
    for (size_t run = 0; run < data->runs; run++)
        for (size_t row = data->run_starts[run]; row < data->run_starts[run + 1]; row++) {
            const size_t k = readings->count;
            readings->values[k] = uni_row_outputs(data, row)[channel];
            readings->rows[k] = row;
            readings->runs[k] = run;
            readings->faults[k] = UNI_FAULT_NONE;
            readings->count += !isnan(readings->values[k]);
        }
}

/* The repeats of a held sensor are listed as one fault of the whole run. */
static uni_status list_fault(uni_screening *self, const uni_readings *readings, size_t k,
                             size_t most)
{
    const size_t run = readings->runs[k], row = readings->rows[k] - self->data->run_starts[run];
    const uni_faulty_rows found = {readings->faults[k], readings->channel, run, row, 1};
    uni_faulty_rows *last = self->fault_count > 0 ? &self->faults[self->fault_count - 1] : NULL;
    if (last && last->fault == found.fault && last->channel == found.channel && last->run == run &&
        (last->first + last->rows == row || found.fault == UNI_FAULT_HELD)) {
        last->rows = row + 1 - last->first;
    } else if (self->fault_count < most) {
        UNI_TRY(
            uni_reserve(&self->faults, &self->fault_capacity, self->fault_count + 1, sizeof found));
        self->faults[self->fault_count++] = found;
    }
    return UNI_OK;
}

static uni_status apply(uni_screening *self, uni_readings *readings, size_t channel,
                        void (*rule)(const uni_readings *))
{
    collect(readings, channel);
    if (readings->count >= LEAST_READINGS)
        rule(readings);
    const size_t most = uni_max(UNI_MOST_LISTED_FAULTS, self->fault_count + ALWAYS_LISTED);
    for (size_t k = 0; k < readings->count; k++)
        if (readings->faults[k] != UNI_FAULT_NONE) {
            self->data->values[readings->rows[k] * self->data->width + 1 + channel] = NAN;
            UNI_TRY(list_fault(self, readings, k, most));
        }
    return UNI_OK;
}

static uni_range range_of(const uni_readings *readings)
{
    uni_range range = UNI_NO_RANGE;
    for (size_t k = 0; k < readings->count; k++)
        uni_range_include(&range, readings->values[k]);
    return range;
}

/* The circle in degrees or radians that holds the readings, if they are declared to be an angle or
 * behave like one. Otherwise it is empty. */
static uni_range find_circle(const uni_readings *readings, bool declared)
{
    const uni_range range = range_of(readings);
    const double turn = range.high - range.low <= 2 * M_PI * (1 + NEAR_END) ? 2 * M_PI : 360;
    const double low = range.low >= -NEAR_END * turn / 10 ? 0 : -turn / 2;
    size_t wraps = 0, others = 0;
    for (size_t k = 0; k < readings->count; k++) {
        const double move = fabs(uni_move_to(readings, k)) / turn;
        wraps += move > LEAST_WRAP;
        others += move > MOST_TRUE_MOVE && move <= LEAST_WRAP;
    }
    const double ends = fmax(fabs(range.low - low), fabs(range.high - low - turn)) / turn;
    const bool within =
        range.low >= low - NEAR_END * turn / 10 && range.high <= low + turn * (1 + NEAR_END / 10);
    const bool wrapped = wraps > 0 && others <= wraps / 10 && ends < NEAR_END;
    return within && (declared || wrapped) ? (uni_range){low, low + turn} : UNI_NO_RANGE;
}

static uni_status unwrap_angle(uni_data *data, const uni_readings *readings, bool declared)
{
    const uni_range circle = find_circle(readings, declared);
    if (!uni_range_is_known(circle))
        return UNI_OK;
    uni_signals *signals = &data->signals;
    if (!signals->circles)
        signals->circles = UNI_TAKE(&data->pool, uni_range, signals->outputs);
    UNI_TRY(data->pool.status);
    signals->circles[readings->channel] = circle;
    const double radian = uni_turn_of(signals, readings->channel) / (2 * M_PI);
    double sine = 0, cosine = 0;
    for (size_t k = 0; k < readings->count; k++) {
        sine += sin(readings->values[k] / radian);
        cosine += cos(readings->values[k] / radian);
    }
    uni_unwrap(data, readings->channel, 2 * M_PI * radian, radian * atan2(sine, cosine));
    return UNI_OK;
}

static uni_status screen_output(uni_screening *self, uni_readings *readings, size_t output,
                                const uni_options *options)
{
    const bool screening = uni_choice_or(options->log.screening, true);
    const bool angle = uni_is_declared(options, &self->data->signals, output, UNI_OUTPUT_ANGLE);
    if (screening)
        UNI_TRY(apply(self, readings, output, uni_mark_far_values));
    collect(readings, output);
    if (screening || angle)
        UNI_TRY(unwrap_angle(self->data, readings, angle));
    void (*const rules[])(const uni_readings *) = {uni_mark_held_values, uni_mark_frozen_values,
                                                   uni_mark_leaps};
    for (size_t i = 0; screening && i < UNI_COUNT(rules); i++)
        UNI_TRY(apply(self, readings, output, rules[i]));
    return UNI_OK;
}

uni_status uni_screen(uni_screening *screening, const uni_data *data, const uni_options *options)
{
    UNI_SCOPED_POOL(pool);
    UNI_TRY(uni_data_copy(&screening->data, data));
    uni_signals *signals = &screening->data->signals;
    uni_readings readings = {.data = screening->data,
                             .values = UNI_TAKE(&pool, double, data->rows),
                             .rows = UNI_TAKE(&pool, size_t, data->rows),
                             .runs = UNI_TAKE(&pool, size_t, data->rows),
                             .faults = UNI_TAKE(&pool, uni_fault, data->rows),
                             .scratch = UNI_TAKE(&pool, double, 2 * data->rows)};
    UNI_TRY(pool.status);
    for (size_t i = 0; i < signals->outputs + signals->inputs; i++) {
        if (i < signals->outputs)
            UNI_TRY(screen_output(screening, &readings, i, options));
        else if (uni_choice_or(options->log.screening, true))
            UNI_TRY(apply(screening, &readings, i, uni_mark_far_values));
        collect(&readings, i);
        signals->ranges[i] = range_of(&readings);
    }
    return UNI_OK;
}

void uni_screening_release(uni_screening *screening)
{
    uni_data_free(screening->data);
    uni_release(screening->faults);
}
