/* Training through one RK4 step: the pendulum, 580 patterns, 2-30-2, from a random start to a mean
 * squared error of 1e-10 in the next state. The patterns are left for the peer. */
#include "training.h"

#include <stdio.h>

enum {
    SEEDS = 9,
    PATTERNS = 725
};
static const double target = 1e-10;

static void leave_for_peer(const uni_data *data)
{
    FILE *file = fopen("patterns.txt", "w");
    for (size_t i = 0; file && i < PATTERNS; i++) {
        const double *rows = uni_data_run_values(data, i, NULL);
        fprintf(file, "%.17g %.17g %.17g %.17g\n", rows[1], rows[2], rows[4], rows[5]);
    }
    if (file)
        fclose(file);
}

int main(void)
{
    uni_data *data = pendulum_patterns(PATTERNS);
    uni_options *options = network_options(1, 30);
    leave_for_peer(data);

    bench_check(uni_options_set_method(options, UNI_METHOD_RK4));
    bench_check(uni_options_set_approach(options, UNI_APPROACH_INDIRECT));
    bench_check(uni_options_set_target_mse(options, target));
    double seconds[SEEDS], iterations[SEEDS];
    for (size_t seed = 0; seed < SEEDS; seed++) {
        uni_model *model = NULL;
        bench_check(uni_options_set_seed(options, seed + 1));
        const double start = bench_now();
        bench_check(uni_train(&model, data, options));
        seconds[seed] =
            uni_model_stop_reason(model) == UNI_STOP_TARGET ? bench_now() - start : INFINITY;
        iterations[seed] = uni_model_figure(model, UNI_FIGURE_ITERATIONS);
        uni_model_free(model);
    }
    bench_report((bench_result){.row = "C: train 2-30-2 through RK4 to 1e-10",
                                .who = BENCH_LIBUNI,
                                .seconds = bench_median(SEEDS, seconds),
                                .target = 3,
                                .note = bench_text("median of %d seeds, %g iterations", SEEDS,
                                                   bench_median(SEEDS, iterations))});
    uni_data_free(data);
    uni_options_free(options);
    return 0;
}
