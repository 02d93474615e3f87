/* Each integrator's measured order of convergence, on a true f and on a perceptron's. */
#include "base/numbers.h"
#include "data/system.h"
#include "support/specimens.h"
#include "support/suite.h"

#include <uni/simulate.h>

static const struct {
    uni_method method;
    double order;
} methods[] = {{UNI_METHOD_EULER, 1},   {UNI_METHOD_MIDPOINT, 2}, {UNI_METHOD_HEUN3, 3},
               {UNI_METHOD_KUTTA3, 3},  {UNI_METHOD_RK4, 4},      {UNI_METHOD_RK45, 5},
               {UNI_METHOD_TABLEAU, 4}, {UNI_METHOD_AB1, 1},      {UNI_METHOD_AB2, 2},
               {UNI_METHOD_AB3, 3},     {UNI_METHOD_AB4, 4},      {UNI_METHOD_ABM1, 1},
               {UNI_METHOD_ABM2, 2},    {UNI_METHOD_ABM3, 3},     {UNI_METHOD_ABM4, 4}};

enum {
    MOST_STEPS = 512
};

static uni_options *options_for(uni_method method, uni_hold hold)
{
    static const double three_eighths[] = {0, 1.0 / 3, -1.0 / 3, 1, 0, 0, 1, -1,
                                           0, 0,       0,        1, 0, 0, 0, 0};
    uni_options *options = NULL;
    assert_ok(uni_options_create(&options));
    assert_ok(
        uni_options_set_tableau(options, 4, three_eighths, (double[]){0.125, 0.375, 0.375, 0.125}));
    assert_ok(uni_options_set_method(options, method));
    assert_ok(uni_options_set_hold(options, hold));
    return options;
}

/* With u = t, the solution through y(0) = 1 is exp(sin t + t^2 / 2). */
static int forced(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)user;
    dydt[0] = (cos(t) + u[0]) * y[0];
    return 0;
}

static double true_error(uni_method method, double end, size_t steps)
{
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_options) options = options_for(method, UNI_HOLD_LINEAR);
    UNI_OWNED(uni_model) model = NULL;
    uni_stepper *stepper = NULL;
    const double dt = end / (double)steps;
    double u[MOST_STEPS + 1], path[MOST_STEPS + 1];
    for (size_t k = 0; k <= steps; k++)
        u[k] = (double)k * dt;
    assert_ok(uni_system_create_driven(&system, 1, 1, forced, NULL));
    assert_ok(uni_model_from_system(&model, system, fabs(dt), 1, options));
    assert_ok(uni_stepper_create(&stepper, model));
    assert_ok(uni_stepper_run(stepper, 0, dt, steps, (double[]){1}, u, 1, path, NULL));
    uni_stepper_free(stepper);
    return fabs(path[steps] - exp(sin(end) + end * end / 2));
}

START_TEST(order_on_a_true_f_with_time_and_a_ramp)
{
    const size_t steps = methods[_i].order == 5 ? 96 : 256;
    for (int end = -2; end <= 2; end += 4)
        assert_near(log2(true_error(methods[_i].method, end, steps) /
                         true_error(methods[_i].method, end, 2 * steps)),
                    methods[_i].order, 0.25);
}
END_TEST

static void learnt_end(const uni_model *learnt, uni_method method, size_t steps, double *end)
{
    UNI_OWNED(uni_options) options = options_for(method, UNI_HOLD_ZERO_ORDER);
    UNI_OWNED(uni_model) model = NULL;
    const double dt = 12.0 / (double)steps;
    double path[2 * (MOST_STEPS + 1)];
    assert_ok(uni_model_with_integrator(&model, learnt, dt, options));
    assert_ok(
        uni_simulate(model, dt, steps, (double[]){1, 1.5}, (double[]){0.3, -0.4}, path, NULL));
    uni_copy(2, path + 2 * steps, end);
}

START_TEST(order_on_a_perceptron)
{
    UNI_OWNED(uni_model) learnt = make_specimen(SPECIMEN_RK4);
    const size_t steps = methods[_i].order == 5 ? 32 : 128;
    double exact[2], coarse[2], fine[2];
    learnt_end(learnt, UNI_METHOD_RK45, MOST_STEPS, exact);
    learnt_end(learnt, methods[_i].method, steps, coarse);
    learnt_end(learnt, methods[_i].method, 2 * steps, fine);
    assert_near(log2(hypot(coarse[0] - exact[0], coarse[1] - exact[1]) /
                     hypot(fine[0] - exact[0], fine[1] - exact[1])),
                methods[_i].order, 0.3);
}
END_TEST

static int lag(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = -y[0] + u[0];
    return 0;
}

/* The largest error of x' = -x + u under a sampled unit step, against the exact solution for the
 * hold: a jump at t = 1, or a ramp over the step before it. */
static double step_response_error(uni_method method, uni_hold hold)
{
    enum {
        STEPS = 40,
        JUMP = 20
    };
    const double dt = 0.05;
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_options) options = options_for(method, hold);
    UNI_OWNED(uni_model) model = NULL;
    uni_stepper *stepper = NULL;
    double u[STEPS + 1], path[STEPS + 1], worst = 0;
    for (size_t k = 0; k <= STEPS; k++)
        u[k] = k >= JUMP;
    assert_ok(uni_system_create_driven(&system, 1, 1, lag, NULL));
    assert_ok(uni_model_from_system(&model, system, dt, 1, options));
    assert_ok(uni_stepper_create(&stepper, model));
    assert_ok(uni_stepper_run(stepper, 0, dt, STEPS, (double[]){0}, u, 1, path, NULL));
    uni_stepper_free(stepper);
    const double gap = hold == UNI_HOLD_LINEAR ? -expm1(-dt) / dt : 1;
    for (size_t k = 0; k <= STEPS; k++)
        worst =
            fmax(worst, fabs(path[k] - (k < JUMP ? 0 : 1 - gap * exp(-(double)(k - JUMP) * dt))));
    return worst;
}

START_TEST(a_sampled_step_follows_its_hold)
{
    ck_assert_double_lt(step_response_error(UNI_METHOD_RK45, UNI_HOLD_ZERO_ORDER), 1e-10);
    ck_assert_double_lt(step_response_error(UNI_METHOD_RK45, UNI_HOLD_LINEAR), 1e-10);
    /* A history that ignored the jump would be off by half a step: 0.025. */
    ck_assert_double_lt(step_response_error(UNI_METHOD_AB4, UNI_HOLD_ZERO_ORDER), 2e-3);
    ck_assert_double_lt(step_response_error(UNI_METHOD_ABM4, UNI_HOLD_ZERO_ORDER), 5e-4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, order_on_a_true_f_with_time_and_a_ramp, 0, UNI_COUNT(methods));
    tcase_add_loop_test(tests, order_on_a_perceptron, 0, UNI_COUNT(methods));
    tcase_add_test(tests, a_sampled_step_follows_its_hold);
}
