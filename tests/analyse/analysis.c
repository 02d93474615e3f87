/* Analyses of equations, against closed forms. */
#include "support/suite.h"

#include <complex.h>
#include <stdio.h>
#include <uni/uni.h>

static uni_analysis *analyse_at(const char *text, const char *name, double value)
{
    uni_system *system;
    uni_analysis *analysis;
    assert_ok(uni_system_from_text(&system, text, strlen(text), NULL));
    assert_ok(uni_analyse_system(&analysis, system, name != NULL, &name, &value));
    uni_system_free(system);
    return analysis;
}

static double output_of(const uni_analysis *analysis, size_t index)
{
    double value = NAN;
    uni_analysis_output(analysis, index, &value, NULL, NULL);
    return value;
}

static double input_of(const uni_analysis *analysis, size_t index)
{
    double value = NAN;
    uni_analysis_input(analysis, index, &value, NULL, NULL);
    return value;
}

static double gain_of(const uni_analysis *analysis, size_t output)
{
    return uni_analysis_gain(analysis, UNI_BAND_MODEL, output, 0);
}

static void assert_roots(const double *roots, size_t count, size_t expected_count,
                         const double complex *expected, double tolerance)
{
    ck_assert_uint_eq(count, expected_count);
    for (size_t i = 0; i < count; i++)
        assert_near(cabs(roots[2 * i] + I * roots[2 * i + 1] - expected[i]), 0,
                    tolerance * cabs(expected[i]));
}

static void assert_poles(const uni_analysis *analysis, size_t count, const double complex *expected)
{
    size_t found;
    const double *poles = uni_analysis_poles(analysis, &found);
    assert_roots(poles, found, count, expected, 1e-10);
}

static void assert_zeros(const uni_analysis *analysis, size_t output, size_t count,
                         const double complex *expected)
{
    double zeros[16];
    size_t found;
    assert_ok(uni_analysis_zeros(analysis, 1, &output, 1, &(size_t){0}, 8, zeros, &found));
    assert_roots(zeros, found, count, expected, 1e-10);
}

static void assert_first_order(const uni_analysis *analysis, size_t output, double slope,
                               double time_constant, double dead_time)
{
    double figures[UNI_FIRST_ORDER_FIGURES];
    assert_ok(uni_analysis_first_order(analysis, output, 0, UNI_FIRST_ORDER_FIGURES, figures));
    assert_near(figures[UNI_FIRST_ORDER_SLOPE], slope, 1e-5 * fabs(slope));
    assert_near(1 / figures[UNI_FIRST_ORDER_TIME_CONSTANT], 1 / time_constant,
                1e-5 / fabs(time_constant));
    assert_near(figures[UNI_FIRST_ORDER_DEAD_TIME], dead_time, 1e-5);
}

/* 3 exp(-0.7 s) / (2 s + 1) */
START_TEST(a_delayed_lag_has_its_closed_forms)
{
    uni_analysis *analysis =
        analyse_at("state y\ninput u in [0, 4]\ny' = (3*delay(u, 0.7) - y)/2", NULL, 0);
    assert_near(output_of(analysis, 0), 6, 1e-12);
    assert_near(gain_of(analysis, 0), 3, 1e-13);
    assert_near(uni_analysis_dead_time(analysis, 0), 0.7, 1e-14);
    assert_near(*uni_analysis_matrix(analysis, UNI_MATRIX_INPUT_DELAY), 0.7, 1e-14);
    assert_poles(analysis, 1, (double complex[]){-0.5});
    assert_first_order(analysis, 0, 1.5, 2, 0.7);
    const double at[] = {0.1, 0.69, 1, 1.3, 7, 50};
    double step[6], gain[6], phase[6];
    assert_ok(uni_analysis_step_response(analysis, UNI_BAND_MODEL, 6, at, step));
    assert_ok(uni_analysis_frequency_response(analysis, UNI_BAND_MODEL, 6, at, gain, phase));
    for (size_t k = 0; k < 6; k++) {
        assert_near(step[k], -3 * expm1(-fmax(at[k] - 0.7, 0) / 2), 1e-13);
        assert_near(gain[k], 3 / hypot(1, 2 * at[k]), 1e-13);
        assert_near(phase[k], -atan(2 * at[k]) - 0.7 * at[k], 1e-12);
    }
    uni_analysis_free(analysis);
}
END_TEST

/* (1 - exp(-s) / 2) exp(-s) / (s + 1) */
START_TEST(an_input_may_act_after_two_delays)
{
    uni_analysis *analysis =
        analyse_at("state y\ninput u in [0, 4]\ny' = delay(u, 1) - delay(u, 2)/2 - y", NULL, 0);
    assert_near(gain_of(analysis, 0), 0.5, 1e-12);
    assert_near(uni_analysis_dead_time(analysis, 0), 1, 1e-14);
    double step;
    assert_ok(uni_analysis_step_response(analysis, UNI_BAND_MODEL, 1, &(double){3}, &step));
    assert_near(step, -expm1(-2) + expm1(-1) / 2, 1e-6);
    uni_analysis_free(analysis);
}
END_TEST

/* y = (1 - 2 s) / (s^2 + 0.4 s + 4), and the acceleration is s^2 over the same. */
START_TEST(an_oscillator_has_its_mode_and_zeros)
{
    uni_analysis *analysis = analyse_at("state x\nstate v\ninput u\nx' = v\nv' = u - 4*x - 0.4*v\n"
                                        "output y = x - 2*v\noutput a = u - 4*x - 0.4*v",
                                        "u", 8);
    assert_near(output_of(analysis, 2), 2, 1e-12);
    assert_poles(analysis, 2, (double complex[]){-0.2 + I * sqrt(3.96), -0.2 - I * sqrt(3.96)});
    double time_constant, frequency, damping;
    assert_ok(uni_analysis_mode(analysis, 0, &time_constant, &frequency, &damping));
    assert_near(time_constant, 5, 1e-12);
    assert_near(frequency, 2, 1e-12);
    assert_near(damping, 0.1, 1e-12);
    assert_zeros(analysis, 0, 0, NULL);
    assert_zeros(analysis, 2, 1, (double complex[]){0.5});
    assert_zeros(analysis, 3, 2, (double complex[]){0, 0});
    ck_assert(gain_of(analysis, 3) == 0);
    uni_analysis_free(analysis);
}
END_TEST

/* Johansson (2000) gives the zeros as the roots of (1 + s T3)(1 + s T4) = eta. */
START_TEST(the_quadruple_tank_has_a_transmission_zero_on_the_right)
{
    uni_analysis *analysis = analyse_at("state a\nstate b\nstate c\nstate d\ninput u\ninput v\n"
                                        "a' = c/40 - a/60 + 0.4*u\nb' = d/50 - b/90 + 0.3*v\n"
                                        "c' = 0.7*v - c/40\nd' = 0.6*u - d/50",
                                        NULL, 0);
    const size_t both[] = {0, 1};
    double zeros[8];
    size_t count;
    assert_ok(uni_analysis_zeros(analysis, 2, both, 2, both, 4, zeros, &count));
    const double root = sqrt(90 * 90 - 4 * 2000 * (1 - 0.42 / 0.12));
    assert_roots(zeros, count, 2, (double complex[]){(root - 90) / 4000, (-root - 90) / 4000},
                 1e-11);
    assert_fails(uni_analysis_zeros(analysis, 2, both, 2, both, 1, zeros, &count), UNI_ERR_ARGUMENT,
                 "room for 1");
    uni_analysis_free(analysis);
}
END_TEST

static const char motor[] = "state angle in [0, 2]\nstate speed in [-9, 9]\ninput u in [0, 10]\n"
                            "angle' = speed\nspeed' = 4*(u - 1) - speed*(2 + abs(speed))";

START_TEST(a_free_input_balances_an_integrator)
{
    uni_analysis *analysis = analyse_at(motor, NULL, 0);
    ck_assert(uni_analysis_is_steady(analysis));
    ck_assert_int_eq(uni_analysis_stability(analysis), UNI_STABILITY_INTEGRATING);
    assert_near(input_of(analysis, 0), 1, 1e-12);
    assert_near(output_of(analysis, 0), 1, 1e-12);
    ck_assert(gain_of(analysis, 0) == INFINITY);
    assert_near(gain_of(analysis, 1), 2, 1e-10);
    assert_first_order(analysis, 0, 2, INFINITY, 0.5);
    uni_analysis_free(analysis);
}
END_TEST

START_TEST(an_integrator_drifts_while_the_rest_settles)
{
    uni_analysis *analysis = analyse_at(motor, "u", 3);
    ck_assert(!uni_analysis_is_steady(analysis));
    ck_assert_ptr_nonnull(strstr(uni_analysis_notices(analysis), "No steady state"));
    assert_near(output_of(analysis, 1), 2, 1e-12);
    assert_poles(analysis, 2, (double complex[]){0, -6});
    uni_analysis_free(analysis);
}
END_TEST

/* Two free masses on a spring, in coordinates where rounding would split the double pole at 0. */
START_TEST(a_double_integrator_is_found_in_any_coordinates)
{
    uni_analysis *analysis =
        analyse_at("state p\nstate q\nstate v\nstate w\ninput u\np' = v\nq' = w\n"
                   "v' = 0.7*(q - p) + 0.1*(w - v) - u\nw' = 0.3*(p - q) + 0.3/7*(v - w)\n"
                   "output stretch = q - p",
                   NULL, 0);
    size_t count;
    const double *poles = uni_analysis_poles(analysis, &count);
    ck_assert(count == 4 && poles[0] == 0 && poles[2] == 0 && poles[4] < 0);
    ck_assert(gain_of(analysis, 0) == -INFINITY);
    assert_near(gain_of(analysis, 4), 1, 1e-12);
    assert_zeros(analysis, 4, 0, NULL);
    assert_first_order(analysis, 2, -0.3, INFINITY, 0);
    double figures[2];
    assert_ok(uni_analysis_first_order(analysis, 0, 0, 2, figures));
    ck_assert(isnan(figures[UNI_FIRST_ORDER_TIME_CONSTANT]));
    uni_analysis_free(analysis);
}
END_TEST

START_TEST(a_conserved_sum_keeps_its_value_and_the_gains_finite)
{
    uni_analysis *analysis = analyse_at("state a from 3\nstate b from 0\ninput k in [1, 3]\n"
                                        "a' = b - k*a\nb' = k*a - b",
                                        NULL, 0);
    assert_near(output_of(analysis, 0), 1, 1e-8);
    assert_near(gain_of(analysis, 0), -1.0 / 3, 1e-8);
    assert_poles(analysis, 2, (double complex[]){0, -3});
    uni_analysis_free(analysis);
}
END_TEST

START_TEST(stiff_equations_keep_their_slow_mode)
{
    uni_analysis *analysis = analyse_at(
        "state f\nstate s\ninput u in [1, 3]\nf' = 1e7*(u - f)\ns' = 1e-3*(f - log(s))", NULL, 0);
    assert_near(output_of(analysis, 1), exp(2), 1e-9);
    assert_poles(analysis, 2, (double complex[]){-1e-3 / exp(2), -1e7});
    double step[2];
    assert_ok(
        uni_analysis_step_response(analysis, UNI_BAND_MODEL, 1, &(double){1e3 * exp(2)}, step));
    assert_near(step[1], -exp(2) * expm1(-1), 1e-8);
    uni_analysis_free(analysis);
}
END_TEST

/* u = y^3 - y folds back between u = -0.385 and 0.385. */
static const char bistable[] = "state y in [-2, 2.2]\ninput u in [-1, 1]\ny' = u + y - y^3";

START_TEST(a_named_output_is_held_on_an_unstable_branch)
{
    uni_analysis *analysis = analyse_at(bistable, "y", 0.2);
    assert_near(input_of(analysis, 0), 0.008 - 0.2, 1e-13);
    ck_assert_int_eq(uni_analysis_stability(analysis), UNI_STABILITY_UNSTABLE);
    assert_near(gain_of(analysis, 0), -1 / 0.88, 1e-12);
    assert_first_order(analysis, 0, 1, -1 / 0.88, 0);

    double u[21], y[21];
    unsigned char unstable[21];
    for (int k = 0; k < 21; k++)
        u[k] = 0.1 * (k - 10);
    assert_ok(uni_analysis_static_curve(analysis, UNI_BAND_MODEL, 0, 21, u, y, unstable));
    for (int k = 0; k < 21; k++) {
        assert_near(pow(y[k], 3) - y[k], u[k], 1e-12);
        ck_assert_int_eq(unstable[k], fabs(u[k]) < 0.385);
    }
    uni_analysis_free(analysis);
}
END_TEST

START_TEST(time_is_frozen_where_it_is_named)
{
    uni_analysis *analysis = analyse_at("state y\ntime in [0, 9]\ny' = 6 - t*y", "t", 2);
    assert_near(output_of(analysis, 0), 3, 1e-12);
    ck_assert_ptr_nonnull(strstr(uni_analysis_notices(analysis), "frozen at t = 2."));
    uni_analysis_free(analysis);
}
END_TEST

START_TEST(a_stable_state_is_preferred_to_a_nearer_saddle)
{
    uni_analysis *analysis = analyse_at(bistable, "u", 0);
    assert_near(output_of(analysis, 0), 1, 1e-12);
    uni_analysis_free(analysis);
}
END_TEST

/* After u goes from 1 to 4, y = 2 tanh(2 t + atanh(1 / 2)). */
START_TEST(a_large_step_follows_the_equations)
{
    uni_analysis *analysis = analyse_at("state y in [0, 3]\ninput u\ny' = u - y^2", "u", 1);
    const double t[] = {0, 0.2, 1};
    double y[3];
    const uni_status status = uni_analysis_simulate_step(analysis, 0, 4, 3, t, y);
    ck_assert(status == UNI_OK || status == UNI_ERR_UNSUPPORTED); /* without GSL */
    for (size_t k = 0; status == UNI_OK && k < 3; k++)
        assert_near(y[k], 2 * tanh(2 * t[k] + atanh(0.5)), 1e-9);
    uni_analysis_free(analysis);
}
END_TEST

/* The mean delay of 1 / (s + 1)^n is n, and that of the first-order model is L + T. */
START_TEST(lags_in_series_look_like_a_dead_time)
{
    char text[2000] = "input x0\n";
    for (int i = 1; i <= 30; i++)
        snprintf(text + strlen(text), 64, "state x%d\nx%d' = x%d - x%d\n", i, i, i - 1, i);
    uni_analysis *analysis = analyse_at(text, NULL, 0);
    double figures[UNI_FIRST_ORDER_FIGURES];
    assert_ok(uni_analysis_first_order(analysis, 29, 0, UNI_FIRST_ORDER_FIGURES, figures));
    assert_near(figures[UNI_FIRST_ORDER_DEAD_TIME] + figures[UNI_FIRST_ORDER_TIME_CONSTANT], 30,
                1.5);
    assert_near(figures[UNI_FIRST_ORDER_DEAD_TIME], 24, 2);
    assert_near(uni_first_order_step(figures, 1e3), 1, 1e-12);
    assert_zeros(analysis, 29, 0, NULL);
    size_t count;
    const double *times = uni_analysis_times(analysis, &count);
    assert_near(times[count - 1], 55, 10);
    uni_analysis_free(analysis);
}
END_TEST

static int decay(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)t;
    *dydt = *u - *y * *y;
    return user != NULL;
}

START_TEST(a_callback_is_analysed_and_may_fail)
{
    uni_system *system;
    uni_analysis *analysis = NULL;
    const char *names[] = {"u1", "y1"};
    assert_ok(uni_system_create_driven(&system, 1, 1, decay, NULL));
    assert_ok(uni_analyse_system(&analysis, system, 2, names, (double[]){4, 1}));
    assert_near(gain_of(analysis, 0), 0.25, 1e-8);
    ck_assert_str_eq(uni_analysis_notices(analysis), "y1 does not rest at 1, but at 2.\n");
    uni_analysis_free(analysis);
    uni_system_free(system);
    assert_ok(uni_system_create_driven(&system, 1, 1, decay, names));
    ck_assert_int_eq(uni_analyse_system(&analysis, system, 0, NULL, NULL), UNI_ERR_CALLBACK);
    uni_system_free(system);
}
END_TEST

START_TEST(wrong_arguments_are_refused)
{
    uni_system *system;
    uni_analysis *analysis = NULL;
    const char *text = "state y\ninput u\ny' = sqrt(u) - y", *name = "w";
    assert_ok(uni_system_from_text(&system, text, strlen(text), NULL));
    assert_fails(uni_analyse_system(&analysis, system, 1, &name, &(double){1}), UNI_ERR_ARGUMENT,
                 "'w' is no input");
    name = "u";
    assert_fails(uni_analyse_system(&analysis, system, 1, &name, &(double){NAN}), UNI_ERR_ARGUMENT,
                 "finite");
    assert_fails(uni_analyse_system(&analysis, system, 1, &name, &(double){-1}), UNI_ERR_NUMERIC,
                 "not finite");
    assert_ok(uni_analyse_system(&analysis, system, 1, &name, &(double){1}));
    double y[2];
    assert_fails(uni_analysis_step_response(analysis, UNI_BAND_MODEL, 2, (double[]){1, 0}, y),
                 UNI_ERR_ARGUMENT, "time 1");
    assert_fails(uni_analysis_first_order(analysis, 1, 0, 2, y), UNI_ERR_ARGUMENT, "no output 1");
    ck_assert(isnan(gain_of(analysis, 1)) && isnan(gain_of(NULL, 0)));
    uni_analysis_free(analysis);
    uni_system_free(system);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_delayed_lag_has_its_closed_forms);
    tcase_add_test(tests, an_input_may_act_after_two_delays);
    tcase_add_test(tests, an_oscillator_has_its_mode_and_zeros);
    tcase_add_test(tests, the_quadruple_tank_has_a_transmission_zero_on_the_right);
    tcase_add_test(tests, a_free_input_balances_an_integrator);
    tcase_add_test(tests, an_integrator_drifts_while_the_rest_settles);
    tcase_add_test(tests, a_double_integrator_is_found_in_any_coordinates);
    tcase_add_test(tests, a_conserved_sum_keeps_its_value_and_the_gains_finite);
    tcase_add_test(tests, stiff_equations_keep_their_slow_mode);
    tcase_add_test(tests, a_named_output_is_held_on_an_unstable_branch);
    tcase_add_test(tests, time_is_frozen_where_it_is_named);
    tcase_add_test(tests, a_stable_state_is_preferred_to_a_nearer_saddle);
    tcase_add_test(tests, a_large_step_follows_the_equations);
    tcase_add_test(tests, lags_in_series_look_like_a_dead_time);
    tcase_add_test(tests, a_callback_is_analysed_and_may_fail);
    tcase_add_test(tests, wrong_arguments_are_refused);
}
