/* uni_fit() on plants that mislead a plain fit of free runs. */
#include "select/fit_logs.h"

#include "base/numbers.h"
#include "select/logs/excitation.h"

/* A mass with viscous and dry friction, made to follow a path by feedback. With `pushes`, the
 * input also carries pulses that the training log lacks. */
static uni_data *servo_log(uint64_t seed, double pushes)
{
    enum {
        ROWS = 1500,
        MOVE = 150
    };
    static double y[ROWS], u[ROWS];
    uni_random random = uni_random_stream(seed, 0);
    double position = 0, speed = 0, path = 0, path_speed = 0, cruise = 0;
    for (size_t k = 0; k < ROWS; k++) {
        if (k % MOVE == 0)
            cruise = k / MOVE % 2 ? -cruise : uni_random_uniform(&random, 0.3, 1);
        path_speed += uni_clamp(cruise - path_speed, -0.03, 0.03);
        path += path_speed;
        y[k] = position;
        u[k] = 2 * (path - position) - 15 * speed + (k / 40 % 2 ? pushes : 0);
        position += speed;
        speed += 0.02 * (u[k] - speed - 0.5 * tanh(20 * speed) + 0.01 * uni_random_normal(&random));
    }
    return one_run(ROWS, y, u);
}

START_TEST(friction_is_found_under_feedback)
{
    UNI_OWNED(uni_data) data = servo_log(1, 0);
    UNI_OWNED(uni_data) test = servo_log(2, 1);
    UNI_OWNED(uni_options) options = brief_search(0.05);
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert_double_lt(relative_error(model, test, 20, 0), 0.1);
}
END_TEST

/* A lag of gain 2 with a dead time of 2, under a PI controller that is logged at its own rate. The
 * set-point steps once, or never. */
static uni_data *pi_log(double step)
{
    double y[500], u[500], x = 0, disturbance = 0, integral = 0;
    uni_random random = uni_random_stream(1, 0);
    for (size_t k = 0; k < UNI_COUNT(y); k++) {
        disturbance = 0.95 * disturbance + 0.005 * uni_random_normal(&random);
        y[k] = x + disturbance + 0.005 * uni_random_normal(&random);
        const double error = (k >= 250 ? step : 0) - y[k];
        integral += 0.05 * error;
        u[k] = error + integral;
        x = 0.95 * x + 0.1 * (k >= 2 ? u[k - 2] : 0);
    }
    return one_run(UNI_COUNT(y), y, u);
}

START_TEST(a_controller_is_not_taken_for_feedthrough)
{
    UNI_OWNED(uni_data) data = pi_log(_i);
    UNI_OWNED(uni_options) options = brief_search(0.02);
    UNI_OWNED(uni_model) model = fitted(data, options);
    assert_notice(model, _i ? "under feedback" : "at a fixed set-point");
    if (_i)
        assert_notice(model, "dead time 2");
}
END_TEST

/* The dither hides the controller's law. */
START_TEST(an_unstable_plant_must_be_under_feedback)
{
    double y[600], u[600], x = 0;
    uni_random random = uni_random_stream(1, 0);
    for (size_t k = 0; k < UNI_COUNT(y); k++) {
        y[k] = x + 0.002 * uni_random_normal(&random);
        u[k] = uni_random_normal(&random) - 0.7 * y[k];
        x = 1.05 * x + 0.1 * u[k];
    }
    UNI_OWNED(uni_data) data = one_run(UNI_COUNT(y), y, u);
    UNI_OWNED(uni_options) options = brief_search(0.02);
    UNI_OWNED(uni_model) model = fitted(data, options);
    assert_notice(model, "under feedback");
}
END_TEST

/* Feed-through is not taken for a controller, at any level of noise. */
START_TEST(an_open_loop_shows_no_feedback)
{
    const plant kind = {_i % 2 ? saturation : lag, 300, 1 + 5 * (_i / 2 % 2), .feedthrough = 3,
                        .noise = 0.01 * (_i >= 4)};
    UNI_OWNED(uni_data) data = log_of(kind, 1 + _i);
    __attribute__((cleanup(uni_prepared_log_release))) uni_prepared_log log = {0};
    assert_ok(uni_prepared_log_init(&log, data, uni_options_or_defaults(NULL)));
    assert_ok(uni_detect_feedback(&log));
    ck_assert(!log.feedback);
}
END_TEST

START_TEST(a_step_test_may_be_mostly_dead_time)
{
    double y[240], u[240];
    uni_random random = uni_random_stream(1, 0);
    for (size_t k = 0; k < UNI_COUNT(y); k++) {
        u[k] = k >= 40;
        y[k] = 2 - 2 * pow(0.9, fmax((double)k - 120, 0)) + 0.01 * uni_random_normal(&random);
    }
    UNI_OWNED(uni_data) data = one_run(UNI_COUNT(y), y, u);
    UNI_OWNED(uni_options) options = brief_search(0.1);
    UNI_OWNED(uni_model) model = fitted(data, options);
    assert_notice(model, "dead time 80");
}
END_TEST

START_TEST(a_drifting_disturbance_is_not_taken_for_dynamics)
{
    const plant kind = {resonance, 500, 4, 0, 0, 0};
    UNI_OWNED(uni_data) data = log_of(kind, 1 + _i);
    uni_random random = uni_random_stream(_i, 1);
    double drift[500] = {0}; /* about half the plant's own spread */
    for (size_t k = 1; k < kind.rows; k++)
        drift[k] = 0.97 * drift[k - 1] + 0.08 * uni_random_normal(&random);
    uni_scale moments; /* no model can tell its mean from an offset */
    uni_moments(kind.rows, drift, 1, &moments);
    for (size_t k = 0; k < kind.rows; k++)
        data->values[k * data->width + 1] += drift[k] - moments.centre;
    UNI_OWNED(uni_options) options = brief_search(0.3);
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert_double_lt(error_on_plant(model, kind), 0.12);
}
END_TEST

static uni_data *four_modes_log(uint64_t seed, double noise)
{
    enum {
        ROWS = 500,
        MODES = 4
    };
    double y[ROWS] = {0}, u[ROWS], modes[MODES][2] = {{0}};
    uni_random random = uni_random_stream(seed, 0);
    for (size_t k = 0; k < ROWS; k++) {
        u[k] = uni_random_normal(&random);
        y[k] = noise * uni_random_normal(&random);
        for (size_t m = 0; m < MODES; m++) {
            y[k] += modes[m][0];
            modes[m][1] += 0.1 * pow((double)m + 1, 2) * (u[k] - modes[m][0]) - 0.1 * modes[m][1];
            modes[m][0] += modes[m][1];
        }
    }
    return one_run(ROWS, y, u);
}

START_TEST(the_linear_order_rises_while_it_helps)
{
    UNI_OWNED(uni_data) data = four_modes_log(1, 0.1);
    UNI_OWNED(uni_data) test = four_modes_log(2, 0);
    UNI_OWNED(uni_options) options = brief_search(0.1);
    assert_ok(uni_options_set_family(options, UNI_FAMILY_LINEAR));
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert_uint_ge(uni_model_order(model), 8);
    ck_assert_double_lt(relative_error(model, test, 30, 0), 0.02);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, friction_is_found_under_feedback);
    tcase_add_loop_test(tests, a_controller_is_not_taken_for_feedthrough, 0, 2);
    tcase_add_test(tests, an_unstable_plant_must_be_under_feedback);
    tcase_add_loop_test(tests, an_open_loop_shows_no_feedback, 0, 8);
    tcase_add_test(tests, a_step_test_may_be_mostly_dead_time);
    tcase_add_loop_test(tests, a_drifting_disturbance_is_not_taken_for_dynamics, 0, 2);
    tcase_add_test(tests, the_linear_order_rises_while_it_helps);
}
