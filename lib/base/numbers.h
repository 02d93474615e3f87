/* Small arithmetic on sizes and arrays. */
#ifndef UNI_BASE_NUMBERS_H
#define UNI_BASE_NUMBERS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define UNI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t uni_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t uni_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t uni_divide_up(size_t count, size_t divisor)
{
    return (count + divisor - 1) / divisor;
}

static inline size_t uni_round_up(size_t count, size_t multiple)
{
    return uni_divide_up(count, multiple) * multiple;
}

static inline double uni_clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static inline void uni_fill(size_t count, double value, double *to)
{
    for (size_t i = 0; i < count; i++)
        to[i] = value;
}

static inline void uni_copy(size_t count, const double *from, double *to)
{
    if (count > 0)
        memmove(to, from, count * sizeof *to);
}

/* Eight running sums, which the compiler may vectorise without reordering anything. */
static inline double uni_dot(size_t count, const double *x, const double *y)
{
    double sums[8] = {0};
    const size_t whole = count - count % UNI_COUNT(sums);
    for (size_t i = 0; i < whole; i += UNI_COUNT(sums))
        for (size_t lane = 0; lane < UNI_COUNT(sums); lane++)
            sums[lane] += x[i + lane] * y[i + lane];
    double sum = 0;
    for (size_t i = whole; i < count; i++)
        sum += x[i] * y[i];
    for (size_t lane = 0; whole > 0 && lane < UNI_COUNT(sums); lane++)
        sum += sums[lane];
    return sum;
}

/* For a few values that were just stored one by one: a wide load would wait for those stores to
 * reach the cache. */
static inline void uni_copy_few(size_t count, const volatile double *from, double *to)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}

static inline int uni_compare_numbers(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Rising. None may be NaN. */
static inline void uni_sort(size_t count, double *values)
{
    qsort(values, count, sizeof *values, uni_compare_numbers);
}

/* Of at least one value; it sorts them. */
static inline double uni_median(size_t count, double *values)
{
    uni_sort(count, values);
    return values[(count - 1) / 2] / 2 + values[count / 2] / 2;
}

static inline bool uni_all_finite(size_t count, const double *values)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= fabs(values[i]) < INFINITY;
    return finite;
}

#endif
