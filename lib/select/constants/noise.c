/* Each output has a noise of its own size, which is estimated with the constants, as for maximum
 * likelihood. Its variance is the same in all rows, or else proportional to y^2 + floor^2. */
#include "select/constants/noise.h"

#include "select/constants/autoregression.h"

enum {
    FEW_VALUES = 100,
    FLOORS = 7 /* from the spread down, by half decades */
};

static const double REWEIGHTING = 1.05; /* the least factor that counts as a change */
static const double RESHAPING = 1.3;
static const double LEAST_NOISE = 1e-6; /* in spreads, for outliers */
static const double SIGNIFICANT = 8;    /* chi-squared, of one degree of freedom */

uni_noise_model uni_noise_model_make(uni_pool *pool, uni_shooting *shooting)
{
    const uni_constants_problem *problem = shooting->problem;
    return (uni_noise_model){shooting, uni_row_values_make(pool, problem->rows),
                             UNI_TAKE(pool, double, problem->rows),
                             UNI_TAKE(pool, bool, problem->outputs)};
}

/* Writes the squares of the residuals in use as the series' values, and those of the model's output
 * as its scratch; both in spreads. */
static size_t list_squares(const uni_noise_model *self, size_t k)
{
    const uni_constants_problem *problem = self->shooting->problem;
    const double unit = 1 / problem->spreads[k];
    size_t count = 0;
    for (size_t row = 0, i = k * problem->rows; row < problem->rows; row++, i++)
        if (!isnan(self->residuals[row]) && !self->shooting->left_out[i]) {
            self->series.values[count] = pow(unit * self->residuals[row], 2);
            self->series.scratch[count++] =
                pow(unit * (problem->measured[i] + self->residuals[row]), 2);
        }
    return count;
}

/* Breusch and Pagan's test: the squared residuals rise with the squared output. A fit to few values
 * hides that, as it follows the large ones most closely, so there any rise will do. */
bool uni_find_proportional_noise(uni_noise_model *self)
{
    bool any = false;
    for (size_t k = 0; k < self->shooting->problem->outputs; k++) {
        uni_shooting_residuals(self->shooting, k, self->residuals);
        const size_t count = list_squares(self, k);
        const double *e = self->series.values, *y = self->series.scratch, n = (double)count;
        double sum_e = 0, sum_y = 0;
        for (size_t i = 0; i < count; i++) {
            sum_e += e[i];
            sum_y += y[i];
        }
        const double product = uni_dot(count, e, y) - sum_e * sum_y / n;
        const double spread = uni_dot(count, y, y) - sum_y * sum_y / n, mean = sum_e / n;
        self->proportional[k] =
            mean > LEAST_NOISE * LEAST_NOISE && product > 0 &&
            (count < FEW_VALUES || product * product > SIGNIFICANT * 2 * mean * mean * spread);
        any |= self->proportional[k];
    }
    return any;
}

/* The likeliest squared floor, in spreads; and the geometric mean of the variances that it gives.
 */
static double find_floor(const uni_noise_model *self, size_t k, double *mean)
{
    const size_t count = list_squares(self, k);
    double best = 1, least = INFINITY;
    for (int decades = 0; decades < FLOORS; decades++) {
        const double floor = pow(10, -decades);
        double squares = 0, logarithms = 0;
        for (size_t i = 0; i < count; i++) {
            squares += self->series.values[i] / (self->series.scratch[i] + floor);
            logarithms += log(self->series.scratch[i] + floor) / (double)count;
        }
        if (log(squares) + logarithms < least) {
            least = log(squares) + logarithms;
            best = floor;
            *mean = exp(logarithms);
        }
    }
    return best;
}

/* Sets an output's shape, and multiplies its residuals by that. */
static void reshape(const uni_noise_model *self, size_t k, bool *changed)
{
    const uni_constants_problem *problem = self->shooting->problem;
    double *shape = self->shooting->shapes + k * problem->rows, mean = 1;
    const double floor = self->proportional[k] ? find_floor(self, k, &mean) : 0;
    for (size_t row = 0; row < problem->rows; row++) {
        const double y = problem->measured[k * problem->rows + row] + self->residuals[row];
        const double factor = self->proportional[k] && !isnan(y)
                                  ? sqrt(mean / (pow(y / problem->spreads[k], 2) + floor))
                                  : 1;
        *changed |= factor > RESHAPING * shape[row] || shape[row] > RESHAPING * factor;
        self->residuals[row] *= shape[row] = factor;
    }
}

static size_t signature(size_t rows, const bool *marks)
{
    size_t sum = 0;
    for (size_t row = 0; row < rows; row++)
        sum += marks[row] ? (row + 1) * (row + 1) : 0;
    return sum;
}

/* An output's variance in squared spreads. One with few values could be fitted exactly, so it is
 * drawn towards the variance of all. */
static double measure_noise(uni_noise_model *self, size_t k, bool *changed)
{
    uni_shooting *shooting = self->shooting;
    const uni_constants_problem *problem = shooting->problem;
    const double spread = problem->spreads[k];
    uni_row_values *series = &self->series;
    bool *left_out = shooting->left_out + k * problem->rows;
    uni_shooting_residuals(shooting, k, self->residuals);
    reshape(self, k, changed);
    uni_row_values_gather(series, self->residuals, 0, problem->rows);
    if (problem->screens) {
        const size_t before = signature(problem->rows, left_out);
        memset(left_out, false, problem->rows);
        uni_mark_spikes(series, LEAST_NOISE * spread, left_out);
        uni_mark_excursions(series, LEAST_NOISE * spread, left_out);
        *changed |= signature(problem->rows, left_out) != before;
    }
    double squares = 0;
    size_t count = 0;
    for (size_t i = 0; i < series->count; i++) {
        squares += left_out[series->rows[i]] ? 0 : series->values[i] * series->values[i];
        count += !left_out[series->rows[i]];
    }
    const double few =
        3 * (double)(problem->unknown_count + problem->states) / (double)problem->outputs;
    const double prior = fmax(0, few - (double)count);
    return (squares / (spread * spread) + prior * uni_shooting_mean_square(shooting)) /
               ((double)count + prior) +
           pow(shooting->tolerance, 2);
}

/* The weights become 1 / noise, times a factor that keeps them near 1 / spread. */
bool uni_reweigh(uni_noise_model *self)
{
    uni_shooting *shooting = self->shooting;
    const size_t m = shooting->problem->outputs;
    double weights[UNI_MAX_CHANNELS], precision = 0;
    bool changed = false;
    for (size_t k = 0; k < m; k++) {
        weights[k] = 1 / measure_noise(self, k, &changed);
        precision += weights[k] / (double)m;
    }
    for (size_t k = 0; k < m; k++) {
        weights[k] = sqrt(weights[k] / precision) / shooting->problem->spreads[k];
        changed |= fabs(log(weights[k] / shooting->weights[k])) > log(REWEIGHTING);
    }
    if (changed) {
        uni_copy(m, weights, shooting->weights);
        uni_shooting_weigh(shooting);
    }
    return changed;
}

double uni_deviance(const uni_noise_model *self)
{
    const uni_shooting *shooting = self->shooting;
    const size_t rows = shooting->problem->rows;
    double deviance = 0;
    for (size_t k = 0; k < shooting->problem->outputs; k++) {
        uni_shooting_residuals(shooting, k, self->residuals);
        double squares = 0, count = 0;
        for (size_t row = 0; row < rows; row++)
            if (!isnan(self->residuals[row]) && !shooting->left_out[k * rows + row]) {
                squares += pow(self->residuals[row] * shooting->shapes[k * rows + row], 2);
                count++;
            }
        for (size_t row = 0; self->proportional[k] && row < rows; row++)
            if (!isnan(self->residuals[row]) && !shooting->left_out[k * rows + row])
                deviance -= 2 * log(shooting->shapes[k * rows + row]);
        deviance += count * log(squares / count / pow(shooting->problem->spreads[k], 2));
    }
    return deviance / (double)shooting->used;
}

bool uni_residuals_are_white(const uni_noise_model *self)
{
    const uni_shooting *shooting = self->shooting;
    const size_t rows = shooting->problem->rows;
    bool white = true;
    for (size_t k = 0; white && k < shooting->problem->outputs; k++) {
        uni_shooting_residuals(shooting, k, self->residuals);
        size_t count = 0;
        for (size_t row = 0; row < rows; row++)
            if (!isnan(self->residuals[row]) && !shooting->left_out[k * rows + row])
                self->residuals[count++] = self->residuals[row] * shooting->shapes[k * rows + row];
        white = uni_is_white(count, self->residuals, UNI_SURELY_COLOURED);
    }
    return white;
}
