/* Training across ranks, with threads as the processes. */
#include "base/numbers.h"
#include "data/system.h"
#include "model/model.h"
#include "optimise/problems.h"
#include "select/tolerance/shared_region.h"
#include "support/systems.h"

#include <pthread.h>
#include <stdio.h>
#include <uni/uni.h>

enum {
    RANKS = 3
};

typedef struct rank {
    uni_options options;
    const uni_system *system;
    uni_data *data;
    uni_model *model;
    uni_status status;
    char message[UNI_MESSAGE_SIZE];
    const double *values;
    size_t count;
    long calls; /* of f */
    uni_region region;
    uni_pool pool;
} rank;

static rank ranks[RANKS];
static pthread_barrier_t barrier;

/* Fails on all ranks if their lengths differ, which MPI would not forgive. */
static int sum_over_ranks(size_t count, double values[], void *user)
{
    rank *self = user;
    self->values = values;
    self->count = count;
    UNI_SCOPED_POOL(pool);
    double *sums = UNI_TAKE(&pool, double, count);
    pthread_barrier_wait(&barrier);
    bool alike = true;
    for (size_t r = 0; r < RANKS; r++)
        alike &= ranks[r].count == count;
    for (size_t r = 0; alike && r < RANKS; r++)
        for (size_t i = 0; i < count; i++)
            sums[i] += ranks[r].values[i];
    pthread_barrier_wait(&barrier);
    uni_copy(count, sums, values);
    return alike ? 0 : 99;
}

static void *work(void *argument)
{
    rank *self = argument;
    self->status = self->data ? uni_train(&self->model, self->data, &self->options)
                              : uni_learn(&self->model, self->system, 0.1, &self->options);
    snprintf(self->message, sizeof self->message, "%s", uni_last_error());
    return NULL;
}

static void prepare(const uni_options *options, const uni_system *system, const uni_data *patterns)
{
    for (size_t r = 0; r < RANKS; r++) {
        ranks[r] = (rank){.options = *options, .system = system};
        assert_ok(
            uni_options_set_reduction(&ranks[r].options, r, RANKS, sum_over_ranks, &ranks[r]));
        if (!patterns)
            continue;
        const size_t bounds[RANKS + 1] = {0, 7, patterns->runs / 3, patterns->runs};
        const size_t row = 2 * bounds[r], ld = 2 * patterns->width;
        assert_ok(uni_data_create(&ranks[r].data, 2, 1));
        assert_ok(uni_data_add_patterns(
            ranks[r].data, bounds[r + 1] - bounds[r], 0.1, uni_row_outputs(patterns, row),
            uni_row_outputs(patterns, row + 1), ld, uni_row_inputs(patterns, row), ld));
    }
}

static void run_each(void *(*job)(void *))
{
    pthread_t threads[RANKS];
    pthread_barrier_init(&barrier, NULL, RANKS);
    for (size_t r = 0; r < RANKS; r++)
        ck_assert_int_eq(pthread_create(&threads[r], NULL, job, &ranks[r]), 0);
    for (size_t r = 0; r < RANKS; r++) {
        pthread_join(threads[r], NULL);
        uni_data_free(ranks[r].data);
    }
    pthread_barrier_destroy(&barrier);
}

static void run_ranks(void)
{
    run_each(work);
}

static void compare_and_free(const uni_model *alone)
{
    const double *expected = alone->members[0].dynamics->parameters;
    for (size_t r = RANKS; r-- > 0;) {
        ck_assert_msg(ranks[r].status == UNI_OK, "%s", ranks[r].message);
        const uni_model *model = ranks[r].model;
        const double *parameters = model->members[0].dynamics->parameters;
        ck_assert_uint_eq(model->parameter_count, alone->parameter_count);
        assert_same_bits(parameters, ranks[0].model->members[0].dynamics->parameters,
                         alone->parameter_count * sizeof(double));
        assert_same_bits(model->signals.ranges, alone->signals.ranges, 3 * sizeof(uni_range));
        for (size_t i = 0; i < alone->parameter_count; i++)
            assert_near(parameters[i], expected[i], 1e-6);
        const double error = uni_model_figure(alone, UNI_FIGURE_TEST_MSE);
        assert_near(uni_model_figure(model, UNI_FIGURE_TEST_MSE), error, 1e-5 * error);
        ck_assert_int_eq(!model->backward, !alone->backward);
        uni_model_free(ranks[r].model);
    }
}

START_TEST(the_ranks_give_the_model_of_one)
{
    const bool drawn = _i % 2;
    UNI_OWNED(uni_system) system = driven_pendulum_system();
    UNI_OWNED(uni_data) patterns = drawn ? NULL : map_patterns(2003, 0);
    UNI_OWNED(uni_options) options = small_options(8, 6);
    UNI_OWNED(uni_model) alone = NULL;
    assert_ok(uni_options_set_forward_only(options, 0));
    assert_ok(uni_options_set_method(options, _i / 2 == 1 ? UNI_METHOD_RK4 : UNI_METHOD_MEAN));
    assert_ok(
        uni_options_set_optimiser(options, _i / 2 == 2 ? UNI_OPTIMISER_ADAM : UNI_OPTIMISER_AUTO));
    assert_ok(drawn ? uni_learn(&alone, system, 0.1, options)
                    : uni_train(&alone, patterns, options));
    prepare(options, system, patterns);
    run_ranks();
    compare_and_free(alone);
}
END_TEST

START_TEST(ranks_that_grow_a_network_agree)
{
    UNI_OWNED(uni_system) system = van_der_pol_system();
    UNI_OWNED(uni_options) options = small_options(0, 0);
    prepare(options, system, NULL);
    run_ranks();
    for (size_t r = RANKS; r-- > 0;) {
        ck_assert_int_eq(uni_model_stop_reason(ranks[r].model), UNI_STOP_TARGET);
        ck_assert(uni_model_figure(ranks[r].model, UNI_FIGURE_TEST_MSE) ==
                  uni_model_figure(ranks[0].model, UNI_FIGURE_TEST_MSE));
        uni_model_free(ranks[r].model);
    }
}
END_TEST

static int fail_in_the_end(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)t, (void)y, (void)u;
    dydt[0] = dydt[1] = 0;
    return user && --*(int *)user < 0;
}

/* In its arguments, at its first pattern, and in the middle of training. */
START_TEST(a_failure_on_one_rank_ends_all)
{
    UNI_OWNED(uni_data) patterns = map_patterns(300, 0);
    UNI_OWNED(uni_options) options = small_options(5, 20);
    assert_ok(uni_options_set_known_part(options, "nothing", fail_in_the_end, NULL));
    prepare(options, NULL, patterns);
    int calls = _i == 1 ? 0 : 500;
    ranks[1].options.fixed.known_part.user = &calls;
    ranks[1].options.members = _i == 0 ? 2 : 0;
    run_ranks();
    for (size_t r = 0; r < RANKS; r++) {
        ck_assert_int_eq(ranks[r].status, _i == 0 ? UNI_ERR_ARGUMENT : UNI_ERR_CALLBACK);
        ck_assert_msg((r == 1) == !strstr(ranks[r].message, "rank 1 failed"), "%s",
                      ranks[r].message);
        ck_assert_ptr_null(ranks[r].model);
    }
}
END_TEST

static int cancel_late(const char *stage, double fraction, double error, void *user)
{
    (void)stage, (void)fraction, (void)error;
    return --*(int *)user < 0;
}

START_TEST(one_rank_cancels_for_all)
{
    UNI_OWNED(uni_data) patterns = map_patterns(300, 0);
    UNI_OWNED(uni_options) options = small_options(5, 20);
    prepare(options, NULL, patterns);
    int calls = 3;
    assert_ok(uni_options_set_progress(&ranks[2].options, cancel_late, &calls));
    run_ranks();
    for (size_t r = 0; r < RANKS; r++) {
        ck_assert_int_eq(uni_model_stop_reason(ranks[r].model), UNI_STOP_CANCELLED);
        uni_model_free(ranks[r].model);
    }
}
END_TEST

START_TEST(ranks_that_differ_are_refused)
{
    UNI_OWNED(uni_data) patterns = map_patterns(300, 0);
    UNI_OWNED(uni_options) options = small_options(5, 20);
    prepare(options, NULL, patterns);
    ranks[2].options.fixed.architecture.widths[0] += _i == 0;
    ranks[2].options.seed += _i == 1;
    for (size_t r = 0; _i == 2 && r < RANKS; r++)
        ranks[r].options.horizon = 2;
    run_ranks();
    for (size_t r = 0; r < RANKS; r++)
        ck_assert_msg(ranks[r].status != UNI_OK &&
                          strstr(ranks[r].message, _i == 2 ? "across ranks" : "same options"),
                      "%s", ranks[r].message);
}
END_TEST

enum {
    STATES = 2400
};

/* 2 A -> B, fast enough to be stiff. */
static int react(double t, const double y[], double dydt[], void *user)
{
    (void)t;
    ((rank *)user)->calls++;
    dydt[0] = -1000 * y[0] * y[0];
    dydt[1] = 500 * y[0] * y[0];
    return 0;
}

static struct {
    uni_system *systems[RANKS];
    uni_options *options;
    double states[STATES][2];
} reaction;

/* A falls through three decades. Rank 0 has no states, and the others have one end each. */
static void prepare_reaction(void)
{
    for (size_t p = 0; p < STATES; p++) {
        reaction.states[p][0] = pow(10, -3.0 * (double)p / STATES);
        reaction.states[p][1] = 1 + 0.5 * sin((double)p);
    }
    assert_ok(uni_options_create(&reaction.options));
    assert_ok(uni_options_set(reaction.options, "effort", "0.01"));
    assert_ok(uni_options_set(reaction.options, "hidden", "2"));
    assert_ok(uni_options_set_method(reaction.options, UNI_METHOD_MEAN));
    prepare(reaction.options, NULL, NULL);
    assert_ok(uni_options_set_states(reaction.options, 2, 0, STATES, NULL, *reaction.states, NULL));
    const size_t bounds[RANKS + 1] = {0, 0, STATES / 4, STATES};
    for (size_t r = 0; r < RANKS; r++) {
        assert_ok(uni_system_create(&reaction.systems[r], 2, react, &ranks[r]));
        ranks[r].system = reaction.systems[r];
        if (r > 0)
            ranks[r].options.tolerance =
                (uni_tolerance_options){.states = 2,
                                        .count = bounds[r + 1] - bounds[r],
                                        .points = reaction.states[bounds[r]]};
    }
}

static void release_reaction(void)
{
    for (size_t r = 0; r < RANKS; r++) {
        uni_model_free(UNI_MOVE(ranks[r].model));
        uni_system_free(UNI_MOVE(reaction.systems[r]));
    }
    uni_options_free(UNI_MOVE(reaction.options));
}

static void assert_same_file(const uni_model *model, const uni_model *expected)
{
    char *texts[2] = {0};
    assert_ok(uni_model_to_text(&texts[0], model));
    assert_ok(uni_model_to_text(&texts[1], expected));
    ck_assert(strcmp(texts[0], texts[1]) == 0);
    uni_text_free(texts[0]);
    uni_text_free(texts[1]);
}

/* With perceptrons, with a family that has a shape of its own, and with states that are drawn. */
START_TEST(a_tolerance_gives_the_model_of_one_rank_with_all_states)
{
    prepare_reaction();
    for (size_t r = 0; r <= RANKS; r++) {
        uni_options *options = r < RANKS ? &ranks[r].options : reaction.options;
        options->fixed.architecture.family = _i == 1 ? UNI_FAMILY_POLYNOMIAL : UNI_FAMILY_AUTO;
        options->fixed.architecture.layers = _i != 1;
        if (_i == 2) {
            options->tolerance = (uni_tolerance_options){.relative = 1e-3};
            options->patterns = STATES;
        }
    }
    for (size_t i = 0; _i == 2 && i < 2 * (size_t)RANKS; i++)
        assert_ok(uni_system_set_state(reaction.systems[i / 2], i % 2, NULL, 0.001, 1));
    UNI_OWNED(uni_model) alone = NULL;
    assert_ok(uni_learn(&alone, reaction.systems[0], 0.1, reaction.options));
    ck_assert_uint_gt(uni_model_local_count(alone), 1);
    const long calls_alone = ranks[0].calls;
    ranks[0].calls = 0;
    run_ranks();
    long calls = 0;
    for (size_t r = 0; r < RANKS; r++) {
        ck_assert_msg(ranks[r].status == UNI_OK, "%s", ranks[r].message);
        alone->report.figures[UNI_FIGURE_SECONDS] =
            uni_model_figure(ranks[0].model, UNI_FIGURE_SECONDS);
        assert_same_file(ranks[r].model, alone);
        ck_assert_int_gt(ranks[r].calls, calls_alone / 100);
        calls += ranks[r].calls;
    }
    ck_assert_int_lt(calls, calls_alone + calls_alone / 20);
    release_reaction();
}
END_TEST

static int unbind_late(const char *stage, double fraction, double error, void *user)
{
    if (cancel_late(stage, fraction, error, user))
        reaction.systems[1]->rhs.free_rhs = NULL;
    return 0;
}

/* In its options, in the true steps, and in training a leaf. */
START_TEST(a_failure_on_one_rank_ends_the_search_on_all)
{
    prepare_reaction();
    ranks[1].options.members = _i == 0 ? 2 : 0;
    int calls = _i - 1;
    assert_ok(uni_options_set_progress(&ranks[1].options, unbind_late, &calls));
    run_ranks();
    for (size_t r = 0; r < RANKS; r++) {
        ck_assert_int_eq(ranks[r].status, _i == 0 ? UNI_ERR_ARGUMENT : UNI_ERR_CALLBACK);
        ck_assert((r == 1) == !strstr(ranks[r].message, "rank 1 failed"));
    }
    release_reaction();
}
END_TEST

START_TEST(one_rank_cancels_the_search_for_all)
{
    prepare_reaction();
    int calls = _i;
    assert_ok(uni_options_set_progress(&ranks[2].options, cancel_late, &calls));
    run_ranks();
    for (size_t r = 0; r < RANKS; r++) {
        ck_assert_int_eq(ranks[r].status, _i == 0 ? UNI_ERR_CANCELLED : UNI_OK);
        if (_i > 0) {
            ck_assert_int_eq(uni_model_stop_reason(ranks[r].model), UNI_STOP_CANCELLED);
            assert_same_file(ranks[r].model, ranks[0].model);
        }
    }
    release_reaction();
}
END_TEST

START_TEST(ranks_that_differ_in_the_problem_are_refused)
{
    static const char *const messages[] = {"same options", "absolute tolerances", "their system",
                                           "having inputs", "no rank has any"};
    prepare_reaction();
    uni_tolerance_options *last = &ranks[2].options.tolerance;
    last->relative = _i == 0 ? 1e-4 : 0;
    last->absolute = _i == 1 ? 1e-6 : 0;
    if (_i == 2)
        assert_ok(uni_system_set_state(reaction.systems[1], 0, NULL, 0, 1));
    last->timed = _i == 3;
    for (size_t r = 1; _i == 4 && r < RANKS; r++)
        ranks[r].options.tolerance.count = 0;
    run_ranks();
    for (size_t r = 0; r < RANKS; r++)
        ck_assert_msg(ranks[r].status == UNI_ERR_ARGUMENT && strstr(ranks[r].message, messages[_i]),
                      "%s", ranks[r].message);
    release_reaction();
}
END_TEST

static void *gather(void *argument)
{
    rank *self = argument;
    uni_session session = {.options = &self->options, .shared = true};
    self->status = uni_region_share(&self->region, &self->pool, self->system, 0.1, &session);
    return NULL;
}

/* B tells the rank that a state came from. */
START_TEST(too_many_states_are_thinned_on_the_ranks_that_have_most)
{
    const size_t counts[RANKS] = {150000, 1000, 120000}, kept[RANKS] = {99500, 1000, 99500};
    prepare_reaction();
    for (size_t r = 0; r < RANKS; r++) {
        double *points = UNI_TAKE(&ranks[r].pool, double, 2 * counts[r]);
        uni_fill(2 * counts[r], (double)r, points);
        ranks[r].options.tolerance =
            (uni_tolerance_options){.states = 2, .count = counts[r], .points = points};
    }
    run_each(gather);
    for (size_t r = 0; r < RANKS; r++) {
        assert_ok(ranks[r].status);
        size_t found = 0;
        for (size_t p = 0; p < ranks[r].region.count; p++)
            found += ranks[r].region.points[2 * p + 1] == (double)r;
        ck_assert_uint_eq(found, kept[r]);
        uni_pool_free(&ranks[r].pool);
    }
    release_reaction();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_ranks_give_the_model_of_one, 0, 6);
    tcase_add_test(tests, ranks_that_grow_a_network_agree);
    tcase_add_loop_test(tests, a_failure_on_one_rank_ends_all, 0, 3);
    tcase_add_test(tests, one_rank_cancels_for_all);
    tcase_add_loop_test(tests, ranks_that_differ_are_refused, 0, 3);
    tcase_add_loop_test(tests, a_tolerance_gives_the_model_of_one_rank_with_all_states, 0, 3);
    tcase_add_loop_test(tests, a_failure_on_one_rank_ends_the_search_on_all, 0, 3);
    tcase_add_loop_test(tests, one_rank_cancels_the_search_for_all, 0, 2);
    tcase_add_loop_test(tests, ranks_that_differ_in_the_problem_are_refused, 0, 5);
    tcase_add_test(tests, too_many_states_are_thinned_on_the_ranks_that_have_most);
}
