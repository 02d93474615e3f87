/* Runs and patterns are stored as given, and bad ones are refused whole. */
#include "data/data.h"
#include "base/random.h"
#include "data/system.h"
#include "support/suite.h"
#include "support/systems.h"

START_TEST(a_view_into_a_wider_matrix_is_packed)
{
    const double table[] = {1, 2, 10, -1, 3, NAN, 20, -1, 5, 6, 30, -1};
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, 2, 1));
    assert_ok(uni_data_add_run(data, 3, 0.5, table, 4, table + 2, 4));
    size_t rows = 0;
    const double *run = uni_data_run_values(data, 0, &rows);
    const double expected[] = {0, 1, 2, 10, 0.5, 3, NAN, 20, 1, 5, 6, 30};
    ck_assert_uint_eq(rows, 3);
    assert_same_bits(run, expected, sizeof expected);
    ck_assert(data->signals.ranges[1].low == 2 && data->signals.ranges[1].high == 6);
    ck_assert_ptr_null(uni_data_run_values(data, 1, &rows));
}
END_TEST

START_TEST(a_run_is_continued_row_by_row)
{
    enum {
        ROWS = 5000
    };
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, 1, 1));
    const double zero = 0;
    assert_fails(uni_data_continue_run(data, 1, &zero, &zero, 1, &zero, 1), UNI_ERR_ARGUMENT,
                 "no run to continue");
    for (int run = 0; run < 2; run++)
        assert_ok(uni_data_add_run(data, 1, 1, &zero, 1, &zero, 1));
    assert_fails(uni_data_continue_run(data, 1, &zero, &zero, 1, &zero, 1), UNI_ERR_ARGUMENT,
                 "row 1 repeats");
    bool right = true;
    for (size_t k = 1; k < ROWS; k++) {
        const double row[] = {(double)k, 2 * (double)k, -(double)k};
        right &= uni_data_continue_run(data, 1, row, row + 1, 1, row + 2, 1) == UNI_OK;
    }
    size_t rows = 0;
    const double *run = uni_data_run_values(data, 1, &rows);
    ck_assert(uni_data_run_count(data) == 2 && rows == ROWS && (uintptr_t)data->values % 64 == 0);
    for (size_t k = 0; k < ROWS; k++, run += 3)
        right &= run[0] == (double)k && run[1] == 2 * run[0] && run[2] == -run[0];
    ck_assert(right && data->signals.ranges[1].low == 1 - ROWS);
}
END_TEST

START_TEST(patterns_are_runs_of_one_step)
{
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, 1, 1));
    assert_ok(uni_data_add_patterns(data, 2, 0.1, (double[]){1, 2}, (double[]){3, 4}, 1,
                                    (double[]){5, 6}, 1));
    const double expected[] = {0, 2, 6, 0.1, 4, 6};
    ck_assert_uint_eq(uni_data_run_count(data), 2);
    assert_same_bits(uni_data_run_values(data, 1, NULL), expected, sizeof expected);
    ck_assert_double_eq(data->signals.ranges[0].high, 2);
    assert_fails(uni_data_add_derivatives(data, 1, expected, expected, 1, expected, 1),
                 UNI_ERR_ARGUMENT, "cannot be mixed");
}
END_TEST

START_TEST(derivatives_follow_their_state)
{
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, 2, 0));
    assert_ok(uni_data_add_derivatives(data, 2, (double[]){1, 2, 3, 4}, (double[]){5, 6, 7, 8}, 2,
                                       NULL, 0));
    ck_assert(uni_row_outputs(data, 1)[0] == 3 && uni_row_derivative(data, 1)[1] == 8);
}
END_TEST

START_TEST(bad_rows_are_named_and_nothing_is_added)
{
    const double y[] = {1, 2, INFINITY};
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, 1, 0));
    assert_ok(uni_data_set_output_name(data, 0, "level"));
    assert_fails(uni_data_add_run(data, 3, 1, y, 1, NULL, 0), UNI_ERR_ARGUMENT,
                 "'level' is inf in row 3");
    assert_fails(uni_data_add_run(data, 2, 0, y, 1, NULL, 0), UNI_ERR_ARGUMENT, "step is 0");
    assert_fails(uni_data_add_run(data, 2, 1, y, 0, NULL, 0), UNI_ERR_ARGUMENT, "leading");
    assert_fails(uni_data_add_stamped_run(data, 2, (double[]){4, 4}, y, 1, NULL, 0),
                 UNI_ERR_ARGUMENT, "row 2 repeats");
    assert_fails(uni_data_add_stamped_run(data, 2, (double[]){4, 3}, y, 1, NULL, 0),
                 UNI_ERR_ARGUMENT, "row 2 is earlier");
    assert_fails(uni_data_add_run(data, (size_t)1 << 50, 1, y, 1, NULL, 0), UNI_ERR_MEMORY, "GB");
    assert_fails(uni_data_set_input_name(data, 0, "u"), UNI_ERR_ARGUMENT, "0 inputs");
    ck_assert_uint_eq(uni_data_run_count(data), 0);
}
END_TEST

START_TEST(the_usual_step_ignores_gaps_and_rounding)
{
    double t[100], y[100] = {0}, dt = 0;
    for (size_t k = 0; k < 100; k++)
        t[k] = 1000 + 0.1 * (double)(k + (k > 50 ? 17 : 0));
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, 1, 0));
    assert_ok(uni_data_add_stamped_run(data, 100, t, y, 1, NULL, 0));
    assert_ok(uni_data_usual_step(data, &dt));
    ck_assert_double_eq(dt, 0.1);
}
END_TEST

START_TEST(the_usual_step_of_working_days_is_a_day)
{
    enum {
        ROWS = 20000
    };
    static double t[ROWS];
    for (size_t k = 1; k < ROWS; k++)
        t[k] = t[k - 1] + (k % 5 == (size_t)_i ? 3 : 1);
    double dt = 0;
    size_t gaps = 0, uneven = 0;
    assert_ok(uni_stamps_spacing(ROWS, t, &dt, &gaps, &uneven));
    ck_assert(dt == 1 && gaps == ROWS / 5 - (_i == 0) && uneven == 0);
}
END_TEST

START_TEST(seconds_since_1970_give_the_step_as_it_would_be_typed)
{
    const double step = (double[]){0.001, 0.01, 0.025, 0.1, 3600, 604800}[_i];
    double t[300], dt = 0;
    size_t gaps = 0, uneven = 0;
    for (size_t k = 0; k < 300; k++)
        t[k] = 1.7e9 + step * (double)k;
    assert_ok(uni_stamps_spacing(300, t, &dt, &gaps, &uneven));
    ck_assert_double_eq(dt, step);
    t[7] = NAN;
    assert_fails(uni_stamps_spacing(300, t, &dt, &gaps, &uneven), UNI_ERR_ARGUMENT, "row 8 is nan");
}
END_TEST

START_TEST(rounded_stamps_return_to_their_grid)
{
    static const struct {
        double start, step, digits;
    } logs[] = {
        {0, 1.0 / 30, 1e3}, {5, 1.0 / 256, 1e3}, {1.7e9, 1.0 / 60, 1e3}, {1958.2, 1.0 / 12, 1e2}};
    double exact[400], t[400], moved = 0, worst = 0;
    for (size_t k = 0; k < 400; k++) {
        exact[k] = logs[_i].start + logs[_i].step * (double)(k + (k > 150 ? 40 : 0));
        t[k] = round(exact[k] * logs[_i].digits) / logs[_i].digits;
    }
    assert_ok(uni_stamps_even_out(400, t, 0, &moved));
    for (size_t k = 0; k < 400; k++)
        worst = fmax(worst, fabs(t[k] - exact[k]) * logs[_i].digits);
    ck_assert(moved > 0 && worst < 0.1);
}
END_TEST

START_TEST(jitter_is_evened_out_only_as_far_as_it_is_allowed)
{
    uni_random random = uni_random_stream(1, 0);
    double given[200], t[200], moved = 1;
    for (size_t k = 0; k < 200; k++)
        given[k] = t[k] = round(100 * (double)k + uni_random_uniform(&random, -8, 8)) / 1000;
    assert_ok(uni_stamps_even_out(200, t, 0.05, &moved));
    ck_assert_double_eq(moved, 0);
    assert_same_bits(t, given, sizeof t);
    assert_fails(uni_stamps_even_out(200, t, 0.5, &moved), UNI_ERR_ARGUMENT, "jitter is 0.5");
    assert_ok(uni_stamps_even_out(200, t, 0.25, &moved));
    assert_near(moved, 0.008, 0.001);
    assert_near(t[71] - t[70], 0.1, 2e-5);
}
END_TEST

START_TEST(a_system_needs_a_proper_box)
{
    UNI_OWNED(uni_system) system = NULL;
    assert_fails(uni_system_create(&system, 0, pendulum_rhs, NULL), UNI_ERR_ARGUMENT, "0 states");
    assert_ok(uni_system_create(&system, 2, pendulum_rhs, NULL));
    assert_fails(uni_system_set_state(system, 0, "theta", 1, -1), UNI_ERR_ARGUMENT,
                 "[1, -1] of 'theta' is reversed");
    assert_fails(uni_system_set_time(system, 0, INFINITY), UNI_ERR_ARGUMENT, "not finite");
    assert_ok(uni_system_set_state(system, 0, NULL, -1, 1));
    assert_fails(uni_system_check_box(system), UNI_ERR_ARGUMENT, "'y2' has no range");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_view_into_a_wider_matrix_is_packed);
    tcase_add_test(tests, a_run_is_continued_row_by_row);
    tcase_add_test(tests, patterns_are_runs_of_one_step);
    tcase_add_test(tests, derivatives_follow_their_state);
    tcase_add_test(tests, bad_rows_are_named_and_nothing_is_added);
    tcase_add_test(tests, the_usual_step_ignores_gaps_and_rounding);
    tcase_add_loop_test(tests, the_usual_step_of_working_days_is_a_day, 0, 5);
    tcase_add_loop_test(tests, seconds_since_1970_give_the_step_as_it_would_be_typed, 0, 6);
    tcase_add_loop_test(tests, rounded_stamps_return_to_their_grid, 0, 4);
    tcase_add_test(tests, jitter_is_evened_out_only_as_far_as_it_is_allowed);
    tcase_add_test(tests, a_system_needs_a_proper_box);
}
