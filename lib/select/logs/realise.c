/* A state-space realisation of a log. A long ARX model is easy to fit and nearly unbiased, and its
 * impulse response h fills the Hankel matrix H = [h(i + j + 1)], which maps past inputs to future
 * outputs. The leading eigenvectors of H R H', R being the covariance of those inputs, span the
 * future outputs that the log excites: they are the observability matrix [C; CA; CA^2; ...]. */
#include "select/logs/lagged.h"

#include "base/numbers.h"
#include "kernel/blas.h"
#include "kernel/eigen.h"
#include "optimise/least_squares.h"
#include "select/logs/stability.h"

enum {
    HANKEL_SIZE = 64, /* its rows, unless the order needs more */
    /* An input's autocovariance is taken from so many depths of rows, in pieces of so many. */
    DEPTHS_SAMPLED = 64,
    DEPTHS_PER_PIECE = 16
};

/* The prior variance of an ARX coefficient. */
static const double COEFFICIENT_VARIANCE = 0.25;

/* No state is scaled as if it mattered less than this to the outputs, relative to the first. */
static const double WEAKEST_STATE = 1e-10;

typedef struct reduction {
    uni_pool *pool;
    const uni_series *series;
    uni_row_ranges stretches;
    size_t outputs, lags, depth; /* depth: block rows and columns of H */
    size_t drivers;              /* the inputs or, if there are none, the innovations */
    double *coefficients;        /* [each lag from 1 of y; each lag from 0 of u] x outputs */
    double *response;            /* outputs x drivers x (2 depth) */
} reduction;

static size_t regressors_of(const reduction *self)
{
    return self->lags * self->outputs + (self->lags + 1) * self->series->inputs;
}

/* Regresses each output on the columns before the outputs', with the ridge of the maximum a
 * posteriori estimate: noise variance / prior variance. A first fit without a ridge gives the
 * noise. The coefficients stay zero if both fits break down. */
static uni_status regress(const reduction *self, const double *covariance, size_t rows)
{
    const size_t n = regressors_of(self), count = n + self->outputs;
    uni_least_squares problem = {.unknowns = n,
                                 .targets = self->outputs,
                                 .gram = (double *)covariance, /* only read */

                                 .ld = count,
                                 .products = UNI_TAKE(self->pool, double, (n * self->outputs)),
                                 .factor = UNI_TAKE(self->pool, double, (n * n))};
    UNI_TRY(self->pool->status);
    for (size_t i = 0; i < self->outputs; i++)
        for (size_t j = 0; j < n; j++)
            problem.products[i * n + j] = covariance[j * count + n + i];
    (void)uni_least_squares_solve(&problem, self->coefficients, n);
    const double noise =
        covariance[n * (count + 1)] - uni_dot(n, self->coefficients, problem.products);
    problem.ridge = uni_clamp(noise, 0, 1) / (COEFFICIENT_VARIANCE * (double)uni_max(rows, 1));
    (void)uni_least_squares_solve(&problem, self->coefficients, n);
    return UNI_OK;
}

static uni_status fit_arx(reduction *self, bool feedthrough)
{
    const size_t n = regressors_of(self), count = n + self->outputs;
    uni_lagged *columns = UNI_TAKE(self->pool, uni_lagged, count), *next = columns;
    double *covariance = UNI_TAKE(self->pool, double, (count * count));
    self->coefficients = UNI_TAKE(self->pool, double, (n * self->outputs));
    UNI_TRY(self->pool->status);
    for (size_t lag = 1; lag <= self->lags; lag++)
        for (size_t i = 0; i < self->outputs; i++)
            *next++ = (uni_lagged){i, lag};
    for (size_t lag = 0; lag <= self->lags; lag++)
        for (size_t i = 0; i < self->series->inputs; i++)
            *next++ = (uni_lagged){self->outputs + i, lag};
    for (size_t i = 0; i < self->outputs; i++)
        *next++ = (uni_lagged){i, 0};
    size_t rows = 0;
    UNI_TRY(
        uni_lagged_covariance(self->series, self->stretches, count, columns, covariance, &rows));
    for (size_t i = 0; !feedthrough && i < self->series->inputs; i++)
        covariance[(self->lags * self->outputs + i) * (count + 1)] = 1 / WEAKEST_STATE;

    return regress(self, covariance, rows);
}

static double *response_at(const reduction *self, size_t k, size_t driver)
{
    return self->response + (k * self->drivers + driver) * self->outputs;
}

static void respond(const reduction *self, size_t driver, size_t k)
{
    const size_t outputs = self->outputs, inputs = self->series->inputs;
    for (size_t i = 0; i < outputs; i++) {
        const double *of_outputs = self->coefficients + i * regressors_of(self);
        const double *of_inputs = of_outputs + self->lags * outputs;
        double value = inputs == 0       ? k == 1 && i == driver
                       : k <= self->lags ? of_inputs[k * inputs + driver]
                                         : 0;
        for (size_t lag = 1; lag <= uni_min(k, self->lags); lag++)
            value += uni_dot(outputs, of_outputs + (lag - 1) * outputs,
                             response_at(self, k - lag, driver));
        response_at(self, k, driver)[i] = value;
    }
}

/* Adds H R H' for one driver, whose R is Toeplitz. */
static uni_status add_driver(const reduction *self, size_t driver, double *gramian)
{
    UNI_SCOPED_POOL(pool);
    const size_t depth = self->depth, size = depth * self->outputs;
    const size_t width = self->outputs + self->series->inputs;
    double *hankel = UNI_TAKE(&pool, double, (size * depth));
    double *weighted = UNI_TAKE(&pool, double, (size * depth));
    double *toeplitz = UNI_TAKE(&pool, double, (depth * depth));
    uni_row_ranges blocks;
    UNI_TRY(uni_row_ranges_tile(&blocks, &pool, self->stretches, 0, DEPTHS_PER_PIECE * depth));
    uni_row_ranges_thin(
        &blocks, uni_divide_up(blocks.count * DEPTHS_SAMPLED * depth, uni_row_ranges_rows(blocks)));
    toeplitz[0] = self->series->inputs == 0;
    for (size_t b = 0; self->series->inputs > 0 && b < blocks.count; b++) {
        const double *u =
            self->series->values + blocks.items[b].first * width + self->outputs + driver;
        for (size_t row = 0; row < blocks.items[b].rows; row++)
            for (size_t lag = 0; lag < uni_min(row + 1, depth); lag++)
                toeplitz[lag] += u[row * width] * u[(row - lag) * width];
    }
    const double rows = self->series->inputs > 0 ? (double)uni_row_ranges_rows(blocks) : 1;
    for (size_t j = 0; j < depth; j++)
        for (size_t i = 0; i < depth; i++) {
            toeplitz[j * depth + i] = toeplitz[i > j ? i - j : j - i];
            uni_copy(self->outputs, response_at(self, i + j + 1, driver),
                     hankel + j * size + i * self->outputs);
        }
    uni_gemm('N', 'N', size, depth, depth, 1 / rows, hankel, size, toeplitz, depth, 0, weighted,
             size);
    uni_gemm('N', 'T', size, size, depth, 1, weighted, size, hankel, size, 1, gramian, size);
    return UNI_OK;
}

/* A from the shift of the basis by one block, B from the first column of H, and C from the first
 * block; then each state is scaled by its root mean square. */
static uni_status read_off(uni_realisation *model, const reduction *self, const double *basis,
                           const double *variances)
{
    const size_t n = model->order, outputs = self->outputs, size = self->depth * outputs;
    uni_least_squares shift;
    UNI_TRY(uni_least_squares_init(&shift, self->pool, n, n));
    uni_least_squares_add(&shift, size - outputs, (uni_matrix_rows){basis, size, false},
                          (uni_matrix_rows){basis + outputs, size, false});
    shift.ridge = WEAKEST_STATE;
    if (!uni_least_squares_solve(&shift, model->a, n))
        return UNI_FAIL(UNI_ERR_NUMERIC, "the linear start broke down");
    for (size_t j = 0; j < n; j++) {
        for (size_t input = 0; input < self->series->inputs; input++)
            for (size_t k = 0; k < self->depth; k++)
                model->b[input * n + j] += uni_dot(outputs, basis + j * size + k * outputs,
                                                   response_at(self, k + 1, input));
        const double deviation =
            sqrt(fmax(variances[j], WEAKEST_STATE * fmax(variances[0], WEAKEST_STATE)));
        for (size_t i = 0; i < outputs; i++)
            model->c[j * outputs + i] = basis[j * size + i] * deviation;
        for (size_t i = 0; i < n; i++) {
            model->a[j * n + i] *= deviation;
            model->a[i * n + j] /= deviation;
        }
        for (size_t input = 0; input < self->series->inputs; input++)
            model->b[input * n + j] /= deviation;
    }
    return UNI_OK;
}

/* Shrinks A to a spectral radius of at most 1, which is the limit of |A^k|^(1/k). */
static uni_status stabilise(uni_realisation *model, uni_pool *pool)
{
    const size_t n = model->order;
    double *powers = UNI_TAKE(pool, double, ((UNI_MOST_SQUARINGS + 1) * n * n));
    UNI_TRY(pool->status);
    uni_copy(n * n, model->a, powers);
    const double log_radius =
        ldexp(uni_log_norm_of_power(n, UNI_MOST_SQUARINGS, powers, NULL), -UNI_MOST_SQUARINGS);
    for (size_t i = 0; log_radius > 0 && i < n * n; i++)
        model->a[i] *= exp(-log_radius);
    return UNI_OK;
}

static uni_status reduce(uni_realisation *model, const reduction *self)
{
    const size_t size = self->depth * self->outputs, n = model->order;
    double *gramian = UNI_TAKE(self->pool, double, (size * size));
    double *values = UNI_TAKE(self->pool, double, size);
    double *basis = UNI_TAKE(self->pool, double, (size * n));
    double *variances = UNI_TAKE(self->pool, double, n);
    UNI_TRY(self->pool->status);
    for (size_t driver = 0; driver < self->drivers; driver++)
        UNI_TRY(add_driver(self, driver, gramian));
    UNI_TRY(uni_symmetric_eigen(size, gramian, values));
    for (size_t j = 0; j < n; j++) {
        variances[j] = values[size - 1 - j];
        uni_copy(size, gramian + (size - 1 - j) * size, basis + j * size);
    }
    UNI_TRY(read_off(model, self, basis, variances));
    return stabilise(model, self->pool);
}

uni_status uni_realise(uni_realisation *model, uni_pool *pool, const uni_series *series,
                       uni_row_ranges stretches, size_t lags, bool feedthrough)
{
    const size_t n = model->order, outputs = series->outputs, inputs = series->inputs;
    UNI_SCOPED_POOL(scratch);
    reduction self = {.pool = &scratch,
                      .series = series,
                      .stretches = stretches,
                      .outputs = outputs,
                      .lags = lags,
                      .depth = uni_max(HANKEL_SIZE / outputs, uni_divide_up(2 * n, outputs) + 8),
                      .drivers = inputs > 0 ? inputs : outputs};
    model->a = UNI_TAKE(pool, double, (n * n));
    model->b = UNI_TAKE(pool, double, (n * inputs));
    model->c = UNI_TAKE(pool, double, (outputs * n));
    model->d = UNI_TAKE(pool, double, (outputs * inputs));
    UNI_TRY(pool->status);
    self.response = UNI_TAKE(&scratch, double, (outputs * self.drivers * 2 * self.depth));
    UNI_TRY(fit_arx(&self, feedthrough));
    for (size_t k = 0; k < 2 * self.depth; k++)
        for (size_t driver = 0; driver < self.drivers; driver++)
            respond(&self, driver, k);
    uni_copy(outputs * inputs, self.response, model->d);
    return n > 0 ? reduce(model, &self) : UNI_OK;
}
