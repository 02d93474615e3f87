/* How the cost grows: with the length of a record, and with the number of states. */
#include "base/numbers.h"
#include "operations.h"
#include "training.h"

#include <stdlib.h>

enum {
    WIDTH = 12,
    HORIZON = 20,
    MOST_STATES = 50
};

/* A forced Duffing oscillator, sampled by a fine Euler step. */
static uni_data *duffing_log(size_t rows)
{
    double *table = bench_doubles(3 * rows), y[2] = {0};
    for (size_t k = 0; k < rows; k++) {
        const double u = sin(0.13 * (double)k) + sin(0.031 * (double)k);
        uni_copy(3, (double[]){y[0], y[1], u}, table + 3 * k);
        for (int i = 0; i < 10; i++) {
            y[1] += 0.01 * (u - 0.4 * y[1] - y[0] - y[0] * y[0] * y[0]);
            y[0] += 0.01 * y[1];
        }
    }
    uni_data *data = NULL;
    bench_check(uni_data_create(&data, 2, 1));
    bench_check(uni_data_add_run(data, rows, 0.1, table, 3, table + 2, 3));
    free(table);
    return data;
}

static double time_horizon_iteration(size_t rows)
{
    uni_data *data = duffing_log(rows);
    uni_options *options = network_options(1, WIDTH);
    bench_check(uni_options_set_horizon(options, HORIZON));
    const double seconds = time_iteration(data, options, 1);
    uni_options_free(options);
    uni_data_free(data);
    return seconds;
}

static void measure_record_length(void)
{
    const size_t rows = 20000;
    const double parameters = WIDTH * 4 + 2 * (WIDTH + 1);
    const double brief = time_horizon_iteration(rows), lengthy = time_horizon_iteration(10 * rows);
    const char *row = bench_text("An iteration over a horizon of %d, %zu rows", HORIZON, 10 * rows);
    bench_report((bench_result){.row = row, .who = BENCH_LIBUNI, .seconds = lengthy});
    /* For each row and output: the normal matrix, and the sensitivities' dozen passes. */
    bench_report((bench_result){
        .row = row,
        .who = BENCH_LIMIT,
        .seconds = bench_limit(0.8 * 10 * (double)rows * 2 * parameters * (parameters + 12))});
    report_tenfold("Ten times the record length", brief, lengthy);
}

/* A ring of cells that exchange heat and lose it by a cubic law. */
static int ring(double t, const double y[], const double u[], double dydt[], void *size)
{
    (void)t, (void)u;
    const size_t n = *(size_t *)size;
    for (size_t i = 0; i < n; i++)
        dydt[i] = y[(i + 1) % n] - 2 * y[i] + y[(i + n - 1) % n] - 0.3 * y[i] * y[i] * y[i];
    return 0;
}

typedef struct stepping {
    uni_stepper *stepper;
    double y0[MOST_STATES], path[MOST_STATES * 101];
} stepping;

static void run_100_steps(void *context)
{
    stepping *job = context;
    bench_check(uni_stepper_run(job->stepper, 0, 0.1, 100, job->y0, NULL, 0, job->path, NULL));
}

static void measure_states(size_t states, uni_family family)
{
    const char *how = family == UNI_FAMILY_AUTO ? "" : ", perceptron";
    uni_system *system = NULL;
    uni_options *options = NULL;
    uni_model *model = NULL;
    static stepping job = {.y0 = {0.5}};
    double error = 0, euler_error = 0;
    bench_check(uni_system_create_driven(&system, states, 0, ring, &states));
    for (size_t i = 0; i < states; i++)
        bench_check(uni_system_set_state(system, i, NULL, -1, 1));
    bench_check(uni_options_create(&options));
    bench_check(uni_options_set_forward_only(options, 1));
    bench_check(uni_options_set_family(options, family));
    const double start = bench_now();
    bench_check(uni_learn(&model, system, 0.1, options));
    const double seconds = bench_now() - start;
    bench_check(uni_compare_with_euler(model, system, 0.1, 1, &error, &euler_error));
    bench_report(
        (bench_result){.row = bench_text("Learning a ring of %zu states%s", states, how),
                       .who = BENCH_LIBUNI,
                       .seconds = seconds,
                       .note = bench_text("%zu weights, %.0f times closer than Euler",
                                          uni_model_parameter_count(model), euler_error / error)});
    bench_check(uni_stepper_create(&job.stepper, model));
    const char *row = bench_text("A step of the ring of %zu states%s", states, how);
    bench_report((bench_result){
        .row = row, .who = BENCH_LIBUNI, .seconds = bench_time(run_100_steps, &job) / 100});
    bench_report((bench_result){
        .row = row, .who = BENCH_LIMIT, .seconds = bench_limit(step_operations(model))});
    uni_stepper_free(job.stepper);
    uni_model_free(model);
    uni_options_free(options);
    uni_system_free(system);
}

int main(void)
{
    measure_record_length();
    for (uni_family family = UNI_FAMILY_AUTO; family <= UNI_FAMILY_MLP; family++) {
        measure_states(20, family);
        measure_states(MOST_STATES, family);
    }
    return 0;
}
