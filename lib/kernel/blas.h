/* Products, through BLAS unless our own kernels are faster.
 * Arguments are as there: column-major, 'N' or 'T' for each factor.
 * Any dimension may be zero. */
#ifndef UNI_KERNEL_BLAS_H
#define UNI_KERNEL_BLAS_H

#include <stddef.h>

/* C (m x n) = alpha op(A) op(B) + beta C, with inner dimension k. */
void uni_gemm(char transpose_a, char transpose_b, size_t m, size_t n, size_t k, double alpha,
              const double *a, size_t lda, const double *b, size_t ldb, double beta, double *c,
              size_t ldc);

/* y = alpha op(A) x + beta y, for A of m x n. */
void uni_gemv(char transpose, size_t m, size_t n, double alpha, const double *a, size_t lda,
              const double *x, double beta, double *y);

/* The lower triangle of C (n x n) = alpha A'A + beta C, for A of k x n ('T'), or of
 * alpha AA' + beta C, for A of n x k ('N'). */
void uni_syrk(char transpose, size_t n, size_t k, double alpha, const double *a, size_t lda,
              double beta, double *c, size_t ldc);

#endif
