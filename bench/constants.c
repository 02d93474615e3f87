/* Estimating the constants of a heater and of the lynx and hare, with no guess. It leaves the logs
 * for constants.py, which runs the peers. The pelts are in the folder that UNI_DATA names. */
#include "harness.h"

#include "base/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <uni/uni.h>

enum {
    HEATER_ROWS = 900,
    YEARS = 21,
    TARGET = 10
};

typedef struct estimation_job {
    uni_system *system;
    uni_data *data;
} estimation_job;

static void estimate(void *context)
{
    const estimation_job *self = context;
    uni_estimates *estimates = NULL;
    bench_check(uni_estimate_constants(&estimates, self->system, self->data, NULL));
    uni_estimates_free(estimates);
}

static void write_log(const char *path, const uni_data *data, size_t width)
{
    size_t rows = 0;
    const double *values = uni_data_run_values(data, 0, &rows);
    FILE *file = fopen(path, "w");
    for (size_t i = 0; file && i < rows * width; i++)
        fprintf(file, "%.17g%c", values[i], (i + 1) % width ? ',' : '\n');
    if (!file || fclose(file) != 0)
        exit(EXIT_FAILURE);
}

static void measure(const char *row, estimation_job *self)
{
    uni_estimates *found = NULL;
    bench_check(uni_estimate_constants(&found, self->system, self->data, NULL));
    const char *note =
        bench_text("no guess, with standard errors; %s = %.4g; %.0f starts, %.0f passes",
                   uni_estimates_name(found, 0), uni_estimates_value(found, 0),
                   uni_estimates_get_figure(found, UNI_ESTIMATES_STARTS),
                   uni_estimates_get_figure(found, UNI_ESTIMATES_PASSES));
    bench_report((bench_result){row, BENCH_LIBUNI, bench_time(estimate, self), TARGET, note});
    uni_estimates_free(found);
    uni_system_free(self->system);
    uni_data_free(self->data);
}

static void heater(void)
{
    estimation_job self = {0};
    uni_system *plant = NULL;
    uni_model *model = NULL;
    static double power[HEATER_ROWS], states[2 * HEATER_ROWS];
    bench_check(uni_system_load(&self.system, BENCH_SYSTEMS "/heater-unknown.ode"));
    bench_check(uni_system_with_constants(&plant, self.system, 4,
                                          (const char *[]){"U", "alpha", "tau", "Ta"},
                                          (double[]){10, 0.01, 20, 23}));
    bench_check(uni_model_from_system(&model, plant, 2, 10, NULL));
    uni_random random = uni_random_stream(1, 0);
    for (size_t k = 0, next = 0; k < HEATER_ROWS; k++) {
        power[k] = k == next ? uni_random_uniform(&random, 0, 100) : power[k - 1];
        next += k == next ? 15 + uni_random_below(&random, 76) : 0;
    }
    uni_stepper *stepper = NULL;
    bench_check(uni_stepper_create(&stepper, model));
    bench_check(uni_stepper_run(stepper, 0, 2, HEATER_ROWS - 1, (double[]){23, 23}, power, 1,
                                states, NULL));
    uni_stepper_free(stepper);
    for (size_t k = 0; k < HEATER_ROWS; k++)
        states[2 * k + 1] += 0.15 * uni_random_normal(&random);
    bench_check(uni_data_create(&self.data, 1, 1));
    bench_check(uni_data_set_output_name(self.data, 0, "Ts"));
    bench_check(uni_data_add_run(self.data, HEATER_ROWS, 2, states + 1, 2, power, 1));
    write_log("heater.csv", self.data, 3);
    measure("G: constants of a heater, 900 rows", &self);
    uni_model_free(model);
    uni_system_free(plant);
}

static void lynx_and_hare(void)
{
    const char *row = "G: constants of the lynx and hare", *folder = getenv("UNI_DATA");
    FILE *file = folder ? fopen(bench_text("%s/as-published/lynx-hare.csv", folder), "r") : NULL;
    if (!file) {
        bench_skip(row, BENCH_LIBUNI, "UNI_DATA has no as-published/lynx-hare.csv");
        return;
    }
    double pelts[YEARS][2];
    char line[256], *next = NULL;
    size_t count = 0;
    while (count < YEARS && fgets(line, sizeof line, file))
        if (strtod(line, &next) > 0) {
            pelts[count][1] = strtod(next + 1, &next);
            pelts[count++][0] = strtod(next + 1, NULL);
        }
    fclose(file);
    estimation_job self = {0};
    bench_check(uni_system_load(&self.system, BENCH_SYSTEMS "/lynx-hare.ode"));
    bench_check(uni_data_create(&self.data, 2, 0));
    bench_check(uni_data_add_run(self.data, count, 1, *pelts, 2, NULL, 0));
    write_log("lynx-hare.csv", self.data, 3);
    measure(row, &self);
}

int main(void)
{
    heater();
    lynx_and_hare();
    return EXIT_SUCCESS;
}
