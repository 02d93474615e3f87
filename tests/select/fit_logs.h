/* Small simulated logs for the suites of uni_fit(), and the errors of models on them. */
#ifndef TESTS_SELECT_FIT_LOGS_H
#define TESTS_SELECT_FIT_LOGS_H

#include "support/suite.h"

#include "estimate/predict.h"
#include "model/model.h"

#include <uni/fit.h>
#include <uni/simulate.h>

/* A plant of up to two states, the first of which is measured. */
typedef struct test_plant {
    void (*step)(double x[2], double u);
    size_t rows, hold; /* the input keeps each level for `hold` rows */
    size_t dead_time;
    double feedthrough, noise;
} plant;

static inline void lag(double x[2], double u)
{
    x[0] = 0.95 * x[0] + u;
}

static inline void resonance(double x[2], double u)
{
    x[1] += 0.3 * (u - x[0]) - 0.2 * x[1];
    x[0] += x[1];
}

static inline void saturation(double x[2], double u)
{
    resonance(x, tanh(3 * u));
}

static inline void add_log(uni_data *data, plant kind, uint64_t seed)
{
    UNI_SCOPED_POOL(pool);
    double *y = UNI_TAKE(&pool, double, kind.rows), *u = UNI_TAKE(&pool, double, kind.rows);
    uni_random random = uni_random_stream(seed, 0);
    double x[2] = {uni_random_normal(&random), 0};
    for (size_t k = 0; k < kind.rows; k++) {
        u[k] = k % kind.hold == 0 ? uni_random_uniform(&random, -1, 1) : u[k - 1];
        y[k] = x[0] + kind.feedthrough * u[k] + kind.noise * uni_random_normal(&random);
        kind.step(x, u[k < kind.dead_time ? 0 : k - kind.dead_time]);
    }
    assert_ok(uni_data_add_run(data, kind.rows, 1, y, 1, u, 1));
}

static inline uni_data *log_of(plant kind, uint64_t seed)
{
    uni_data *data = NULL;
    assert_ok(uni_data_create(&data, 1, 1));
    add_log(data, kind, seed);
    return data;
}

static inline uni_data *one_run(size_t rows, const double *y, const double *u)
{
    uni_data *data = NULL;
    assert_ok(uni_data_create(&data, 1, u != NULL));
    assert_ok(uni_data_add_run(data, rows, 1, y, 1, u, u != NULL));
    return data;
}

static inline uni_options *brief_search(double effort)
{
    uni_options *options = NULL;
    assert_ok(uni_options_create(&options));
    assert_ok(uni_options_set_effort(options, effort));
    return options;
}

static inline uni_model *fitted(const uni_data *data, const uni_options *options)
{
    uni_model *model = NULL;
    assert_ok(uni_fit(&model, data, options));
    return model;
}

/* Of the first output in the first run, over its standard deviation. */
static inline double relative_error(const uni_model *model, const uni_data *data, size_t warmup,
                                    size_t ahead)
{
    UNI_OWNED(uni_predictor) predictor = NULL;
    assert_ok(uni_predictor_create(&predictor, model));
    assert_ok(uni_predictor_set_warmup(predictor, warmup));
    assert_ok(uni_predictor_set_ahead(predictor, ahead));
    assert_ok(uni_predictor_run(predictor, data, 0));
    const size_t rows = uni_predictor_rows(predictor);
    double errors = 0, sum = 0, squares = 0;
    for (size_t k = warmup; k < rows; k++) {
        const double y = uni_row_outputs(data, k)[0];
        errors += pow(uni_predictor_outputs(predictor)[k * data->signals.outputs] - y, 2);
        sum += y;
        squares += y * y;
    }
    return sqrt(errors / (squares - sum * sum / (double)(rows - warmup)));
}

/* Of a free run on a new log without noise. */
static inline double error_on_plant(const uni_model *model, plant kind)
{
    kind.rows = 400;
    kind.noise = 0;
    UNI_OWNED(uni_data) test = log_of(kind, 99);
    return relative_error(model, test, 20 + kind.dead_time, 0);
}

#define assert_notice(model, words)                                                                \
    ck_assert_msg(strstr(uni_model_notices(model), (words)), "'%s' is not in: %s", (words),        \
                  uni_model_notices(model))

#endif
