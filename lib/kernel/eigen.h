/* Symmetric eigenproblems, through LAPACKE. */
#ifndef UNI_KERNEL_EIGEN_H
#define UNI_KERNEL_EIGEN_H

#include "base/status.h"

/* Replaces A (n x n, lower triangle given) by its eigenvectors, in rising order of `values`. */
uni_status uni_symmetric_eigen(size_t n, double *a, double *values);

#endif
