/* Small symmetric products. BLAS packs both factors and works in large tiles, which for a normal
 * matrix of a few hundred parameters costs more than it gains. uni_syrk() chooses. */
#ifndef UNI_KERNEL_GRAM_H
#define UNI_KERNEL_GRAM_H

#include "kernel/isa.h"

#include <stddef.h>

/* Each adds alpha times its product to the lower triangle of C (n x n). The columns of A have at
 * least UNI_LANE_GROUP entries. */
typedef void (*uni_gram_kernel)(size_t n, size_t k, double alpha, const double *a, size_t lda,
                                double *c, size_t ldc);

typedef struct uni_gram_kernels {
    size_t largest_order;       /* beyond it, BLAS is faster */
    uni_gram_kernel of_columns; /* A'A, for A of k x n */
    uni_gram_kernel of_rows;    /* AA', for A of n x k */
} uni_gram_kernels;

UNI_DECLARE_PER_ISA(uni_gram_kernels, uni_grams);

#endif
