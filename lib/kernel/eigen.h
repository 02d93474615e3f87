/* Eigenproblems, through LAPACKE. Matrices are packed n x n. */
#ifndef UNI_KERNEL_EIGEN_H
#define UNI_KERNEL_EIGEN_H

#include "base/status.h"

/* Replaces A (lower triangle given) by its eigenvectors, in rising order of `values`. */
uni_status uni_symmetric_eigen(size_t n, double *a, double *values);

/* The eigenvalues of any A, which is destroyed. */
uni_status uni_eigenvalues(size_t n, double *a, double _Complex *values);

/* Replaces a finite A by S^-1 A S, whose rows and columns have like norms. S is the diagonal of
 * `scales`, which are powers of two. */
void uni_balance(size_t n, double *a, size_t lda, double *scales);

#endif
