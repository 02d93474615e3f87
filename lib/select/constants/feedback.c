/* Granger's test. An input is regressed on its own past and on the model's past outputs, and then
 * on the present and past residuals of an output too. Steps of a set-point would drown what those
 * add, so the test is repeated without the rows that the first regression predicts worst. */
#include "select/constants/feedback.h"

#include "optimise/least_squares.h"
#include "select/constants/outliers.h"

enum {
    INPUT_LAGS = 8,
    LAGS = 4,
    OWN = 1 + INPUT_LAGS + LAGS, /* regressors without the residuals */
    ALL = OWN + LAGS,
    WIDTH = ALL + 1,
    MOST_ROWS = 4096,
    FEWEST_ROWS = 3 * ALL,
    TRIMMINGS = 2
};

/* Chance gives this chi-squared, for LAGS degrees of freedom, less than once in a million. The
 * errors of a model are functions of past inputs too, so without the worst rows a share of the cost
 * must go. */
static const double CHI_SQUARED = 40, LEAST_SHARE = 0.25;

static const double RIDGE = 1e-13, TRIMMED = 4; /* of the trace; in upper quartiles */

typedef struct input_regression {
    size_t count;
    double *rows; /* WIDTH x count: the regressors, then the input */
    double *sizes;
    uni_least_squares system;
} input_regression;

static void gather(input_regression *self, const uni_shooting *shooting, size_t input,
                   size_t output, const double *residuals)
{
    const uni_constants_problem *problem = shooting->problem;
    const double *u = problem->inputs + input * problem->rows,
                 *y = problem->measured + output * problem->rows;
    const bool *left_out = shooting->left_out + output * problem->rows;
    const uni_range *ranges = problem->data->signals.ranges,
                    range = ranges[problem->outputs + input];
    const double weight = 1 / problem->spreads[output], unit = uni_scale_of(range);
    const size_t stride = 1 + problem->rows / MOST_ROWS;
    self->count = 0;
    for (const uni_piece *piece = problem->pieces; piece < problem->pieces + problem->piece_count;
         piece++)
        for (size_t k = uni_round_up(piece->first + INPUT_LAGS, stride); k < piece->end;
             k += stride) {
            double *row = self->rows + self->count * WIDTH;
            bool complete = true;
            row[0] = 1;
            row[ALL] = (u[k] - u[k - 1]) / unit;
            for (size_t l = 1; l <= INPUT_LAGS; l++)
                row[l] = (u[k - l] - uni_range_middle(range)) / unit;
            for (size_t l = 0; l < LAGS; l++) {
                row[1 + INPUT_LAGS + l] = weight * (y[k - l - 1] + residuals[k - l - 1] -
                                                    uni_range_middle(ranges[output]));
                row[OWN + l] = weight * residuals[k - l];
                complete &= !left_out[k - l];
            }
            self->count += complete && uni_all_finite(WIDTH, row);
        }
}

/* The sum of squares that the first so many regressors leave. */
static double regress(input_regression *self, size_t regressors)
{
    uni_least_squares *system = &self->system;
    system->unknowns = regressors;
    uni_fill((size_t)ALL * ALL, 0, system->gram);
    uni_fill(ALL, 0, system->products);
    uni_least_squares_add(system, self->count, (uni_matrix_rows){self->rows, WIDTH, true},
                          (uni_matrix_rows){self->rows + ALL, WIDTH, true});
    system->ridge = RIDGE * uni_least_squares_trace(system);
    double x[ALL] = {0};
    uni_least_squares_solve(system, x, regressors);
    for (size_t k = 0; k < self->count; k++) {
        const double *row = self->rows + k * WIDTH;
        self->sizes[k] = fabs(row[ALL] - uni_dot(regressors, row, x));
    }
    return uni_dot(self->count, self->sizes, self->sizes);
}

static bool residuals_help(input_regression *self)
{
    for (size_t trimming = 0; trimming <= TRIMMINGS && self->count >= FEWEST_ROWS; trimming++) {
        const double count = (double)self->count, with = regress(self, ALL),
                     without = regress(self, OWN);
        if (without <= 1e3 * RIDGE * count)
            return false;
        if ((count - ALL) * (without - with) > CHI_SQUARED * with &&
            (trimming == 0 || without - with > LEAST_SHARE * without))
            return true;
        const double bar = TRIMMED * uni_rough_quantile(self->count, self->sizes, 0.75);
        size_t kept = 0;
        for (size_t k = 0; k < self->count; k++)
            if (self->sizes[k] <= bar)
                uni_copy(WIDTH, self->rows + k * WIDTH, self->rows + kept++ * WIDTH);
        self->count = kept;
    }
    return false;
}

uni_status uni_find_feedback(const uni_shooting *shooting, size_t *input)
{
    const uni_constants_problem *problem = shooting->problem;
    *input = problem->data->signals.inputs;
    if (*input == 0)
        return UNI_OK;
    UNI_SCOPED_POOL(pool);
    const size_t capacity = uni_min(problem->rows, MOST_ROWS) + 1;
    input_regression self = {.rows = UNI_TAKE(&pool, double, (capacity * WIDTH)),
                             .sizes = UNI_TAKE(&pool, double, capacity)};
    double *residuals = UNI_TAKE(&pool, double, problem->rows);
    UNI_TRY(uni_least_squares_init(&self.system, &pool, ALL, 1));
    for (size_t k = 0; k < problem->outputs; k++) {
        uni_shooting_residuals(shooting, k, residuals);
        for (size_t j = 0; j < *input; j++) {
            gather(&self, shooting, j, k, residuals);
            *input = residuals_help(&self) ? j : *input;
        }
    }
    return UNI_OK;
}
