/* General square systems, through LAPACKE. Matrices are packed n x n. */
#ifndef UNI_KERNEL_LU_H
#define UNI_KERNEL_LU_H

#include <stdbool.h>
#include <stddef.h>

/* P A = L U in place; false if A is singular. `pivots` has n entries. */
bool uni_lu(size_t n, double *a, int *pivots);
bool uni_complex_lu(size_t n, double _Complex *a, int *pivots);

/* b = A^-1 b, given the factors. */
void uni_lu_solve(size_t n, const double *factors, const int *pivots, double *b);
void uni_complex_lu_solve(size_t n, const double _Complex *factors, const int *pivots,
                          double _Complex *b);

#endif
