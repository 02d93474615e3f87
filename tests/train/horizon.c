#include "support/suite.h"

#include "base/numbers.h"
#include "train/continuation.h"
#include "train/direct_start.h"
#include "train/trainer.h"

enum {
    OUTPUTS = 2,
    MOST_PARAMETERS = 128
};
static const double DT = 0.1;
static const double WEIGHTS[OUTPUTS] = {1, 0.5};

typedef struct problem {
    uni_pool pool;
    uni_data *data;
    uni_model *model;
    uni_horizon_plan plan;
    double theta[MOST_PARAMETERS];
} problem;

typedef struct variant {
    uni_method method;
    size_t order, lags, error_lags, dead_time, warmup, steps;
    bool free, corrected;
    double stiffness;
} variant;

static const variant variants[] = {
    {UNI_METHOD_MEAN, .lags = 1, .warmup = 1, .steps = 7},
    {UNI_METHOD_RK4, .lags = 1, .dead_time = 2, .warmup = 3, .steps = 60},
    {UNI_METHOD_ABM3, .lags = 1, .warmup = 3, .steps = 5},
    {UNI_METHOD_NARMAX, .lags = 2, .error_lags = 2, .warmup = 4, .steps = 9, .corrected = true},
    {UNI_METHOD_NARMAX, .lags = 3, .error_lags = 1, .warmup = 4, .steps = 60},
    {UNI_METHOD_MEAN, .order = 3, .lags = 1, .steps = 10, .free = true},
    {UNI_METHOD_MIDPOINT, .order = 2, .lags = 1, .steps = 60, .free = true},
    {UNI_METHOD_MEAN, .lags = 1, .steps = 6, .free = true},
    {UNI_METHOD_MEAN, .order = 3, .lags = 1, .steps = 9, .free = true, .stiffness = 3},
    {UNI_METHOD_HEUN3, .order = 2, .lags = 1, .steps = 60, .free = true, .stiffness = 0.5},
};
enum {
    FIRST_FREE = 5
};

static uni_approximator *random_network(size_t inputs, size_t outputs, uni_random *random)
{
    const uni_architecture architecture = {.layers = 1, .widths = {3}, .bypass = {true, true}};
    uni_approximator *network = NULL;
    assert_ok(uni_approximator_start(&network, &architecture,
                                     &(uni_sample){.inputs = inputs, .outputs = outputs}, random,
                                     NULL));
    for (size_t i = network->inner_count; i < network->parameter_count; i++)
        network->parameters[i] = 0.15 * uni_random_normal(random);
    uni_approximator_refresh(network);
    return network;
}

/* Smooth signals, with every seventh value missing. */
static uni_data *wavy_data(size_t rows)
{
    UNI_SCOPED_POOL(pool);
    double *y = UNI_TAKE(&pool, double, OUTPUTS *rows), *u = UNI_TAKE(&pool, double, rows);
    for (size_t i = 0; i < OUTPUTS * rows; i++) {
        y[i] = i % 7 == 6 ? NAN : sin(0.05 * (double)i + (double)(i % OUTPUTS));
        u[i / OUTPUTS] = cos(0.3 * (double)i);
    }
    uni_data *data = NULL;
    assert_ok(uni_data_create(&data, OUTPUTS, 1));
    assert_ok(uni_data_add_run(data, rows, DT, y, OUTPUTS, u, 1));
    assert_ok(uni_data_add_run(data, 23, DT, y, OUTPUTS, u, 1));
    return data;
}

static void set_up(problem *self, variant kind, size_t rows)
{
    *self = (problem){.data = wavy_data(rows)};
    const uni_options options = {.fixed.method = kind.method, .fixed.order = {true, kind.order}};
    uni_scheme scheme;
    assert_ok(uni_scheme_init(&scheme, &self->pool, OUTPUTS, 1, &options.fixed));
    for (size_t i = 0; i < OUTPUTS; i++)
        scheme.output_channels[i] =
            (uni_output_channel){.lags = kind.lags, .error_lags = kind.error_lags};
    scheme.input_channels[0].dead_time = kind.dead_time;
    uni_random random = uni_random_stream(3, 0);
    UNI_OWNED(uni_approximator) dynamics =
        random_network(uni_scheme_arguments(&scheme), uni_scheme_values(&scheme), &random);
    UNI_OWNED(uni_approximator) map =
        kind.order ? random_network(kind.order, OUTPUTS, &random) : NULL;
    scheme.dynamics = dynamics;
    scheme.output_map = map;
    assert_ok(uni_model_create(&self->model, &self->data->signals, DT));
    assert_ok(uni_model_add_member(self->model, &scheme));
    assert_ok(uni_model_assemble(self->model));
    uni_model_gather_parameters(self->model, self->theta);

    static const uni_scale unit[] = {{0, 1}, {0.1, 1}, {0, 2}};
    static const double jumps[] = {1, 0.5, 2};
    self->plan = (uni_horizon_plan){.weights = WEIGHTS,
                                    .warmup = kind.warmup,
                                    .corrected = kind.corrected,
                                    .stiffness = kind.stiffness,
                                    .jump_scales = jumps,
                                    .start_scales = kind.free ? unit : NULL};
    if (kind.free)
        self->plan.start_guesses = UNI_TAKE(&self->pool, double, 3 * self->data->rows);
    uni_row_ranges stretches;
    assert_ok(uni_row_ranges_of_data(&stretches, &self->pool, self->data, DT));
    assert_ok(
        uni_row_ranges_tile(&self->plan.windows, &self->pool, stretches, kind.warmup, kind.steps));
}

static void tear_down(problem *self)
{
    uni_model_free(self->model);
    uni_data_free(self->data);
    uni_pool_free(&self->pool);
}

static uni_horizon *open_horizon(problem *self, uni_team *team)
{
    uni_horizon *horizon = NULL;
    assert_ok(uni_horizon_create(&horizon, self->model, self->data, &self->plan, team));
    uni_horizon_set_noise(horizon, 0.5);
    const uni_training_problem starts = {
        .residual = UNI_RESIDUAL_HORIZON, .model = self->model, .horizons = {horizon}};
    UNI_SCOPED_OUTCOME(outcome);
    if (self->plan.start_guesses)
        assert_ok(uni_train_parameters(&starts, &(uni_goal){.projections = 40},
                                       &(uni_session){.options = uni_options_or_defaults(NULL)},
                                       &outcome));
    return horizon;
}

static double cost_along(const uni_objective *objective, const double *theta,
                         const double *direction, double distance)
{
    double moved[MOST_PARAMETERS], cost = 0;
    for (size_t i = 0; i < objective->parameters; i++)
        moved[i] = theta[i] + distance * direction[i];
    assert_ok(objective->cost(objective->context, moved, &cost));
    return cost;
}

static double matrix[MOST_PARAMETERS * MOST_PARAMETERS];

START_TEST(the_gradient_is_that_of_the_cost)
{
    problem self;
    set_up(&self, variants[_i], 100);
    uni_horizon *horizon = open_horizon(&self, NULL);
    const uni_objective objective = uni_horizon_objective(horizon);
    double gradient[MOST_PARAMETERS], alone[MOST_PARAMETERS], cost = 0, cost_alone = 0;
    assert_ok(objective.gradient(horizon, self.theta, 0, 1, alone, &cost_alone));
    assert_ok(objective.normal_equations(horizon, self.theta, matrix, gradient, &cost));
    assert_near(cost_alone, cost, 1e-12);
    for (size_t i = 0; i < objective.parameters; i++) {
        double direction[MOST_PARAMETERS] = {0};
        direction[i] = 1;
        const double h = 1e-6, ahead = cost_along(&objective, self.theta, direction, h);
        const double slope = (ahead - cost_along(&objective, self.theta, direction, -h)) / (4 * h);
        assert_near(gradient[i], slope, 1e-4 * (1 + fabs(slope)));
        assert_near(alone[i], slope, 1e-4 * (1 + fabs(slope)));
    }
    uni_horizon_free(horizon);
    tear_down(&self);
}
END_TEST

/* With the model's own outputs as data the residual is zero, so that along a direction v the cost
 * is h^2 v'J'Jv + h^3 v'J'r_vv + ... */
START_TEST(the_matrix_and_the_curvature_expand_the_cost)
{
    problem self;
    set_up(&self, variants[_i], 100);
    uni_horizon_plan whole = self.plan;
    assert_ok(uni_row_ranges_of_data(&whole.windows, &self.pool, self.data, DT));
    uni_horizon *horizon = NULL;
    assert_ok(uni_horizon_create(&horizon, self.model, self.data, &whole, NULL));
    double *outputs = UNI_TAKE(&self.pool, double, (OUTPUTS * self.data->rows)), cost = 0;
    double *track = UNI_TAKE(&self.pool, double, 3 * self.data->rows);
    assert_ok(uni_horizon_score(horizon, &cost, outputs, track));
    uni_horizon_free(horizon);
    self.plan.start_guesses = track;
    assert_ok(uni_horizon_create(&horizon, self.model, self.data, &self.plan, NULL));
    for (size_t row = 0; row < self.data->rows; row++)
        for (size_t i = 0; i < OUTPUTS; i++)
            if (!isnan(uni_row_outputs(self.data, row)[i]))
                self.data->values[row * self.data->width + 1 + i] = outputs[row * OUTPUTS + i];

    const uni_objective objective = uni_horizon_objective(horizon);
    const size_t n = objective.parameters;
    double v[MOST_PARAMETERS], gradient[MOST_PARAMETERS], projected[MOST_PARAMETERS], square = 0;
    const double h = 1e-4;
    uni_random random = uni_random_stream(5, 0);
    for (size_t i = 0; i < n; i++)
        v[i] = h * uni_random_normal(&random);
    assert_ok(objective.normal_equations(horizon, self.theta, matrix, gradient, &cost));
    for (size_t j = 0; j < n; j++)
        for (size_t i = j; i < n; i++)
            square += (i == j ? 1 : 2) * v[i] * matrix[j * n + i] * v[j];
    const double ahead = cost_along(&objective, self.theta, v, 1);
    const double behind = cost_along(&objective, self.theta, v, -1);
    assert_near((ahead + behind) / 2 / square, 1, 1e-2);
    assert_ok(objective.curvature(horizon, self.theta, v, projected));
    assert_near((ahead - behind) / 2 / uni_dot(n, v, projected), 1, 2e-2);
    uni_horizon_free(horizon);
    tear_down(&self);
}
END_TEST

START_TEST(threads_change_no_bit)
{
    problem self;
    set_up(&self, variants[_i], 4000);
    static double matrices[2][MOST_PARAMETERS * MOST_PARAMETERS];
    double gradients[2][MOST_PARAMETERS] = {{0}}, costs[2];
    for (size_t i = 0; i < 2; i++) {
        UNI_OWNED(uni_team) team = NULL;
        assert_ok(uni_team_create(&team, 1 + 2 * i));
        UNI_OWNED(uni_horizon) horizon = NULL;
        assert_ok(uni_horizon_create(&horizon, self.model, self.data, &self.plan, team));
        assert_ok(uni_horizon_objective(horizon).normal_equations(horizon, self.theta, matrices[i],
                                                                  gradients[i], &costs[i]));
    }
    assert_same_bits(matrices[0], matrices[1], sizeof matrices[0]);
    assert_same_bits(gradients[0], gradients[1], sizeof gradients[0]);
    ck_assert(costs[0] == costs[1]);
    tear_down(&self);
}
END_TEST

START_TEST(a_diverging_trial_costs_infinity)
{
    problem self;
    set_up(&self, variants[4], 100);
    uni_horizon *horizon = open_horizon(&self, NULL);
    const uni_objective objective = uni_horizon_objective(horizon);
    const double before = cost_along(&objective, self.theta, self.theta, 0);
    ck_assert(cost_along(&objective, self.theta, self.theta, 1e30) == INFINITY);
    ck_assert(cost_along(&objective, self.theta, self.theta, 0) == before);
    uni_horizon_free(horizon);
    tear_down(&self);
}
END_TEST

/* y(k+1) = pole y(k) + u(k) + e(k+1) + colour e(k) */
static uni_data *coloured_plant(double pole, double colour)
{
    enum {
        ROWS = 8000
    };
    static double y[ROWS], u[ROWS];
    uni_random random = uni_random_stream(11, 0);
    double error = 0;
    for (size_t k = 0; k + 1 < ROWS; k++) {
        u[k] = uni_random_normal(&random);
        y[k + 1] = pole * y[k] + u[k] + colour * error;
        y[k + 1] += error = uni_random_normal(&random);
    }
    uni_data *data = NULL;
    assert_ok(uni_data_create(&data, 1, 1));
    assert_ok(uni_data_add_run(data, ROWS, 1, y, 1, u, 1));
    return data;
}

/* The weights of y(k), u(k) and, with an error lag, e(k). */
static void fit_narmax(const uni_data *data, size_t error_lags, size_t horizon, double *weights)
{
    UNI_SCOPED_POOL(pool);
    UNI_SCOPED_OUTCOME(outcome);
    const uni_options options = {.fixed.method = UNI_METHOD_NARMAX, .horizon = horizon};
    uni_scheme scheme;
    assert_ok(uni_scheme_init(&scheme, &pool, 1, 1, &options.fixed));
    scheme.output_channels[0].error_lags = error_lags;
    UNI_OWNED(uni_approximator) linear = NULL;
    assert_ok(uni_approximator_start(&linear, &(uni_architecture){.family = UNI_FAMILY_LINEAR},
                                     &(uni_sample){.inputs = 2 + error_lags, .outputs = 1}, NULL,
                                     NULL));
    scheme.dynamics = linear;
    UNI_OWNED(uni_model) model = NULL;
    assert_ok(uni_model_create(&model, &data->signals, 1));
    assert_ok(uni_model_add_member(model, &scheme));
    assert_ok(uni_model_assemble(model));
    double test_mse = 0;
    assert_ok(uni_train_over_horizon(model, data, &(uni_goal){.tolerance = 1e-8},
                                     &(uni_session){.options = &options}, &outcome, &test_mse));
    assert_near(test_mse / outcome.validation_mse, 1, 0.35);
    uni_model_gather_parameters(model, weights);
}

START_TEST(moving_average_terms_remove_the_bias_of_coloured_noise)
{
    UNI_OWNED(uni_data) data = coloured_plant(0.6, 0.8);
    double weights[4];
    fit_narmax(data, 0, 0, weights);
    ck_assert_double_gt(weights[0], 0.6 + 0.1);
    fit_narmax(data, 1, 0, weights);
    assert_near(weights[0], 0.6, 0.02);
    assert_near(weights[1], 1, 0.04);
    assert_near(weights[2], 0.8, 0.04);
}
END_TEST

START_TEST(a_horizon_removes_the_bias_of_output_noise)
{
    UNI_OWNED(uni_data) data = coloured_plant(0.9, -0.9);
    double weights[3];
    fit_narmax(data, 0, 1, weights);
    ck_assert_double_lt(weights[0], 0.8);
    fit_narmax(data, 0, 200, weights);
    assert_near(weights[0], 0.9, 0.01);
}
END_TEST

START_TEST(windows_avoid_gaps_and_missing_inputs)
{
    const double t[] = {0, 1, 2, 5, 6, 7, 8, 9, 10}, u[] = {1, 1, 1, 1, 1, NAN, 1, 1, 1};
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, 1, 1));
    assert_ok(uni_data_add_stamped_run(data, UNI_COUNT(t), t, t, 1, u, 1));
    UNI_SCOPED_POOL(pool);
    uni_row_ranges stretches, windows, inside, outside;
    assert_ok(uni_row_ranges_of_data(&stretches, &pool, data, 1));
    const uni_row_range whole[] = {{0, 3}, {3, 2}, {6, 3}}, slid[] = {{0, 3}, {6, 3}};
    ck_assert_uint_eq(stretches.count, 3);
    assert_same_bits(stretches.items, whole, sizeof whole);
    assert_ok(uni_row_ranges_slide(&windows, &pool, stretches, 3, 100));
    ck_assert_uint_eq(windows.count, 2);
    assert_same_bits(windows.items, slid, sizeof slid);
    assert_ok(
        uni_row_ranges_split(&inside, &outside, &pool, stretches, (uni_parts){2, 2, 1, 0}, 1));
    const uni_row_range held[] = {{1, 2}, {3, 1}}, rest[] = {{0, 2}, {3, 1}, {4, 1}, {6, 3}};
    assert_same_bits(inside.items, held, sizeof held);
    assert_same_bits(outside.items, rest, sizeof rest);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_gradient_is_that_of_the_cost, 0, UNI_COUNT(variants));
    tcase_add_loop_test(tests, the_matrix_and_the_curvature_expand_the_cost, FIRST_FREE,
                        UNI_COUNT(variants));
    tcase_add_loop_test(tests, threads_change_no_bit, FIRST_FREE - 1, UNI_COUNT(variants) - 1);
    tcase_add_test(tests, a_diverging_trial_costs_infinity);
    tcase_add_test(tests, moving_average_terms_remove_the_bias_of_coloured_noise);
    tcase_add_test(tests, a_horizon_removes_the_bias_of_output_noise);
    tcase_add_test(tests, windows_avoid_gaps_and_missing_inputs);
}
