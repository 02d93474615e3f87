/* A perceptron of 50,824 weights, 5-220-220-4, from a random start to a given error on the
 * cart-pole, on one core and on two. The patterns are left for large_network.py. */
#include "training.h"

#include <stdio.h>

enum {
    PATTERNS = 10000,
    ROW_WIDTH = 6 /* t, the states and the force */
};
static const double TARGET = 5e-3, DT = 0.05;

static void leave_for_peer(const uni_data *data)
{
    FILE *file = fopen("patterns.txt", "w");
    for (size_t j = 0; file && j < PATTERNS; j++) {
        const double *rows = uni_data_run_values(data, j, NULL);
        for (size_t i = 1; i < ROW_WIDTH; i++)
            fprintf(file, "%.17g ", rows[i]);
        for (size_t i = 1; i < ROW_WIDTH - 1; i++)
            fprintf(file, "%.17g ", (rows[ROW_WIDTH + i] - rows[i]) / DT);
        fputc('\n', file);
    }
    if (file)
        fclose(file);
}

int main(void)
{
    uni_data *data = cart_pole_patterns(PATTERNS);
    leave_for_peer(data);
    uni_options *options = network_options(2, 220);
    bench_check(uni_options_set_target_mse(options, TARGET));
    for (size_t cores = 1; cores <= 2; cores++) {
        bench_check(uni_options_set_threads(options, cores));
        const training_run run = timed_training(data, options);
        bench_report((bench_result){
            .row = bench_text("Train 5-220-220-4 to %g, cores: %zu", TARGET, cores),
            .who = BENCH_LIBUNI,
            .seconds = run.seconds,
            .target = 2,
            .note = bench_text("%g iterations, test MSE %.2g", run.iterations, run.test_mse)});
    }
    uni_options_free(options);
    uni_data_free(data);
    return 0;
}
