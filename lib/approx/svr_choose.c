/* Choosing the settings of support vector regression.
 *
 * Kernel ridge regression on a few hundred patterns costs one factorisation and behaves much like
 * it. Gamma and the ridge are taken where that predicts held-out patterns best. Its error there
 * then gives the tube, and the cost, since its own weights are its residuals over the ridge. */
#include "approx/svr.h"
#include "approx/svr_dual.h"
#include "base/numbers.h"
#include "kernel/blas.h"
#include "kernel/cholesky.h"

enum {
    MOST_FITTED = 500,
    MOST_HELD_OUT = 500,
    FEWEST_HELD_OUT = 20,
    GAMMAS = 12, /* each twice the last */
    RIDGES = 7   /* each a hundredth of the last, from 1 */
};

static const double FIRST_GAMMA = 0.125; /* over the number of inputs */
static const double RIDGE_FACTOR = 0.01;

/* Each smaller ridge must gain this share, since large weights are dangerous outside the data. */
static const double RIDGE_HANDICAP = 0.03;

/* The tube, over the held-out error. Where that is far above the fitted error, it comes from the
 * trial's few patterns and not from noise. */
static const double NOISY_TUBE = 1, NOISELESS_TUBE = 0.1, FAR_ABOVE = 3;
static const double NARROWEST_TUBE = 1e-7, LARGEST_COST = 1e6;

typedef struct trial {
    const uni_sample *sample;
    uni_points fitted, held_out;
    const double *fitted_targets, *held_out_targets;
    size_t fitted_stride, held_out_stride; /* in patterns */
    double *kernel, *factor, *cross, *weights, *predictions;
    double *errors, *best_errors; /* the mean absolute error of each output */
    double best_score, best_gamma, best_ridge;
    bool noisy;
} trial;

static uni_status begin(trial *self, uni_pool *pool)
{
    const uni_sample *sample = self->sample;
    const size_t inputs = sample->inputs, outputs = sample->outputs;
    const size_t all = sample->count + sample->validation_count;
    const size_t training =
        sample->validation_count >= FEWEST_HELD_OUT ? sample->count : all - all / 5;
    const size_t first_held_out = training < all ? training : 0;
    self->fitted_stride = uni_divide_up(training, MOST_FITTED);
    self->held_out_stride = uni_divide_up(all - first_held_out, MOST_HELD_OUT);
    self->fitted_targets = sample->targets;
    self->held_out_targets = sample->targets + first_held_out * outputs;
    UNI_TRY(uni_points_init(&self->fitted, pool, inputs,
                            uni_divide_up(training, self->fitted_stride), sample->z,
                            self->fitted_stride * inputs));
    UNI_TRY(uni_points_init(&self->held_out, pool, inputs,
                            uni_divide_up(all - first_held_out, self->held_out_stride),
                            sample->z + first_held_out * inputs, self->held_out_stride * inputs));
    const size_t count = self->fitted.count;
    self->kernel = UNI_TAKE(pool, double, (self->fitted.lanes * count));
    self->factor = UNI_TAKE(pool, double, (self->fitted.lanes * count));
    self->cross = UNI_TAKE(pool, double, (self->held_out.lanes * count));
    self->weights = UNI_TAKE(pool, double, (count * outputs));
    self->predictions = UNI_TAKE(pool, double, (self->held_out.count * outputs));
    self->errors = UNI_TAKE(pool, double, outputs);
    self->best_errors = UNI_TAKE(pool, double, outputs);
    return pool->status;
}

/* The kernel, plus 1 for the bias, between these points and each fitted one. */
static void tabulate(const trial *self, const uni_points *points, double gamma, double *matrix)
{
    const uni_svr_kernels *kernels = UNI_FOR_THIS_CPU(uni_svr_simd);
    uni_fill(points->lanes * self->fitted.count, 1, matrix);
    for (size_t j = 0; j < self->fitted.count; j++)
        kernels->add_bell(points, gamma, self->fitted.z + j, self->fitted.lanes, 1,
                          matrix + j * points->lanes);
}

/* The sum of the outputs' mean absolute errors on the held-out patterns. */
static double score_of(const trial *self, double ridge)
{
    const size_t count = self->fitted.count, ld = self->fitted.lanes;
    const size_t outputs = self->sample->outputs, held_out = self->held_out.count;
    uni_copy(ld * count, self->kernel, self->factor);
    for (size_t j = 0; j < count; j++) {
        self->factor[j * (ld + 1)] += ridge;
        for (size_t k = 0; k < outputs; k++)
            self->weights[k * count + j] =
                self->fitted_targets[j * self->fitted_stride * outputs + k];
    }
    if (!uni_cholesky(count, self->factor, ld))
        return INFINITY;
    uni_cholesky_solve(count, self->factor, ld, outputs, self->weights, count);
    uni_gemm('N', 'N', held_out, outputs, count, 1, self->cross, self->held_out.lanes,
             self->weights, count, 0, self->predictions, held_out);
    double score = 0;
    for (size_t k = 0; k < outputs; k++) {
        self->errors[k] = 0;
        for (size_t p = 0; p < held_out; p++)
            self->errors[k] +=
                fabs(self->predictions[k * held_out + p] -
                     self->held_out_targets[p * self->held_out_stride * outputs + k]) /
                (double)held_out;
        score += self->errors[k];
    }
    return score;
}

/* The same on the fitted patterns, whose residuals are the weights times the ridge. */
static double fitted_error(const trial *self, double ridge)
{
    double sum = 0;
    for (size_t e = 0; e < self->fitted.count * self->sample->outputs; e++)
        sum += fabs(self->weights[e]);
    return ridge * sum / (double)self->fitted.count;
}

/* Lowers the ridge for as long as that gains; tells whether a new best was found. */
static bool try_gamma(trial *self, double gamma)
{
    tabulate(self, &self->fitted, gamma, self->kernel);
    tabulate(self, &self->held_out, gamma, self->cross);
    bool found = false;
    double last = INFINITY;
    for (int r = self->sample->noisy ? 0 : RIDGES - 2; r < RIDGES; r++) {
        const double ridge = pow(RIDGE_FACTOR, r), error = score_of(self, ridge);
        const double score = error * (1 + RIDGE_HANDICAP * r);
        if (score < self->best_score) {
            self->best_score = score;
            self->best_gamma = gamma;
            self->best_ridge = ridge;
            uni_copy(self->sample->outputs, self->errors, self->best_errors);
            self->noisy = self->sample->noisy && error < FAR_ABOVE * fitted_error(self, ridge);
            found = true;
        }
        if (score > last)
            break;
        last = score;
    }
    return found;
}

static void search(trial *self, double given_gamma)
{
    enum {
        PATIENCE = 3
    };
    double gamma = given_gamma > 0 ? given_gamma : FIRST_GAMMA / (double)self->sample->inputs;
    self->best_score = INFINITY;
    self->best_gamma = gamma;
    self->best_ridge = 1;
    for (int g = 0, misses = 0; g < (given_gamma > 0 ? 1 : GAMMAS) && misses < PATIENCE; g++)
        misses = try_gamma(self, ldexp(gamma, g)) ? 0 : misses + 1;
}

uni_status uni_svr_choose(uni_svr_settings *settings, const uni_blueprint *blueprint,
                          const uni_sample *sample)
{
    settings->gamma = blueprint->svr_gamma;
    uni_fill(sample->outputs, blueprint->svr_cost, settings->costs);
    uni_fill(sample->outputs, blueprint->svr_epsilon, settings->epsilons);
    if (blueprint->svr_gamma > 0 && blueprint->svr_cost > 0 && blueprint->svr_epsilon > 0)
        return UNI_OK;

    UNI_SCOPED_POOL(pool);
    trial self = {.sample = sample};
    UNI_TRY(begin(&self, &pool));
    search(&self, blueprint->svr_gamma);
    settings->gamma = self.best_gamma;
    const double tube = self.noisy ? NOISY_TUBE : NOISELESS_TUBE;
    for (size_t k = 0; k < sample->outputs; k++) {
        const double error = fmax(self.best_errors[k], NARROWEST_TUBE / tube);
        if (blueprint->svr_epsilon == 0)
            settings->epsilons[k] = tube * error;
        if (blueprint->svr_cost == 0)
            settings->costs[k] = fmin(2 * error / self.best_ridge, LARGEST_COST);
    }
    return UNI_OK;
}
