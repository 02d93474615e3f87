/* The profile likelihood of an input's dead time d. The outputs are regressed on their own last two
 * readings and on a bank of first-order lags of each input, which together can follow most linear
 * plants. One input's bank is delayed by each d in turn. */
#include "select/logs/dead_time.h"

#include "base/numbers.h"
#include "estimate/segment.h"
#include "kernel/blas.h"
#include "kernel/cholesky.h"
#include "select/logs/lagged.h"

enum {
    BANK = 6,
    OWN_LAGS = 2,
    LONGEST_DEAD_TIME = 400,
    MOST_ROWS = 4096,
    ROWS_PER_COLUMN = 3
};

/* The poles of the bank: no lag, and time constants from 2 steps up by factors of 3. */
static const double POLES[BANK] = {0, 0.61, 0.85, 0.946, 0.982, 0.994};

static const double MOST_OPERATIONS = 4e9;
static const double RIDGE = 1e-9; /* for each row; signals have unit variance */

/* Twice the log-likelihood: within which two dead times are alike at the level of 95%, and by which
 * the best of some hundreds must beat none. */
static const double ALIKE = 3.84, EVIDENCE = 20;

/* The columns are a constant, the own lags, each input's bank, and the outputs. */
typedef struct bank_regression {
    const uni_series *series;
    size_t count, columns;
    size_t *rows, *firsts; /* of each sample, and of its stretch */
    double *banks;         /* BANK x inputs x the log's rows */
    double *matrix;        /* count x columns */
    double *gram, *factor, *products;
} bank_regression;

static size_t bank_column(const bank_regression *self, size_t input)
{
    return 1 + OWN_LAGS * self->series->outputs + BANK * input;
}

static void filter_inputs(const bank_regression *self, uni_row_range stretch)
{
    const uni_series *series = self->series;
    const size_t size = BANK * series->inputs, width = series->outputs + series->inputs;
    for (size_t row = stretch.first; row < stretch.first + stretch.rows; row++)
        for (size_t j = 0; j < size; j++) {
            const double u = series->values[row * width + series->outputs + j / BANK];
            double *x = &self->banks[row * size + j];
            *x = row == stretch.first ? u : u + POLES[j % BANK] * (*(x - size) - u);
        }
}

/* Takes every so-manyth measured row, into a matrix with room for `room`. */
static void sample_rows(bank_regression *self, const uni_prepared_log *log, size_t room)
{
    const uni_series *series = self->series;
    const size_t p = series->outputs, width = p + series->inputs;
    const size_t stride = uni_divide_up(log->rows, room);
    for (size_t s = 0, passed = 0; s < log->stretches.count; s++) {
        const uni_row_range stretch = log->stretches.items[s];
        size_t before[OWN_LAGS] = {0}, seen = 0;
        filter_inputs(self, stretch);
        for (size_t row = stretch.first; row < stretch.first + stretch.rows; row++) {
            if (!uni_any_measured(log->data, row, 1))
                continue;
            if (seen++ >= OWN_LAGS && passed++ % stride == 0) {
                double *to = self->matrix + self->count * self->columns;
                to[0] = 1;
                for (size_t lag = 0; lag < OWN_LAGS; lag++)
                    uni_copy(p, series->values + before[lag] * width, to + 1 + lag * p);
                uni_copy(p, series->values + row * width, to + self->columns - p);
                self->rows[self->count] = row;
                self->firsts[self->count++] = stretch.first;
            }
            before[1] = before[0];
            before[0] = row;
        }
    }
}

/* Before its stretch, an input had its first value. */
static void delay_bank(const bank_regression *self, size_t input, size_t dead_time)
{
    const size_t n = self->columns, column = bank_column(self, input);
    for (size_t j = 0; j < self->count; j++) {
        const size_t row = self->rows[j] - uni_min(1 + dead_time, self->rows[j] - self->firsts[j]);
        uni_copy(BANK, self->banks + (row * self->series->inputs + input) * BANK,
                 self->matrix + j * n + column);
    }
    uni_gemm('N', 'T', n, BANK, self->count, 1, self->matrix, n, self->matrix + column, n, 0,
             self->products, n);
    for (size_t b = 0; b < BANK; b++)
        for (size_t i = 0; i < n; i++)
            self->gram[(column + b) * n + i] = self->gram[i * n + column + b] =
                self->products[b * n + i];
}

/* Minus twice the log-likelihood, from the determinant of the residuals' covariance. */
static double deviance(const bank_regression *self)
{
    const size_t n = self->columns;
    uni_copy(n * n, self->gram, self->factor);
    for (size_t i = 0; i < n; i++)
        self->factor[i * (n + 1)] += RIDGE * (double)self->count;
    if (!uni_cholesky(n, self->factor, n))
        return INFINITY;
    double sum = 0;
    for (size_t i = n - self->series->outputs; i < n; i++)
        sum += 2 * log(self->factor[i * (n + 1)]);
    return (double)(self->count - n) * sum;
}

static void scan(const bank_regression *self, size_t input, size_t longest, double evidence,
                 size_t *likeliest, size_t *longest_alike)
{
    double deviances[LONGEST_DEAD_TIME + 1];
    size_t best = 0;
    for (size_t d = 0; d <= longest; d++) {
        delay_bank(self, input, d);
        deviances[d] = deviance(self);
        best = deviances[d] < deviances[best] ? d : best;
    }
    *likeliest = *longest_alike = deviances[0] - deviances[best] > evidence ? best : 0;
    while (*likeliest > 0 && *longest_alike < longest &&
           deviances[*longest_alike + 1] < deviances[best] + ALIKE)
        ++*longest_alike;
    delay_bank(self, input, *likeliest);
}

uni_status uni_guess_dead_times(const uni_prepared_log *log, uni_team *team, size_t *guesses)
{
    const size_t inputs = log->data->signals.inputs, outputs = log->data->signals.outputs;
    const uni_structure *fixed = &log->options->fixed;
    for (size_t j = 0; j < UNI_DEAD_TIME_GUESSES * inputs; j++)
        guesses[j] = uni_choice_or(uni_structure_channel(fixed, UNI_DEAD_TIME, j % inputs), 0);
    /* A step test is logged for only as long as its one response takes. */
    const size_t longest = uni_min(LONGEST_DEAD_TIME, log->typical_rows / (log->step_test ? 2 : 4));
    const size_t n = 1 + (OWN_LAGS + 1) * outputs + BANK * log->inputs_in_use;
    const double for_each_row = 2.0 * BANK * (double)(n * (longest + 1) * log->inputs_in_use);
    const size_t room = (size_t)fmin(MOST_OPERATIONS / fmax(for_each_row, 1), MOST_ROWS);
    if (log->uneven || log->inputs_in_use == 0 || fixed->step_high > 0 ||
        room < ROWS_PER_COLUMN * n)
        return UNI_OK;

    UNI_SCOPED_POOL(pool);
    uni_series series;
    UNI_TRY(uni_series_init(&series, &pool, log, UNI_TRANSFORM_NONE, false));
    bank_regression self = {.series = &series,
                            .columns = n,
                            .rows = UNI_TAKE(&pool, size_t, room),
                            .firsts = UNI_TAKE(&pool, size_t, room),
                            .banks =
                                UNI_TAKE(&pool, double, (BANK * series.inputs * log->data->rows)),
                            .matrix = UNI_TAKE(&pool, double, (room * n)),
                            .gram = UNI_TAKE(&pool, double, (n * n)),
                            .factor = UNI_TAKE(&pool, double, (n * n)),
                            .products = UNI_TAKE(&pool, double, (n * BANK))};
    UNI_TRY(pool.status);
    sample_rows(&self, log, room);
    if (self.count < ROWS_PER_COLUMN * n)
        return UNI_OK;
    uni_syrk('N', n, self.count, 1, self.matrix, n, 0, self.gram, n);
    for (size_t i = 0, used = 0; i < inputs; used += log->inputs[i++].lags)
        if (log->inputs[i].lags > 0)
            delay_bank(&self, used, guesses[i]);
    /* Under feedback, an input's recent past foretells the disturbance, and one step says little:
     * either hides a true dead time. So the likeliest is then always put to the judge. */
    const double evidence = log->feedback || log->step_test ? 0 : EVIDENCE;
    for (size_t i = 0, used = 0; i < inputs; used += log->inputs[i++].lags) {
        UNI_TRY(uni_team_poll(team));
        if (log->inputs[i].lags > 0 && !uni_structure_channel(fixed, UNI_DEAD_TIME, i).given)
            scan(&self, used, longest, evidence, &guesses[inputs + i], &guesses[2 * inputs + i]);
    }
    return UNI_OK;
}
