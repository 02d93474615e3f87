/* Estimating constants through the public calls, with no guess. */
#include "select/constants/logs.h"

#define SPRING                                                                                     \
    "param m = 2 in [0.01, 100]\nparam c = 0.8 in [0.001, 100]\nparam k = 30 in [0.01, 1e4]\n"     \
    "state x\nstate v\ninput u\nx' = v\n"
#define SWING "param g = 9.81 in [1, 100]\nstate x\nstate v\nx' = v\nv' = -g*sin(x)"

static const char spring[] = SPRING "v' = (u - c*v - k*x)/m";
static test_log the_log;

static uni_estimates *estimate(const char *text, const uni_data *data)
{
    UNI_OWNED(uni_system) system = unknown_system(text);
    uni_estimates *found = NULL;
    assert_ok(uni_estimate_constants(&found, system, data, NULL));
    return found;
}

/* Within four standard errors, which are below this share of the values. */
static void assert_true_values(const uni_estimates *found, const char *text, double share)
{
    UNI_OWNED(uni_system) system = system_of(text);
    double guess = 0;
    for (size_t j = 0, next = 0; j < uni_system_input_count(system); j++)
        if (uni_system_parameter(system, j, &guess)) {
            const double error = uni_estimates_standard_error(found, next);
            assert_near(uni_estimates_value(found, next), guess, 4 * error);
            ck_assert_double_lt(error, share * fabs(guess));
            ck_assert(uni_estimates_is_determined(found, next++));
        }
}

static void record_spring(void)
{
    the_log = (test_log){.rows = 400, .output = "x"};
    record(&the_log, spring, 0.05, (double[]){0.02, 0}, 0.002);
}

static const struct {
    const char *text, *output;
    size_t rows;
    double dt, x[40], noise;
} systems[] = {
    {"param a = 0.48 in [0.1, 2]\nparam b = 0.025 in [0.005, 0.1]\nparam c = 0.93 in [0.1, 2]\n"
     "state h\nstate l from 4\nh' = (a - b*l)*h\nl' = (0.0275*h - c)*l",
     "h",
     60,
     1,
     {35, 4},
     1},
    {"param s = 10 in [1, 50]\nparam r = 28 in [5, 100]\nstate x\nstate y\nstate z\n"
     "x' = s*(y - x)\ny' = x*(r - z) - y\nz' = x*y - 8/3*z",
     "x",
     1000,
     0.02,
     {1, 5, 20},
     0.3},
    {"param K = 2 in [0.1, 10]\nparam T = 4 in [0.5, 100]\nparam L = 3.7 in [0, 20]\nstate "
     "x\ninput u\n"
     "x' = (delay(u, L) - x)/T\noutput y = K*x + x^3",
     "y",
     300,
     0.5,
     {0},
     0.02},
    {"param w = 1.7 in [0.2, 5]\nparam F = 0.8 in [0, 5]\ntime in [0, 60]\nstate x\nstate v\n"
     "x' = v\nv' = F*cos(w*t) - 0.3*v - x - x^3/2",
     "x",
     600,
     0.1,
     {1, 0},
     0.02},
};

/* The model's free run, after a warm-up, is as near as the noise allows. */
static void assert_model_follows(const uni_estimates *found, const uni_data *data, size_t rows,
                                 double noise)
{
    UNI_OWNED(uni_model) model = NULL;
    UNI_OWNED(uni_model) loaded = NULL;
    UNI_OWNED(uni_stepper) stepper = NULL;
    char *text = NULL;
    assert_ok(uni_model_from_estimates(&model, found, data));
    assert_ok(uni_model_to_text(&text, model));
    assert_ok(uni_model_from_text(&loaded, text, strlen(text)));
    uni_text_free(text);
    if (!found->system->rhs.equations)
        assert_ok(uni_model_bind_system(loaded, found->system));
    assert_ok(uni_stepper_create(&stepper, loaded));
    double x[40] = {0}, y[MOST_ROWS];
    for (size_t i = 0; i < uni_estimates_state_count(found); i++)
        x[i] = uni_estimates_first_state(found, 0, i, NULL);
    assert_ok(uni_stepper_run_from_state(stepper, uni_model_state_count(loaded), x, rows, the_log.t,
                                         the_log.u, 1, y, NULL));
    for (size_t k = 0; k < rows; k++)
        assert_near(y[k], the_log.y[k], 5 * noise);
}

START_TEST(the_global_fit_is_found_and_makes_a_model)
{
    double x[40];
    uni_copy(UNI_COUNT(x), systems[_i].x, x);
    the_log = (test_log){.rows = systems[_i].rows, .output = systems[_i].output};
    record(&the_log, systems[_i].text, systems[_i].dt, x, systems[_i].noise);
    UNI_OWNED(uni_data) data = data_of(&the_log);
    UNI_OWNED(uni_estimates) found = estimate(systems[_i].text, data);
    assert_true_values(found, systems[_i].text, 0.05);
    assert_near(uni_estimates_rmse(found, 0) / systems[_i].noise, 1, 0.25);
    for (size_t i = 0; i < uni_estimates_state_count(found); i++) {
        double error = 0;
        const double first = uni_estimates_first_state(found, 0, i, &error);
        assert_near(first, systems[_i].x[i], 4 * error);
    }
    assert_model_follows(found, data, uni_min(the_log.rows, 100), systems[_i].noise);
}
END_TEST

/* The fast state follows the slow one, which decays as exp(-a t). */
START_TEST(stiff_equations_give_a_stiff_model)
{
    static const char text[] =
        "param a = 0.3 in [1e-4, 1e2]\nstate x\nstate y\nx' = -a*y\ny' = 1e7*(x - y)";
    the_log = (test_log){.rows = 60, .output = "y"};
    for (size_t k = 0; k < the_log.rows; k++)
        the_log.y[k] = exp(-0.3 * (the_log.t[k] = 0.2 * (double)k));
    UNI_OWNED(uni_data) data = data_of(&the_log);
    UNI_OWNED(uni_estimates) found = estimate(text, data);
    assert_near(uni_estimates_value(found, 0), 0.3, 1e-5);
    assert_model_follows(found, data, the_log.rows, 1e-5);
}
END_TEST

START_TEST(outliers_gaps_and_runs)
{
    record_spring();
    for (size_t k = 7; k < the_log.rows; k += 23)
        the_log.y[k] += k % 2 ? 0.05 : -3;
    uni_fill(6, -999, the_log.y + 60);
    uni_fill(25, NAN, the_log.y + 100);
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, 1, 1));
    assert_ok(uni_data_set_output_name(data, 0, "x"));
    assert_ok(uni_data_add_stamped_run(data, 150, the_log.t, the_log.y, 1, the_log.u, 1));
    assert_ok(
        uni_data_continue_run(data, 80, the_log.t + 200, the_log.y + 200, 1, the_log.u + 200, 1));
    assert_ok(uni_data_add_run(data, 100, 0.05, the_log.y + 300, 1, the_log.u + 300, 1));
    UNI_OWNED(uni_estimates) found = estimate(spring, data);
    assert_true_values(found, spring, 0.05);
    assert_near(uni_estimates_get_figure(found, UNI_ESTIMATES_OUTLIERS), 20, 1);
    assert_near(uni_estimates_first_state(found, 1, 0, NULL), the_log.y[300], 0.008);
}
END_TEST

/* The phase after the silence is not the one that the equations would reach. */
START_TEST(a_run_that_cannot_cross_a_silence_starts_afresh)
{
    the_log = (test_log){.rows = 600, .output = "x"};
    record(&the_log, SWING, 0.03, (double[]){2, 0}, 0.01);
    uni_copy(150, the_log.y + 190, the_log.y + 450);
    uni_fill(250, NAN, the_log.y + 200);
    the_log.y[0] = NAN;
    UNI_OWNED(uni_data) data = data_of(&the_log);
    UNI_OWNED(uni_estimates) found = estimate(SWING, data);
    assert_true_values(found, SWING, 0.01);
    assert_near(uni_estimates_get_figure(found, UNI_ESTIMATES_PREDICTED), 0, 0);
    assert_near(uni_estimates_rmse(found, 0), 0.01, 0.002);
}
END_TEST

START_TEST(what_the_log_leaves_open_is_named)
{
    static const struct {
        const char *text, *notice;
    } cases[] = {
        {SPRING "param g in [0.1, 10]\nv' = (g*u - c*v - k*x)/m",
         "m, c, k and g, only their ratios"},
        {SPRING "param g in [0.1, 10]\nv' = (u - g*c*v - k*x)/m", "c and g, only c*g\n"},
        {SPRING "param g in [0, 20]\nv' = (u - c*v - (k + g)*x)/m", "k and g, only k + g\n"},
        {SPRING "param g in [0, 20]\nv' = (u - c*v - k*x)/m", "does not determine g\n"},
        {SPRING "param g in [0.01, 1]\nv' = (u + g - c*v - k*x)/m", "g ended on its lower bound"}};
    record_spring();
    UNI_OWNED(uni_data) data = data_of(&the_log);
    UNI_OWNED(uni_estimates) found = estimate(cases[_i].text, data);
    ck_assert_msg(strstr(uni_estimates_notices(found), cases[_i].notice), "%s",
                  uni_estimates_notices(found));
    const bool open = _i < 4;
    ck_assert(uni_estimates_is_determined(found, 0) == (_i > 0));
    ck_assert((uni_estimates_free_direction(found, 0) != NULL) == open);
    ck_assert((isinf(uni_estimates_standard_error(found, 3)) != 0) == open);
    ck_assert(open || uni_estimates_bound(found, 3) == -1);
}
END_TEST

static int spring_in_c(double t, const double y[], const double u[], double dydt[], void *fails)
{
    (void)t;
    dydt[0] = y[1];
    dydt[1] = (u[1] - u[2] * y[1] - u[3] * y[0]) / u[0];
    return *(int *)fails;
}

START_TEST(a_c_function_gives_the_same_as_its_equations)
{
    int fails = 0;
    record_spring();
    UNI_OWNED(uni_data) data = data_of(&the_log);
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_estimates) found = NULL;
    UNI_OWNED(uni_estimates) expected = estimate(spring, data);
    assert_ok(uni_system_create_driven(&system, 2, 4, spring_in_c, &fails));
    assert_ok(uni_system_set_name(system, 0, "x"));
    assert_ok(uni_system_set_parameter(system, 0, "m", 0.01, 100));
    assert_ok(uni_system_set_parameter(system, 2, "c", 0.001, 100));
    assert_ok(uni_system_set_parameter(system, 3, "k", 0.01, 1e4));
    assert_ok(uni_estimate_constants(&found, system, data, NULL));
    for (size_t j = 0; j < 3; j++) {
        const double error = uni_estimates_standard_error(expected, j);
        assert_near(uni_estimates_value(found, j), uni_estimates_value(expected, j), 0.1 * error);
        assert_near(uni_estimates_standard_error(found, j), error, 0.02 * error);
    }
    assert_model_follows(found, data, the_log.rows, 0.002);
    uni_estimates *none = NULL;
    assert_fails(uni_estimate_remainder(&none, system, data, 0, NULL, NULL), UNI_ERR_UNSUPPORTED,
                 "C function");
    fails = 7;
    assert_fails(uni_estimate_constants(&none, system, data, NULL), UNI_ERR_CALLBACK, "returned 7");
}
END_TEST

START_TEST(a_remainder_is_kept_only_if_it_helps)
{
    the_log = (test_log){.rows = 500, .output = "x"};
    record(&the_log, _i ? SWING " - 0.15*v*abs(v)" : SWING, 0.03, (double[]){2, 0}, 0.01);
    UNI_OWNED(uni_data) data = data_of(&the_log);
    UNI_OWNED(uni_system) system = unknown_system(SWING);
    UNI_OWNED(uni_estimates) found = NULL;
    assert_ok(uni_estimate_remainder(&found, system, data, 0, NULL, NULL));
    ck_assert_uint_eq(uni_estimates_count(found), 1 + _i);
    ck_assert_ptr_null(uni_estimates_remainder(found, 0));
    assert_true_values(found, SWING, 0.01);
    if (_i) {
        ck_assert(strstr(uni_estimates_remainder(found, 1), "*v*abs(v)"));
        assert_near(uni_estimates_value(found, 1), -0.15, 0.002);
    }
    assert_model_follows(found, data, the_log.rows, 0.01);
}
END_TEST

static int cancel(const char *stage, double fraction, double error, void *user)
{
    (void)stage, (void)fraction, (void)error, (void)user;
    return 1;
}

START_TEST(refusals)
{
    record_spring();
    UNI_OWNED(uni_data) data = data_of(&the_log);
    UNI_OWNED(uni_system) system = system_of(spring);
    UNI_OWNED(uni_system) undriven = system_of(SWING);
    UNI_OWNED(uni_system) broken = system_of(SPRING "v' = u + log(-1 - x^2)");
    UNI_OWNED(uni_options) options = NULL;
    uni_estimates *none = NULL;
    assert_fails(uni_estimate_constants(&none, undriven, data, NULL), UNI_ERR_ARGUMENT,
                 "is no input");
    assert_fails(uni_estimate_constants(&none, broken, data, NULL), UNI_ERR_DIVERGED,
                 "could not be integrated");
    assert_fails(uni_estimate_remainder(&none, system, data, 1, (const char *[]){"m"}, NULL),
                 UNI_ERR_ARGUMENT, "is no state");
    assert_ok(uni_options_create(&options));
    assert_ok(uni_options_set_progress(options, cancel, NULL));
    assert_fails(uni_estimate_constants(&none, system, data, options), UNI_ERR_CANCELLED,
                 "cancelled");
    assert_ok(uni_options_set_order(options, 2));
    assert_fails(uni_estimate_constants(&none, system, data, options), UNI_ERR_ARGUMENT,
                 "an order");
    assert_ok(uni_data_set_output_name(data, 0, "w"));
    assert_fails(uni_estimate_constants(&none, system, data, NULL), UNI_ERR_ARGUMENT,
                 "which has x, v");
    ck_assert_ptr_null(none);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_global_fit_is_found_and_makes_a_model, 0, UNI_COUNT(systems));
    tcase_add_test(tests, stiff_equations_give_a_stiff_model);
    tcase_add_test(tests, outliers_gaps_and_runs);
    tcase_add_test(tests, a_run_that_cannot_cross_a_silence_starts_afresh);
    tcase_add_loop_test(tests, what_the_log_leaves_open_is_named, 0, 5);
    tcase_add_test(tests, a_c_function_gives_the_same_as_its_equations);
    tcase_add_loop_test(tests, a_remainder_is_kept_only_if_it_helps, 0, 2);
    tcase_add_test(tests, refusals);
}
