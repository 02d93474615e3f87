#include "kernel/lu.h"

#include "kernel/provider.h"

#include <lapacke.h>

bool uni_lu(size_t n, double *a, int *pivots)
{
    uni_provider_enter();
    const int info = LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, (int)n, (int)n, a, (int)n, pivots);
    uni_provider_leave();
    return info == 0;
}

bool uni_complex_lu(size_t n, double _Complex *a, int *pivots)
{
    uni_provider_enter();
    const int info = LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, (int)n, (int)n, a, (int)n, pivots);
    uni_provider_leave();
    return info == 0;
}

/* Newton's method solves for one short column at a time, where getrs spends far longer on taking
 * its buffer and waking its threads than on the substitution. */
#define SUBSTITUTE(n, factors, pivots, b)                                                          \
    do {                                                                                           \
        for (size_t j = 0; j < (n); j++) {                                                         \
            const __typeof__(*(b)) swapped = (b)[(pivots)[j] - 1];                                 \
            (b)[(pivots)[j] - 1] = (b)[j];                                                         \
            (b)[j] = swapped;                                                                      \
        }                                                                                          \
        for (size_t j = 0; j < (n); j++)                                                           \
            for (size_t i = j + 1; i < (n); i++)                                                   \
                (b)[i] -= (factors)[j * (n) + i] * (b)[j];                                         \
        for (size_t j = (n); j-- > 0;) {                                                           \
            (b)[j] /= (factors)[j * (n) + j];                                                      \
            for (size_t i = 0; i < j; i++)                                                         \
                (b)[i] -= (factors)[j * (n) + i] * (b)[j];                                         \
        }                                                                                          \
    } while (0)

void uni_lu_solve(size_t n, const double *factors, const int *pivots, double *b)
{
    SUBSTITUTE(n, factors, pivots, b);
}

void uni_complex_lu_solve(size_t n, const double _Complex *factors, const int *pivots,
                          double _Complex *b)
{
    SUBSTITUTE(n, factors, pivots, b);
}
