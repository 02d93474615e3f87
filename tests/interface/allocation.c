/* Fails each of the library's allocations in turn: an error comes back, and nothing leaks.
 * The linker sends the library's calloc() and free() here. */
#include "data/system.h"
#include "identify/predict.h"
#include "model/integrate.h"
#include "support/folder.h"
#include "support/suite.h"
#include "support/systems.h"
#include "support/zoo.h"

#include <uni/export.h>
#include <uni/uni.h>

enum {
    MOST_LIVE = 1 << 16,
    ROWS = 60
};

static void *live[MOST_LIVE];
static size_t live_count, requests, failing_request;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);
void __wrap_free(void *block);

void *__wrap_calloc(size_t count, size_t size)
{
    if (++requests == failing_request || live_count == MOST_LIVE)
        return NULL;
    return live[live_count++] = __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    if (++requests == failing_request)
        return NULL;
    for (size_t i = live_count; i-- > 0;)
        if (live[i] == block)
            return live[i] = __real_realloc(block, size);
    return __real_realloc(block, size);
}

void __wrap_free(void *block)
{
    for (size_t i = live_count; i-- > 0;)
        if (live[i] == block) {
            live[i] = live[--live_count];
            break;
        }
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Fails every allocation up to number `dense`, and ever fewer after it. A job must not use Check's
 * assertions: they allocate too. */
static void fail_allocations(uni_status (*job)(const void *), const void *context, size_t dense)
{
    for (size_t turn = 1;; turn += 1 + turn / dense) {
        const size_t before = live_count;
        requests = 0;
        failing_request = turn;
        const uni_status status = job(context);
        const size_t made = requests, after = live_count;
        failing_request = 0;
        if (after != before)
            ck_abort_msg("allocation %zu: %zu blocks leaked", turn, after - before);
        if (status != (made < turn ? UNI_OK : UNI_ERR_MEMORY))
            ck_abort_msg("allocation %zu of %zu: status %d: %s", turn, made, status,
                         uni_last_error());
        if (made < turn) {
            ck_assert_uint_gt(made, 0);
            return;
        }
    }
}

static void fail_each_allocation(uni_status (*job)(const void *), const void *context)
{
    fail_allocations(job, context, SIZE_MAX);
}

static uni_status record_run(uni_data **data, size_t outputs, size_t inputs, double dt)
{
    double y[2 * ROWS] = {0}, u[2 * ROWS] = {0};
    for (size_t i = 2; i < sizeof y / sizeof *y; i++) {
        u[i] = sin((double)(i * i));
        y[i] = 0.2 + 0.7 * y[i - 2] + 0.1 * tanh(u[i - 2]);
    }
    UNI_TRY(uni_data_create(data, outputs, inputs));
    UNI_TRY(uni_data_set_output_name(*data, 0, "level"));
    UNI_TRY(uni_data_set_clock(*data, UNI_CLOCK_PLAIN, "time"));
    return uni_data_add_run(*data, ROWS, dt, y, 2, u, 2);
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
    /* The kinds share most of their allocations: one is failed at each, and the rest sampled. */
    UNI_OWNED(uni_model) model = zoo_model(_i);
    fail_allocations(save_and_load, model, _i == 0 ? SIZE_MAX : 20);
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

START_TEST(observing_predicting_and_validating)
{
    UNI_OWNED(uni_model) model = zoo_model_named(_i ? "latent-ensemble" : "narmax");
    fail_allocations(observe_and_validate, model, _i ? 15 : SIZE_MAX);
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
    const size_t before = requests;
    double u[ZOO_MAX_INPUTS];
    uni_status status = uni_controller_set_setpoint(controller, (double[]){0.5, NAN});
    for (int k = 0; k < 25 && status == UNI_OK; k++)
        status = uni_controller_step(controller, k, (double[]){0.4, k == 3 ? NAN : 0.6}, u, NULL);
    uni_controller_free(controller);
    return requests == before ? status : UNI_FAIL(UNI_ERR_NUMERIC, "the loop allocated");
}

START_TEST(controlling_and_adapting)
{
    UNI_OWNED(uni_model) model = _i ? zoo_model_named("latent-ensemble") : NULL;
    fail_each_allocation(control, model);
}
END_TEST

static uni_status calibrate(const void *source)
{
    UNI_OWNED(uni_model) model = NULL;
    UNI_OWNED(uni_data) data = NULL;
    UNI_TRY(uni_model_copy(&model, source));
    UNI_TRY(record_run(&data, ZOO_OUTPUTS, uni_model_input_count(model), uni_model_dt(model)));
    return uni_predict_calibrate(model, data, &(uni_stretch){0, 12, 2}, 1, 1);
}

START_TEST(calibrating)
{
    UNI_OWNED(uni_model) model = zoo_model_named("latent-ensemble");
    fail_allocations(calibrate, model, 30);
}
END_TEST

START_TEST(an_observer_runs_without_allocating)
{
    UNI_OWNED(uni_model) model = zoo_model(_i);
    uni_observer *observer = NULL;
    assert_ok(uni_observer_create(&observer, model));
    const double u[ZOO_MAX_INPUTS] = {0};
    double forecast[3 * ZOO_OUTPUTS];
    requests = 0;
    uni_status status = UNI_OK;
    for (int k = 0; k < 3 && status == UNI_OK; k++)
        status = uni_observer_update(observer, k * uni_model_dt(model),
                                     (const double[]){0.1, k % 2 ? NAN : 0.2}, u);
    status = status ? status : uni_observer_forecast(observer, 3, NULL, 0, forecast);
    const size_t made = requests;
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
    fail_each_allocation(integrate, system);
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
    fail_each_allocation(solve, &(double){0});
}
END_TEST

typedef struct recipe {
    uni_method method;
    uni_family family;
    uni_optimiser optimiser;
    size_t horizon;
} recipe;

static uni_status set_recipe(uni_options **options, const recipe *chosen)
{
    UNI_TRY(uni_options_create(options));
    UNI_TRY(uni_options_set_method(*options, chosen->method));
    UNI_TRY(uni_options_set_family(*options, chosen->family));
    UNI_TRY(uni_options_set_optimiser(*options, chosen->optimiser));
    UNI_TRY(uni_options_set_input_lags(*options, UNI_ALL, 1));
    UNI_TRY(uni_options_set_patterns(*options, 30));
    UNI_TRY(uni_options_set_max_iterations(*options, 2));
    if (chosen->family != UNI_FAMILY_SVR)
        UNI_TRY(uni_options_set_hidden(*options, 1, (size_t[]){4}));
    return chosen->horizon ? uni_options_set_horizon(*options, chosen->horizon) : UNI_OK;
}

static uni_status train(const void *chosen)
{
    UNI_OWNED(uni_options) options = NULL;
    UNI_OWNED(uni_data) data = NULL;
    UNI_OWNED(uni_model) model = NULL;
    UNI_TRY(set_recipe(&options, chosen));
    UNI_TRY(record_run(&data, 1, 1, 0.1));
    return uni_train(&model, data, options);
}

static const recipe recipes[] = {
    {.method = UNI_METHOD_MEAN},
    {.method = UNI_METHOD_RK4},
    {.method = UNI_METHOD_AB2, .optimiser = UNI_OPTIMISER_LBFGS},
    {.method = UNI_METHOD_NARMAX, .horizon = 3},
    {.family = UNI_FAMILY_RBF, .optimiser = UNI_OPTIMISER_ADAM},
    {.family = UNI_FAMILY_WAVELET},
    {.family = UNI_FAMILY_FUZZY, .optimiser = UNI_OPTIMISER_GENETIC},
    {.family = UNI_FAMILY_SVR},
    {.family = UNI_FAMILY_POLYNOMIAL},
};

START_TEST(training)
{
    fail_each_allocation(train, &recipes[_i]);
}
END_TEST

static uni_status fit(const void *ahead)
{
    UNI_OWNED(uni_options) options = NULL;
    UNI_OWNED(uni_data) data = NULL;
    UNI_OWNED(uni_model) model = NULL;
    UNI_TRY(uni_options_create(&options));
    UNI_TRY(uni_options_set_effort(options, 1e-3));
    UNI_TRY(uni_options_set_ahead(options, *(const size_t *)ahead));
    UNI_TRY(record_run(&data, 1, 1, 0.1));
    return uni_fit(&model, data, options);
}

/* A search repeats the same allocations for each candidate, tens of thousands in all. */
START_TEST(fitting)
{
    fail_allocations(fit, &(size_t){0}, 30);
}
END_TEST

#ifdef WITH_EXPORT
static uni_status export_all(const void *model)
{
    const double dt = uni_model_dt(model);
    UNI_TRY(uni_export_c(model, dt, "plant.c"));
    UNI_TRY(uni_export_fmu(model, dt, "plant.fmu", NULL, NULL));
    return uni_export_onnx(model, dt, "plant.onnx", UNI_ONNX_STEP);
}

START_TEST(exporting)
{
    UNI_OWNED(uni_model) model = zoo_model_named("narmax");
    enter_folder();
    fail_allocations(export_all, model, 8);
    leave_folder();
}
END_TEST
#endif

#ifdef WITH_GSL
static uni_status learn(const void *chosen)
{
    UNI_OWNED(uni_options) options = NULL;
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_model) model = NULL;
    double error = 0, euler_error = 0;
    UNI_TRY(set_recipe(&options, chosen));
    UNI_TRY(uni_system_create(&system, 2, pendulum_rhs, NULL));
    UNI_TRY(uni_system_set_state(system, 0, "theta", -1, 1));
    UNI_TRY(uni_system_set_state(system, 1, "omega", -1, 1));
    UNI_TRY(uni_learn(&model, system, 0.02, options));
    return uni_compare_with_euler(model, system, 0.02, 1, &error, &euler_error);
}

START_TEST(learning)
{
    fail_each_allocation(learn, &recipes[_i]);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, controlling_and_adapting, 0, 2);
    tcase_add_loop_test(tests, observing_predicting_and_validating, 0, 2);
    tcase_add_test(tests, calibrating);
    tcase_add_loop_test(tests, an_observer_runs_without_allocating, 0, zoo_size());
    tcase_add_test(tests, integrating);
    tcase_add_test(tests, solving);
    tcase_add_test(tests, fitting);
    tcase_add_loop_test(tests, training, 0, sizeof recipes / sizeof *recipes);
#ifdef WITH_EXPORT
    tcase_add_test(tests, exporting);
#endif
#ifdef WITH_GSL
    tcase_add_loop_test(tests, learning, 0, 2);
#endif
    tcase_add_loop_test(tests, copying_describing_saving_and_loading, 0, zoo_size());
}
