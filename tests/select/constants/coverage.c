/* How often an estimate is within 1.96 standard errors of the truth, over seeded logs of two lags.
 */
#include "select/constants/logs.h"

#include <stdio.h>

static const char lags[] = "param a = -0.05 in [-0.12, 0.2]\nparam b = 0.1 in [0.001, 1]\n"
                           "param T = 5 in [1, 8]\nstate x\nstate y\ninput u\n"
                           "x' = a*x + b*u\ny' = (x - y)/T";
static const double truth[] = {-0.05, 0.1, 5};

static const struct noise_trial {
    const char *name;
    size_t count;
    double noise, correlation, proportional, disturbance, gain;
} trials[] = {
    {"white noise", 400, .noise = 0.05},
    {"noise in proportion to the output", 200, .noise = 0.01, .proportional = 0.1},
    {"noise with a correlation of 0.9", 400, .noise = 0.05, 0.9},
    {"noise with a correlation of 0.98", 400, .noise = 0.05, 0.98},
    {"a disturbed input", 400, .noise = 0.05, .disturbance = 0.5},
    {"feedback, and noise with a correlation of 0.9", 80, .noise = 0.15, 0.9, .gain = 2},
    {"feedback, and a disturbed input", 80, .noise = 0.05, .disturbance = 1, .gain = 2},
};

/* With a gain, the steps are the set-point of a PI controller. */
static void record_trial(test_log *log, uni_stepper *plant, const struct noise_trial *trial,
                         size_t seed)
{
    uni_random random = uni_random_stream(3, seed);
    double x[2] = {0}, noise = uni_random_normal(&random), level = 0, integral = 0;
    for (size_t k = 0; k < log->rows; k++) {
        level = k % 45 == 0 ? uni_random_uniform(&random, -1, 1) : level;
        noise = trial->correlation * noise +
                sqrt(1 - pow(trial->correlation, 2)) * uni_random_normal(&random);
        log->t[k] = (double)k;
        log->y[k] = x[1] + noise * hypot(trial->noise, trial->proportional * x[1]);
        integral += (level - log->y[k]) / 30;
        log->u[k] = trial->gain > 0 ? trial->gain * (level - log->y[k] + integral) : level;
        const double u = log->u[k] + trial->disturbance * uni_random_normal(&random);
        if (uni_stepper_step(plant, 0, 1, x, &u, NULL, NULL) != UNI_OK)
            ck_abort_msg("%s", uni_last_error());
    }
}

START_TEST(intervals_cover_90_to_98_percent)
{
    static test_log log = {.rows = 600, .output = "y", .driven = true};
    const struct noise_trial *trial = &trials[_i];
    UNI_OWNED(uni_system) known = system_of(lags);
    UNI_OWNED(uni_system) system = unknown_system(lags);
    UNI_OWNED(uni_model) model = true_model(known, 1, "y");
    UNI_OWNED(uni_stepper) plant = NULL;
    assert_ok(uni_stepper_create(&plant, model));
    double covered = 0;
    for (size_t seed = 0; seed < trial->count; seed++) {
        record_trial(&log, plant, trial, seed);
        UNI_OWNED(uni_data) data = data_of(&log);
        UNI_OWNED(uni_estimates) found = NULL;
        assert_ok(uni_estimate_constants(&found, system, data, NULL));
        for (size_t j = 0; j < UNI_COUNT(truth); j++)
            covered += fabs(uni_estimates_value(found, j) - truth[j]) <
                       1.96 * uni_estimates_standard_error(found, j);
    }
    const double percent = 100 * covered / (3 * (double)trial->count);
    printf("%s, %zu logs: %.1f%%\n", trial->name, trial->count, percent);
    (void)fflush(stdout);
    assert_near(percent, 94, 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, intervals_cover_90_to_98_percent, 0, UNI_COUNT(trials));
}
