/* Steps, trajectories, batches and Jacobians agree with each other, for every scheme. */
#include "base/numbers.h"
#include "model/stepper.h"
#include "support/specimens.h"
#include "support/suite.h"

#include <pthread.h>

enum {
    STEPS = 6,
    COUNT = 301,
    MOST_STATES = 32,
    PATH = 2 * (STEPS + 1)
};
static const double start[] = {1, 1.5}, u0[] = {0.3, -0.4};

START_TEST(a_trajectory_is_its_steps)
{
    UNI_OWNED(uni_model) model = make_specimen(_i);
    UNI_OWNED(uni_stepper) stepper = NULL;
    assert_ok(uni_stepper_create(&stepper, model));
    double u[PATH], path[PATH], stamped[PATH], t[STEPS + 1], x[MOST_STATES], y[2];
    for (size_t i = 0; i < PATH; i++) {
        u[i] = i < 4 ? u0[i % 2] : sin((double)i);
        t[i / 2] = 1 + 0.05 * (double)(i - i % 2);
    }
    assert_ok(uni_stepper_run(stepper, 1, 0.1, STEPS, start, u, 2, path, NULL));
    ck_assert_uint_eq(uni_stepper_steps_done(stepper), STEPS);
    assert_ok(uni_stepper_run_stamped(stepper, STEPS + 1, t, start, u, 2, stamped, NULL));
    assert_ok(uni_stepper_start(stepper, 1, 0.1, start, u, x));
    for (size_t k = 1; k <= STEPS; k++) {
        assert_ok(uni_stepper_step(stepper, t[k - 1], 0.1, x, u + 2 * k - 2, u + 2 * k, NULL));
        assert_ok(uni_stepper_output(stepper, t[k], x, u + 2 * k, y));
        for (size_t i = 0; i < 2; i++) {
            assert_near(path[2 * k + i], y[i], 1e-13);
            assert_near(stamped[2 * k + i], y[i], 1e-13);
        }
    }
}
END_TEST

START_TEST(a_batch_is_its_trajectories_on_any_number_of_threads)
{
    UNI_OWNED(uni_model) model = make_specimen(_i);
    UNI_OWNED(uni_stepper) stepper = NULL;
    assert_ok(uni_stepper_create(&stepper, model));
    static double y[3 * COUNT], u[2 * COUNT], paths[PATH * COUNT];
    unsigned char outside[COUNT], flags[STEPS + 1];
    uni_random random = uni_random_stream(3, 0);
    for (size_t i = 0; i < UNI_COUNT(y); i++)
        y[i] = uni_random_uniform(&random, 0.4, 2.1);
    for (size_t i = 0; i < UNI_COUNT(u); i++)
        u[i] = uni_random_uniform(&random, -1.1, 1.1);
    assert_ok(uni_stepper_run_paths(stepper, 0, 0.1, STEPS, COUNT, y, 3, u, 2, paths, outside));
    for (size_t j = 0; j < COUNT; j += 10) {
        double path[PATH];
        assert_ok(uni_simulate(model, 0.1, STEPS, y + 3 * j, u + 2 * j, path, flags));
        for (size_t i = 0; i < PATH; i++)
            assert_near(paths[j * PATH + i], path[i], 1e-12);
        ck_assert_int_eq(outside[j], memchr(flags, 1, STEPS) != NULL);
    }
    assert_ok(uni_stepper_set_threads(stepper, 3));
    assert_ok(uni_stepper_run_batch(stepper, 0, 0.1, STEPS, COUNT, y, 3, u, 2, NULL));
    for (size_t j = 0; j < COUNT; j++)
        assert_same_bits(y + 3 * j, paths + (j + 1) * PATH - 2, 2 * sizeof *y);
}
END_TEST

/* `point` is x, u and u_next. */
static void evaluate(uni_stepper *stepper, int kind, const double *point, double *value)
{
    const double *u = point + stepper->model->states;
    uni_copy(stepper->model->states, point, value);
    if (kind == 0)
        assert_ok(uni_stepper_output(stepper, 1, point, u, value));
    else
        assert_ok(uni_stepper_step(stepper, 1, 0.1, value, u, kind == 2 ? u + 2 : NULL, NULL));
}

START_TEST(jacobians_match_differences)
{
    UNI_OWNED(uni_model) model = make_specimen(_i / 3);
    UNI_OWNED(uni_stepper) stepper = NULL;
    assert_ok(uni_stepper_create(&stepper, model));
    const int kind = _i % 3; /* the output, a step under a held input, a step to u_next */
    const size_t n = model->states, rows = kind ? n : 2;
    double point[MOST_STATES + 4], jacobian[MOST_STATES * (MOST_STATES + 4)];
    double above[MOST_STATES], below[MOST_STATES];
    for (size_t i = 0; i < n + 4; i++)
        point[i] = 0.7 + 0.2 * sin((double)i);
    const double *u = point + n;
    assert_ok(uni_stepper_step_jacobian(stepper, 1, 0.1, point, u, kind == 1 ? NULL : u + 2, above,
                                        jacobian));
    if (kind == 0)
        assert_ok(uni_stepper_output_jacobian(stepper, 1, point, u, above, jacobian));
    evaluate(stepper, kind, point, below);
    for (size_t i = 0; i < rows; i++)
        assert_near(above[i], below[i], 1e-13);
    for (size_t j = 0; j < n + (kind == 2 ? 4 : 2); j++) {
        point[j] += 1e-6;
        evaluate(stepper, kind, point, above);
        point[j] -= 2e-6;
        evaluate(stepper, kind, point, below);
        point[j] += 1e-6;
        for (size_t i = 0; i < rows; i++)
            assert_near(jacobian[i + j * rows], (above[i] - below[i]) / 2e-6, 1e-8);
    }
}
END_TEST

START_TEST(a_copy_runs_and_reads_the_same)
{
    uni_model *model = make_specimen(_i);
    UNI_OWNED(uni_model) copy = NULL;
    double path[PATH], again[PATH];
    char *text = NULL, *copied_text = NULL;
    assert_ok(uni_simulate(model, 0.1, STEPS, start, u0, path, NULL));
    assert_ok(uni_model_describe(&text, model));
    assert_ok(uni_model_copy(&copy, model));
    uni_model_free(model);
    assert_ok(uni_simulate(copy, 0.1, STEPS, start, u0, again, NULL));
    assert_ok(uni_model_describe(&copied_text, copy));
    assert_same_bits(path, again, sizeof path);
    ck_assert_str_eq(text, copied_text);
    ck_assert(strstr(text, uni_method_name(uni_model_method(copy))));
    uni_text_free(text);
    uni_text_free(copied_text);
}
END_TEST

typedef struct host_thread {
    pthread_t thread;
    const uni_model *model;
    double path[2 * 201];
    uni_status status;
} host_thread;

static void *step_in_host_thread(void *argument)
{
    host_thread *self = argument;
    self->status = uni_simulate(self->model, 0.1, 200, start, u0, self->path, NULL);
    return NULL;
}

START_TEST(eight_threads_share_one_model)
{
    UNI_OWNED(uni_model) model = make_specimen(SPECIMEN_ENSEMBLE);
    static host_thread hosts[9];
    for (size_t i = 0; i < 9; i++)
        hosts[i].model = model;
    step_in_host_thread(&hosts[8]);
    for (size_t i = 0; i < 8; i++)
        ck_assert_int_eq(pthread_create(&hosts[i].thread, NULL, step_in_host_thread, &hosts[i]), 0);
    for (size_t i = 0; i < 8; i++) {
        pthread_join(hosts[i].thread, NULL);
        assert_ok(hosts[i].status);
        assert_same_bits(hosts[i].path, hosts[8].path, sizeof hosts[8].path);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_trajectory_is_its_steps, 0, SPECIMEN_COUNT);
    tcase_add_loop_test(tests, a_batch_is_its_trajectories_on_any_number_of_threads, 0,
                        SPECIMEN_COUNT);
    tcase_add_loop_test(tests, jacobians_match_differences, 0, 3 * SPECIMEN_COUNT);
    tcase_add_loop_test(tests, a_copy_runs_and_reads_the_same, 0, SPECIMEN_COUNT);
    tcase_add_test(tests, eight_threads_share_one_model);
}
