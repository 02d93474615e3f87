/* uni_fit() on plants that mislead a plain fit of free runs. */
#include "select/fit_logs.h"

#include "base/numbers.h"
#include "select/logs/prepared_log.h"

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
    tcase_add_loop_test(tests, a_drifting_disturbance_is_not_taken_for_dynamics, 0, 2);
    tcase_add_test(tests, the_linear_order_rises_while_it_helps);
}
