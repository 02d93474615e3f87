/* The estimates err by U'e, for the errors e and the influence U = J (J'J)^-1. So their covariance
 * is the sandwich U' S U, where S is that of e.
 *
 * S is an autoregression's, fitted to each output. The fit has taken J C J' out of the residuals,
 * for the covariance C of the estimates, and mostly from their slow part. That is added back, as in
 * the EM algorithm for restricted maximum likelihood. An autoregression misses a slow error under
 * fast noise, so the same is done for the means of ever longer blocks of rows. White's estimator,
 * on the whitened errors, covers noise that varies in size or is shared between outputs. Each
 * unknown takes the largest of its variances. */
#include "select/constants/covariance.h"

#include "kernel/blas.h"
#include "kernel/eigen.h"
#include "select/constants/autoregression.h"

enum {
    CORRECTIONS = 6,
    BLOCK_GROWTH = 3,
    FEWEST_BLOCKS = 16,
    FEWEST_WHITE_VALUES = 50,
    FEW_VALUES = 200 /* beyond so many, none has much leverage */
};

/* A direction is free if its standard error exceeds this share of the range, or if its information
 * is below this share of that of its unknowns alone, which is rounding. */
static const double OPEN_SHARE = 0.25, ROUNDING = 1e-10;

/* Eigenvalues in those units: below the first there is no information at all, and none counts as
 * less than the second. */
static const double SINGULAR = 1e-3, LEAST_EIGENVALUE = 1e-4;

static const double PERHAPS_COLOURED = 2.3; /* see uni_is_white() */
static const double LEAST_VARIANCE = 1e-13; /* in squared spreads: the integration's */
static const double MOST_LEVERAGE = 0.5;
static const double LEAST_PART = 0.01; /* of an unknown in a free direction */

typedef struct sandwich {
    const uni_errors *errors;
    size_t p;
    double states_factor;     /* for the degrees of freedom that the first states took */
    double *inverse;          /* of J'J */
    double *latest, *next;    /* covariances */
    double *means, *product;  /* of one output's blocks: e and J; J times a matrix */
    double *scores, *largest; /* for White's estimator, rows x p; each unknown's variance */
    size_t *orders;
} sandwich;

/* Free directions */

/* Gauss-Jordan elimination with full pivoting, so that unrelated combinations come apart. */
static void separate(double *directions, size_t count, size_t p)
{
    for (size_t d = 0; d < count; d++) {
        size_t best = d * p;
        for (size_t i = d * p; i < count * p; i++)
            best = fabs(directions[i]) > fabs(directions[best]) ? i : best;
        double *own = directions + d * p, *chosen = directions + best / p * p;
        const double pivot = directions[best];
        for (size_t j = 0; j < p; j++) {
            const double value = chosen[j];
            chosen[j] = own[j];
            own[j] = value / pivot;
        }
        for (double *other = directions; other < directions + count * p; other += p) {
            const double factor = other == own ? 0 : other[best % p];
            for (size_t j = 0; j < p; j++)
                other[j] -= factor * own[j];
        }
    }
}

/* Replaces J'J by its eigenvectors. Writes the inverse in the directions that are determined, and
 * to the covariance that of the free ones. */
static uni_status invert(uni_covariance *result, const sandwich *self, double *matrix,
                         double *units)
{
    const size_t p = self->p;
    double *eigenvalues = units + p;
    for (size_t j = 0; j < p; j++)
        units[j] = 1 / sqrt(ROUNDING * matrix[j * (p + 1)] + result->variance / pow(OPEN_SHARE, 2));
    for (size_t i = 0; i < p * p; i++)
        matrix[i] *= units[i / p] * units[i % p];
    UNI_TRY(uni_symmetric_eigen(p, matrix, eigenvalues));
    for (size_t j = 0; j < p; j++) {
        double open = 0, singular = 0;
        for (size_t d = 0; d < p; d++) {
            const double weight = matrix[d * p + j] / fmax(eigenvalues[d], LEAST_EIGENVALUE);
            double *row = (eigenvalues[d] < 1 ? result->matrix : self->inverse) + j * p;
            for (size_t i = 0; i < p; i++)
                row[i] += (eigenvalues[d] < 1 ? result->variance : 1) * units[j] * weight *
                          matrix[d * p + i] * units[i];
            open += weight * matrix[d * p + j];
            singular += eigenvalues[d] < SINGULAR ? weight * matrix[d * p + j] : 0;
        }
        result->determined[j] = open <= 1;
        result->infinite[j] = singular > 1;
    }
    while (result->free_count < p && eigenvalues[result->free_count] < 1)
        result->free_count++;
    separate(matrix, result->free_count, p);
    for (size_t i = 0; i < result->free_count * p; i++)
        result->free_directions[i] = fabs(matrix[i]) < LEAST_PART || result->determined[i % p]
                                         ? 0
                                         : matrix[i] * units[i % p];
    return UNI_OK;
}

/* The sandwich */

/* Returns the number of blocks; a last short one is left out. */
static size_t average(const sandwich *self, size_t output, size_t block)
{
    const size_t count = self->errors->counts[output] / block;
    for (size_t c = 0; c <= self->p; c++) {
        const double *from = uni_errors_column(self->errors, output, c);
        double *to = self->means + c * count;
        if (block == 1)
            uni_copy(count, from, to);
        for (size_t k = 0; block > 1 && k < count; k++) {
            double sum = 0;
            for (size_t i = 0; i < block; i++)
                sum += *from++;
            to[k] = sum / (double)block;
        }
    }
    return count;
}

/* `order` is chosen if it is SIZE_MAX. */
static uni_autoregression model_noise(const sandwich *self, size_t count, size_t least,
                                      size_t *order)
{
    const size_t p = self->p, lags = *order == SIZE_MAX ? uni_noise_order_limit(count) : *order;
    const double *slopes = self->means + count;
    double covariances[UNI_MOST_NOISE_ORDER + 1] = {0};
    uni_add_covariances(count, self->means, self->means, lags, covariances);
    uni_gemm('N', 'N', count, p, p, 1, slopes, count, self->latest, p, 0, self->product, count);
    for (size_t j = 0; j < p; j++)
        uni_add_covariances(count, slopes + j * count, self->product + j * count, lags,
                            covariances);
    uni_autoregression noise =
        uni_fit_autoregression(covariances, count, *order == SIZE_MAX ? least : lags, lags);
    noise.variance = noise.variance * self->states_factor + LEAST_VARIANCE;
    *order = noise.order;
    return noise;
}

/* The fit hides the share of an error that is its leverage (MacKinnon and White, 1985). */
static void undo_leverage(const sandwich *self, size_t count, double *errors)
{
    const double *slopes = self->means + count;
    for (size_t k = 0; k < count; k++) {
        double leverage = 0;
        for (size_t i = 0; i < self->p * self->p; i++)
            leverage += slopes[i / self->p * count + k] * self->inverse[i] *
                        slopes[i % self->p * count + k];
        errors[k] /= 1 - fmin(leverage, MOST_LEVERAGE);
    }
}

/* The white noise at row k moves the estimates by g_k = U_k + a_1 g_(k+1) + ... That from before
 * the log counts too, so g has twice the rows. */
static void add_output(const sandwich *self, size_t output, size_t block, size_t least, bool last)
{
    const size_t p = self->p, count = average(self, output, block);
    if (count == 0)
        return;
    const uni_autoregression noise = model_noise(self, count, least, &self->orders[output]);
    const size_t before = noise.order > 0 ? count : 0, ld = before + count;
    double *g = self->product;
    uni_gemm('N', 'N', count, p, p, (double)block, self->means + count, count, self->inverse, p, 0,
             g + before, ld);
    for (double *column = g; noise.order > 0 && column < g + p * ld; column += ld) {
        uni_fill(before, 0, column);
        for (size_t k = ld; k-- > 0 && (k >= before || fabs(column[k + 1]) > 1e-100);)
            for (size_t j = 0; j < noise.order && k + 1 + j < ld; j++)
                column[k] += noise.a[j] * column[k + 1 + j];
    }
    for (size_t a = 0; a < p; a++)
        for (size_t b = 0; b <= a; b++)
            self->next[a * p + b] = self->next[b * p + a] +=
                noise.variance * uni_dot(ld, g + a * ld, g + b * ld);
    if (!last || block > 1)
        return;
    double *white = self->means;
    uni_whiten(&noise, count, white);
    uni_fill(noise.order, 0, white);
    const double squares = uni_dot(count, white, white);
    const double factor =
        squares > 0 ? sqrt(noise.variance * (double)(count - noise.order) / squares) : 0;
    if (count < FEW_VALUES)
        undo_leverage(self, count, white);
    const size_t *rows = self->errors->rows + output * self->errors->capacity;
    for (size_t j = 0; j < p; j++)
        for (size_t k = 0; k < count; k++)
            self->scores[j * self->errors->capacity + rows[k]] +=
                factor * white[k] * g[j * ld + before + k];
}

/* Leaves the covariance in `latest`. */
static void find_for_blocks(const sandwich *self, size_t block, bool white)
{
    const size_t p = self->p, rounds = white ? 1 : CORRECTIONS;
    for (size_t k = 0; k < self->errors->outputs; k++)
        self->orders[k] = white ? 0 : SIZE_MAX;
    for (size_t round = 1; round <= rounds; round++) {
        uni_fill(p * p, 0, self->next);
        for (size_t k = 0; k < self->errors->outputs; k++) {
            size_t own = block;
            while (own > 1 && self->errors->counts[k] / own < FEWEST_BLOCKS)
                own /= BLOCK_GROWTH;
            add_output(self, k, own, 1, round == rounds && block == 1);
        }
        uni_copy(p * p, self->next, self->latest);
    }
    for (size_t j = 0; j < p; j++)
        self->largest[j] = fmax(self->largest[j], self->latest[j * (p + 1)]);
}

static void find_sandwich(uni_covariance *result, const sandwich *self, double *finest)
{
    const uni_errors *errors = self->errors;
    const size_t p = self->p;
    bool white = true;
    size_t longest = 0;
    for (size_t k = 0; k < errors->outputs; k++) {
        uni_copy(errors->counts[k], uni_errors_column(errors, k, 0), self->means);
        white &= errors->counts[k] >= FEWEST_WHITE_VALUES &&
                 uni_is_white(errors->counts[k], self->means, PERHAPS_COLOURED);
        longest = uni_max(longest, errors->counts[k]);
    }
    for (size_t i = 0; i < p * p; i++)
        self->latest[i] = result->variance * self->inverse[i];
    find_for_blocks(self, 1, white);
    uni_copy(p * p, self->latest, finest);
    for (size_t block = BLOCK_GROWTH; !white && longest / block >= FEWEST_BLOCKS;
         block *= BLOCK_GROWTH)
        find_for_blocks(self, block, false);

    double *factors = self->largest, logarithms = 0;
    for (size_t j = 0; j < p; j++) {
        const double *scores = self->scores + j * errors->capacity, own = finest[j * (p + 1)];
        const double variance = fmax(self->largest[j], uni_dot(errors->capacity, scores, scores));
        factors[j] = own > 0 ? sqrt(variance / own) : 1;
        logarithms += own > 0 ? log(variance / (result->variance * self->inverse[j * (p + 1)])) : 0;
    }
    for (size_t i = 0; i < p * p; i++)
        result->matrix[i] += factors[i / p] * finest[i] * factors[i % p];
    result->inflation = exp(logarithms / (double)p);
}

uni_status uni_find_covariance(uni_covariance *covariance, uni_pool *pool, const uni_errors *errors)
{
    const size_t p = errors->unknowns, rows = errors->capacity;
    *covariance = (uni_covariance){.matrix = UNI_TAKE(pool, double, (p * p)),
                                   .inflation = 1,
                                   .determined = UNI_TAKE(pool, bool, p),
                                   .infinite = UNI_TAKE(pool, bool, p),
                                   .free_directions = UNI_TAKE(pool, double, (p * p))};
    UNI_TRY(pool->status);
    UNI_SCOPED_POOL(work);
    double *matrix = UNI_TAKE(&work, double, (p + 2) * p);
    sandwich self = {errors,
                     p,
                     .inverse = UNI_TAKE(&work, double, (p * p)),
                     .latest = UNI_TAKE(&work, double, (p * p)),
                     .next = UNI_TAKE(&work, double, (p * p)),
                     .means = UNI_TAKE(&work, double, (1 + p) * rows),
                     .product = UNI_TAKE(&work, double, 2 * p * rows),
                     .scores = UNI_TAKE(&work, double, (p * rows)),
                     .largest = UNI_TAKE(&work, double, p),
                     .orders = UNI_TAKE(&work, size_t, errors->outputs)};
    UNI_TRY(work.status);
    double count = 0;
    for (size_t k = 0; k < errors->outputs; k++)
        count += (double)errors->counts[k];
    const double freedom = count - (double)(p + errors->fitted_states);
    /* Without any, the errors say nothing of the noise, which is then taken to be the spread. */
    const double cost = uni_errors_sum(errors, matrix, NULL);
    covariance->variance = freedom > 0 ? cost / freedom + LEAST_VARIANCE : 1;
    self.states_factor = (count - (double)p) / fmax(freedom, 1);
    if (p == 0)
        return UNI_OK;
    UNI_TRY(invert(covariance, &self, matrix, matrix + p * p));
    find_sandwich(covariance, &self, matrix);
    return UNI_OK;
}
