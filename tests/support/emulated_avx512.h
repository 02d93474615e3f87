/* Included ahead of a *_simd.c file, this makes it take its AVX-512 paths on any x86-64 processor:
 * vectors of eight, and the few instructions that are named, written out in C. */
#ifndef TESTS_SUPPORT_EMULATED_AVX512_H
#define TESTS_SUPPORT_EMULATED_AVX512_H

#include <math.h>

#define UNI_WIDTH 8
#define UNI_X86(operation) emulated_##operation

typedef double emulated_vector __attribute__((vector_size(64)));

/* If either is NaN, these two give the second. */
static inline emulated_vector emulated_min(emulated_vector a, emulated_vector b)
{
    for (int i = 0; i < UNI_WIDTH; i++)
        b[i] = a[i] < b[i] ? a[i] : b[i];
    return b;
}

static inline emulated_vector emulated_max(emulated_vector a, emulated_vector b)
{
    for (int i = 0; i < UNI_WIDTH; i++)
        b[i] = a[i] > b[i] ? a[i] : b[i];
    return b;
}

static inline emulated_vector emulated_reduce(emulated_vector x, int rounding)
{
    (void)rounding;
    for (int i = 0; i < UNI_WIDTH; i++)
        x[i] = isinf(x[i]) ? 0 : x[i] - rint(x[i]);
    return x;
}

static inline emulated_vector emulated_scalef(emulated_vector x, emulated_vector exponent)
{
    for (int i = 0; i < UNI_WIDTH; i++)
        x[i] *= exp2(floor(exponent[i]));
    return x;
}

#endif
