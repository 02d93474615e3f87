/* Training on many patterns: its memory, its time per pattern, and a second thread. */
#include "training.h"

#include <sys/resource.h>

enum {
    ITERATIONS = 3,
    WIDTH = 30,
    COLUMNS = WIDTH * 7 + 1 /* of the Jacobian that the four outputs share */
};

static double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

/* The time of an iteration on all patterns: from one report of progress to the next, at the end. */
typedef struct stopwatch {
    double latest, lap;
} stopwatch;

static int take_lap(const char *stage, double fraction, double error, void *user)
{
    (void)stage, (void)fraction, (void)error;
    stopwatch *watch = user;
    const double now = bench_now();
    *watch = (stopwatch){now, now - watch->latest};
    return 0;
}

static double time_iteration(const uni_data *data, size_t threads)
{
    stopwatch watch = {0};
    uni_options *options = network_options(1, WIDTH);
    bench_check(uni_options_set_max_iterations(options, ITERATIONS));
    bench_check(uni_options_set_threads(options, threads));
    bench_check(uni_options_set_progress(options, take_lap, &watch));
    timed_training(data, options);
    uni_options_free(options);
    return watch.lap;
}

static void measure(size_t count)
{
    uni_data *data = cart_pole_patterns(count);
    const double before = peak_megabytes(), one = time_iteration(data, 1),
                 two = time_iteration(data, 2);
    const char *row = bench_text("An iteration of 5-30-4 on %zu patterns", count);
    bench_report((bench_result){
        .row = row,
        .who = BENCH_LIBUNI,
        .seconds = one,
        .note = bench_text("%.0f MB beyond the patterns", peak_megabytes() - before)});
    bench_report((bench_result){.row = row,
                                .who = BENCH_LIMIT,
                                .seconds = bench_limit(0.8 * (double)count * COLUMNS * COLUMNS)});
    row = bench_text("An iteration of 5-30-4 on %zu patterns, two threads", count);
    bench_report((bench_result){.row = row, .who = BENCH_LIBUNI, .seconds = two, .target = 1.8});
    bench_report((bench_result){.row = row, .who = "one thread", .seconds = one});
    uni_data_free(data);
}

int main(void)
{
    measure(100000);
    measure(1000000);
    return 0;
}
