/* Timing, and one JSON line for each measurement. README.md tells how to add a benchmark. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <uni/status.h>

/* Two special values of `who`; any other names a peer. */
#define BENCH_LIBUNI "libuni"
#define BENCH_LIMIT "limit"

typedef struct bench_result {
    const char *row; /* the workload: results with the same row are compared */
    const char *who;
    double seconds;
    double target;    /* libuni's only: the least that (fastest other) / libuni may be; or 0 */
    const char *note; /* or NULL */
} bench_result;

double bench_now(void);

/* Seconds for one call: the median of five samples, each of calls that last 10 ms together. A call
 * longer than 0.2 s is timed once. */
double bench_time(void (*work)(void *context), void *context);

/* One side of a comparison. `measure` does the work once, and gives the seconds that count. */
typedef struct bench_side {
    double (*measure)(void *context);
    void *context;
    double seconds;
} bench_side;

/* Gives each side the median of its measurements. The sides take turns, so that the machine's
 * changes of pace reach all alike, until `patience` seconds have passed or each has had 301. */
void bench_alternate(size_t count, bench_side *sides, double patience);

/* Sorts the values. */
double bench_median(size_t count, double *values);

/* The seconds that so many floating-point operations take at this machine's GEMM rate. */
double bench_limit(double operations);

/* The same from one GEMM now, as a side of bench_alternate(). Its context is a double. */
double bench_measure_limit(void *operations);

void bench_report(bench_result result);
void bench_skip(const char *row, const char *who, const char *reason);

/* Formats a row or a note. The text lasts for the next 15 calls. */
const char *bench_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Ends the benchmark with the library's message unless the call worked. */
void bench_check(uni_status status);

/* Zeroed doubles, for free(); ends the benchmark if there is no room. */
double *bench_doubles(size_t count);

#endif
