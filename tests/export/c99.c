/* The C export, compiled strictly and run beside the library. */
#include "base/numbers.h"
#include "compiled.h"
#include "equations.h"
#include "model/stepper.h"
#include "support/folder.h"
#include "support/suite.h"
#include "support/systems.h"
#include "support/untrained.h"
#include "support/zoo.h"

#include <glob.h>
#include <stdio.h>

enum {
    STEPS = 1000
};

static const double tolerance = 1e-10, first_outputs[] = {0.4, -0.2};

/* What an exported known part calls. */
void plant_known_part(double t, const double y[], const double u[], double dydt[]);
void plant_known_part(double t, const double y[], const double u[], double dydt[])
{
    driven_pendulum_rhs(t, y, u, dydt, NULL);
}

static double distance(size_t count, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += fabs(a[i] - b[i]);
    return sum;
}

/* Both run freely, but for a measurement with one output missing now and then. */
static void assert_follows(const uni_model *model, double dt, size_t steps)
{
    const compiled_model p = compiled(model, dt);
    UNI_OWNED(uni_stepper) stepper = NULL;
    assert_ok(uni_stepper_create(&stepper, model));
    double x[2][ZOO_MAX_STATES], y[2][ZOO_OUTPUTS], u[2][ZOO_MAX_INPUTS], worst = 0;
    zoo_inputs(0, u[0]);
    assert_ok(uni_stepper_start(stepper, 0, dt, first_outputs, u[0], x[0]));
    p.start(0, first_outputs, u[0], x[1]);
    size_t failures = 0, wrong_flags = 0;
    for (size_t k = 0; k < steps; k++) {
        const double t = (double)k * dt, measured[] = {NAN, 0.1};
        unsigned char outside = 0;
        zoo_inputs(k, u[0]);
        zoo_inputs(k + 1, u[1]);
        if (k % 97 == 96) {
            failures += uni_stepper_correct(stepper, t, x[0], u[0], measured) != UNI_OK;
            p.correct(t, x[1], u[0], measured);
        }
        failures += uni_stepper_output(stepper, t, x[0], u[0], y[0]) != UNI_OK;
        failures += uni_stepper_step(stepper, t, dt, x[0], u[0], u[1], &outside) != UNI_OK;
        p.output(t, x[1], u[0], y[1]);
        wrong_flags += p.step(t, x[1], u[0], u[1]) != outside;
        const double apart =
            distance(model->states, x[0], x[1]) + distance(ZOO_OUTPUTS, y[0], y[1]);
        worst = apart <= worst ? worst : isnan(apart) ? INFINITY : apart;
    }
    ck_assert_uint_eq(failures, 0);
    assert_near(worst, 0, tolerance);
    ck_assert_uint_eq(wrong_flags, 0);
    ck_assert(!p.step_by == !uni_model_takes_uneven_steps(model));
    dlclose(p.library);
}

START_TEST(every_kind_of_model_follows_the_library)
{
    UNI_OWNED(uni_model) model = zoo_model(_i);
    assert_follows(model, model->dt, STEPS);
}
END_TEST

START_TEST(backward_steps_follow_the_library)
{
    UNI_OWNED(uni_model) model = zoo_model_named(_i == 0 ? "mean" : "ab3");
    assert_follows(model, _i == 0 ? -0.1 : -0.02, _i == 0 ? STEPS : 50);
}
END_TEST

START_TEST(a_known_part_is_the_users_function)
{
    uni_system *system = driven_pendulum_system();
    UNI_OWNED(uni_model) model = NULL;
    assert_ok(uni_model_from_system(&model, system, 0.1, 1, NULL));
    uni_system_free(system);
    assert_follows(model, 0.1, 100);
    assert_fails(uni_export_fmu(model, 0, "plant.fmu", "", NULL), UNI_ERR_UNSUPPORTED,
                 "export to C");
    assert_fails(uni_export_onnx(model, 0, "plant.onnx", UNI_ONNX_STEP), UNI_ERR_UNSUPPORTED,
                 "export to C");
}
END_TEST

START_TEST(every_function_has_the_librarys_value)
{
    const uni_function function = (uni_function)_i;
    UNI_OWNED(uni_model) model = NULL;
    assert_ok(model_of_function(&model, function));
    const compiled_model p = compiled(model, 0);
    size_t wrong = 0;
    for (size_t trial = 0; trial < trial_count(function); trial++) {
        double x = 0, u[UNI_MAX_OPERANDS];
        const double value = trial_of(function, trial, u);
        const bool diverged = p.step(0, &x, u, NULL) == DIVERGED;
        /* The logistic function is a sum of two halves. */
        const double scale = function == UNI_OP_LOGISTIC ? 1 : fabs(value);
        wrong += isfinite(value) ? diverged || fabs(x - value) > 2e-15 * scale : !diverged;
    }
    ck_assert_msg(wrong == 0, "%s is wrong %zu times", uni_functions[function].name, wrong);
    dlclose(p.library);
}
END_TEST

START_TEST(the_example_systems_follow_the_library)
{
    enum {
        MOST = 16
    };
    glob_t files;
    ck_assert_int_eq(glob(EXAMPLE_SYSTEMS "/*.ode", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        if (strstr(files.gl_pathv[i], "-sketch.ode")) /* it has no values yet */
            continue;
        UNI_OWNED(uni_model) model = NULL;
        assert_ok(model_of_equations(&model, files.gl_pathv[i]));
        const size_t states = model->states;
        ck_assert_uint_le(states + model->signals.inputs, MOST);
        double x[MOST], next[MOST], *u = x + states;
        for (size_t j = 0; j < states + model->signals.inputs; j++)
            x[j] = 0.3 * model->signals.ranges[j].low + 0.7 * model->signals.ranges[j].high;
        uni_copy(states, x, next);
        const compiled_model p = compiled(model, 0);
        UNI_OWNED(uni_stepper) stepper = NULL;
        assert_ok(uni_stepper_create(&stepper, model));
        for (size_t k = 0; k < STEPS; k++) {
            const double t = (double)k * model->dt;
            p.step(t, x, u, NULL);
            assert_ok(uni_stepper_step(stepper, t, model->dt, next, u, NULL, NULL));
        }
        assert_near(distance(states, x, next), 0, tolerance);
        ck_assert_ptr_null(strstr(contents_of("plant.h"), "known_part"));
        dlclose(p.library);
    }
    globfree(&files);
}
END_TEST

static size_t statements_in(const char *path)
{
    FILE *file = fopen(path, "re");
    ck_assert_ptr_nonnull(file);
    size_t count = 0;
    for (int c; (c = fgetc(file)) != EOF;)
        count += c == ';';
    fclose(file);
    return count;
}

/* A model that is four times as large has longer tables, but the same code. */
START_TEST(code_does_not_grow_with_the_units)
{
    const uni_architecture architectures[] = {
        {.layers = 2},
        {.layers = 1, .activation = UNI_ACTIVATION_RELU},
        {.family = UNI_FAMILY_WAVELET, .layers = 1},
        {.family = UNI_FAMILY_FUZZY, .layers = 1},
        {.family = UNI_FAMILY_FUZZY, .layers = 1, .membership = UNI_MEMBERSHIP_TRIANGULAR},
        {.family = UNI_FAMILY_PARACONSISTENT, .layers = 1}};
    size_t statements[2];
    for (size_t larger = 0; larger < 2; larger++) {
        untrained kind = {.method = UNI_METHOD_RK4, .architecture = architectures[_i]};
        kind.architecture.widths[0] = kind.architecture.widths[1] = larger ? 64 : 16;
        UNI_OWNED(uni_model) model = untrained_model(&kind, 1);
        assert_follows(model, model->dt, 20);
        statements[larger] = statements_in("plant.c");
    }
    ck_assert_uint_eq(statements[0], statements[1]);
}
END_TEST

/* Loops over tables of indices, and a read-out that is nearly all zeros. */
START_TEST(large_polynomials_follow_the_library)
{
    const untrained kind = {.method = UNI_METHOD_MEAN};
    UNI_OWNED(uni_model) model = untrained_model(&kind, 1);
    uni_approximator **dynamics = &model->members[0].dynamics;
    const uni_sample sample = {.inputs = (*dynamics)->inputs, .outputs = (*dynamics)->outputs};
    uni_approximator_free(*dynamics);
    uni_random random = uni_random_stream(1, 0);
    assert_ok(uni_approximator_start(
        dynamics, &(uni_architecture){.family = UNI_FAMILY_POLYNOMIAL, .degree = 5}, &sample,
        &random, NULL));
    ck_assert_uint_gt((*dynamics)->features, 100);
    for (size_t e = 0; e < (*dynamics)->parameter_count; e++)
        (*dynamics)->parameters[e] = _i && e % 29 ? 0 : uni_random_uniform(&random, -0.02, 0.02);
    uni_approximator_refresh(*dynamics);
    assert_ok(uni_model_assemble(model));
    assert_follows(model, model->dt, 20);
}
END_TEST

/* As in a model file that has none. */
START_TEST(latent_states_get_gains_for_the_export)
{
    UNI_OWNED(uni_model) model = untrained_model(
        &(untrained){
            .method = UNI_METHOD_MEAN, .order = 3, .architecture.family = UNI_FAMILY_LINEAR},
        1);
    ck_assert_ptr_null(model->members[0].latent_gains);
    const compiled_model p = compiled(model, 0);
    double x[ZOO_MAX_STATES], y[ZOO_OUTPUTS], u[ZOO_MAX_INPUTS] = {0};
    p.start(0, first_outputs, u, x);
    p.output(0, x, u, y);
    assert_near(distance(ZOO_OUTPUTS, y, first_outputs), 0, 1e-8);
    ck_assert_ptr_null(model->members[0].latent_gains);
    dlclose(p.library);
}
END_TEST

START_TEST(other_steps_and_divergence_are_flagged)
{
    UNI_OWNED(uni_model) model = zoo_model_named("mean-step-range");
    const compiled_model p = compiled(model, 0);
    double x[] = {0, 0}, u[] = {0, 0}, path[4];
    assert_ok(uni_simulate(model, 0.07, 1, x, u, path, NULL));
    ck_assert_int_eq(p.step_by(0, 0.07, x, u, NULL), 0);
    assert_near(distance(2, x, path + 2), 0, tolerance);
    ck_assert_int_eq(p.step_by(0, 0.001, x, u, NULL), OUTSIDE);
    const double before = x[0];
    ck_assert_int_eq(p.step(0, x, (double[]){NAN, 0}, NULL), DIVERGED);
    ck_assert(x[0] == before);
    dlclose(p.library);
}
END_TEST

START_TEST(a_batch_is_its_columns)
{
    UNI_OWNED(uni_model) model = zoo_model_named("mean-step-range");
    const compiled_model p = compiled(model, 0);
    const double u[][2] = {{0.1, 0.2}, {NAN, 0}, {0.3, -0.1}};
    double x[][3] = {{0.1, 0.2, 7}, {0, 0, 7}, {1e3, 0, 7}}, alone[3][3];
    unsigned char statuses[3];
    memcpy(alone, x, sizeof x);
    ck_assert_int_eq(p.step_batch(0, 3, *x, 3, *u, 2, statuses), DIVERGED);
    assert_same_bits(statuses, ((unsigned char[]){0, DIVERGED, OUTSIDE}), 3);
    for (size_t c = 0; c < 3; c++)
        p.step(0, alone[c], u[c], NULL);
    assert_near(distance(9, *x, *alone), 0, 1e-12);
    dlclose(p.library);
}
END_TEST

START_TEST(hostile_names_stay_text)
{
    const char *names[] = {"*/ int broken; /*", "\"; \\", "line\n#error ?\?/", "@$ %s θ\xff"};
    UNI_OWNED(uni_model) model = zoo_model_named("tableau");
    memcpy(model->signals.names, names, sizeof names);
    const compiled_model p = compiled(model, 0);
    const char *const *outputs = dlsym(p.library, "plant_output_names");
    const char *const *inputs = dlsym(p.library, "plant_input_names");
    for (size_t i = 0; i < 2; i++) {
        ck_assert_str_eq(outputs[i], names[i]);
        ck_assert_str_eq(inputs[i], names[2 + i]);
    }
    dlclose(p.library);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_loop_test(tests, every_kind_of_model_follows_the_library, 0, zoo_size());
    tcase_add_loop_test(tests, backward_steps_follow_the_library, 0, 2);
    tcase_add_test(tests, a_known_part_is_the_users_function);
    tcase_add_loop_test(tests, every_function_has_the_librarys_value, 0, UNI_FUNCTION_COUNT);
    tcase_add_test(tests, the_example_systems_follow_the_library);
    tcase_add_loop_test(tests, code_does_not_grow_with_the_units, 0, 6);
    tcase_add_loop_test(tests, large_polynomials_follow_the_library, 0, 2);
    tcase_add_test(tests, latent_states_get_gains_for_the_export);
    tcase_add_test(tests, other_steps_and_divergence_are_flagged);
    tcase_add_test(tests, a_batch_is_its_columns);
    tcase_add_test(tests, hostile_names_stay_text);
}
