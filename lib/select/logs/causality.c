/* Which way a log's signals act on each other within a step: feedback, and feed-through. */
#include "select/logs/excitation.h"

#include "base/numbers.h"
#include "kernel/cholesky.h"
#include "optimise/least_squares.h"
#include "select/logs/lagged.h"

enum {
    FEEDBACK_LAGS = 6,
    FEEDBACK_ROWS = 1024,
    MOST_FEEDBACK_CHANNELS = 12,
    MOST_REGRESSORS = 1 + (FEEDBACK_LAGS + 1) * MOST_FEEDBACK_CHANNELS,
    REWEIGHTINGS = 12,
    FEEDTHROUGH_LAGS = 12,
    MOST_FEEDTHROUGH_COLUMNS = 320,
    ROWS_PER_COLUMN = 10
};

/* In standard deviations: residuals count as no smaller. */
static const double LEAST_RESIDUAL = 1e-4;

/* The log-likelihood for each row by which a closed loop must explain the log better. Only a
 * controller whose law shows plainly gains so much. */
static const double FEEDBACK_EVIDENCE = 0.25;

/* Factors between residuals: one is clearly larger, or of another kind. */
static const double CLEARLY = 2, BREAK = 6;

/* In standard deviations: a static gain that is as good as none, and the most that is usually new
 * in a row of a drifting input. */
static const double NO_GAIN = 0.02, DRIFTING = 0.55;

/* A law shows a plant's poles only if more than this is new in a row of each input, and less in
 * one of the output. */
static const double FRESH = 0.05;
static const double LEAST_GROWTH = 10; /* a natural logarithm */

/* Twice the log-likelihood that feed-through must gain, for each output. */
static const double FEEDTHROUGH_EVIDENCE = 16;

/* Which channels a regression reads: at past rows, and at the target's own. */
typedef struct regressors {
    bool past_outputs, outputs_now, inputs_now;
} regressors;

static size_t gather(const uni_series *series, size_t row, regressors reads, double *z)
{
    const size_t width = series->outputs + series->inputs;
    size_t count = 0;
    z[count++] = 1;
    for (size_t lag = 0; lag <= FEEDBACK_LAGS; lag++)
        for (size_t i = 0; i < width; i++)
            if (i < series->outputs ? (lag > 0 ? reads.past_outputs : reads.outputs_now)
                                    : lag > 0 || reads.inputs_now)
                z[count++] = series->values[(row - lag) * width + i];
    return count;
}

/* A regression of one channel with the least absolute residuals. Unlike least squares, it sees a
 * law that holds at all but a few rows, such as those where a set-point moves. */
typedef struct law {
    const uni_series *series;
    size_t channel;
    regressors reads;
    double weights[MOST_REGRESSORS];
    double mean,
        median; /* of the absolute residuals; 1 / mean is the Laplace likelihood of a row */
} law;

static double residual_of(const law *self, size_t row, double *z)
{
    const uni_series *series = self->series;
    const size_t n = gather(series, row, self->reads, z);
    z[n] = series->values[row * (series->outputs + series->inputs) + self->channel];
    return fabs(z[n] - uni_dot(n, z, self->weights)) + LEAST_RESIDUAL;
}

/* By iteratively reweighted least squares. */
static uni_status fit_law(law *self, uni_row_ranges windows)
{
    UNI_SCOPED_POOL(pool);
    double z[MOST_REGRESSORS + 1];
    const size_t n = gather(self->series, FEEDBACK_LAGS, self->reads, z);
    double *rows = UNI_TAKE(&pool, double, ((n + 1) * windows.count));
    double *residuals = UNI_TAKE(&pool, double, windows.count);
    uni_least_squares problem;
    UNI_TRY(uni_least_squares_init(&problem, &pool, n, 1));
    problem.ridge = LEAST_RESIDUAL * LEAST_RESIDUAL;
    for (size_t iteration = 0; iteration < REWEIGHTINGS; iteration++) {
        self->mean = 0;
        for (size_t j = 0; j < windows.count; j++) {
            double *to = rows + j * (n + 1);
            residuals[j] = residual_of(self, windows.items[j].first + FEEDBACK_LAGS, to);
            self->mean += residuals[j] / (double)windows.count;
            for (size_t i = 0; iteration > 0 && i <= n; i++)
                to[i] /= sqrt(residuals[j]);
        }
        uni_fill(n * n, 0, problem.gram);
        uni_fill(n, 0, problem.products);
        uni_least_squares_add(&problem, windows.count, (uni_matrix_rows){rows, n + 1, true},
                              (uni_matrix_rows){rows + n, n + 1, true});
        (void)uni_least_squares_solve(&problem, self->weights, n);
    }
    self->median = uni_median(windows.count, residuals);
    return UNI_OK;
}

/* Whether the law fails at some rows where the output does just what its past foretells. */
static bool breaks_alone(const law *direct, const law *past, uni_row_ranges stretches)
{
    double z[MOST_REGRESSORS + 1], breaks = 0, surprises = 0;
    for (const uni_row_range *at = stretches.items; at < stretches.items + stretches.count; at++)
        for (size_t row = at->first + FEEDBACK_LAGS; row < at->first + at->rows; row++) {
            const double residual = residual_of(direct, row, z);
            if (residual < BREAK * past->median)
                continue;
            breaks += residual;
            surprises += residual_of(past, row, z);
        }
    return breaks > CLEARLY * surprises;
}

/* Whether, by an output's law, some input drifts but has no lasting effect: it is then the output's
 * integral, rather than the output its rate. */
static bool has_integral_action(const law *direct)
{
    const uni_series *series = direct->series;
    const size_t outputs = series->outputs, width = outputs + series->inputs;
    double sums[MOST_FEEDBACK_CHANNELS] = {0};
    for (size_t j = outputs; j < (FEEDBACK_LAGS + 1) * width; j++)
        sums[j % width] += direct->weights[1 + j - outputs];
    for (size_t i = outputs; i < width; i++) {
        const double at_once = fabs(direct->weights[1 + i - outputs]);
        if (fabs(sums[i]) < NO_GAIN * fabs(1 - sums[direct->channel]) && at_once > NO_GAIN)
            return true;
    }
    return false;
}

/* Whether a single output's law has a real pole that would make it grow by many factors of e over
 * the log, and is far beyond what its residuals could fake. Something must then have held it. */
static bool runs_away(const law *past, size_t rows)
{
    const size_t width = past->series->outputs + past->series->inputs;
    double sum = 0;
    for (size_t lag = 0; lag < FEEDBACK_LAGS; lag++)
        sum += past->weights[1 + lag * width];
    return past->series->outputs == 1 && past->median < FRESH &&
           sum - 1 > fmax(LEAST_GROWTH / (double)rows, past->median / CLEARLY);
}

/* A controller that is logged at its own rate passes an output's noise on to the input in the same
 * row, and its law, read backwards, passes for a plant with feed-through. But that law breaks where
 * the set-point moves or the input saturates. If it never does, no log can tell a controller with
 * integral action from a high-pass plant. */
static void detect_controller(uni_prepared_log *log, const law *direct, const law *past,
                              bool inputs_drift)
{
    log->feedback =
        past->median > CLEARLY * direct->median && breaks_alone(direct, past, log->stretches);
    log->may_be_controller |=
        inputs_drift && past->median > BREAK * direct->median && has_integral_action(direct);
}

/* Compares two factorisations of a row's likelihood. In an open loop the inputs follow from their
 * own past, and the outputs from everything. In a closed one the outputs follow from the past, and
 * the inputs from everything. */
uni_status uni_detect_feedback(uni_prepared_log *log)
{
    const size_t outputs = log->data->signals.outputs, width = outputs + log->inputs_in_use;
    log->feedback = log->options->log.closed_loop.value;
    if (log->options->log.closed_loop.given || log->inputs_in_use == 0 || log->step_test ||
        width > MOST_FEEDBACK_CHANNELS)
        return UNI_OK;
    UNI_SCOPED_POOL(pool);
    uni_series series;
    uni_row_ranges windows;
    UNI_TRY(uni_series_init(&series, &pool, log, UNI_TRANSFORM_NONE, false));
    UNI_TRY(
        uni_row_ranges_slide(&windows, &pool, log->stretches, FEEDBACK_LAGS + 1, FEEDBACK_ROWS));
    if (windows.count < ROWS_PER_COLUMN * (FEEDBACK_LAGS + 1) * width / 2)
        return UNI_OK;
    double ratio = 1;
    bool inputs_drift = true, inputs_fresh = true, exact = false;
    for (size_t i = width; i-- > 0 && !log->feedback;) { /* the inputs first */
        const bool output = i < outputs;
        law open = {&series, i, {output, false, output}, {0}, 0, 0};
        law closed = {&series, i, {true, !output, false}, {0}, 0, 0};
        UNI_TRY(fit_law(&open, windows));
        UNI_TRY(fit_law(&closed, windows));
        inputs_drift &= output || open.median < DRIFTING;
        inputs_fresh &= output || open.median > FRESH;
        if (output)
            detect_controller(log, &open, &closed, inputs_drift);
        log->feedback |= output && inputs_fresh && runs_away(&closed, log->typical_rows);
        /* Feed-through explains it exactly. */
        exact |= output && open.mean < 2 * LEAST_RESIDUAL && closed.mean > CLEARLY * open.mean;
        ratio *= open.mean / closed.mean;
    }
    log->feedback |= !exact && ratio > exp(FEEDBACK_EVIDENCE);
    return UNI_OK;
}

/* The outputs are regressed on the past and then on the present inputs. In the Cholesky factor of
 * the covariance, an output's row holds what each column adds to those before it. Under feedback
 * that would only find the controller. */
uni_status uni_detect_feedthrough(uni_prepared_log *log)
{
    const uni_choice fixed = log->options->fixed.feedthrough;
    log->feedthrough = fixed.value;
    if (fixed.given || log->inputs_in_use == 0 || log->feedback)
        return UNI_OK;
    UNI_SCOPED_POOL(pool);
    uni_series series;
    UNI_TRY(uni_series_init(&series, &pool, log, UNI_TRANSFORM_NONE, false));
    const size_t outputs = series.outputs, width = outputs + series.inputs;
    const size_t lags =
        uni_min(uni_min(MOST_FEEDTHROUGH_COLUMNS, log->rows / ROWS_PER_COLUMN) / width,
                uni_min(FEEDTHROUGH_LAGS, log->typical_rows / 3));
    const size_t count = (lags + 1) * width;
    uni_lagged *columns = UNI_TAKE(&pool, uni_lagged, count);
    double *factor = UNI_TAKE(&pool, double, (count * count));
    UNI_TRY(pool.status);
    for (size_t j = 0; j < count; j++)
        columns[count - 1 - j] = (uni_lagged){j % width, j / width};
    size_t rows = 0;
    UNI_TRY(uni_lagged_covariance(&series, log->stretches, count, columns, factor, &rows));
    if (rows < 2 * count || !uni_cholesky(count, factor, count))
        return UNI_OK;
    double gain = 0;
    for (size_t i = count - outputs; i < count; i++) {
        double explained = 0, residual = 0;
        for (size_t j = count - width; j <= i; j++)
            *(j < count - outputs ? &explained : &residual) += pow(factor[j * count + i], 2);
        gain += (double)(rows - count) * explained / residual - (double)series.inputs;
    }
    log->feedthrough = gain > FEEDTHROUGH_EVIDENCE * (double)outputs;
    return UNI_OK;
}
