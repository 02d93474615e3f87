/* Zones, prices, unmeasured states, the estimate, the search for a swing-up, and the PID baseline.
 */
#include "base/numbers.h"
#include "base/random.h"
#include "loop.h"
#include "model/model.h"

RIGHT_HAND_SIDE(weak_rhs, f[0] = y[1], f[1] = -15 * sin(y[0]) - 0.05 * y[1] + p * u[0])
RIGHT_HAND_SIDE(series_rhs, f[0] = 2 * (u[0] - y[0]), f[1] = p * y[0] - y[1])

static const plant lag = LAG, swing = SWING, mixer = MIXER, cart_pole = CART_POLE;
static const plant weak = {"weak", weak_rhs,    2, 1, 3, 0.05, {{-7, 7}, {-10, 10}, {-2, 2}},
                           {0},    {M_PI, NAN}, 0};
static const plant series = {"series", series_rhs, 2, 1, 1, 0.1, {{0, 9}, {0, 9}, {0, 9}},
                             {2, 2},   {NAN, 2},   0};

START_TEST(a_zone_is_entered_and_within_it_nothing_moves)
{
    loop rig;
    open_loop(&rig, &lag, NULL, UNI_CONTROL_PREDICTIVE);
    assert_ok(uni_controller_set_max_iterations(rig.controller, _i ? 1 : 50));
    assert_ok(uni_controller_set_zone(rig.controller, 0, 0.3, 0.6));
    run_loop(&rig, 100);
    ck_assert(rig.y[0] > 0.299 && rig.y[0] < 0.601 && rig.alerts == 0);
    rig.y[0] = 0.45;
    assert_ok(uni_controller_reset(rig.controller, (double[]){0.5}));
    run_loop(&rig, 20);
    assert_near(rig.u[0], 0.5, 1e-4);
    end_loop(&rig);
}
END_TEST

/* x' = -x + u + 0.01 v: a unit of x costs 1 by u, which can give 0.2, and 2 by v. */
START_TEST(prices_buy_the_cheapest_inputs_that_keep_a_limit_in_any_currency)
{
    const double currency = _i % 2 ? 1e4 : 1e-3;
    loop rig;
    open_loop(&rig, &mixer, NULL, UNI_CONTROL_PREDICTIVE);
    assert_ok(uni_controller_set_max_iterations(rig.controller, _i < 4 ? 50 : 1));
    assert_ok(uni_controller_set_input_price(rig.controller, 0, currency));
    assert_ok(uni_controller_set_input_price(rig.controller, 1, 0.02 * currency));
    assert_ok((_i / 2 % 2 ? uni_controller_set_zone
                          : uni_controller_set_output_limits)(rig.controller, 0, 0.5, 0.9));
    run_loop(&rig, 150);
    assert_near(rig.y[0], 0.5, 1e-4);
    assert_near(rig.u[0], 0.2, 1e-6);
    assert_near(rig.u[1], 30, 0.1);
    end_loop(&rig);
}
END_TEST

START_TEST(an_unmeasured_state_starts_at_rest_and_raises_no_alert)
{
    loop rig;
    start_loop(&rig, &series, NULL, (uni_control)_i);
    assert_ok(uni_controller_set_measured(rig.controller, 0, 0));
    assert_ok(uni_controller_reset(rig.controller, (double[]){2}));
    ck_assert_ptr_null(uni_controller_state(rig.controller));
    for (size_t k = 0; k < 20; k++) {
        step_measuring(&rig, (double[]){1e9, rig.y[1]});
        ck_assert_uint_eq(rig.alerts, 0);
        assert_near(uni_controller_state(rig.controller)[0], 2, 1e-3);
        assert_near(rig.u[0], 2, 1e-2);
    }
    end_loop(&rig);
}
END_TEST

START_TEST(a_state_that_is_set_is_planned_from)
{
    loop seeing, told;
    start_loop(&seeing, &series, NULL, UNI_CONTROL_PREDICTIVE);
    start_loop(&told, &series, NULL, UNI_CONTROL_PREDICTIVE);
    seeing.y[0] = told.y[0] = 3;
    assert_ok(uni_controller_set_measured(told.controller, 0, 0));
    assert_fails(uni_controller_set_state(told.controller, 1, told.y), UNI_ERR_ARGUMENT, "has 2");
    assert_ok(uni_controller_set_state(told.controller, 2, told.y));
    for (size_t k = 0; k < 20; k++) {
        step_measuring(&seeing, seeing.y);
        step_measuring(&told, (double[]){NAN, told.y[1]});
        assert_near(told.u[0], seeing.u[0], 1e-3);
    }
    end_loop(&seeing);
    end_loop(&told);
}
END_TEST

START_TEST(a_wrapped_angle_is_followed_across_its_seam)
{
    const double strong = 30;
    loop rig;
    uni_model *model = equations_of(&weak, &strong, 0);
    model->signals.circles =
        UNI_COPY(&model->pool, uni_range, ((uni_range[]){{-M_PI, M_PI}, {0, 0}}), 2);
    open_loop(&rig, &weak, model, UNI_CONTROL_PREDICTIVE);
    rig.parameter = strong;
    assert_ok(uni_controller_set_setpoint(rig.controller, (double[]){4, NAN}));
    for (size_t k = 0; k < 100; k++)
        step_measuring(&rig, (double[]){remainder(rig.y[0], 2 * M_PI), rig.y[1]});
    assert_near(rig.y[0], 4, 1e-3);
    end_loop(&rig);
}
END_TEST

START_TEST(a_weak_pendulum_swings_up_under_noise)
{
    loop rig;
    uni_random random = uni_random_stream(5, (uint64_t)_i);
    start_loop(&rig, &weak, NULL, UNI_CONTROL_PREDICTIVE);
    assert_ok(uni_controller_set_noise(rig.controller, UNI_ALL, 0.01));
    for (size_t k = 0; k < 160; k++)
        step_measuring(&rig, (double[]){rig.y[0] + 0.01 * uni_random_normal(&random),
                                        rig.y[1] + 0.01 * uni_random_normal(&random)});
    assert_near(rig.y[0], M_PI, 0.1);
    end_loop(&rig);
}
END_TEST

START_TEST(a_loop_that_stalls_says_so)
{
    loop rig;
    start_loop(&rig, &weak, NULL, UNI_CONTROL_PREDICTIVE);
    assert_ok(uni_controller_set_input_limits(rig.controller, 0, -0.2, 0.2));
    run_loop(&rig, 60);
    ck_assert(strstr(uni_controller_explain(rig.controller, UNI_ALERT_STALLED), "y1 = 3.14159"));
    end_loop(&rig);
}
END_TEST

START_TEST(a_limit_that_cannot_be_met_still_converges)
{
    loop rig;
    start_loop(&rig, &swing, NULL, UNI_CONTROL_PREDICTIVE);
    assert_ok(uni_controller_set_output_limits(rig.controller, 1, -0.5, 0.5));
    rig.y[0] = 1.4;
    for (size_t k = 0; k < 30; k++) {
        step_measuring(&rig, rig.y);
        ck_assert((k > 5 || rig.alerts & UNI_ALERT_LIMIT) && !(rig.alerts & UNI_ALERT_UNCONVERGED));
    }
    end_loop(&rig);
}
END_TEST

START_TEST(the_pid_baseline_settles_within_the_limits)
{
    const plant *kind = _i ? &swing : &lag;
    loop rig;
    uni_pid *pid = NULL;
    double gain, integral_time, derivative_time;
    start_loop(&rig, kind, NULL, UNI_CONTROL_PREDICTIVE);
    assert_ok(uni_controller_set_rate_limits(rig.controller, 0, -30, 30));
    assert_ok(uni_pid_create(&pid, rig.controller));
    ck_assert_uint_eq(uni_pid_tuning(pid, 0, &gain, &integral_time, &derivative_time), 0);
    if (kind == &lag) { /* SIMC for K = T = 1, with the hold's 0.05 and a closed loop of 0.2 */
        assert_near(gain, 4, 0.2);
        assert_near(integral_time, 1, 0.05);
    }
    ck_assert((derivative_time > 0) == (kind == &swing));
    for (size_t k = 0; k < 300; k++) {
        const double last = rig.u[0];
        assert_ok(uni_pid_step(pid, NULL, rig.y, rig.u));
        ck_assert(fabs(rig.u[0]) <= kind->box[kind->states][1] && fabs(rig.u[0] - last) < 3.001);
        step_plant(&rig);
    }
    assert_near(rig.y[0], kind->setpoint[0], 1e-3);
    uni_pid_free(pid);
    end_loop(&rig);
}
END_TEST

START_TEST(no_pid_is_offered_that_would_let_the_pole_fall)
{
    loop rig;
    uni_pid *pid = NULL;
    start_loop(&rig, &cart_pole, NULL, UNI_CONTROL_PREDICTIVE);
    assert_fails(uni_pid_create(&pid, rig.controller), UNI_ERR_UNSUPPORTED, "no tuning rule");
    end_loop(&rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_zone_is_entered_and_within_it_nothing_moves, 0, 2);
    tcase_add_loop_test(tests, prices_buy_the_cheapest_inputs_that_keep_a_limit_in_any_currency, 0,
                        8);
    tcase_add_loop_test(tests, an_unmeasured_state_starts_at_rest_and_raises_no_alert, 0, 3);
    tcase_add_test(tests, a_state_that_is_set_is_planned_from);
    tcase_add_test(tests, a_wrapped_angle_is_followed_across_its_seam);
    tcase_add_loop_test(tests, a_weak_pendulum_swings_up_under_noise, 0, 2);
    tcase_add_test(tests, a_loop_that_stalls_says_so);
    tcase_add_test(tests, a_limit_that_cannot_be_met_still_converges);
    tcase_add_loop_test(tests, the_pid_baseline_settles_within_the_limits, 0, 2);
    tcase_add_test(tests, no_pid_is_offered_that_would_let_the_pole_fall);
}
