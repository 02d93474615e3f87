/* Running out of memory in the parts of uni_fit() that a plain, short log does not reach. */
#include "allocation.h"

#include "select/logs/candidate.h"
#include "select/logs/components.h"
#include "select/logs/excitation.h"
#include "select/logs/screen.h"

enum {
    ROWS = 80,
    OUTPUTS = 10
};

#define SCOPED_LOG(name)                                                                           \
    __attribute__((cleanup(uni_prepared_log_release))) uni_prepared_log name = {0}

/* Ten angles that wrap, the first with a spike, after an input that is late by two rows. */
static uni_status record_angles(uni_data **data, size_t outputs, double last_step)
{
    double t[ROWS], y[ROWS][OUTPUTS] = {{0}}, u[ROWS], x = 0;
    for (size_t k = 0; k < ROWS; k++) {
        t[k] = (double)k + (k > ROWS - 4 ? (double)(k + 4 - ROWS) * (last_step - 1) : 0);
        u[k] = sin((double)(k * k));
        for (size_t i = 0; i < OUTPUTS; i++)
            y[k][i] = fmod(360 + x + 1e-3 * cos((double)(i * k * k)), 360);
        x = 0.5 * x + u[k < 2 ? 0 : k - 2];
    }
    y[ROWS / 2][0] = 60;
    UNI_TRY(uni_data_create(data, outputs, 1));
    return uni_data_add_stamped_run(*data, ROWS, t, y[0], OUTPUTS, u, 1);
}

static uni_status screen_and_reduce(const void *unused)
{
    (void)unused;
    UNI_OWNED(uni_data) data = NULL;
    UNI_OWNED(uni_options) options = NULL;
    __attribute__((cleanup(uni_screening_release))) uni_screening screened = {0};
    SCOPED_LOG(log);
    SCOPED_LOG(reduced);
    UNI_TRY(record_angles(&data, OUTPUTS, 1));
    UNI_TRY(uni_options_create(&options));
    UNI_TRY(uni_options_set(options, "angle", "y1"));
    UNI_TRY(uni_screen(&screened, data, options));
    UNI_TRY(uni_prepared_log_init(&log, screened.data, options));
    UNI_TRY(uni_reduce_outputs(&reduced, &log));
    return uni_detect_feedback(&reduced);
}

static uni_status train_a_network(const void *unused)
{
    (void)unused;
    UNI_OWNED(uni_data) data = NULL;
    SCOPED_LOG(log);
    UNI_TRY(record_run(&data, 1, 1, 0.1));
    UNI_TRY(uni_prepared_log_init(&log, data, uni_options_or_defaults(NULL)));
    const uni_fold whole = {.training = log.stretches};
    __attribute__((cleanup(uni_candidate_release))) uni_candidate candidate = {
        .fold = &whole, .proposal = uni_linear_states(&log, 1), .random = uni_random_stream(1, 0)};
    candidate.proposal.structure.architecture = uni_sized(UNI_FAMILY_MLP, 1);
    candidate.proposal.whitened = true;
    const uni_candidate_budget budget = {.iterations = 1, .work = INFINITY, .rows = SIZE_MAX};
    UNI_TRY(uni_candidate_start(&candidate, &budget));
    candidate.last_steps = candidate.steps;
    candidate.iterations = 7; /* after the next, the prior is due */
    return uni_candidate_train(&candidate, &budget);
}

/* A target that any model meets ends the search at its first. */
static uni_status fit_and_run_off_the_grid(const void *unused)
{
    (void)unused;
    UNI_OWNED(uni_data) data = NULL;
    UNI_OWNED(uni_options) options = NULL;
    UNI_OWNED(uni_model) model = NULL;
    UNI_OWNED(uni_model) loaded = NULL;
    UNI_TRY(record_angles(&data, 1, 1.5));
    UNI_TRY(uni_options_create(&options));
    UNI_TRY(uni_options_set(options, "target-mse", "1e9"));
    UNI_TRY(uni_fit(&model, data, options));
    UNI_TRY(uni_model_copy(&loaded, model));
    uni_predictor *predictor = NULL;
    UNI_TRY(uni_predictor_create(&predictor, loaded));
    const uni_status status = uni_predictor_run(predictor, data, 0);
    uni_predictor_free(predictor);
    return status;
}

START_TEST(dirty_logs)
{
    fail_allocations(screen_and_reduce, NULL);
    fail_allocations(train_a_network, NULL);
    fail_allocations(fit_and_run_off_the_grid, NULL);
}
END_TEST

void add_fit_tests(TCase *tests)
{
    tcase_add_test(tests, dirty_logs);
}
