#include "harness.h"

#include "base/clock.h"
#include "kernel/blas.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SAMPLES = 5,
    MOST_TURNS = 301,
    GEMM_ORDER = 384,
    TEXTS = 16,
    TEXT_SIZE = 512
};

static const double sample_seconds = 0.01, long_call_seconds = 0.2;

double bench_now(void)
{
    return uni_seconds();
}

static int ascending(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double bench_median(size_t count, double *values)
{
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double time_calls(void (*work)(void *), void *context, size_t calls)
{
    const double start = bench_now();
    for (size_t i = 0; i < calls; i++)
        work(context);
    return bench_now() - start;
}

double bench_time(void (*work)(void *context), void *context)
{
    size_t calls = 1;
    double seconds = time_calls(work, context, calls);
    if (seconds > long_call_seconds)
        return seconds;
    while (seconds < sample_seconds) {
        calls *= 2;
        seconds = time_calls(work, context, calls);
    }
    double samples[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++)
        samples[i] = time_calls(work, context, calls) / (double)calls;
    return bench_median(SAMPLES, samples);
}

void bench_alternate(size_t count, bench_side *sides, double patience)
{
    double *samples = bench_doubles(count * MOST_TURNS);
    size_t turns = 0;
    for (const double start = bench_now(); turns < MOST_TURNS && bench_now() - start < patience;
         turns++)
        for (size_t i = 0; i < count; i++)
            samples[i * MOST_TURNS + turns] = sides[i].measure(sides[i].context);
    for (size_t i = 0; i < count; i++)
        sides[i].seconds = bench_median(turns, samples + i * MOST_TURNS);
    free(samples);
}

static void multiply(void *matrices)
{
    const size_t n = GEMM_ORDER;
    double *a = matrices;
    uni_gemm('N', 'N', n, n, n, 1, a, n, a + n * n, n, 0, a + 2 * n * n, n);
}

static double *gemm_operands(void)
{
    const size_t n = GEMM_ORDER;
    static double *matrices;
    if (!matrices) {
        matrices = bench_doubles(3 * n * n);
        for (size_t i = 0; i < 2 * n * n; i++)
            matrices[i] = 1 / (double)(i + 1);
    }
    return matrices;
}

static const double gemm_operations = 2.0 * GEMM_ORDER * GEMM_ORDER * GEMM_ORDER;

double bench_limit(double operations)
{
    static double rate;
    if (rate == 0)
        rate = gemm_operations / bench_time(multiply, gemm_operands());
    return operations / rate;
}

double bench_measure_limit(void *operations)
{
    return *(const double *)operations / gemm_operations * time_calls(multiply, gemm_operands(), 1);
}

static void emit(json_t *line)
{
    if (!line) {
        fputs("a result lacks its row or name, or its time is not finite\n", stderr);
        exit(EXIT_FAILURE);
    }
    json_dumpf(line, stdout, 0);
    json_decref(line);
    putchar('\n');
    fflush(stdout);
}

void bench_report(bench_result result)
{
    emit(json_pack("{ss ss sf sf ss*}", "row", result.row, "who", result.who, "seconds",
                   result.seconds, "target", result.target, "note", result.note));
}

void bench_skip(const char *row, const char *who, const char *reason)
{
    emit(json_pack("{ss ss ss}", "row", row, "who", who, "skipped", reason));
}

const char *bench_text(const char *format, ...)
{
    static char texts[TEXTS][TEXT_SIZE];
    static size_t used;
    char *text = texts[used++ % TEXTS];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, TEXT_SIZE, format, arguments);
    va_end(arguments);
    return text;
}

void bench_check(uni_status status)
{
    if (status == UNI_OK)
        return;
    fprintf(stderr, "%s\n", uni_last_error());
    exit(EXIT_FAILURE);
}

double *bench_doubles(size_t count)
{
    double *values = calloc(count + 1, sizeof *values);
    if (!values) {
        perror("benchmark");
        exit(EXIT_FAILURE);
    }
    return values;
}
