/* What uni_fit() makes of what the user knows, and of logs that show little. */
#include "select/fit_logs.h"

#include "base/numbers.h"

/* The change in the output after so many steps, for a unit change in the input. That comes in the
 * second row, since a model's lags start full of the first. */
static double step_response(const uni_model *model, size_t steps)
{
    double u[2][402] = {{0}}, path[2][402];
    uni_fill(steps + 1, 1, u[1] + 1);
    uni_stepper *stepper = NULL;
    assert_ok(uni_stepper_create(&stepper, model));
    for (size_t i = 0; i < 2; i++)
        assert_ok(uni_stepper_run(stepper, 0, 1, steps + 1, (double[]){0}, u[i], 1, path[i], NULL));
    uni_stepper_free(stepper);
    return path[1][steps + 1] - path[0][steps + 1];
}

/* x(k+1) = a x(k) + 0.2 u(k) under proportional and integral control, with a drift in y. */
START_TEST(feedback_does_not_bias_the_response)
{
    enum {
        ROWS = 800,
        STEPS = 8
    };
    const double a = _i ? 1.06 : 0.85;
    double y[ROWS], u[ROWS], x = 0, drift = 0, integral = 0, aim = 0;
    uni_random random = uni_random_stream(3, 0);
    for (size_t k = 0; k < ROWS; k++) {
        aim = k % 30 == 0 ? uni_random_uniform(&random, -1, 1) : aim;
        drift = (_i ? 0 : 0.95) * drift + (_i ? 0.01 : 0.04) * uni_random_normal(&random);
        y[k] = x + drift;
        integral += 0.2 * (aim - y[k]);
        u[k] = 2 * (aim - y[k]) + integral;
        x = a * x + 0.2 * u[k];
    }
    UNI_OWNED(uni_data) data = one_run(ROWS, y, u);
    UNI_OWNED(uni_options) options = brief_search(0.03);
    assert_ok(uni_options_set_family(options, UNI_FAMILY_LINEAR));
    assert_ok(uni_options_set_closed_loop(options, 1));
    UNI_OWNED(uni_model) model = fitted(data, options);
    assert_notice(model, "under feedback");
    assert_near(step_response(model, STEPS) / (0.2 * (1 - pow(a, STEPS)) / (1 - a)), 1, 0.1);
}
END_TEST

START_TEST(one_step_at_the_start_gives_the_gain)
{
    enum {
        ROWS = 300
    };
    double y[ROWS], u[ROWS], x = 0;
    uni_random random = uni_random_stream(1, 0);
    for (size_t k = 0; k < ROWS; k++) {
        u[k] = k > 0;
        y[k] = x + 0.005 * uni_random_normal(&random);
        x += 0.02 * (2 * u[k] - x);
    }
    UNI_OWNED(uni_data) data = one_run(ROWS, y, u);
    UNI_OWNED(uni_options) options = brief_search(0.05);
    UNI_OWNED(uni_model) model = fitted(data, options);
    assert_near(step_response(model, 400), 2, 0.05);
    assert_notice(model, "cannot show a nonlinearity");
}
END_TEST

static void integrator(double x[2], double u)
{
    x[1] += 0.3 * (u - x[1]);
    x[0] += 0.1 * x[1];
}

START_TEST(a_declared_integral_runs_on_beyond_the_log)
{
    UNI_OWNED(uni_data) data = log_of((plant){integrator, 300, 6, .noise = 0.01}, 1);
    UNI_OWNED(uni_options) options = brief_search(0.03);
    assert_ok(uni_options_set_output_kind(options, 0, UNI_OUTPUT_INTEGRAL));
    UNI_OWNED(uni_model) model = fitted(data, options);
    assert_notice(model, "with integration");
    assert_near(step_response(model, 400), 39.8, 1);
    assert_ok(uni_options_set(options, "order", "0"));
    assert_fails(uni_fit(&model, data, options), UNI_ERR_ARGUMENT, "an integral takes");
    assert_ok(uni_options_set(options, "angle", "heading"));
    assert_fails(uni_fit(&model, data, options), UNI_ERR_ARGUMENT, "'heading' is declared");
}
END_TEST

START_TEST(a_declared_period_and_floor_shape_the_forecast)
{
    enum {
        ROWS = 300,
        PERIOD = 15
    };
    double y[ROWS];
    uni_random random = uni_random_stream(1, 0);
    for (size_t k = 0; k < ROWS; k++)
        y[k] = (k % PERIOD < 4) + 0.05 * uni_random_normal(&random);
    UNI_OWNED(uni_data) data = one_run(ROWS, y, NULL);
    UNI_OWNED(uni_options) options = brief_search(0.03);
    assert_ok(uni_options_set_period(options, PERIOD));
    assert_ok(uni_options_set(options, "non-negative", "y1"));
    UNI_OWNED(uni_model) model = fitted(data, options);
    UNI_OWNED(uni_predictor) predictor = NULL;
    assert_ok(uni_predictor_create(&predictor, model));
    assert_ok(uni_predictor_set_warmup(predictor, ROWS));
    assert_ok(uni_predictor_set_beyond(predictor, PERIOD));
    assert_ok(uni_predictor_run(predictor, data, 0));
    for (size_t k = ROWS; k < ROWS + PERIOD; k++) {
        ck_assert_double_ge(uni_predictor_outputs(predictor)[k], 0);
        assert_near(uni_predictor_outputs(predictor)[k], k % PERIOD < 4, 0.25);
    }
}
END_TEST

/* Thirty blends of two lags, and a second input that is a multiple of the first. */
START_TEST(many_outputs_go_through_their_components)
{
    enum {
        ROWS = 200,
        OUTPUTS = 30
    };
    static double y[ROWS][OUTPUTS], u[ROWS][2];
    uni_random random = uni_random_stream(1, 0);
    double fast = 0, slow = 0;
    for (size_t k = 0; k < ROWS; k++) {
        u[k][0] = uni_random_normal(&random);
        u[k][1] = 3 * u[k][0];
        for (size_t i = 0; i < OUTPUTS; i++)
            y[k][i] = (double)(1 + i) *
                      (5 + fast + cos((double)i) * slow + 0.01 * uni_random_normal(&random));
        fast = 0.5 * fast + u[k][0];
        slow = 0.9 * slow + u[k][0];
    }
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, OUTPUTS, 2));
    assert_ok(uni_data_add_run(data, ROWS, 1, y[0], OUTPUTS, u[0], 2));
    UNI_OWNED(uni_options) options = brief_search(0.03);
    UNI_OWNED(uni_model) model = fitted(data, options);
    assert_notice(model, "through 2 of their principal components");
    assert_notice(model, "'u1' and 'u2' move together");
    ck_assert_double_lt(relative_error(model, data, 10, 0), 0.01);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, feedback_does_not_bias_the_response, 0, 2);
    tcase_add_test(tests, one_step_at_the_start_gives_the_gain);
    tcase_add_test(tests, a_declared_integral_runs_on_beyond_the_log);
    tcase_add_test(tests, a_declared_period_and_floor_shape_the_forecast);
    tcase_add_test(tests, many_outputs_go_through_their_components);
}
