/* Training a candidate: blocks of a few iterations, between which the horizon grows, and the noise
 * and the prior are estimated again. */
#include "select/logs/candidate.h"

#include "base/numbers.h"
#include "select/logs/stability.h"
#include "train/trainer.h"

enum {
    BLOCK = 4, /* iterations */
    LONGEST_STAGE = 16,
    PRIOR_INTERVAL = 8,      /* iterations between two estimates of the prior */
    START_ITERATIONS = 2,    /* iterations on the starts of new windows */
    FIRST_ORDER_FACTOR = 25, /* more iterations for a first-order optimiser */
    SHORT_HORIZON = 128,
    STEPS_PER_ERROR = 8 /* a run over the horizon has at least so many independent errors */
};

/* The share of the error that a block must gain for a stage to go on, and for the last stage. */
static const double STAGE_GAIN = 0.1, LAST_GAIN = 0.002;
static const double TOLERANCE = 1e-5;

/* A mean square below this is rounding. */
static const double EXACT = 1e-22;

/* Geodesic acceleration pays only in the narrow valleys of an error below this. */
static const double SMALL_ERROR = 1e-4;

/* The prior has this share of its weight over a short horizon, where a network must first get away
 * from its linear start. */
static const double EARLY_WEIGHT = 0.05;

/* Huber's loss begins at so many root mean square errors: normal errors all but never get there. */
static const double ROBUST_LIMIT = 4;

/* An output's variance of errors is taken as its own plus this share of the mean of all, lest one
 * that is easy to fit take all the states for itself. */
static const double POOLED_SHARE = 0.25;

/* The inverse of the prior's deviation of uni_stability_residual(). An integrator is then about so
 * many thirds of a deviation away. */
static const double STABILITY = 10;

/* Whitening leaves the level of the errors at least a fiftieth of its weight. */
static const double MOST_CORRELATION = 0.98;

/* Jumps count towards the noise variance until the cost is this many times the error. Larger ones
 * are not noise, but still to be closed. */
static const double MOST_COST_RATIO = 256;

/* Training over one horizon. */
typedef struct stage {
    uni_candidate *candidate;
    const uni_candidate_budget *budget;
    uni_horizon_plan plan;
    uni_horizon *horizon;
    uni_stability_prior stability;
    double *theta; /* room for the model's parameters */
    double *penalties, *outputs;
    double *variances; /* of each output's errors, over its own */
    double cost;       /* without the penalties */
} stage;

static bool is_linear_start(const uni_candidate *candidate)
{
    return candidate->proposal.structure.order.value > 0 && !candidate->past_linear_start;
}

static bool is_early(const uni_candidate *candidate)
{
    return candidate->steps < candidate->last_steps && candidate->steps <= SHORT_HORIZON;
}

static bool is_prior_due(const uni_candidate *candidate)
{
    const uni_options *options = candidate->proposal.log->options;
    return !uni_proposal_is_linear(&candidate->proposal) && !is_linear_start(candidate) &&
           !is_early(candidate) && !options->penalty_given && candidate->stage_iterations > 0 &&
           candidate->iterations % PRIOR_INTERVAL == 0 &&
           uni_optimiser_is_dense(options->optimiser, candidate->model->parameter_count);
}

/* Feedback may hide an unstable plant, which only a short horizon can follow; and a series may
 * grow.
 */
static bool may_be_unstable(const uni_proposal *proposal)
{
    return (proposal->log->feedback && proposal->short_horizon) ||
           (proposal->log->options->ahead > 0 && uni_proposal_is_linear(proposal));
}

static double iteration_work(const stage *self)
{
    return uni_candidate_row_cost(self->candidate) *
           (double)uni_row_ranges_rows(self->plan.windows);
}

static uni_status open_stage(stage *self, uni_pool *pool)
{
    uni_candidate *candidate = self->candidate;
    const uni_data *data = candidate->proposal.log->data;
    const size_t parameters = candidate->model->parameter_count;
    self->theta = UNI_TAKE(pool, double, parameters);
    self->penalties = UNI_TAKE(pool, double, parameters);
    self->outputs = UNI_TAKE(pool, double, (data->signals.outputs * data->rows));
    self->variances = UNI_TAKE(pool, double, data->signals.outputs);
    UNI_TRY(uni_candidate_plan(&self->plan, pool, candidate, candidate->steps, self->budget->rows));
    const uni_prepared_log *log = candidate->proposal.log;
    if (!may_be_unstable(&candidate->proposal) && !log->options->penalty_given)
        UNI_TRY(uni_stability_prior_init(&self->stability, pool, candidate->model->members, log->dt,
                                         candidate->proposal.structure.integrators,
                                         log->typical_rows));
    self->plan.prior = self->stability.size > 0 ? uni_stability_residual : NULL;
    self->plan.prior_context = &self->stability;
    UNI_TRY(uni_horizon_create(&self->horizon, candidate->model, data, &self->plan,
                               self->budget->team));
    if (candidate->track)
        UNI_TRY(uni_candidate_measure_states(candidate, self->plan.windows));
    uni_horizon_set_noise(self->horizon, uni_candidate_start_noise(candidate));
    return uni_candidate_train_starts(candidate, self->horizon,
                                      is_linear_start(candidate) ? 1 : START_ITERATIONS);
}

/* Sums over the errors of one output, in its standard deviations. */
typedef struct error_sums {
    double count, squares;
    double changes; /* the squared differences of successive ones */
    double spans;   /* the squared sums over `span` rows */
} error_sums;

/* Of e(k) - rho e(k - 1). */
static error_sums sum_errors(const stage *self, size_t output, size_t span, double rho)
{
    const uni_prepared_log *log = self->candidate->proposal.log;
    const size_t outputs = log->data->signals.outputs;
    error_sums sums = {0};
    double running = 0;
    for (size_t w = 0, seen = 0; w < self->plan.windows.count; w++) {
        const uni_row_range window = self->plan.windows.items[w];
        double before = NAN;
        for (size_t row = window.first + self->plan.warmup; row < window.first + window.rows;
             row++) {
            const double error =
                (self->outputs[row * outputs + output] - uni_row_outputs(log->data, row)[output]) /
                log->scales[output].spread;
            if (uni_is_held_out(&self->plan, row))
                before = NAN;
            if (isnan(error) || uni_is_held_out(&self->plan, row))
                continue;
            const double innovation =
                isnan(before) ? sqrt(1 - rho * rho) * error : error - rho * before;
            sums.count++;
            sums.squares += innovation * innovation;
            sums.changes += isnan(before) ? 0 : pow(error - before, 2);
            before = error;
            running += innovation;
            if (++seen % span == 0) {
                sums.spans += running * running;
                running = 0;
            }
        }
    }
    return sums;
}

/* Measures each output's errors. Returns how many successive ones say no more than one independent
 * error would: the variance of their sums over `span` rows, against that of independent ones. */
static double measure_errors(const stage *self, size_t span)
{
    uni_candidate *candidate = self->candidate;
    double squares = 0, spans = 0;
    for (size_t i = 0; i < candidate->model->signals.outputs; i++) {
        error_sums sums = sum_errors(self, i, span, 0);
        candidate->noise[i] = sqrt(fmin(sums.squares, sums.changes) / fmax(sums.count, 1));
        if (candidate->proposal.whitened && sums.squares > 0) {
            candidate->correlations[i] =
                uni_clamp(1 - sums.changes / (2 * sums.squares), 0, MOST_CORRELATION);
            sums = sum_errors(self, i, span, candidate->correlations[i]);
        }
        const double weight = candidate->weights[i] * candidate->proposal.log->scales[i].spread;
        self->variances[i] = sums.squares / fmax(sums.count, 1);
        squares += weight * weight * sums.squares;
        spans += weight * weight * sums.spans;
    }
    return squares > 0 ? fmax(spans / squares, 1) : 1;
}

/* Maximum likelihood weights each output by its own noise. The weights keep the size of the cost.
 */
static void reweigh_outputs(const stage *self)
{
    const uni_candidate *candidate = self->candidate;
    const size_t outputs = candidate->model->signals.outputs;
    double mean = 0, weighted = 0;
    for (size_t i = 0; i < outputs; i++)
        mean += self->variances[i] / (double)outputs;
    for (size_t i = 0; mean > 0 && i < outputs; i++)
        weighted += self->variances[i] / (self->variances[i] + POOLED_SHARE * mean);
    for (size_t i = 0; weighted > 0 && i < outputs; i++)
        candidate->weights[i] =
            sqrt((double)outputs * mean / weighted / (self->variances[i] + POOLED_SHARE * mean)) /
            candidate->proposal.log->scales[i].spread;
}

static uni_status measure_fit(stage *self)
{
    uni_candidate *candidate = self->candidate;
    UNI_TRY(uni_horizon_score(self->horizon, &candidate->fit, self->outputs, candidate->track));
    if (!isfinite(candidate->fit))
        return UNI_FAIL(UNI_ERR_DIVERGED, "the model diverged over a horizon of %zu steps",
                        candidate->steps);
    return UNI_OK;
}

/* Measures the errors, and sets the weights, the loss and the penalties by them: the minimum is
 * then the maximum a posteriori estimate. */
static uni_status update_penalties(stage *self)
{
    uni_candidate *candidate = self->candidate;
    const uni_options *options = candidate->proposal.log->options;
    const bool overlapping = !candidate->track && options->ahead > 0 && candidate->steps > 0;
    UNI_TRY(measure_fit(self));
    const size_t horizon = uni_min(candidate->steps, uni_row_ranges_rows(self->plan.windows) / 2);
    const double correlated = measure_errors(self, uni_max(horizon / STEPS_PER_ERROR, 1));
    const double repeats = overlapping ? (double)candidate->steps : correlated;
    if (!is_linear_start(candidate))
        reweigh_outputs(self);
    if (candidate->proposal.whitened)
        UNI_TRY(measure_fit(self));
    uni_horizon_set_robust_limit(self->horizon, ROBUST_LIMIT * sqrt(candidate->fit));
    uni_horizon_set_noise(self->horizon, uni_candidate_start_noise(candidate));
    self->stability.weight = 0;
    UNI_TRY(uni_horizon_cost(self->horizon, &self->cost));

    /* The noise variance includes the jumps between windows, which absorb a part of the error. */
    const double variance = (is_early(candidate) ? EARLY_WEIGHT : 1) *
                            fmin(self->cost, MOST_COST_RATIO * candidate->fit);
    const double independent = (double)uni_horizon_values(self->horizon) / repeats;
    uni_candidate_penalties(candidate, variance, independent, self->penalties);
    self->stability.weight = STABILITY * sqrt(variance / independent);
    if (self->plan.prior)
        self->cost += pow(uni_stability_residual(&self->stability, NULL), 2);
    if (!is_prior_due(candidate))
        return UNI_OK;
    UNI_TRY(uni_candidate_update_prior(candidate, self->horizon, self->penalties));
    candidate->work += iteration_work(self);
    uni_candidate_penalties(candidate, variance, independent, self->penalties);
    return UNI_OK;
}

static double penalised(const stage *self, double cost)
{
    uni_model_gather_parameters(self->candidate->model, self->theta);
    for (size_t p = 0; p < self->candidate->model->parameter_count; p++)
        cost += self->penalties[p] * pow(self->theta[p], 2);
    return cost;
}

/* `gain` is the share by which the penalised error fell. */
static uni_status run_block(stage *self, size_t iterations, double *gain)
{
    uni_candidate *candidate = self->candidate;
    const uni_options *options = candidate->proposal.log->options;
    const uni_optimiser optimiser =
        is_linear_start(candidate) ? UNI_OPTIMISER_AUTO : options->optimiser;
    const size_t parameters = candidate->model->parameter_count;
    const bool dense = uni_optimiser_is_dense(optimiser, parameters);
    const uni_goal goal = {.optimiser = optimiser,
                           .penalties = self->penalties,
                           .max_iterations = iterations * (dense ? 1 : FIRST_ORDER_FACTOR),
                           .tolerance = TOLERANCE,
                           .damping = candidate->damping,
                           .scaled_damping = is_linear_start(candidate),
                           .unaccelerated = candidate->fit > SMALL_ERROR};
    const uni_training_problem problem = {.residual = UNI_RESIDUAL_HORIZON,
                                          .model = candidate->model,
                                          .horizons = {[UNI_TRAINING] = self->horizon}};
    const double before = penalised(self, self->cost);
    UNI_SCOPED_OUTCOME(outcome);
    UNI_TRY(uni_train_parameters(&problem, &goal, &(uni_session){.options = options}, &outcome));
    const bool done = outcome.stop == UNI_STOP_CONVERGED || outcome.cost < EXACT;
    *gain = done ? 0 : 1 - penalised(self, outcome.cost) / before;
    candidate->damping = fmin(outcome.damping, 1);
    return uni_candidate_train_starts(candidate, self->horizon, !dense);
}

/* Whether the stage is over. After the last, the candidate is finished. */
static bool advance(uni_candidate *candidate, double gain)
{
    const size_t most =
        is_linear_start(candidate) ? 0 : candidate->proposal.log->options->max_iterations;
    const bool last = candidate->steps >= candidate->last_steps;
    candidate->finished = (last && gain < LAST_GAIN) || (most > 0 && candidate->iterations >= most);
    const bool first_block =
        candidate->iterations <= BLOCK && !is_linear_start(candidate) && gain > 0;
    if (last || first_block || (gain >= STAGE_GAIN && candidate->stage_iterations < LONGEST_STAGE))
        return candidate->finished;
    candidate->steps = uni_longer_horizon(uni_max(candidate->steps, 2), candidate->last_steps);
    candidate->stage_iterations = 0;
    return true;
}

/* Ends with the stage, or with the budget, whose `left` iterations it counts down. */
static uni_status run_stage(stage *self, size_t *left)
{
    uni_candidate *candidate = self->candidate;
    const uni_candidate_budget *budget = self->budget;
    UNI_TRY(update_penalties(self));
    /* Without latent states, least squares has given a linear model a start that will do. */
    const uni_scheme *scheme = candidate->model->members;
    if (candidate->iterations == 0 && scheme->order == 0 &&
        BLOCK * iteration_work(self) > budget->work && uni_proposal_is_linear(&candidate->proposal))
        *left = 0;
    for (bool over = false; *left > 0 && !over;) {
        const size_t iterations = uni_min(*left, BLOCK);
        double gain = 0;
        UNI_TRY(run_block(self, iterations, &gain));
        *left -= iterations;
        candidate->iterations += iterations;
        candidate->stage_iterations += iterations;
        candidate->work += (double)iterations * iteration_work(self);
        UNI_TRY(update_penalties(self));
        if (uni_budget_is_interrupted(budget) || candidate->work >= budget->work)
            *left = 0;
        over = advance(candidate, gain);
    }
    return UNI_OK;
}

uni_status uni_candidate_train(uni_candidate *candidate, const uni_candidate_budget *budget)
{
    for (size_t left = budget->iterations; left > 0 && !candidate->finished;) {
        UNI_SCOPED_POOL(pool);
        stage self = {.candidate = candidate, .budget = budget};
        uni_status status = open_stage(&self, &pool);
        if (status == UNI_OK)
            status = run_stage(&self, &left);
        uni_horizon_free(self.horizon);
        UNI_TRY(status);
    }
    return UNI_OK;
}
