/* The singular value decomposition, through LAPACKE. Matrices are packed, and not empty. */
#ifndef UNI_KERNEL_SVD_H
#define UNI_KERNEL_SVD_H

#include "base/status.h"

/* A (m x n) = U S V', which destroys A. With k = min(m, n), U is m x k, the k `values` fall, and
 * `vt` is k x n. */
uni_status uni_svd(size_t m, size_t n, double *a, double *u, double *values, double *vt);

/* The shortest x (n) that minimises |A x - b|, where singular values below `cutoff` times the
 * largest count as zero. A is destroyed. */
uni_status uni_shortest_solution(size_t m, size_t n, double *a, const double *b, double cutoff,
                                 double *x);

#endif
