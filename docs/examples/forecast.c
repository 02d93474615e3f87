/* From a noisy log to a model, its validation, a free run with intervals, and a live forecast. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <uni/uni.h>

enum {
    ROWS = 600, /* for fitting; as many again are fresh */
    WARMUP = 20,
    AHEAD = 5
};
static double y[2 * ROWS], u[2 * ROWS];

static void check(uni_status status)
{
    if (status != UNI_OK) {
        fprintf(stderr, "%s\n", uni_last_error());
        exit(1);
    }
}

/* Between -1 and 1. */
static double draw(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (double)(state >> 11) * 0x1p-52 - 1;
}

/* A mass on a spring, of which only the position is measured. */
static void record(void)
{
    double position = 0, speed = 0;
    for (int k = 0; k < 2 * ROWS; k++) {
        u[k] = k % 4 ? u[k - 1] : draw();
        y[k] = position + 0.05 * draw();
        speed += 0.3 * (u[k] - position - 0.4 * speed);
        position += 0.3 * speed;
    }
}

static uni_data *rows_from(size_t first)
{
    uni_data *data = NULL;
    check(uni_data_create(&data, 1, 1));
    check(uni_data_add_run(data, ROWS, 1, y + first, 1, u + first, 1));
    return data;
}

int main(void)
{
    record();
    uni_data *past = rows_from(0), *fresh = rows_from(ROWS);
    uni_options *options = NULL;
    uni_model *model = NULL;
    check(uni_options_create(&options));
    check(uni_options_set_family(options, UNI_FAMILY_LINEAR)); /* keeps the search short */
    check(uni_fit(&model, past, options));

    uni_validation *validation = NULL;
    check(uni_validate(&validation, model, fresh, WARMUP, 0));
    const double coverage = uni_validation_coverage(validation);
    printf("%sThe intervals cover %.0f%%.\n", uni_validation_verdict(validation), 100 * coverage);

    uni_predictor *predictor = NULL;
    check(uni_predictor_create(&predictor, model));
    check(uni_predictor_set_warmup(predictor, WARMUP));
    check(uni_predictor_run(predictor, fresh, 0));
    printf("The free run ends between %.2f and %.2f; measured: %.2f.\n",
           uni_predictor_lower(predictor)[ROWS - 1], uni_predictor_upper(predictor)[ROWS - 1],
           y[2 * ROWS - 1]);

    /* Live: one row in, a forecast out. */
    uni_observer *observer = NULL;
    check(uni_observer_create(&observer, model));
    check(uni_observer_warm_up(observer, past, 0));
    double forecast[AHEAD], worst = 0;
    for (size_t k = ROWS; k + AHEAD < 2 * ROWS; k++) {
        check(uni_observer_update(observer, (double)k, &y[k], &u[k]));
        check(uni_observer_forecast(observer, AHEAD, &u[k + 1], 1, forecast));
        worst = fmax(worst, fabs(forecast[AHEAD - 1] - y[k + AHEAD]));
    }
    printf("The worst forecast %d steps ahead is off by %.2f.\n", AHEAD, worst);

    uni_observer_free(observer);
    uni_predictor_free(predictor);
    uni_validation_free(validation);
    uni_model_free(model);
    uni_options_free(options);
    uni_data_free(fresh);
    uni_data_free(past);
    return !(worst < 0.1 && fabs(coverage - 0.9) < 0.05);
}
