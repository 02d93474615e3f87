#include "truth/patterns.h"

#include "support/suite.h"
#include "support/systems.h"

#include <uni/truth.h>

static int forced_lag(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)user;
    dydt[0] = u[0] + t - y[0];
    return 0;
}

static int enzyme(double t, const double y[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = -y[0] + (y[0] + 0.5) * y[1];
    dydt[1] = (y[0] - (y[0] + 1) * y[1]) * 1e4;
    return 0;
}

static int square(double t, const double y[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = y[0] * y[0];
    return 0;
}

static int root(double t, const double y[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = -1 - sqrt(y[0]);
    return 0;
}

static int decay(double t, const double y[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = -10 * y[0];
    return 0;
}

static uni_system *boxed(size_t states, uni_rhs rhs, double low, double high)
{
    uni_system *system = NULL;
    assert_ok(uni_system_create(&system, states, rhs, NULL));
    for (size_t i = 0; i < states; i++)
        assert_ok(uni_system_set_state(system, i, NULL, low, high));
    return system;
}

START_TEST(every_kind_of_run_follows_the_exact_solution)
{
    UNI_OWNED(uni_system) system = NULL;
    assert_ok(uni_system_create_driven(&system, 1, 1, forced_lag, NULL));
    assert_ok(uni_system_set_state(system, 0, "x", -1, 1));
    assert_ok(uni_system_set_input(system, 0, "push", 2, 3));
    assert_ok(uni_system_set_time(system, 4, 5));
    const uni_pattern_plan plan = {.count = 20,
                                   .steps = 3,
                                   .dt = _i & 1 ? -0.2 : 0.2,
                                   .hold = _i & 2 ? UNI_HOLD_LINEAR : UNI_HOLD_ZERO_ORDER,
                                   .varying_inputs = _i & 4,
                                   .step_range = {0.1, _i & 8 ? 0.3 : 0}};
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_truth_patterns(&data, system, &plan, NULL, NULL));
    ck_assert(data->depends_on_time && data->runs == 20 && data->rows == 80);
    for (size_t row = 0; row < data->rows; row++) {
        const double *now = data->values + 3 * row, *next = now + 3;
        if (row % 4 == 0)
            ck_assert(now[0] >= 4 && now[0] <= 5 && fabs(now[1]) <= 1);
        if (row % 4 == 3)
            continue;
        const double h = next[0] - now[0], ramp = 1 + (_i & 2 ? (next[2] - now[2]) / h : 0);
        const double steady = now[2] + now[0] - ramp;
        assert_near(next[1], steady + ramp * h + (now[1] - steady) * exp(-h), 1e-12);
        assert_near(h, plan.dt, _i & 8 ? 0.1 : 1e-14);
        ck_assert((next[2] != now[2]) == ((_i & 6) != 0));
    }
}
END_TEST

START_TEST(samples_of_f_are_exact)
{
    UNI_OWNED(uni_system) system = pendulum_system();
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_from_system(&data, system, 0, 0, NULL));
    ck_assert(data->kind == UNI_DATA_DERIVATIVES && data->rows == 1000);
    for (size_t row = 0; row < data->rows; row++)
        assert_near(uni_row_derivative(data, row)[1], -9.81 * sin(uni_row_outputs(data, row)[0]),
                    1e-14);
}
END_TEST

START_TEST(shares_threads_and_additions_give_the_same_patterns)
{
    UNI_OWNED(uni_system) system = driven_pendulum_system();
    UNI_OWNED(uni_team) team = NULL;
    assert_ok(uni_team_create(&team, 3));
    uni_pattern_plan plan = {.count = 300, .steps = 1, .dt = 0.1, .sampling = (uni_sampling)_i};
    UNI_OWNED(uni_data) all = NULL;
    assert_ok(uni_truth_patterns(&all, system, &plan, team, NULL));
    UNI_OWNED(uni_data) share = NULL;
    plan.count = 50;
    plan.stride = 3;
    for (plan.first = 1; plan.first < 300; plan.first += 150)
        assert_ok(uni_truth_patterns(&share, system, &plan, NULL, NULL));
    for (size_t p = 0; p < 100; p++)
        assert_same_bits(share->values + 8 * p, all->values + 8 * (1 + 3 * p), 8 * sizeof(double));
}
END_TEST

/* The share of a 10 x 10 grid that 200 points leave empty. By chance it is exp(-2). */
static double empty_share(size_t stride)
{
    UNI_OWNED(uni_system) system = boxed(2, van_der_pol_rhs, 0, 10);
    double empty = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        const uni_pattern_plan plan = {.count = 200, .stride = stride, .seed = seed};
        UNI_OWNED(uni_data) data = NULL;
        assert_ok(uni_truth_patterns(&data, system, &plan, NULL, NULL));
        bool hit[100] = {0};
        for (size_t row = 0; row < data->rows; row++) {
            const double *y = uni_row_outputs(data, row);
            hit[10 * (int)y[0] + (int)y[1]] = true;
        }
        for (size_t cell = 0; cell < 100; cell++)
            empty += !hit[cell];
    }
    return empty / 2000;
}

START_TEST(a_prefix_fills_the_box_and_no_stride_clusters)
{
    ck_assert_double_lt(empty_share(1), 0.02);
    for (size_t stride = 2; stride <= 17; stride++)
        ck_assert_double_lt(empty_share(stride), 1.15 * exp(-2));
}
END_TEST

START_TEST(a_stiff_system_has_patterns_forward_only)
{
    UNI_OWNED(uni_system) system = boxed(2, enzyme, 0, 1);
    uni_pattern_plan plan = {.count = 40, .steps = 1, .dt = 0.5};
    uni_pattern_report report;
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_truth_patterns(&data, system, &plan, NULL, &report));
    ck_assert(report.implicit == 40 && report.redrawn == 0);
    for (size_t row = 1; row < data->rows; row += 2) {
        const double *y = uni_row_outputs(data, row);
        assert_near(y[1], y[0] / (y[0] + 1), 1e-4);
    }
    plan.dt = -0.5;
    assert_fails(uni_truth_patterns(&data, system, &plan, NULL, NULL), UNI_ERR_DIVERGED,
                 "no usable backward map");
    ck_assert_uint_eq(data->runs, 40);
}
END_TEST

START_TEST(a_finite_backward_map_may_still_be_unusable)
{
    UNI_OWNED(uni_system) system = boxed(1, decay, -1, 1);
    UNI_OWNED(uni_data) data = NULL;
    assert_fails(uni_data_from_system(&data, system, -1, 1, NULL), UNI_ERR_DIVERGED,
                 "stretches the range of y1");
    assert_ok(uni_data_from_system(&data, system, -0.1, 1, NULL));
}
END_TEST

START_TEST(a_few_failing_paths_are_replaced)
{
    UNI_OWNED(uni_system) system = boxed(1, _i ? root : square, 0, 1.1);
    uni_pattern_plan plan = {.count = 100, .steps = 1, .dt = _i ? 0.1 : 1};
    uni_pattern_report report;
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_truth_patterns(&data, system, &plan, NULL, &report));
    ck_assert(data->runs == 100 && report.redrawn >= 8 && report.redrawn <= 13);
    for (size_t row = 0; row < data->rows; row++)
        assert_near(uni_row_outputs(data, row)[0], 50, 50);
    plan.dt *= 6;
    assert_fails(uni_truth_patterns(&data, system, &plan, NULL, NULL), UNI_ERR_DIVERGED,
                 "shorten it or narrow the ranges");
}
END_TEST

START_TEST(bad_input_is_named)
{
    UNI_OWNED(uni_system) system = boxed(1, root, -0.001, 10);
    UNI_OWNED(uni_data) data = NULL;
    uni_pattern_plan plan = {.count = 10};
    assert_ok(uni_truth_patterns(&data, system, &plan, NULL, NULL));
    plan.count = 100000;
    assert_fails(uni_truth_patterns(&data, system, &plan, NULL, NULL), UNI_ERR_CALLBACK,
                 "the derivative of y1 is NaN at t = 0, y1 = -");
    ck_assert_uint_eq(data->rows, 10);
    assert_fails(uni_data_from_system(&data, system, 0, 1, NULL), UNI_ERR_ARGUMENT, "not zero");
    assert_fails(uni_data_from_system(&data, system, 1, SIZE_MAX, NULL), UNI_ERR_MEMORY,
                 "patterns");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_kind_of_run_follows_the_exact_solution, 0, 16);
    tcase_add_test(tests, samples_of_f_are_exact);
    tcase_add_loop_test(tests, shares_threads_and_additions_give_the_same_patterns, 0, 2);
    tcase_add_test(tests, a_prefix_fills_the_box_and_no_stride_clusters);
    tcase_add_test(tests, a_stiff_system_has_patterns_forward_only);
    tcase_add_test(tests, a_finite_backward_map_may_still_be_unusable);
    tcase_add_loop_test(tests, a_few_failing_paths_are_replaced, 0, 2);
    tcase_add_test(tests, bad_input_is_named);
}
