/* Whatever happens, a finite input within the hard limits, and a status that says why. */
#include "base/numbers.h"
#include "base/random.h"
#include "loop.h"
#include "support/specimens.h"

static const plant lag = LAG, swing = SWING;

#define assert_alert(rig, alert, words)                                                            \
    ck_assert_msg(((rig).alerts & (alert)) &&                                                      \
                      strstr(uni_controller_explain((rig).controller, (alert)), (words)),          \
                  "alerts %u: %s", (rig).alerts,                                                   \
                  uni_controller_explain((rig).controller, (alert)))

START_TEST(a_set_point_outside_the_region_is_named_and_not_chased)
{
    loop rig;
    open_loop(&rig, &lag, NULL, (uni_control)_i);
    assert_ok(uni_controller_set_setpoint(rig.controller, (double[]){3}));
    run_loop(&rig, 60);
    assert_alert(rig, UNI_ALERT_SETPOINT_OUTSIDE,
                 "set-point y1 = 3 is outside the trained region, -1 to 1");
    assert_near(rig.y[0], 1, 1e-3);
    ck_assert_str_eq(uni_controller_explain(rig.controller, UNI_ALERT_MEASUREMENT), "");
    end_loop(&rig);
}
END_TEST

START_TEST(a_bad_measurement_does_no_harm)
{
    const double bad = (double[]){NAN, INFINITY, -1e300}[_i / 3];
    loop clean, hurt;
    start_loop(&clean, &swing, NULL, _i % 3);
    start_loop(&hurt, &swing, NULL, _i % 3);
    for (size_t k = 0; k < 30; k++) {
        const bool lost = k == 5 || k == 12;
        step_measuring(&clean, clean.y);
        step_measuring(&hurt, lost ? (double[]){bad, k == 5 ? bad : hurt.y[1]} : hurt.y);
        assert_near(hurt.u[0], clean.u[0], 1e-2);
        if (lost)
            assert_alert(hurt, UNI_ALERT_MEASUREMENT, "measurement y1");
        else
            ck_assert_uint_eq(hurt.alerts, 0);
    }
    end_loop(&clean);
    end_loop(&hurt);
}
END_TEST

START_TEST(before_any_measurement_the_input_is_held)
{
    loop rig;
    start_loop(&rig, &lag, NULL, (uni_control)_i);
    assert_ok(uni_controller_set_input_limits(rig.controller, 0, 0.2, 4));
    step_measuring(&rig, (double[]){NAN});
    ck_assert_double_eq(rig.u[0], 0.2);
    assert_ok(uni_controller_reset(rig.controller, (double[]){0.7}));
    step_measuring(&rig, (double[]){NAN});
    ck_assert_double_eq(rig.u[0], 0.7);
    ck_assert_double_lt(run_loop(&rig, 80), 1e-3);
    end_loop(&rig);
}
END_TEST

START_TEST(a_limit_that_cannot_be_met_gets_the_best_input_and_its_name)
{
    loop rig;
    open_loop(&rig, &lag, NULL, UNI_CONTROL_PREDICTIVE);
    assert_ok(uni_controller_set_setpoint(rig.controller, (double[]){0}));
    assert_ok((_i ? uni_controller_set_state_limits
                  : uni_controller_set_output_limits)(rig.controller, 0, -INFINITY, 0.5));
    rig.y[0] = 2;
    step_measuring(&rig, rig.y);
    ck_assert_double_eq(rig.u[0], -4);
    assert_alert(rig, UNI_ALERT_LIMIT, _i ? "state 0 <= 0.5" : "y1 <= 0.5 cannot be met");
    assert_alert(rig, UNI_ALERT_STATE_OUTSIDE, "y1 = 2 is outside");
    run_loop(&rig, 5);
    ck_assert_uint_eq(rig.alerts, 0);
    end_loop(&rig);
}
END_TEST

START_TEST(a_set_point_beyond_the_input_is_approached)
{
    loop rig;
    start_loop(&rig, &lag, NULL, (uni_control)_i);
    assert_ok(uni_controller_set_input_limits(rig.controller, 0, -0.3, 0.3));
    run_loop(&rig, 100);
    assert_alert(rig, UNI_ALERT_UNREACHABLE, "y1 = 0.5 cannot be held");
    assert_near(rig.y[0], 0.3, 1e-3);
    /* Nothing has wound up. */
    assert_ok(uni_controller_set_setpoint(rig.controller, (double[]){0}));
    step_measuring(&rig, rig.y);
    ck_assert_double_lt(rig.u[0], 0);
    end_loop(&rig);
}
END_TEST

START_TEST(a_range_wins_over_a_rate)
{
    loop rig;
    start_loop(&rig, &lag, NULL, UNI_CONTROL_PREDICTIVE);
    assert_ok(uni_controller_reset(rig.controller, (double[]){3}));
    assert_ok(uni_controller_set_rate_limits(rig.controller, 0, -1, 1));
    assert_ok(uni_controller_set_input_limits(rig.controller, 0, -1, 1));
    step_measuring(&rig, rig.y);
    ck_assert_double_eq(rig.u[0], 1);
    end_loop(&rig);
}
END_TEST

START_TEST(running_out_of_iterations_is_told)
{
    loop rig;
    start_loop(&rig, &swing, NULL, UNI_CONTROL_PREDICTIVE);
    assert_ok(uni_controller_set_max_iterations(rig.controller, 2));
    assert_ok(uni_controller_set_tolerance(rig.controller, 1e-10));
    rig.y[0] = 1.5;
    step_measuring(&rig, rig.y);
    assert_alert(rig, UNI_ALERT_UNCONVERGED, "after 2 iterations");
    end_loop(&rig);
}
END_TEST

static int fault; /* 1: an error; 2: NaN */

static int faulty_rhs(double t, const double y[], const double u[], double f[], void *user)
{
    swing_rhs(t, y, u, f, user);
    f[0] = fault == 2 ? NAN : f[0];
    return fault == 1;
}

START_TEST(a_failed_solve_follows_the_last_plan_and_recovers)
{
    plant faulty = swing;
    faulty.rhs = faulty_rhs;
    fault = 0;
    loop rig;
    start_loop(&rig, &swing, equations_of(&faulty, &swing.parameter, 1), _i % 3);
    double plan[200];
    run_loop(&rig, 3);
    assert_ok(uni_controller_latest_plan(rig.controller, plan, NULL));
    fault = 1 + _i / 3;
    for (size_t k = 1; k <= 3; k++) {
        ck_assert_int_ne(uni_controller_step(rig.controller, rig.t, rig.y, rig.u, &rig.alerts),
                         UNI_OK);
        assert_alert(rig, UNI_ALERT_FAILED, fault == 1 ? "returned 1" : "finite");
        assert_near(rig.u[0], plan[k], 1e-9);
        step_plant(&rig);
    }
    fault = 0;
    ck_assert_double_lt(run_loop(&rig, 100), 1e-3);
    end_loop(&rig);
}
END_TEST

RIGHT_HAND_SIDE(tank_rhs, f[0] = u[0] - p * sqrt(y[0]))

START_TEST(a_start_on_the_edge_of_the_domain_is_left)
{
    const plant tank = {"tank", tank_rhs, 1, 1, 0.5, 0.5, {{0, 10}, {0, 2}}, {0}, {4}, 0};
    loop rig;
    start_loop(&rig, &tank, NULL, UNI_CONTROL_PREDICTIVE);
    ck_assert_double_lt(run_loop(&rig, 60), 1e-3);
    end_loop(&rig);
}
END_TEST

START_TEST(wild_measurements_never_break_the_hard_limits)
{
    uni_model *model = make_specimen(_i % SPECIMEN_COUNT);
    uni_controller *controller = NULL;
    uni_random random = uni_random_stream(4, (uint64_t)_i);
    const uni_control structure =
        _i < SPECIMEN_COUNT ? UNI_CONTROL_PREDICTIVE : UNI_CONTROL_ADAPTIVE;
    assert_ok(uni_controller_create(&controller, model, structure, 6));
    assert_ok(uni_controller_set_setpoint(controller, (double[]){1, NAN}));
    assert_ok(uni_controller_set_rate_limits(controller, UNI_ALL, -2, 2));
    assert_ok(uni_controller_set_max_iterations(controller, 3));
    double last[2] = {0}, u[2], y[2];
    for (size_t k = 0; k < 60; k++) {
        const double sizes[] = {1, 1, 1, 3, 1e3, 1e200, INFINITY, NAN};
        for (size_t i = 0; i < 2; i++)
            y[i] = sizes[uni_random_below(&random, UNI_COUNT(sizes))] * uni_random_normal(&random);
        unsigned alerts = 0;
        const uni_status status = uni_controller_step(controller, 0.1 * (double)k, y, u, &alerts);
        ck_assert((status != UNI_OK) == ((alerts & UNI_ALERT_FAILED) != 0));
        for (size_t j = 0; j < 2; j++) {
            ck_assert(fabs(u[j]) <= 1 && fabs(u[j] - last[j]) <= 0.2 + 1e-12);
            last[j] = u[j];
        }
    }
    uni_controller_free(controller);
    uni_model_free(model);
}
END_TEST

START_TEST(a_clock_that_jitters_changes_nothing)
{
    uni_model *model = make_specimen(_i % 2 ? SPECIMEN_LATENT : SPECIMEN_MEAN);
    double inputs[2][10][2];
    for (size_t late = 0; late < 2; late++) {
        uni_controller *controller = NULL;
        assert_ok(uni_controller_create(&controller, model,
                                        _i / 2 ? UNI_CONTROL_ADAPTIVE : UNI_CONTROL_PREDICTIVE, 6));
        assert_ok(uni_controller_set_setpoint(controller, (double[]){1, NAN}));
        for (size_t k = 0; k < 10; k++)
            assert_ok(uni_controller_step(controller,
                                          0.1 * (double)k + 0.01 * (double)(late * k % 3),
                                          (double[]){0.9, 1.1}, inputs[late][k], NULL));
        uni_controller_free(controller);
    }
    for (size_t k = 0; k < 10; k++)
        assert_near(inputs[1][k][0], inputs[0][k][0], 1e-6);
    uni_model_free(model);
}
END_TEST

#define assert_refused(call, words) assert_fails(call, UNI_ERR_ARGUMENT, words)

START_TEST(wrong_settings_are_refused)
{
    loop rig;
    open_loop(&rig, &swing, NULL, UNI_CONTROL_PREDICTIVE);
    uni_controller *c = rig.controller, *other = NULL;
    assert_refused(uni_controller_step(c, 0, rig.y, rig.u, NULL), "nothing to follow");
    assert_refused(uni_controller_latest_plan(c, NULL, NULL), "no plan yet");
    assert_refused(uni_controller_create(&other, rig.model, 3, 0), "not a control structure");
    assert_refused(uni_controller_create(&other, rig.model, 0, 10001), "the limit is 10000");
    assert_refused(uni_controller_set_setpoint(c, (double[]){0, INFINITY}), "'y2' is inf");
    assert_refused(uni_controller_set_reference(c, 0, rig.y, 2), "no columns");
    assert_refused(uni_controller_set_reference(c, 1, rig.y, 1), "ldy is 1");
    assert_refused(uni_controller_set_disturbance(c, UNI_ALL, 1, rig.y), "none is left");
    assert_refused(uni_controller_set_disturbance(c, 0, 1, (double[]){NAN}), "'u1' is not finite");
    assert_refused(uni_controller_set_output_weight(c, 2, 1), "no output 2");
    assert_refused(uni_controller_set_move_weight(c, 0, -1), "weight is -1");
    assert_refused(uni_controller_set_input_weight(c, 0, 1, INFINITY), "target is inf");
    assert_refused(uni_controller_set_terminal_cost(c, NAN), "weight is nan");
    assert_refused(uni_controller_set_input_limits(c, 0, 2, 1), "lower one first");
    assert_refused(uni_controller_set_rate_limits(c, 0, 1, 2), "must include 0");
    assert_refused(uni_controller_set_state_limits(c, 2, 0, 1), "no state 2");
    assert_refused(uni_controller_set_filter(c, -1), "time constant is -1");
    assert_refused(uni_controller_set_max_iterations(c, 0), "at least 1");
    assert_refused(uni_controller_set_tolerance(c, 0), "tolerance is 0");
    assert_refused(uni_controller_reset(c, (double[]){NAN}), "not finite");
    assert_ok(uni_controller_set_setpoint(c, swing.setpoint));
    assert_refused(uni_controller_step(c, NAN, rig.y, rig.u, NULL), "time is nan");
    ck_assert_double_eq(rig.u[0], 0);
    ck_assert_ptr_null(uni_controller_adapter(c));
    ck_assert_double_lt(run_loop(&rig, 100), 1e-3);
    end_loop(&rig);

    plant unforced = swing;
    unforced.inputs = 0;
    uni_model *model = equations_of(&unforced, &swing.parameter, 1);
    assert_refused(uni_controller_create(&other, model, 0, 0), "has no inputs");
    ck_assert_ptr_null(other);
    uni_model_free(model);
}
END_TEST

START_TEST(stiff_equations_are_refused_with_a_remedy)
{
    const double rate = 1e6;
    uni_system *system = system_of(&lag, &rate);
    uni_model *model = NULL;
    assert_fails(uni_model_from_system(&model, system, 0.1, 0, NULL), UNI_ERR_NUMERIC,
                 "learn a model");
    uni_system_free(system);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_set_point_outside_the_region_is_named_and_not_chased, 0, 3);
    tcase_add_loop_test(tests, a_bad_measurement_does_no_harm, 0, 9);
    tcase_add_loop_test(tests, before_any_measurement_the_input_is_held, 0, 3);
    tcase_add_loop_test(tests, a_limit_that_cannot_be_met_gets_the_best_input_and_its_name, 0, 2);
    tcase_add_loop_test(tests, a_set_point_beyond_the_input_is_approached, 0, 3);
    tcase_add_test(tests, a_range_wins_over_a_rate);
    tcase_add_test(tests, running_out_of_iterations_is_told);
    tcase_add_loop_test(tests, a_failed_solve_follows_the_last_plan_and_recovers, 0, 6);
    tcase_add_test(tests, a_start_on_the_edge_of_the_domain_is_left);
    tcase_add_loop_test(tests, a_clock_that_jitters_changes_nothing, 0, 4);
    tcase_add_loop_test(tests, wild_measurements_never_break_the_hard_limits, 0,
                        2 * SPECIMEN_COUNT);
    tcase_add_test(tests, wrong_settings_are_refused);
    tcase_add_test(tests, stiff_equations_are_refused_with_a_remedy);
}
