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

/* The least mean absolute residual of a channel, by iteratively reweighted least squares. Its
 * inverse is the Laplace likelihood of a row. Unlike the normal one, it sees a law that holds at
 * all but a few rows, such as those where a set-point moves. */
static uni_status measure_residuals(const uni_series *series, uni_row_ranges windows,
                                    size_t channel, regressors reads, double *size)
{
    UNI_SCOPED_POOL(pool);
    const size_t width = series->outputs + series->inputs;
    double z[1 + (FEEDBACK_LAGS + 1) * MOST_FEEDBACK_CHANNELS], weights[UNI_COUNT(z)] = {0};
    const size_t n = gather(series, FEEDBACK_LAGS, reads, z);
    double *rows = UNI_TAKE(&pool, double, ((n + 1) * windows.count)), mean = 0;
    uni_least_squares problem;
    UNI_TRY(uni_least_squares_init(&problem, &pool, n, 1));
    problem.ridge = LEAST_RESIDUAL * LEAST_RESIDUAL;
    for (size_t iteration = 0; iteration < REWEIGHTINGS; iteration++) {
        mean = 0;
        for (size_t j = 0; j < windows.count; j++) {
            const size_t row = windows.items[j].first + FEEDBACK_LAGS;
            double *to = rows + j * (n + 1);
            gather(series, row, reads, to);
            to[n] = series->values[row * width + channel];
            const double residual = fabs(to[n] - uni_dot(n, to, weights)) + LEAST_RESIDUAL;
            mean += residual / (double)windows.count;
            for (size_t i = 0; iteration > 0 && i <= n; i++)
                to[i] /= sqrt(residual);
        }
        uni_fill(n * n, 0, problem.gram);
        uni_fill(n, 0, problem.products);
        uni_least_squares_add(&problem, windows.count, (uni_matrix_rows){rows, n + 1, true},
                              (uni_matrix_rows){rows + n, n + 1, true});
        (void)uni_least_squares_solve(&problem, weights, n);
    }
    *size = mean;
    return UNI_OK;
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
    for (size_t i = 0; i < width; i++) {
        const bool output = i < outputs;
        double open = 0, closed = 0;
        UNI_TRY(measure_residuals(&series, windows, i, (regressors){output, false, output}, &open));
        UNI_TRY(
            measure_residuals(&series, windows, i, (regressors){true, !output, false}, &closed));
        if (output && open < 2 * LEAST_RESIDUAL && closed > 2 * open)
            return UNI_OK; /* feed-through explains it exactly */
        ratio *= open / closed;
    }
    log->feedback = ratio > exp(FEEDBACK_EVIDENCE);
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
