/* A host that has floating-point traps on, forks, and keeps an error message for later. */
#include "support/suite.h"
#include "support/systems.h"

#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <uni/uni.h>
#include <unistd.h>

enum {
    TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW,
    ROWS = 200
};

static char first_error[512];

static void become_strict_host(void)
{
    ck_assert(uni_options_create(NULL) != UNI_OK);
    snprintf(first_error, sizeof first_error, "%s", uni_last_error());
    feenableexcept(TRAPS);
    fesetround(FE_UPWARD);
}

/* Not every processor can trap. */
static void check_host(int traps)
{
    ck_assert_int_eq(fegetexcept(), traps);
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    ck_assert_str_eq(uni_last_error(), first_error);
}

START_TEST(a_log_with_gaps_is_fitted_validated_and_controlled)
{
    double y[ROWS] = {0}, u[ROWS];
    for (size_t k = 0; k < ROWS; k++) {
        u[k] = sin(floor((double)(k * k) / 40));
        y[k] = k > 0 ? 0.8 * y[k - 1] + 0.5 * tanh(u[k - 1]) : 0;
    }
    y[50] = y[120] = u[70] = NAN;
    become_strict_host();
    const int traps = fegetexcept();

    uni_data *data = NULL;
    uni_options *options = NULL;
    uni_model *model = NULL, *loaded = NULL;
    uni_validation *validation = NULL;
    uni_controller *controller = NULL;
    char *text = NULL;
    assert_ok(uni_data_create(&data, 1, 1));
    assert_ok(uni_data_add_run(data, ROWS, 1, y, 1, u, 1));
    assert_ok(uni_options_create(&options));
    assert_ok(uni_options_set_effort(options, 0.02));
    assert_ok(uni_options_set_family(options, UNI_FAMILY_MLP));
    assert_ok(uni_options_set_threads(options, 2));
    assert_ok(uni_fit(&model, data, options));
    assert_ok(uni_validate(&validation, model, data, 10, 0));
    ck_assert(isnan(uni_validation_score(validation, UNI_FORECASTER_SEASONAL, UNI_REACH_ONE_STEP,
                                         UNI_MEASURE_RMSE, 0)));
    assert_ok(uni_model_to_text(&text, model));
    assert_ok(uni_model_from_text(&loaded, text, strlen(text)));
    assert_ok(uni_controller_create(&controller, loaded, UNI_CONTROL_ADAPTIVE, 0));
    assert_ok(uni_controller_set_setpoint(controller, (double[]){0.5}));
    for (size_t k = 45; k < 55; k++)
        assert_ok(uni_controller_step(controller, (double)k, y + k, u, NULL));
    check_host(traps);

    assert_fails(uni_options_set_effort(options, NAN), UNI_ERR_ARGUMENT, "effort");
    uni_controller_free(controller);
    uni_text_free(text);
    uni_validation_free(validation);
    uni_model_free(loaded);
    uni_model_free(model);
    uni_options_free(options);
    uni_data_free(data);
}
END_TEST

static int explosive(double t, const double y[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = y[0] * y[0];
    return 0;
}

START_TEST(a_path_that_overflows_ends_with_a_status)
{
    become_strict_host();
    uni_system *system = NULL;
    uni_model *model = NULL;
    double path[ROWS + 1];
    assert_ok(uni_system_create(&system, 1, explosive, NULL));
    assert_ok(uni_model_from_system(&model, system, 0.1, 1, NULL));
    assert_fails(uni_simulate(model, 0.1, ROWS, (double[]){1}, NULL, path, NULL), UNI_ERR_DIVERGED,
                 "finite");
    uni_model_free(model);
    uni_system_free(system);
}
END_TEST

#ifdef WITH_GSL
/* Its backward network is given up, which is no failure of the call. */
START_TEST(learning_keeps_the_last_error)
{
    uni_system *system = pendulum_system();
    become_strict_host();
    const int traps = fegetexcept();
    uni_options *options = NULL;
    uni_model *model = NULL;
    assert_ok(uni_options_create(&options));
    assert_ok(uni_options_set_forward_only(options, 1));
    assert_ok(uni_options_set_hidden(options, 1, (size_t[]){8}));
    assert_ok(uni_learn(&model, system, 0.1, options));
    check_host(traps);
    uni_model_free(model);
    uni_options_free(options);
    uni_system_free(system);
}
END_TEST
#endif

START_TEST(a_forked_child_uses_and_frees_a_threaded_stepper)
{
    uni_system *system = pendulum_system();
    uni_model *model = NULL;
    uni_stepper *stepper = NULL;
    double here[2 * ROWS] = {0.5}, there[2 * ROWS] = {0.5};
    assert_ok(uni_model_from_system(&model, system, 0.1, 1, NULL));
    assert_ok(uni_stepper_create(&stepper, model));
    assert_ok(uni_stepper_set_threads(stepper, 2));
    assert_ok(uni_stepper_run_batch(stepper, 0, 0.1, 1, ROWS, here, 2, NULL, 0, NULL));

    const pid_t child = fork();
    if (child == 0) {
        signal(SIGALRM, SIG_DFL);
        alarm(60);
        const uni_status status =
            uni_stepper_run_batch(stepper, 0, 0.1, 1, ROWS, there, 2, NULL, 0, NULL);
        uni_stepper_free(stepper);
        _exit(status != UNI_OK || there[0] != here[0]);
    }
    int ending = 1;
    ck_assert_int_eq(waitpid(child, &ending, 0), child);
    ck_assert_int_eq(ending, 0);
    ck_assert_uint_eq(uni_stepper_steps_done(NULL), 0);
    uni_stepper_free(stepper);
    uni_model_free(model);
    uni_system_free(system);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_log_with_gaps_is_fitted_validated_and_controlled);
    tcase_add_test(tests, a_path_that_overflows_ends_with_a_status);
#ifdef WITH_GSL
    tcase_add_test(tests, learning_keeps_the_last_error);
#endif
    tcase_add_test(tests, a_forked_child_uses_and_frees_a_threaded_stepper);
}
