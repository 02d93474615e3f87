/* Levels, moves and periods. */
#include "select/logs/excitation.h"

#include "base/numbers.h"
#include "data/calendar.h"

enum {
    BINS = 20,
    PATH_POINTS = 1024,
    LEAST_MOVES = 4,
    SHORTEST_PERIOD = 4, /* rows */
    LONGEST_FOUND_PERIOD = 400,
    MOST_CORRELATED_ROWS = 8192,
    REST_DIVISOR = 8 /* a run at rest for less than one part in so many is lengthened to that */
};
static const double LEAST_MOVE = 0.1, LEAST_STAY = 0.002;

/* The autocorrelation of a series' changes, at which a lag is taken for a period. */
static const double PERIODIC = 0.3;

static const double SAME_PATH = 0.002; /* a mean square, in standard deviations */

/* From 0 at the least value to 1 at the greatest. */
static double share_of_range(const uni_prepared_log *log, size_t row, size_t input)
{
    const uni_range range = log->data->signals.ranges[log->data->signals.outputs + input];
    return (uni_row_inputs(log->data, row)[input] - range.low) / (range.high - range.low);
}

uni_input_activity uni_input_activity_of(const uni_prepared_log *log, size_t input)
{
    uni_input_activity activity = {0};
    size_t stays[BINS] = {0};
    for (size_t s = 0; log->inputs[input].lags > 0 && s < log->stretches.count; s++) {
        const uni_row_range stretch = log->stretches.items[s];
        double level = share_of_range(log, stretch.first, input), way = 0;
        for (size_t row = stretch.first; row < stretch.first + stretch.rows; row++) {
            const double u = share_of_range(log, row, input);
            const double change = fabs(u - level) >= LEAST_MOVE ? u - level : 0;
            stays[(size_t)uni_clamp(u * BINS, 0, BINS - 1)]++;
            activity.moves += change != 0 && change * way <= 0; /* a quick ramp is one move */
            level += change;
            way = change;
        }
    }
    for (size_t bin = 0; bin < BINS; bin++)
        activity.levels += (double)stays[bin] > LEAST_STAY * (double)log->rows;
    return activity;
}

bool uni_is_step_test(const uni_prepared_log *log)
{
    size_t moves = 0;
    for (size_t i = 0; i < log->data->signals.inputs; i++)
        moves += uni_input_activity_of(log, i).moves;
    return log->inputs_in_use > 0 && moves < LEAST_MOVES;
}

static size_t rows_before_move(const uni_prepared_log *log, size_t first, size_t rows)
{
    for (size_t k = 1; k < rows; k++)
        for (size_t i = 0; i < log->data->signals.inputs; i++)
            if (log->inputs[i].lags > 0 && fabs(share_of_range(log, first + k, i) -
                                                share_of_range(log, first, i)) >= LEAST_MOVE)
                return k;
    return rows;
}

uni_status uni_prepend_rest(uni_data **padded, const uni_prepared_log *log)
{
    const uni_data *data = log->data;
    UNI_OWNED(uni_data) made = NULL;
    UNI_TRY(uni_data_create_like(&made, &data->signals));
    for (size_t run = 0; run < data->runs; run++) {
        const size_t first = data->run_starts[run], rows = data->run_starts[run + 1] - first;
        const size_t resting = uni_max(rows_before_move(log, first, rows), 1);
        const size_t added = rows / REST_DIVISOR - uni_min(resting, rows / REST_DIVISOR);
        double *to = NULL;
        UNI_TRY(uni_data_extend(made, UNI_DATA_RUNS, 1, added + rows, &to));
        for (size_t k = added; k > 0; k--, to += data->width) {
            uni_copy(data->width, log->filled->values + (first + k % resting) * data->width, to);
            to[0] = uni_row_time(data, first) - (double)k * log->dt;
        }
        uni_copy(rows * data->width, data->values + first * data->width, to);
    }
    *padded = made->rows > data->rows ? UNI_MOVE(made) : NULL;
    return UNI_OK;
}

double uni_input_correlation(const uni_prepared_log *log, size_t first, size_t second)
{
    const uni_scale *scales = log->scales + log->data->signals.outputs;
    double products = 0, squares[2] = {0};
    for (size_t row = 0; row < log->data->rows; row += 1 + log->data->rows / MOST_CORRELATED_ROWS) {
        const double *u = uni_row_inputs(log->data, row);
        const double a = u[first] - scales[first].centre, b = u[second] - scales[second].centre;
        if (isnan(a + b))
            continue;
        products += a * b;
        squares[0] += a * a;
        squares[1] += b * b;
    }
    return products / sqrt(squares[0] * squares[1]);
}

static double distance_at_lag(const uni_prepared_log *log, uni_row_range rows, size_t stride,
                              size_t lag)
{
    double squares = 0, count = 0;
    for (size_t row = rows.first; row + lag < rows.first + rows.rows; row += stride)
        for (size_t i = 0; i < log->data->signals.outputs; i++) {
            const double change =
                uni_row_outputs(log->filled, row + lag)[i] - uni_row_outputs(log->filled, row)[i];
            squares += log->traits[i].drifting ? pow(change / log->scales[i].spread, 2) : 0;
            count += log->traits[i].drifting;
        }
    return squares / count;
}

bool uni_retraces_path(const uni_prepared_log *log)
{
    const uni_row_range rows = uni_longest_rows(log->stretches, SIZE_MAX);
    const size_t stride = uni_divide_up(rows.rows, PATH_POINTS);
    bool has_left = false;
    for (size_t lag = stride; log->drifting > 0 && lag <= rows.rows / 2; lag += stride) {
        const double distance = distance_at_lag(log, rows, stride, lag);
        has_left |= distance > 1;
        if (has_left && distance < SAME_PATH)
            return log->inputs_in_use > 0;
    }
    return false;
}

static double change_at(const uni_prepared_log *log, size_t row)
{
    return uni_row_outputs(log->filled, row + 1)[0] - uni_row_outputs(log->filled, row)[0];
}

/* The lag at which the changes of the first output are most like themselves, after they have once
 * been unlike. A multiple of the period does no better, as the estimate shrinks with the lag. */
static double period_of_series(const uni_prepared_log *log)
{
    const uni_row_range rows = uni_longest_rows(log->stretches, MOST_CORRELATED_ROWS);
    double variance = 0, best = PERIODIC, period = 0;
    bool fallen = false;
    for (size_t lag = 0; lag <= uni_min(rows.rows / 4, LONGEST_FOUND_PERIOD); lag++) {
        double sum = 0;
        for (size_t row = rows.first; row + lag + 1 < rows.first + rows.rows; row++)
            sum += change_at(log, row) * change_at(log, row + lag);
        variance = lag == 0 ? sum : variance;
        fallen |= sum < 0;
        if (fallen && lag >= SHORTEST_PERIOD && sum > best * variance) {
            best = sum / variance;
            period = (double)lag;
        }
    }
    return period;
}

/* The day, the week and the year, as far as the log covers each twice. */
void uni_find_periods(uni_prepared_log *log)
{
    const uni_signals *signals = &log->data->signals;
    const bool dated = signals->clock != UNI_CLOCK_PLAIN;
    if (log->options->log.period > 0) {
        log->periods[0] = (uni_period){log->options->log.period, dated || signals->time_name};
        return;
    }
    const uni_calendar_periods calendar = uni_clock_periods(signals->clock);
    const double periods[UNI_MOST_PERIODS] = {calendar.day, calendar.week, calendar.year};
    size_t count = 0;
    for (size_t i = 0; i < UNI_COUNT(periods); i++) {
        const double rows = periods[i] / log->dt;
        if (rows >= SHORTEST_PERIOD && 2 * rows <= (double)log->rows)
            log->periods[count++] = (uni_period){rows, true};
    }
    if (count == 0 && (log->inputs_in_use == 0 || log->options->ahead > 0))
        log->periods[0].rows = period_of_series(log);
}
