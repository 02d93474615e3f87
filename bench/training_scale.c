/* Training on many patterns: its memory, its time per pattern, and a second thread. */
#include "training.h"

#include <sys/resource.h>

enum {
    WIDTH = 30,
    PATTERN_BYTES = 2 * 6 * 8 + 8, /* two rows of t, y and u, and where they start */
    COLUMNS = WIDTH * 7 + 1        /* of the Jacobian that the four outputs share */
};

static double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

static double measure(size_t count)
{
    uni_data *data = cart_pole_patterns(count);
    uni_options *options = network_options(1, WIDTH);
    const double one = time_iteration(data, options, 1), two = time_iteration(data, options, 2);
    const double own_size = (double)count * PATTERN_BYTES / 1e6;
    const char *row = bench_text("An iteration of 5-30-4 on %zu patterns", count);
    bench_report((bench_result){
        .row = row,
        .who = BENCH_LIBUNI,
        .seconds = one,
        .note = bench_text("the process peaks at %.0f MB beyond the patterns' %.0f MB",
                           peak_megabytes() - own_size, own_size)});
    bench_report((bench_result){.row = row,
                                .who = BENCH_LIMIT,
                                .seconds = bench_limit(0.8 * (double)count * COLUMNS * COLUMNS)});
    row = bench_text("An iteration of 5-30-4 on %zu patterns, two threads", count);
    bench_report((bench_result){.row = row, .who = BENCH_LIBUNI, .seconds = two, .target = 1.8});
    bench_report((bench_result){.row = row, .who = "one thread", .seconds = one});
    uni_options_free(options);
    uni_data_free(data);
    return one;
}

int main(void)
{
    measure(100000);
    const double million = measure(1000000);
    report_tenfold("Ten times the patterns", million, measure(10000000));
    return 0;
}
