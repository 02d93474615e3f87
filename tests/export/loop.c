/* Exported observers and controllers, compiled strictly and run beside the library's. */
#include "base/numbers.h"
#include "compiled.h"
#include "control/workspace.h"
#include "estimate/observer.h"
#include "model/stepper.h"
#include "support/folder.h"
#include "support/specimens.h"
#include "support/systems.h"
#include "support/zoo.h"

#include <uni/uni.h>

enum {
    MOST = 4, /* outputs, and again inputs */
    STEPS = 40
};

static const char pendulum[] = "state theta in [-7, 7]\nstate omega in [-10, 10]\n"
                               "input u in [-2, 2]\ninput wind in [-1, 1]\ntheta' = omega\n"
                               "omega' = -15*sin(theta) - 0.05*omega + 3*u + wind\n";

typedef struct compiled_loop {
    void *library, *self;
    size_t bytes;
    void (*reset)(void *self);
    unsigned (*control)(void *self, const void *setpoint, const void *y, void *u);
} compiled_loop;

static compiled_loop compiled_controller(const uni_controller *controller, uni_precision precision)
{
    compiled_loop loop;
    assert_ok(uni_export_controller_c(controller, precision, "loop.c", &loop.bytes));
    FILE *file = fopen("loop.c", "a");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "typedef char as_stated[sizeof(loop_controller) <= %zu ? 1 : -1];\n", loop.bytes);
    fclose(file);
    ck_assert(succeeds("cc -std=c99 -pedantic -Wall -Wextra -Wshadow -Wconversion "
                       "-Werror -fPIC -shared loop.c -o loop.so -lm"));
    loop.library = dlopen("./loop.so", RTLD_NOW);
    ck_assert_msg(loop.library, "%s", dlerror());
    loop.reset = dlsym(loop.library, "loop_reset");
    loop.control = dlsym(loop.library, "loop_control");
    loop.self = malloc(loop.bytes);
    loop.reset(loop.self);
    return loop;
}

/* The controller is moved to other memory, as its owner may do. */
static void relocate(compiled_loop *loop)
{
    void *moved = memcpy(malloc(loop->bytes), loop->self, loop->bytes);
    free(loop->self);
    loop->self = moved;
}

static void unload(compiled_loop *loop)
{
    free(loop->self);
    dlclose(loop->library);
}

/* The library controls the model itself, whose measurements are disturbed and now and then lost.
 * The export gets the same. The last input is a measured disturbance if `load` is. */
static void assert_same_loop(uni_controller *controller, const double *first, double *setpoint,
                             size_t steps, bool load)
{
    const uni_model *model = controller->model;
    const size_t inputs = model->signals.inputs;
    compiled_loop loop = compiled_controller(controller, UNI_PRECISION_DOUBLE);
    UNI_OWNED(uni_stepper) plant = NULL;
    assert_ok(uni_stepper_create(&plant, model));
    double x[ZOO_MAX_STATES], y[MOST], u[MOST] = {0}, exported[MOST] = {0}, effort = 0;
    assert_ok(uni_stepper_start(plant, 0, model->dt, first, u, x));
    for (size_t k = 0; k < steps; k++) {
        const double t = (double)k * model->dt;
        unsigned alerts;
        assert_ok(uni_stepper_output(plant, t, x, u, y));
        y[0] += 0.01 * sin((double)(k * k));
        y[1] = k % 7 == 5 ? NAN : y[1];
        setpoint[0] -= k == steps / 2 ? 0.1 : 0;
        exported[inputs - 1] = 0.1 * cos(t);
        if (load)
            assert_ok(
                uni_controller_set_disturbance(controller, inputs - 1, 1, exported + inputs - 1));
        assert_ok(uni_controller_set_setpoint(controller, setpoint));
        assert_ok(uni_controller_step(controller, t, y, u, &alerts));
        effort += fabs(u[0]);
        ck_assert_uint_eq(loop.control(loop.self, setpoint, y, exported), alerts);
        for (size_t j = 0; j < inputs; j++)
            assert_near(exported[j], u[j], 1e-9);
        relocate(&loop);
        assert_ok(uni_stepper_step(plant, t, model->dt, x, u, NULL, NULL));
    }
    ck_assert_double_gt(effort, 0);
    unload(&loop);
}

START_TEST(a_controller_of_any_scheme_follows_the_library)
{
    static const int kinds[] = {SPECIMEN_MEAN_VARIABLE, SPECIMEN_ABM4_LINEAR, SPECIMEN_NARMAX,
                                SPECIMEN_LATENT, SPECIMEN_ENSEMBLE};
    UNI_OWNED(uni_model) model = make_specimen(kinds[_i]);
    UNI_OWNED(uni_controller) controller = NULL;
    assert_ok(uni_controller_create(&controller, model, UNI_CONTROL_PREDICTIVE, 8));
    assert_ok(uni_controller_set_rate_limits(controller, 0, -2, 3));
    assert_ok(uni_controller_set_zone(controller, 1, 1, 1.1));
    assert_ok(uni_controller_set_noise(controller, UNI_ALL, 0.01));
    assert_ok(uni_controller_set_max_iterations(controller, _i % 2 ? 1 : 50));
    assert_same_loop(controller, (double[]){1, 1.5}, (double[]){1.2, NAN}, STEPS, false);
}
END_TEST

static uni_model *pendulum_model(void)
{
    uni_system *system = NULL;
    uni_model *model = NULL;
    assert_ok(uni_system_from_text(&system, pendulum, strlen(pendulum), "pendulum"));
    assert_ok(uni_model_from_system(&model, system, 0.05, 1, NULL));
    uni_system_free(system);
    return model;
}

START_TEST(a_controller_of_equations_follows_the_library)
{
    UNI_OWNED(uni_model) model = pendulum_model();
    UNI_OWNED(uni_controller) controller = NULL;
    assert_ok(uni_controller_create(&controller, model, UNI_CONTROL_PREDICTIVE, 0));
    assert_ok(uni_controller_set_measured(controller, 1, 0));
    assert_ok(uni_controller_set_state_limits(controller, 1, -0.3, 0.3));
    assert_ok(uni_controller_set_input_price(controller, 0, 1e-4));
    assert_ok(uni_controller_set_disturbance(controller, 1, 1, (double[]){0}));
    assert_ok(uni_controller_reset(controller, (double[]){0, 0.1}));
    assert_same_loop(controller, (double[]){0, 0}, (double[]){0.3, NAN}, STEPS, true);
}
END_TEST

START_TEST(single_precision_swings_a_pendulum_up)
{
    UNI_OWNED(uni_model) model = pendulum_model();
    UNI_OWNED(uni_controller) controller = NULL;
    UNI_OWNED(uni_stepper) plant = NULL;
    assert_ok(uni_controller_create(&controller, model, UNI_CONTROL_PREDICTIVE, 0));
    assert_ok(uni_controller_set_disturbance(controller, 1, 1, (double[]){0}));
    assert_ok(uni_stepper_create(&plant, model));
    compiled_loop loop = compiled_controller(controller, UNI_PRECISION_SINGLE);
    double x[2] = {0};
    unsigned alerts = 0;
    for (size_t k = 0; k < 160; k++) {
        /* The last step has an unusable disturbance and set-point, and the earlier ones stand. */
        float u[2] = {0, k < 159 ? 0 : NAN}, setpoint[] = {k < 159 ? (float)M_PI : INFINITY, NAN};
        ck_assert(k < 150 || alerts == 0);
        alerts = loop.control(loop.self, setpoint, (float[]){(float)x[0], (float)x[1]}, u);
        assert_ok(uni_stepper_step(plant, 0, 0.05, x, (double[]){u[0], u[1]}, NULL, NULL));
    }
    ck_assert_uint_eq(alerts, UNI_ALERT_MEASUREMENT | UNI_ALERT_SETPOINT_OUTSIDE);
    assert_near(x[0], M_PI, 1e-3);
    unload(&loop);
}
END_TEST

START_TEST(the_observer_of_latent_states_follows_the_library)
{
    UNI_OWNED(uni_model) model = make_specimen(_i ? SPECIMEN_ENSEMBLE : SPECIMEN_LATENT);
    UNI_OWNED(uni_observer) observer = NULL;
    assert_ok(uni_observer_create(&observer, model));
    const compiled_model p = compiled_by("cc", model, 0);
    void (*reset)(void *) = dlsym(p.library, "plant_observer_reset");
    int (*observe)(void *, double, const double *, const double *) =
        dlsym(p.library, "plant_observe");
    static double self[1000]; /* x leads it */
    reset(self);
    for (size_t k = 0; k < STEPS; k++) {
        const double t = 0.1 * (double)k, u[] = {sin(3 * t), k % 9 == 4 ? NAN : cos(t)};
        const double y[] = {1.2 + 0.3 * sin(t), k % 5 == 0 ? NAN : 1};
        assert_ok(uni_observer_update(observer, t, y, u));
        ck_assert_int_eq(observe(self, t, y, u), 0);
        for (size_t i = 0; i < model->states; i++)
            assert_near(self[i], uni_observer_state(observer)[i], 1e-10);
    }
    dlclose(p.library);
}
END_TEST

START_TEST(the_observer_of_stiff_equations_finds_the_hidden_state)
{
    static const char text[] = "state a in [0, 2]\nstate b in [0, 2]\ninput u in [0, 2]\n"
                               "a' = u - a\nb' = 1e4*(a + 0.1*a^2 - b)\n";
    uni_system *system = NULL;
    UNI_OWNED(uni_model) whole = NULL;
    UNI_OWNED(uni_model) model = NULL;
    assert_ok(uni_system_from_text(&system, text, strlen(text), "stiff"));
    uni_options *options = NULL;
    assert_ok(uni_options_create(&options));
    assert_ok(uni_options_set_method(options, UNI_METHOD_RODAS4));
    assert_ok(uni_options_set_patterns(options, 100));
    assert_ok(uni_options_set_tolerance(options, 1e-5, 1e-6));
    const uni_status learnt = uni_learn(&whole, system, 0.1, options);
    uni_options_free(options);
    uni_system_free(system);
    if (learnt == UNI_ERR_UNSUPPORTED) /* without GSL */
        return;
    assert_ok(learnt);
    assert_ok(uni_model_with_outputs(&model, whole, 1, (const char *[]){"b"}));
    const compiled_model p = compiled_by("cc -DPLANT_SCALAR", model, 0);
    void (*reset)(void *) = dlsym(p.library, "plant_observer_reset");
    int (*observe)(void *, double, const double *, const double *) =
        dlsym(p.library, "plant_observe");
    double self[100], a = 0;
    reset(self);
    for (size_t k = 0; k < 10; k++) {
        a = 0.5 + 1.2 * exp(-0.1 * (double)k);
        ck_assert_int_eq(
            observe(self, 0.1 * (double)k, (double[]){a + 0.1 * a * a}, (double[]){0.5}), 0);
    }
    assert_near(self[0], a, 1e-2); /* unobserved, it would be off by 0.3 */
    dlclose(p.library);
}
END_TEST

START_TEST(what_cannot_run_alone_is_refused)
{
    UNI_OWNED(uni_model) timed = make_specimen(SPECIMEN_MEAN_VARIABLE);
    UNI_OWNED(uni_model) with_function = make_specimen(SPECIMEN_RK_KNOWN);
    UNI_OWNED(uni_controller) adaptive = NULL;
    UNI_OWNED(uni_controller) plain = NULL;
    assert_ok(uni_controller_create(&adaptive, timed, UNI_CONTROL_ADAPTIVE, 5));
    assert_ok(uni_controller_create(&plain, with_function, UNI_CONTROL_PREDICTIVE, 5));
    assert_fails(uni_export_c_in(timed, 0, UNI_PRECISION_SINGLE, "no.c"), UNI_ERR_UNSUPPORTED,
                 "depends on time");
    assert_fails(uni_export_controller_c(adaptive, 0, "no.c", NULL), UNI_ERR_UNSUPPORTED,
                 "only a predictive");
    assert_fails(uni_export_controller_fmu(plain, "no.fmu", "", NULL), UNI_ERR_UNSUPPORTED,
                 "C function");
    ck_assert(succeeds("test ! -e no.c && test ! -e no.fmu"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_loop_test(tests, a_controller_of_any_scheme_follows_the_library, 0, 5);
    tcase_add_test(tests, a_controller_of_equations_follows_the_library);
    tcase_add_test(tests, single_precision_swings_a_pendulum_up);
    tcase_add_loop_test(tests, the_observer_of_latent_states_follows_the_library, 0, 2);
    tcase_add_test(tests, the_observer_of_stiff_equations_finds_the_hidden_state);
    tcase_add_test(tests, what_cannot_run_alone_is_refused);
}
