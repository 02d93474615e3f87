/* Small symmetric products. BLAS packs both factors and works in large tiles, which for a normal
 * matrix of a few hundred parameters costs more than it gains. uni_syrk() chooses. */
#ifndef UNI_KERNEL_GRAM_H
#define UNI_KERNEL_GRAM_H

#include "kernel/isa.h"

#include <stddef.h>

/* Alpha times a product is added to the lower triangle of C (n x n). The columns of A have at least
 * UNI_LANE_GROUP entries. */
typedef struct uni_gram {
    size_t n, k;
    double alpha;
    const double *a;
    size_t lda;
    double *c;
    size_t ldc;
} uni_gram;

typedef struct uni_gram_kernels {
    size_t largest_order;              /* beyond it, BLAS is faster */
    void (*of_columns)(uni_gram gram); /* A'A, for A of k x n */
    void (*of_rows)(uni_gram gram);    /* AA', for A of n x k */
} uni_gram_kernels;

UNI_DECLARE_PER_ISA(uni_gram_kernels, uni_grams);

#endif
