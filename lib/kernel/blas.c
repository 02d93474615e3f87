#include "kernel/blas.h"

#include "base/numbers.h"
#include "kernel/gram.h"
#include "kernel/provider.h"

#include <limits.h>

/* The Fortran symbols, since a host that links gslcblas would capture the CBLAS ones. The last
 * arguments are the lengths of the strings. */
void dgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
            const int *k, const double *alpha, const double *a, const int *lda, const double *b,
            const int *ldb, const double *beta, double *c, const int *ldc, size_t, size_t);
void dgemv_(const char *transpose, const int *m, const int *n, const double *alpha, const double *a,
            const int *lda, const double *x, const int *x_stride, const double *beta, double *y,
            const int *y_stride, size_t);
void dsyrk_(const char *triangle, const char *transpose, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *beta, double *c,
            const int *ldc, size_t, size_t);

/* An integer argument of BLAS. A leading dimension is at least 1, even in an empty matrix. */
#define SIZE(value) (&(int){(int)(value)})
#define LEADING(value) SIZE(uni_max((value), 1))

static bool fit_in_int(size_t a, size_t b, size_t c)
{
    return (a | b | c) <= INT_MAX;
}

/* The distances to the next row and to the next column of op(A). */
typedef struct strided {
    const double *values;
    size_t row, column;
} strided;

static strided operand(char transpose, const double *values, size_t ld)
{
    return transpose == 'N' ? (strided){values, 1, ld} : (strided){values, ld, 1};
}

/* y (m) = alpha A (m x k) times the first column of B + beta y. It serves for the sizes that BLAS
 * does not take: those past 32 bits, and the empty sum, for which dgemv forgets beta. */
static void plain_column(size_t m, size_t k, double alpha, strided a, strided b, double beta,
                         double *y)
{
    for (size_t i = 0; i < m; i++) {
        double sum = 0;
        for (size_t l = 0; l < k; l++)
            sum += a.values[i * a.row + l * a.column] * b.values[l * b.row];
        y[i] = alpha * sum + (beta == 0 ? 0 : beta * y[i]);
    }
}

void uni_gemm(char transpose_a, char transpose_b, size_t m, size_t n, size_t k, double alpha,
              const double *a, size_t lda, const double *b, size_t ldb, double beta, double *c,
              size_t ldc)
{
    if (m == 0 || n == 0)
        return;
    if (fit_in_int(m, n, k) && fit_in_int(lda, ldb, ldc)) {
        uni_provider_enter();
        dgemm_(&transpose_a, &transpose_b, SIZE(m), SIZE(n), SIZE(k), &alpha, a, LEADING(lda), b,
               LEADING(ldb), &beta, c, LEADING(ldc), 1, 1);
        uni_provider_leave();
        return;
    }
    const strided right = operand(transpose_b, b, ldb);
    for (size_t j = 0; j < n; j++)
        plain_column(m, k, alpha, operand(transpose_a, a, lda),
                     (strided){b + j * right.column, right.row, 0}, beta, c + j * ldc);
}

void uni_gemv(char transpose, size_t m, size_t n, double alpha, const double *a, size_t lda,
              const double *x, double beta, double *y)
{
    if (m > 0 && n > 0 && fit_in_int(m, n, lda)) {
        uni_provider_enter();
        dgemv_(&transpose, SIZE(m), SIZE(n), &alpha, a, SIZE(lda), x, SIZE(1), &beta, y, SIZE(1),
               1);
        uni_provider_leave();
        return;
    }
    plain_column(transpose == 'N' ? m : n, transpose == 'N' ? n : m, alpha,
                 operand(transpose, a, lda), (strided){x, 1, 0}, beta, y);
}

/* Adds the product in even parts, each of whose tiles finds its factors in the first cache. */
static void add_small_gram(char transpose, uni_gram part)
{
    const uni_gram_kernels *kernels = UNI_FOR_THIS_CPU(uni_grams);
    const size_t most_terms = transpose == 'T' ? 256 : 96;
    size_t left = part.k;
    for (size_t parts = uni_divide_up(left, most_terms); parts > 0; parts--) {
        part.k = parts > 1 ? uni_round_up(left / parts, UNI_LANE_GROUP) : left;
        (transpose == 'T' ? kernels->of_columns : kernels->of_rows)(part);
        part.a += transpose == 'T' ? part.k : part.k * part.lda;
        left -= part.k;
    }
}

void uni_syrk(char transpose, size_t n, size_t k, double alpha, const double *a, size_t lda,
              double beta, double *c, size_t ldc)
{
    if (n == 0)
        return;
    if (n <= UNI_FOR_THIS_CPU(uni_grams)->largest_order &&
        (transpose == 'T' ? k : n) >= UNI_LANE_GROUP) {
        for (size_t j = 0; beta != 1 && j < n; j++)
            for (size_t i = j; i < n; i++)
                c[j * ldc + i] = beta == 0 ? 0 : beta * c[j * ldc + i];
        add_small_gram(transpose, (uni_gram){n, k, alpha, a, lda, c, ldc});
        return;
    }
    if (k > 0 && fit_in_int(k, lda, ldc)) {
        uni_provider_enter();
        dsyrk_("L", &transpose, SIZE(n), SIZE(k), &alpha, a, SIZE(lda), &beta, c, SIZE(ldc), 1, 1);
        uni_provider_leave();
        return;
    }
    const strided left = operand(transpose, a, lda);
    for (size_t j = 0; j < n; j++) {
        const double *row = k > 0 ? a + j * left.row : a;
        plain_column(n - j, k, alpha, (strided){row, left.row, left.column},
                     (strided){row, left.column, 0}, beta, c + j * ldc + j);
    }
}
