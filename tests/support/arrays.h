/* Making and comparing arrays. */
#ifndef TESTS_SUPPORT_ARRAYS_H
#define TESTS_SUPPORT_ARRAYS_H

#include "base/memory.h"
#include "base/numbers.h"
#include "base/random.h"
#include "suite.h"

static inline double *random_values(uni_pool *pool, size_t count, uni_random *random)
{
    double *values = UNI_TAKE(pool, double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = uni_random_uniform(random, -1, 1);
    return values;
}

static inline void assert_all_near(size_t count, const double *values, const double *expected,
                                   double tolerance)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabs(values[i] - expected[i]) <= tolerance * (1 + fabs(expected[i]))))
            ck_abort_msg("entry %zu is %.17g, not %.17g", i, values[i], expected[i]);
}

#endif
