/* Closed loops with nothing set but the set-point, and then each feature in turn. */
#include "base/numbers.h"
#include "base/random.h"
#include "loop.h"

RIGHT_HAND_SIDE(oven_rhs, f[0] = (290 - y[0]) / 600 + p * u[0])
RIGHT_HAND_SIDE(mass_rhs, f[0] = y[1], f[1] = p * u[0])
RIGHT_HAND_SIDE(motor_rhs, f[0] = y[1], f[1] = -2 * y[1] + p * u[0])
RIGHT_HAND_SIDE(inverse_rhs, f[0] = -y[0] + u[0], f[1] = -y[1] + 3 * y[0] - p * u[0])
RIGHT_HAND_SIDE(spring_rhs, f[0] = y[1], f[1] = -p * y[0] - 0.05 * y[1] + u[0])
RIGHT_HAND_SIDE(tanks_rhs, f[0] = u[0] - p * sqrt(y[0]), f[1] = p * sqrt(y[0]) - 0.5 * sqrt(y[1]))
RIGHT_HAND_SIDE(magnet_rhs, f[0] = y[1], f[1] = 9.81 - p * u[0] * u[0] / (y[0] * y[0]))

enum {
    UNSTABLE_PLANTS = 3
};

/* clang-format off */
static const plant plants[] = {
    CART_POLE,
    {"unstable", lag_rhs, 1, 1, -10, 0.1, {{-1, 1}, {-30, 30}}, {0.8}, {-0.3}, 100},
    {"magnet", magnet_rhs, 2, 1, 1e-3, 0.002, {{0.005, 0.02}, {-0.5, 0.5}, {0, 2}}, {0.013, 0}, {0.01, NAN}, 150},
    SWING,
    MIXER,
    {"fast", lag_rhs, 1, 1, 10, 1, {{-1, 1}, {-10, 10}}, {0}, {0.5}, 60},
    {"slow", oven_rhs, 1, 1, 3e-5, 2, {{280, 380}, {0, 5000}}, {290}, {330}, 600},
    {"double integrator", mass_rhs, 2, 1, 0.5, 0.2, {{-10, 10}, {-2, 2}, {-1, 1}}, {-5, 0}, {5, NAN}, 300},
    {"motor speed", motor_rhs, 2, 1, 2, 0.05, {{-1000, 1000}, {-10, 10}, {-12, 12}}, {0, 0}, {NAN, 5}, 150},
    {"inverse response", inverse_rhs, 2, 1, 1.5, 0.1, {{-2, 2}, {-2, 2}, {-2, 2}}, {0, 0}, {NAN, 1}, 150},
    {"ringing spring", spring_rhs, 2, 1, 4, 0.1, {{-2, 2}, {-4, 4}, {-8, 8}}, {0, 0}, {1, NAN}, 150},
    {"tanks", tanks_rhs, 2, 1, 0.5, 0.5, {{0.05, 10}, {0.05, 10}, {0, 2}}, {0.1, 0.1}, {NAN, 4}, 200},
};
/* clang-format on */
static const plant lag = LAG, swing = SWING, mixer = MIXER, cart_pole = CART_POLE;

START_TEST(all_three_settle_with_a_parameter_off_by_a_fifth)
{
    const size_t index = (size_t)_i / 6;
    const uni_control structure = _i % 3;
    loop rig;
    open_loop(&rig, &plants[index], NULL, structure);
    rig.parameter *= _i % 2 ? 1.2 : 0.8;
    if (structure == UNI_CONTROL_INTERNAL_MODEL && index < UNSTABLE_PLANTS) {
        assert_fails(uni_controller_set_setpoint(rig.controller, rig.kind->setpoint),
                     UNI_ERR_UNSUPPORTED, "the model is unstable");
    } else {
        assert_ok(uni_controller_set_setpoint(rig.controller, rig.kind->setpoint));
        const double error = run_loop(&rig, rig.kind->steps);
        ck_assert_msg(error < 1e-3, "%s is off by %g", rig.kind->name, error);
        ck_assert_uint_eq(rig.alerts, 0);
    }
    end_loop(&rig);
}
END_TEST

START_TEST(the_pole_is_balanced_and_the_cart_stops)
{
    loop rig;
    open_loop(&rig, &cart_pole, NULL, UNI_CONTROL_PREDICTIVE);
    assert_ok(uni_controller_set_setpoint(rig.controller, (double[]){NAN, NAN, 0, NAN}));
    if (_i == 1)
        assert_ok(uni_controller_set_max_iterations(rig.controller, 1));
    for (size_t k = 0; k < 300; k++) {
        step_measuring(&rig, rig.y);
        ck_assert(fabs(rig.u[0]) <= 5 && fabs(rig.y[0]) < 2.05 && fabs(rig.y[2]) < 0.41);
        ck_assert(_i == 0 || uni_controller_iterations(rig.controller) == 1);
    }
    assert_near(rig.y[2], 0, 1e-4);
    assert_near(rig.y[1], 0, 1e-2);
    end_loop(&rig);
}
END_TEST

START_TEST(an_input_weight_leaves_an_offset_only_with_a_target)
{
    loop rig;
    start_loop(&rig, &lag, NULL, UNI_CONTROL_PREDICTIVE);
    assert_ok(uni_controller_set_input_weight(rig.controller, 0, 1, NAN));
    rig.parameter *= 1.2;
    ck_assert_double_lt(run_loop(&rig, 150), 1e-5);
    assert_ok(uni_controller_set_input_weight(rig.controller, 0, 1, 0));
    ck_assert_double_gt(run_loop(&rig, 50), 0.1);
    end_loop(&rig);
}
END_TEST

START_TEST(without_the_filter_mismatch_leaves_an_offset)
{
    loop rig;
    start_loop(&rig, &lag, NULL, (uni_control)_i);
    rig.parameter *= 1.2;
    ck_assert_double_lt(run_loop(&rig, 150), 1e-4);
    assert_ok(uni_controller_set_filter(rig.controller, INFINITY));
    run_loop(&rig, 150);
    if (_i == UNI_CONTROL_INTERNAL_MODEL) /* in open loop, that is */
        assert_near(rig.y[0], 0.5 / 1.2, 1e-4);
    ck_assert_double_gt(0.5 - rig.y[0], 1e-3);
    end_loop(&rig);
}
END_TEST

START_TEST(internal_model_control_feeds_back_only_the_mismatch)
{
    const plant quick = {"quick", lag_rhs, 1, 1, 5, 0.1, {{-1, 1}, {-10, 10}}, {0}, {0.5}, 0};
    loop exact, misled;
    start_loop(&exact, &quick, NULL, UNI_CONTROL_INTERNAL_MODEL);
    start_loop(&misled, &quick, NULL, UNI_CONTROL_INTERNAL_MODEL);
    assert_ok(uni_controller_set_filter(misled.controller, INFINITY));
    for (size_t k = 0; k < 20; k++) {
        step_measuring(&exact, exact.y);
        step_measuring(&misled, (double[]){0});
        assert_near(exact.u[0], misled.u[0], 1e-3);
    }
    end_loop(&exact);
    end_loop(&misled);
}
END_TEST

START_TEST(limits_on_inputs_rates_and_outputs_hold)
{
    loop rig;
    start_loop(&rig, &swing, NULL, (uni_control)_i);
    rig.y[0] = 0;
    assert_ok(uni_controller_set_input_limits(rig.controller, 0, -1, 2.1));
    assert_ok(uni_controller_set_rate_limits(rig.controller, 0, -2, 3));
    assert_ok(uni_controller_set_output_limits(rig.controller, 1, -INFINITY, 0.15));
    double fastest = 0;
    for (size_t k = 0; k < 80; k++) {
        const double last = rig.u[0];
        step_measuring(&rig, rig.y);
        ck_assert(rig.u[0] >= -1 && rig.u[0] <= 2.1);
        ck_assert(rig.u[0] - last >= -0.2 - 1e-12 && rig.u[0] - last <= 0.3 + 1e-12);
        ck_assert_uint_eq(rig.alerts, 0);
        fastest = fmax(fastest, rig.y[1]);
    }
    assert_near(fastest, 0.15, 1e-3);
    assert_near(rig.y[0], 0.2, 1e-3);
    end_loop(&rig);
}
END_TEST

START_TEST(a_path_is_followed_without_lag)
{
    loop rig;
    double path[200][2];
    for (size_t k = 0; k < UNI_COUNT(path); k++) {
        path[k][0] = 0.2 * sin(0.15 * (double)k);
        path[k][1] = NAN;
    }
    open_loop(&rig, &swing, NULL, (uni_control)_i);
    rig.y[0] = 0;
    for (size_t k = 0; k < 100; k++) {
        if (k % 5 == 0) /* it moves on by itself in between */
            assert_ok(uni_controller_set_reference(rig.controller, 199 - k, path[k + 1], 2));
        step_measuring(&rig, rig.y);
        if (k > 30)
            assert_near(rig.y[0], path[k + 1][0], 2e-3);
    }
    end_loop(&rig);
}
END_TEST

/* The squared errors after the second input jumps: unmeasured, measured, or forecast. */
static double upset(size_t foresight)
{
    loop rig;
    start_loop(&rig, &mixer, NULL, UNI_CONTROL_PREDICTIVE);
    assert_ok(uni_controller_set_input_limits(rig.controller, 0, -2, 2));
    double values[200], squares = 0;
    for (size_t k = 0; k < UNI_COUNT(values); k++)
        values[k] = k < 80 ? 10 : 90;
    for (size_t k = 0; k < 150; k++) {
        assert_ok(uni_controller_set_disturbance(rig.controller, 1, uni_max(foresight, 1),
                                                 values + (foresight ? k : 0)));
        assert_ok(uni_controller_step(rig.controller, rig.t, rig.y, rig.u, NULL));
        ck_assert_double_eq(rig.u[1], values[foresight ? k : 0]);
        rig.u[1] = values[k];
        step_plant(&rig);
        squares += k < 60 ? 0 : pow(rig.y[0] - 0.8, 2);
    }
    assert_near(rig.y[0], 0.8, 1e-4);
    end_loop(&rig);
    return squares;
}

START_TEST(measuring_a_disturbance_helps_and_forecasting_it_helps_more)
{
    const double measured = upset(1);
    ck_assert_double_lt(measured, 0.7 * upset(0));
    ck_assert_double_lt(upset(30), 0.7 * measured);
}
END_TEST

START_TEST(noise_is_not_amplified)
{
    loop rig;
    uni_random random = uni_random_stream(3, 0);
    start_loop(&rig, &swing, NULL, (uni_control)_i);
    rig.parameter *= 1.2;
    assert_ok(uni_controller_set_noise(rig.controller, UNI_ALL, 0.01));
    double squares = 0;
    for (size_t k = 0; k < 600; k++) {
        step_measuring(&rig, (double[]){rig.y[0] + 0.01 * uni_random_normal(&random),
                                        rig.y[1] + 0.01 * uni_random_normal(&random)});
        squares += k < 100 ? 0 : pow(rig.y[0] - 0.2, 2) / 500;
    }
    ck_assert_double_lt(sqrt(squares), 0.01);
    end_loop(&rig);
}
END_TEST

START_TEST(an_output_that_is_never_measured_is_observed)
{
    loop rig;
    start_loop(&rig, &swing, NULL, (uni_control)_i);
    rig.parameter *= 1.2;
    for (size_t k = 0; k < 200; k++)
        step_measuring(&rig, (double[]){rig.y[0], NAN});
    assert_near(rig.y[0], 0.2, 1e-3);
    end_loop(&rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, all_three_settle_with_a_parameter_off_by_a_fifth, 0,
                        6 * UNI_COUNT(plants));
    tcase_add_loop_test(tests, the_pole_is_balanced_and_the_cart_stops, 0, 2);
    tcase_add_test(tests, an_input_weight_leaves_an_offset_only_with_a_target);
    tcase_add_loop_test(tests, without_the_filter_mismatch_leaves_an_offset, 0, 2);
    tcase_add_test(tests, internal_model_control_feeds_back_only_the_mismatch);
    tcase_add_loop_test(tests, limits_on_inputs_rates_and_outputs_hold, 0, 3);
    tcase_add_loop_test(tests, a_path_is_followed_without_lag, 0, 3);
    tcase_add_test(tests, measuring_a_disturbance_helps_and_forecasting_it_helps_more);
    tcase_add_loop_test(tests, noise_is_not_amplified, 0, 3);
    tcase_add_loop_test(tests, an_output_that_is_never_measured_is_observed, 0, 3);
}
