/* Logs of equations whose constants are known, for the tests of their estimation. */
#ifndef TESTS_SELECT_CONSTANTS_LOGS_H
#define TESTS_SELECT_CONSTANTS_LOGS_H

#include "equations/text.h"

#include "model/stepper.h"
#include "select/constants/estimates.h"

#include <uni/uni.h>

enum {
    MOST_ROWS = 1000
};

/* One output, and one input or none. */
typedef struct test_log {
    size_t rows;
    const char *output;
    bool driven;
    double t[MOST_ROWS], y[MOST_ROWS], u[MOST_ROWS];
} test_log;

/* The guesses of the equations are the truth. */
static inline uni_model *true_model(const uni_system *system, double dt, const char *output)
{
    const char *names[16];
    double guesses[16];
    size_t count = 0;
    for (size_t j = 0; j < uni_system_input_count(system); j++)
        count += (names[count] = uni_system_parameter(system, j, &guesses[count])) != NULL;
    UNI_OWNED(uni_system) plant = NULL;
    UNI_OWNED(uni_model) whole = NULL;
    uni_model *model = NULL;
    assert_ok(uni_system_with_constants(&plant, system, count, names, guesses));
    assert_ok(uni_model_from_system(&whole, plant, dt, 16, NULL));
    assert_ok(uni_model_with_outputs(&model, whole, 1, &output));
    return model;
}

/* Under steps of the input between -1 and 1, from the state `x`, which has room for the model's. */
static inline void record(test_log *log, const char *text, double dt, double *x, double noise)
{
    UNI_OWNED(uni_system) system = system_of(text);
    UNI_OWNED(uni_model) model = true_model(system, dt, log->output);
    UNI_OWNED(uni_stepper) stepper = NULL;
    assert_ok(uni_stepper_create(&stepper, model));
    uni_random random = uni_random_stream(1, 0);
    log->driven = uni_model_input_count(model) > 0;
    for (size_t k = 0; k < log->rows; k++) {
        log->t[k] = dt * (double)k;
        log->u[k] = k == 0 ? 0 : k % 20 == 1 ? uni_random_uniform(&random, -1, 1) : log->u[k - 1];
    }
    assert_ok(uni_stepper_run_from_state(stepper, uni_model_state_count(model), x, log->rows,
                                         log->t, log->u, 1, log->y, NULL));
    for (size_t k = 0; k < log->rows; k++)
        log->y[k] += noise * uni_random_normal(&random);
}

static inline uni_data *data_of(const test_log *log)
{
    uni_data *data = NULL;
    assert_ok(uni_data_create(&data, 1, log->driven));
    assert_ok(uni_data_set_output_name(data, 0, log->output));
    assert_ok(uni_data_add_stamped_run(data, log->rows, log->t, log->y, 1,
                                       log->driven ? log->u : NULL, 1));
    return data;
}

/* The system without its guesses. */
static inline uni_system *unknown_system(const char *text)
{
    uni_system *system = system_of(text);
    uni_fill(system->signals.inputs, NAN, system->guesses);
    return system;
}

#endif
