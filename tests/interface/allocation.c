/* Fails the library's allocations in turn: an error comes back, and nothing leaks. This file has
 * what is done with a model. .ci/allocation-sites checks that the jobs reach every allocation. */
#include "allocation.h"

#include "estimate/calibrate.h"
#include "export/fmu.h"
#include "integrate/integrator.h"
#include "support/folder.h"
#include "support/zoo.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <uni/export.h>

enum {
    ROWS = 100,
    MOST_KINDS = 64
};

uni_status record_run(uni_data **data, size_t outputs, size_t inputs, double dt)
{
    double y[2 * ROWS] = {0}, u[2 * ROWS] = {0};
    for (size_t i = 10; i < UNI_COUNT(y); i++) {
        u[i] = sin((double)(i * i));
        y[i] = 0.2 + 0.7 * y[i - 2] + 0.1 * tanh(u[i - 10]) + 1e-3 * cos((double)(i * i * i));
    }
    UNI_TRY(uni_data_create(data, outputs, inputs));
    UNI_TRY(uni_data_set_output_name(*data, 0, "level"));
    UNI_TRY(uni_data_set_clock(*data, UNI_CLOCK_PLAIN, "time"));
    return uni_data_add_run(*data, ROWS, dt, y, 2, u, 2);
}

typedef struct tour {
    failing_job job;
    uni_model *models[MOST_KINDS];
} tour;

static uni_status visit_each(const void *context)
{
    const tour *all = context;
    for (uni_model *const *model = all->models; *model; model++)
        UNI_TRY(all->job(*model));
    return UNI_OK;
}

/* As one job, so that what the kinds share is not failed again for each. */
static void fail_with_every_kind(failing_job job)
{
    tour all = {.job = job};
    ck_assert_int_lt(zoo_size(), MOST_KINDS);
    for (int i = 0; i < zoo_size(); i++) {
        all.models[i] = zoo_model(i);
        all.models[i]->why_forward_only = i % 2 ? "it was not asked for" : NULL;
    }
    fail_allocations(visit_each, &all);
    for (int i = 0; i < zoo_size(); i++)
        uni_model_free(all.models[i]);
}

static uni_status save_and_load(const void *source)
{
    UNI_OWNED(uni_model) copy = NULL;
    UNI_OWNED(uni_model) loaded = NULL;
    UNI_OWNED(uni_stepper) stepper = NULL;
    char *text = NULL;
    UNI_TRY(uni_model_copy(&copy, source));
    UNI_TRY(uni_stepper_create(&stepper, copy));
    UNI_TRY(uni_model_describe(&text, copy));
    uni_text_free(text);
    UNI_TRY(uni_model_to_text(&text, copy));
    const uni_status status = uni_model_from_text(&loaded, text, strlen(text));
    uni_text_free(text);
    return status;
}

START_TEST(copying_describing_saving_and_loading)
{
    fail_with_every_kind(save_and_load);
}
END_TEST

static uni_status lower(const void *model)
{
    UNI_SCOPED_POOL(pool);
    uni_program program;
    return uni_approximator_lower(&program, &pool, ((const uni_model *)model)->members[0].dynamics);
}

START_TEST(lowering)
{
    fail_with_every_kind(lower);
}
END_TEST

static uni_status save(const void *model)
{
    char *text = NULL;
    const uni_status status = uni_model_to_text(&text, model);
    uni_text_free(text);
    return status;
}

/* Only on saving: Jansson's reader overlooks some failures of its own, and then aborts. */
START_TEST(saving_when_jansson_runs_out)
{
    UNI_OWNED(uni_model) model = zoo_model_named("mean");
    model->signals.names[0] = "Latin-1 \260C";
    include_jansson();
    fail_allocations(save, model);
}
END_TEST

static uni_status run_on_threads(const void *model)
{
    enum {
        STARTS = 500
    };
    static double y[STARTS * ZOO_OUTPUTS];
    UNI_OWNED(uni_stepper) stepper = NULL;
    UNI_TRY(uni_stepper_create(&stepper, model));
    UNI_TRY(uni_stepper_set_threads(stepper, 3));
    return uni_stepper_run_batch(stepper, 0, uni_model_dt(model), 2, STARTS, y, ZOO_OUTPUTS, NULL,
                                 0, NULL);
}

START_TEST(running_on_threads)
{
    UNI_OWNED(uni_model) model = zoo_model_named("mean");
    fail_allocations_afresh(run_on_threads, model);
}
END_TEST

static uni_status observe_and_validate(const void *source)
{
    const uni_model *model = source;
    UNI_OWNED(uni_data) data = NULL;
    uni_observer *observer = NULL;
    uni_predictor *predictor = NULL;
    uni_validation *validation = NULL;
    UNI_TRY(record_run(&data, ZOO_OUTPUTS, uni_model_input_count(model), uni_model_dt(model)));
    uni_status status = uni_observer_create(&observer, model);
    status = status ? status : uni_observer_warm_up(observer, data, 0);
    status = status ? status : uni_predictor_create(&predictor, model);
    status = status ? status : uni_predictor_run(predictor, data, 0);
    status = status ? status : uni_validate(&validation, model, data, 10, 2);
    uni_observer_free(observer);
    uni_predictor_free(predictor);
    uni_validation_free(validation);
    return status;
}

/* The linear baseline needs more rows than one run has. */
static uni_status validate_at_length(const void *model)
{
    UNI_OWNED(uni_data) data = NULL;
    UNI_TRY(record_run(&data, ZOO_OUTPUTS, uni_model_input_count(model), uni_model_dt(model)));
    for (int copies = 0; copies < 2; copies++) {
        double *run = NULL;
        UNI_TRY(uni_data_extend(data, UNI_DATA_RUNS, 1, ROWS, &run));
        uni_copy(ROWS * data->width, data->values, run);
    }
    uni_validation *validation = NULL;
    const uni_status status = uni_validate(&validation, model, data, 2, 1);
    uni_validation_free(validation);
    return status;
}

START_TEST(validating_beside_a_linear_baseline)
{
    UNI_OWNED(uni_model) model = zoo_model_named("mean");
    fail_allocations(validate_at_length, model);
}
END_TEST

START_TEST(observing_predicting_and_validating)
{
    UNI_OWNED(uni_model) model = zoo_model_named(_i ? "latent-ensemble" : "narmax");
    fail_allocations(observe_and_validate, model);
}
END_TEST

/* The loop itself must not allocate. */
static uni_status control(const void *source)
{
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_model) known = NULL;
    if (!source) {
        UNI_TRY(uni_system_create_driven(&system, 2, 1, driven_pendulum_rhs, NULL));
        UNI_TRY(uni_model_from_system(&known, system, 0.1, 0, NULL));
    }
    uni_controller *controller = NULL;
    UNI_TRY(uni_controller_create(&controller, source ? source : known, UNI_CONTROL_ADAPTIVE, 5));
    const size_t before = allocations_so_far();
    double u[ZOO_MAX_INPUTS];
    uni_status status = uni_controller_set_setpoint(controller, (double[]){0.5, NAN});
    for (int k = 0; k < 25 && status == UNI_OK; k++)
        status = uni_controller_step(controller, k, (double[]){0.4, k == 3 ? NAN : 0.6}, u, NULL);
    uni_controller_free(controller);
    return allocations_so_far() == before ? status
                                          : UNI_FAIL(UNI_ERR_NUMERIC, "the loop allocated");
}

START_TEST(controlling_and_adapting)
{
    UNI_OWNED(uni_model) model = _i ? zoo_model_named("latent-ensemble") : NULL;
    fail_allocations(control, model);
}
END_TEST

static uni_status calibrate(const void *source)
{
    UNI_OWNED(uni_model) model = NULL;
    UNI_OWNED(uni_data) data = NULL;
    UNI_TRY(uni_model_copy(&model, source));
    UNI_TRY(record_run(&data, ZOO_OUTPUTS, uni_model_input_count(model), uni_model_dt(model)));
    return uni_calibrate(model, data, &(uni_data_segment){0, 12, 2}, 1, 1, NULL);
}

START_TEST(calibrating)
{
    UNI_OWNED(uni_model) model = zoo_model_named("latent-ensemble");
    fail_allocations(calibrate, model);
}
END_TEST

START_TEST(an_observer_runs_without_allocating)
{
    UNI_OWNED(uni_model) model = zoo_model(_i);
    uni_observer *observer = NULL;
    assert_ok(uni_observer_create(&observer, model));
    const double u[ZOO_MAX_INPUTS] = {0};
    double forecast[3 * ZOO_OUTPUTS];
    const size_t before = allocations_so_far();
    uni_status status = UNI_OK;
    for (int k = 0; k < 3 && status == UNI_OK; k++)
        status = uni_observer_update(observer, k * uni_model_dt(model),
                                     (const double[]){0.1, k % 2 ? NAN : 0.2}, u);
    status = status ? status : uni_observer_forecast(observer, 3, NULL, 0, forecast);
    const size_t made = allocations_so_far() - before;
    assert_ok(status);
    ck_assert_uint_eq(made, 0);
    uni_observer_free(observer);
}
END_TEST

static uni_status integrate(const void *system)
{
    UNI_OWNED(uni_integrator) integrator = NULL;
    const double t[] = {0, 1};
    double path[4];
    UNI_TRY(uni_integrator_from_system(&integrator, system, UNI_METHOD_AM4));
    UNI_TRY(uni_integrator_set_max_step(integrator, 0.1));
    UNI_TRY(uni_integrator_set_inputs(integrator, 2, t, t, 1, UNI_HOLD_LINEAR));
    UNI_TRY(uni_integrator_set_breaks(integrator, 2, t));
    return uni_integrator_run(integrator, 2, t, t, path, NULL);
}

START_TEST(integrating)
{
    UNI_OWNED(uni_system) system = driven_pendulum_system();
    fail_allocations(integrate, system);
}
END_TEST

static uni_status integrate_model(const void *model)
{
    UNI_OWNED(uni_integrator) integrator = NULL;
    UNI_OWNED(uni_model) finer = NULL;
    UNI_TRY(uni_integrator_create(&integrator, model, UNI_METHOD_RK45));
    return uni_model_with_integrator(&finer, model, 0.05, NULL);
}

START_TEST(integrating_a_model)
{
    UNI_OWNED(uni_model) model = zoo_model_named("rk4-deep");
    fail_allocations(integrate_model, model);
}
END_TEST

static int misfit(const double x[], double r[], void *user)
{
    (void)user;
    r[0] = exp(x[0]) - 2;
    r[1] = x[0] - 1;
    return 0;
}

static uni_status solve(const void *start)
{
    uni_solver *solver = NULL;
    double x = *(const double *)start, covariance = 0;
    uni_status status = uni_solver_create(&solver, 1, 2, misfit, NULL);
    status = status ? status : uni_solver_solve(solver, &x);
    status = status ? status : uni_solver_covariance(solver, &x, &covariance);
    uni_solver_free(solver);
    return status;
}

START_TEST(solving)
{
    fail_allocations(solve, &(double){0});
}
END_TEST

#ifdef WITH_EXPORT
static uni_status export_all(const void *model)
{
    UNI_TRY(uni_export_c(model, 0, "plant.c"));
    UNI_TRY(uni_export_fmu(model, 0, "plant.fmu", "", NULL));
    return uni_export_onnx(model, 0, "plant.onnx", UNI_ONNX_STEP);
}

START_TEST(exporting)
{
    enter_folder();
    fail_with_every_kind(export_all);
    leave_folder();
}
END_TEST

static uni_status compile(const void *source)
{
    UNI_SCOPED_POOL(pool);
    uni_file binary;
    return uni_compile("./compiler", 1, source, &pool, &binary);
}

START_TEST(compiling)
{
    enter_folder();
    FILE *script = fopen("compiler", "w");
    fputs("#!/bin/sh\nwhile [ $1 != -o ]; do shift; done\necho binary >\"$2\"\n", script);
    ck_assert(fclose(script) == 0 && chmod("compiler", S_IRWXU) == 0);
    setenv("TMPDIR", ".", 1);
    fail_allocations_afresh(compile, &(uni_file){"model.c", "", 0});
    ck_assert_uint_eq(count_files(), 1);
    leave_folder();
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    start_listing_stacks();
    add_flow_tests(tests);
    add_analysis_tests(tests);
    add_constants_tests(tests);
    add_firmware_tests(tests);
    add_fit_tests(tests);
    add_training_tests(tests);
    add_structure_tests(tests);
    add_equation_tests(tests);
    add_solver_tests(tests);
    add_region_tests(tests);
    add_pruning_tests(tests);
    tcase_add_loop_test(tests, controlling_and_adapting, 0, 2);
    tcase_add_loop_test(tests, observing_predicting_and_validating, 0, 2);
    tcase_add_test(tests, validating_beside_a_linear_baseline);
    tcase_add_test(tests, saving_when_jansson_runs_out);
    tcase_add_test(tests, running_on_threads);
    tcase_add_test(tests, calibrating);
    tcase_add_loop_test(tests, an_observer_runs_without_allocating, 0, zoo_size());
    tcase_add_test(tests, integrating);
    tcase_add_test(tests, solving);
    tcase_add_test(tests, copying_describing_saving_and_loading);
    tcase_add_test(tests, lowering);
    tcase_add_test(tests, integrating_a_model);
#ifdef WITH_EXPORT
    tcase_add_test(tests, exporting);
    tcase_add_test(tests, compiling);
#endif
}
