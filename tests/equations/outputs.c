/* `output` lines, hidden states and delays, in systems and in their models. */
#include "equations/text.h"

#include "model/stepper.h"

#include <uni/uni.h>

enum {
    STEPS = 12
};

static const char lag[] = "param dead = 0.25\nstate x in [0, 2]\nstate z in [0, 2]\n"
                          "input u in [0, 1]\nx' = delay(u, dead) - x\nz' = u\n"
                          "output y = x^2 + 3*delay(u, 2*dead)\n";

static uni_model *reloaded(const uni_model *model)
{
    char *text = NULL;
    uni_model *loaded = NULL;
    assert_ok(uni_model_to_text(&text, model));
    assert_ok(uni_model_from_text(&loaded, text, strlen(text)));
    uni_text_free(text);
    return loaded;
}

/* The input leaves 0 at t = 0.1: as a step if it is held, and otherwise as a ramp. */
static double input_at(double t, uni_hold hold)
{
    return hold == UNI_HOLD_LINEAR ? fmax(t - 0.1, 0) : t > 0.1 - 1e-9;
}

START_TEST(a_delay_between_two_samples_is_exact)
{
    const uni_hold hold = _i ? UNI_HOLD_LINEAR : UNI_HOLD_ZERO_ORDER;
    UNI_OWNED(uni_system) system = system_of(lag);
    UNI_OWNED(uni_options) options = NULL;
    UNI_OWNED(uni_model) whole = NULL;
    UNI_OWNED(uni_model) measured = NULL;
    UNI_OWNED(uni_stepper) stepper = NULL;
    assert_ok(uni_options_create(&options));
    assert_ok(uni_options_set_hold(options, hold));
    assert_ok(uni_model_from_system(&whole, system, 0.1, 4, options));
    assert_ok(uni_model_with_outputs(&measured, whole, 2, (const char *[]){"y", "z"}));
    UNI_OWNED(uni_model) loaded = reloaded(measured);
    ck_assert_uint_eq(uni_model_state_count(loaded), 2 + 5);
    assert_ok(uni_stepper_create(&stepper, loaded));
    double x[2 + 5] = {0}, y[2];
    for (int k = 0; k < STEPS; k++) {
        const double t = 0.1 * k, u = input_at(t, hold), next = input_at(t + 0.1, hold);
        const double since = fmax(t - 0.35, 0),
                     lagged = _i ? since + expm1(-since) : -expm1(-since);
        assert_ok(uni_stepper_output(stepper, t, x, &u, y));
        assert_near(y[0], lagged * lagged + 3 * input_at(t - 0.5, hold), 1e-8);
        assert_near(y[1], _i ? u * u / 2 : fmax(t - 0.1, 0), 1e-12);
        assert_ok(uni_stepper_step(stepper, t, 0.1, x, &u, &next, NULL));
    }
}
END_TEST

START_TEST(a_start_meets_a_nonlinear_output)
{
    UNI_OWNED(uni_system) system = system_of("state x in [1, 3]\nx' = -x\noutput y = exp(x)");
    UNI_OWNED(uni_model) whole = NULL;
    UNI_OWNED(uni_model) measured = NULL;
    UNI_OWNED(uni_stepper) stepper = NULL;
    ck_assert_str_eq(uni_system_output(system, 0), "y");
    ck_assert_ptr_null(uni_system_output(system, 1));
    assert_ok(uni_model_from_system(&whole, system, 0.1, 0, NULL));
    assert_fails(uni_model_with_outputs(&measured, whole, 1, (const char *[]){"w"}),
                 UNI_ERR_ARGUMENT, "which has x, y");
    assert_ok(uni_model_with_outputs(&measured, whole, 1, (const char *[]){"y"}));
    assert_ok(uni_stepper_create(&stepper, measured));
    double x = 0, low = 0, high = 0;
    assert_ok(uni_stepper_start(stepper, 0, 0.1, &(double){exp(2.5)}, NULL, &x));
    assert_near(x, 2.5, 1e-6);
    assert_ok(uni_model_output_range(measured, 0, &low, &high));
    assert_near(high, exp(3), 1e-9);
}
END_TEST

START_TEST(delays_are_listed_and_wrong_ones_refused)
{
    UNI_OWNED(uni_system) system = system_of(lag);
    UNI_OWNED(uni_system) open =
        system_of("param d in [0, 1]\nstate x\ninput u\nx' = delay(u, d/2)");
    uni_system *refused = NULL;
    uni_model *model = NULL;
    double time = 0;
    ck_assert_str_eq(uni_system_delay(system, 1, &time), "u");
    assert_near(time, 0.5, 0);
    ck_assert_ptr_null(uni_system_delay(system, 2, &time));
    ck_assert(uni_system_delay(open, 0, &time) && isnan(time));
    assert_fails(uni_model_from_system(&model, open, 0.1, 1, NULL), UNI_ERR_ARGUMENT, "no value");
    assert_fails(parse(&refused, "state x\nx' = delay(x, 1)"), UNI_ERR_FORMAT, "only an input");
    assert_fails(parse(&refused, "state x\ninput u\nx' = delay(u, x)"), UNI_ERR_FORMAT,
                 "only on params");
    assert_fails(parse(&refused, "state x\ninput u\nx' = delay(u, -1)"), UNI_ERR_FORMAT,
                 "not negative");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_delay_between_two_samples_is_exact, 0, 2);
    tcase_add_test(tests, a_start_meets_a_nonlinear_output);
    tcase_add_test(tests, delays_are_listed_and_wrong_ones_refused);
}
