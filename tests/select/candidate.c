/* The parts of the search that change a model's form, but not what it does. */
#include "select/fit_logs.h"

#include "base/numbers.h"
#include "select/logs/candidate.h"
#include "select/logs/stability.h"

typedef struct candidate_fixture {
    uni_data *data;
    uni_prepared_log prepared;
    uni_fold fold;
    uni_candidate parent, child;
} candidate_fixture;

static void release_fixture(candidate_fixture *self)
{
    uni_candidate_release(&self->parent);
    uni_candidate_release(&self->child);
    uni_prepared_log_release(&self->prepared);
    uni_data_free(self->data);
}

static const uni_candidate_budget BUDGET = {.iterations = 8, .work = INFINITY, .rows = SIZE_MAX};

static void train_parent(candidate_fixture *self, uni_proposal proposal)
{
    self->data = log_of((plant){saturation, 300, 5, .feedthrough = 0.3, .noise = 0.01}, 1);
    assert_ok(uni_prepared_log_init(&self->prepared, self->data, uni_options_or_defaults(NULL)));
    self->prepared.feedthrough = true;
    proposal.log = &self->prepared;
    self->fold = (uni_fold){.training = self->prepared.stretches};
    self->parent = (uni_candidate){
        .fold = &self->fold, .proposal = proposal, .random = uni_random_stream(1, 0)};
    self->child = self->parent;
    assert_ok(uni_candidate_start(&self->parent, &BUDGET));
    assert_ok(uni_candidate_train(&self->parent, &BUDGET));
}

enum {
    STEPS = 30
};

/* From the state of rest. */
static void respond(const uni_model *model, double path[STEPS + 1])
{
    double u[STEPS + 1];
    for (size_t k = 0; k <= STEPS; k++)
        u[k] = 0.5 * sin((double)k);
    assert_ok(uni_simulate(model, 1, STEPS, (double[]){0}, u, path, NULL));
}

static const struct {
    uni_family family;
    size_t size;
    bool deeper;
} growths[] = {
    {UNI_FAMILY_MLP, 3, false}, {UNI_FAMILY_MLP, 3, true}, {UNI_FAMILY_POLYNOMIAL, 3, true}};

START_TEST(a_grown_model_begins_as_its_parent)
{
    __attribute__((cleanup(release_fixture))) candidate_fixture pair = {0};
    const uni_family family = growths[_i].family;
    uni_proposal proposal = uni_linear_states(NULL, 2);
    proposal.structure.architecture = uni_sized(family, growths[_i].size);
    proposal.structure.output_map = uni_sized(family, 2);
    train_parent(&pair, proposal);
    pair.child.proposal = uni_proposal_enlarge(pair.parent.proposal, growths[_i].deeper);
    ck_assert(uni_candidate_may_grow(&pair.parent, &pair.child.proposal));
    assert_ok(uni_candidate_grow(&pair.child, &pair.parent));
    ck_assert_uint_gt(pair.child.model->parameter_count, pair.parent.model->parameter_count);

    double before[STEPS + 1], after[STEPS + 1];
    respond(pair.parent.model, before);
    respond(pair.child.model, after);
    for (size_t k = 0; k <= STEPS; k++)
        assert_near(after[k], before[k], 1e-10);
}
END_TEST

START_TEST(a_polynomial_has_terms_only_in_what_it_may_read)
{
    __attribute__((cleanup(release_fixture))) candidate_fixture pair = {0};
    uni_proposal proposal = uni_linear_states(NULL, 4);
    proposal.structure.architecture = uni_sized(UNI_FAMILY_POLYNOMIAL, 3);
    proposal.structure.nonlinear_states = 2;
    proposal.structure.input_affine = _i;
    train_parent(&pair, proposal);
    /* The monomials of degree 2 and 3 in two variables, or with the input in three. */
    ck_assert_uint_eq(pair.parent.model->members->dynamics->features, _i ? 3 + 4 : 6 + 10);
}
END_TEST

START_TEST(the_norm_of_a_power_is_that_of_its_slowest_mode)
{
    double powers[4 * 7] = {0.9, 0, 0, 0.5};
    assert_near(uni_log_norm_of_power(2, 6, powers, NULL), 64 * log(0.9), 1e-12);
}
END_TEST

/* With the stability prior, whitened errors and Huber's loss all at work. */
START_TEST(the_gradient_of_the_cost_matches_differences)
{
    __attribute__((cleanup(release_fixture))) candidate_fixture pair = {0};
    uni_proposal proposal = uni_linear_states(NULL, _i ? 2 : 0);
    proposal.structure.method = _i ? UNI_METHOD_MEAN : UNI_METHOD_NARMAX;
    uni_set_common(&proposal.structure, UNI_OUTPUT_LAGS, _i ? 0 : 3);
    proposal.whitened = _i;
    train_parent(&pair, proposal);
    uni_model *model = pair.parent.model;
    UNI_SCOPED_POOL(pool);
    uni_horizon_plan plan;
    uni_stability_prior prior;
    assert_ok(uni_candidate_plan(&plan, &pool, &pair.parent, 32, SIZE_MAX));
    assert_ok(uni_stability_prior_init(&prior, &pool, model->members, 1, 0, 4));
    prior.weight = 0.3;
    plan.prior = uni_stability_residual;
    plan.prior_context = &prior;
    plan.robust_limit = sqrt(pair.parent.fit);
    UNI_OWNED(uni_horizon) horizon = NULL;
    assert_ok(uni_horizon_create(&horizon, model, pair.prepared.data, &plan, NULL));
    const uni_objective objective = uni_horizon_objective(horizon);
    double theta[32], gradient[32], cost, above, below;
    uni_model_gather_parameters(model, theta);
    assert_ok(objective.gradient(horizon, theta, 0, 1, gradient, &cost));
    ck_assert_double_gt(uni_stability_residual(&prior, NULL), 0.01);
    for (size_t p = 0; p < model->parameter_count; p++) {
        const double h = 1e-6;
        theta[p] += h;
        assert_ok(objective.cost(horizon, theta, &above));
        theta[p] -= 2 * h;
        assert_ok(objective.cost(horizon, theta, &below));
        theta[p] += h;
        assert_near(2 * gradient[p], (above - below) / (2 * h), 1e-5 * (1 + fabs(gradient[p])));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_norm_of_a_power_is_that_of_its_slowest_mode);
    tcase_add_loop_test(tests, the_gradient_of_the_cost_matches_differences, 0, 2);
    tcase_add_loop_test(tests, a_grown_model_begins_as_its_parent, 0, UNI_COUNT(growths));
    tcase_add_loop_test(tests, a_polynomial_has_terms_only_in_what_it_may_read, 0, 2);
}
