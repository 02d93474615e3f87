#include "train/horizon_train.h"

#include "base/numbers.h"
#include "train/horizon.h"

enum {
    GROWTH = 4,            /* of the windows, from one stage to the next */
    EARLY_ITERATIONS = 10, /* of each stage but the last */
    CORRECTED_STEPS = 512, /* in a window of prediction errors */
    SETTLING_ROWS = 10,    /* for each error lag: the errors before a window are not known */
    /* With more values than this for each parameter, there is nothing to overfit, and stopping on
     * the few held-out rows would only add their noise to the parameters. */
    AMPLE_VALUES = 200
};

typedef struct trainer {
    uni_model *model;
    const uni_data *data;
    uni_session *session;
    uni_horizon_plan plan; /* without its windows */
    uni_shots training, validation, test;
} trainer;

/* The errors of a model on held-out windows. */
typedef struct judge {
    const trainer *trainer;
    uni_horizon *scaled, *unscaled; /* NULL if no window fits */
} judge;

typedef struct stage {
    uni_objective fit;
    judge judge;
} stage;

static size_t warmup_rows(const uni_scheme *scheme, uni_shots stretches)
{
    size_t error_lags = 0, longest = 0;
    for (size_t i = 0; scheme->method == UNI_METHOD_NARMAX && i < scheme->outputs; i++)
        error_lags = uni_max(error_lags, scheme->output_channels[i].error_lags);
    for (size_t i = 0; i < stretches.count; i++)
        longest = uni_max(longest, stretches.items[i].rows);
    return 1 + uni_scheme_memory(scheme) + uni_min(SETTLING_ROWS * error_lags, longest / 8);
}

/* Patterns are not cut, as they have no rows to spare. */
static size_t boundary(const trainer *self, size_t rows, size_t tenths)
{
    const size_t length = self->data->kind == UNI_DATA_PATTERNS ? self->data->run_starts[1] : 1;
    return uni_min(rows, uni_round_up(rows * tenths / 10, length));
}

static uni_status prepare(trainer *self, uni_pool *pool)
{
    const uni_model *model = self->model;
    const uni_scheme *scheme = model->members;
    double *weights = UNI_TAKE(pool, double, scheme->outputs);
    UNI_TRY(pool->status);
    for (size_t i = 0; i < scheme->outputs; i++) {
        const double width = model->signals.ranges[i].high - model->signals.ranges[i].low;
        weights[i] = width > 0 ? 2 / width : 1;
    }
    const bool uneven = uni_scheme_takes_uneven_steps(scheme);
    uni_shots all, rest;
    UNI_TRY(uni_shots_of_data(&all, pool, self->data, uneven ? 0 : model->dt));
    self->plan = (uni_horizon_plan){.weights = weights,
                                    .uneven = uneven,
                                    .warmup = warmup_rows(scheme, all),
                                    .corrected = self->session->options->horizon <= 1};
    const size_t rows = uni_shots_rows(all), warmup = self->plan.warmup;
    const size_t training_end = boundary(self, rows, 8), validation_end = boundary(self, rows, 9);
    UNI_TRY(
        uni_shots_split(&self->training, &rest, pool, all, (uni_parts){0, training_end, 1, 0}, 0));
    UNI_TRY(uni_shots_split(&self->validation, &rest, pool, all,
                            (uni_parts){training_end, validation_end - training_end, 1, 0},
                            warmup));
    return uni_shots_split(&self->test, &rest, pool, all, (uni_parts){validation_end, rows, 1, 0},
                           warmup);
}

/* Leaves `*horizon` NULL where held-out rows are too few for a window. */
static uni_status open_windows(uni_horizon **horizon, const trainer *self, uni_pool *pool,
                               uni_shots stretches, size_t steps, const double *weights)
{
    uni_horizon_plan plan = self->plan;
    plan.weights = weights;
    UNI_TRY(uni_shots_tile(&plan.windows, pool, stretches, plan.warmup, steps));
    const uni_status status =
        uni_horizon_create(horizon, self->model, self->data, &plan, self->session->team);
    const bool held_out = stretches.items != self->training.items;
    return held_out && status == UNI_ERR_ARGUMENT ? UNI_OK : status;
}

static uni_status open_judge(judge *self, uni_pool *pool, uni_shots stretches, size_t steps)
{
    const trainer *owner = self->trainer;
    double *ones = UNI_TAKE(pool, double, owner->model->signals.outputs);
    UNI_TRY(pool->status);
    uni_fill(owner->model->signals.outputs, 1, ones);
    UNI_TRY(open_windows(&self->scaled, owner, pool, stretches, steps, owner->plan.weights));
    return open_windows(&self->unscaled, owner, pool, stretches, steps, ones);
}

static void close_judge(judge *self)
{
    uni_horizon_free(self->scaled);
    uni_horizon_free(self->unscaled);
}

static uni_status stage_cost(void *context, const double *theta, double *cost)
{
    const uni_objective *fit = &((stage *)context)->fit;
    return fit->cost(fit->context, theta, cost);
}

static uni_status stage_normal_equations(void *context, const double *theta, double *matrix,
                                         double *gradient, double *cost)
{
    const uni_objective *fit = &((stage *)context)->fit;
    return fit->normal_equations(fit->context, theta, matrix, gradient, cost);
}

static uni_status stage_gradient(void *context, const double *theta, size_t part, size_t parts,
                                 double *gradient, double *cost)
{
    const uni_objective *fit = &((stage *)context)->fit;
    return fit->gradient(fit->context, theta, part, parts, gradient, cost);
}

static uni_status stage_validate(void *context, const double *theta, double *scaled,
                                 double *unscaled)
{
    const judge *held_out = &((stage *)context)->judge;
    uni_model_set_parameters(held_out->trainer->model, theta);
    UNI_TRY(uni_horizon_score(held_out->scaled, scaled, NULL, NULL));
    return uni_horizon_score(held_out->unscaled, unscaled, NULL, NULL);
}

static uni_status train_stage(const trainer *self, size_t steps, const uni_goal *goal,
                              double *theta, uni_outcome *outcome)
{
    UNI_SCOPED_POOL(pool);
    UNI_OWNED(uni_horizon) horizon = NULL;
    UNI_TRY(open_windows(&horizon, self, &pool, self->training, steps, self->plan.weights));
    stage context = {uni_horizon_objective(horizon), {.trainer = self}};
    uni_status status = open_judge(&context.judge, &pool, self->validation, steps);
    const bool ample = uni_horizon_values(horizon) > AMPLE_VALUES * context.fit.parameters;
    const bool watched = context.judge.scaled && (!ample || goal->target > 0);
    const uni_objective objective = {.context = &context,
                                     .parameters = context.fit.parameters,
                                     .cost = stage_cost,
                                     .normal_equations = stage_normal_equations,
                                     .gradient = stage_gradient,
                                     .validate = watched ? stage_validate : NULL};
    if (status == UNI_OK)
        status = uni_minimise(&objective, goal, self->session, theta, outcome);
    if (status == UNI_OK && context.judge.scaled)
        status = stage_validate(&context, theta, &outcome->validation, &outcome->validation_mse);
    close_judge(&context.judge);
    uni_model_set_parameters(self->model, theta);
    return status;
}

static uni_status test_error(const trainer *self, size_t steps, double *mse)
{
    UNI_SCOPED_POOL(pool);
    judge test = {.trainer = self};
    uni_status status = open_judge(&test, &pool, self->test, steps);
    *mse = NAN;
    if (status == UNI_OK && test.unscaled)
        status = uni_horizon_score(test.unscaled, mse, NULL, NULL);
    close_judge(&test);
    return status;
}

uni_status uni_train_over_horizon(uni_model *model, const uni_data *data, const uni_goal *goal,
                                  uni_session *session, uni_outcome *outcome, double *test_mse)
{
    if (session->shared)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                        "a horizon and error lags cannot be trained across processes; "
                        "use threads, or train one step ahead");
    UNI_REQUIRE(model->members->order == 0, "latent states are identified by uni_fit()");
    UNI_SCOPED_POOL(pool);
    trainer self = {.model = model, .data = data, .session = session};
    double *theta = UNI_TAKE(&pool, double, model->parameter_count);
    UNI_TRY(prepare(&self, &pool));
    uni_model_get_parameters(model, theta);

    const size_t steps = self.plan.corrected ? CORRECTED_STEPS : session->options->horizon;
    uni_goal early = *goal;
    early.target = 0;
    early.max_iterations = uni_min(goal->max_iterations - 1, EARLY_ITERATIONS - 1) + 1;
    for (size_t shorter = GROWTH; !self.plan.corrected && shorter <= steps / 2; shorter *= GROWTH)
        UNI_TRY(train_stage(&self, shorter, &early, theta, outcome));
    UNI_TRY(train_stage(&self, steps, goal, theta, outcome));
    return test_error(&self, steps, test_mse);
}
