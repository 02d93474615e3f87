/* The poles of a linear system, and its transfer function near s = 0. */
#ifndef UNI_ANALYSE_POLES_H
#define UNI_ANALYSE_POLES_H

#include "analyse/linear.h"

#include <complex.h>
#include <uni/analyse.h>

/* In continuous time, by falling real part. */
typedef struct uni_roots {
    size_t count;
    double complex *values;
} uni_roots;

/* The eigenvalues of an A that was computed from terms of `size`, if that exceeds its norm. One
 * that is 0 but for rounding is exactly that, even where a multiple one would be scattered. */
uni_status uni_linear_roots(uni_roots *roots, uni_pool *pool, const uni_linear *system,
                            double size);

static inline uni_status uni_linear_poles(uni_roots *poles, uni_pool *pool,
                                          const uni_linear *system)
{
    return uni_linear_roots(poles, pool, system, 0);
}

uni_stability uni_stability_of(uni_roots poles);

/* Near s = 0, one channel is leading / s^integrators + ... + constant, less its delay. */
typedef struct uni_asymptote {
    size_t integrators;
    double leading, constant; /* they are equal without integrators */
} uni_asymptote;

static inline double uni_asymptote_gain(uni_asymptote asymptote)
{
    return asymptote.integrators > 0 ? asymptote.leading * __builtin_inf() : asymptote.constant;
}

/* Writes outputs x inputs of them. */
uni_status uni_linear_asymptotes(const uni_linear *source, uni_asymptote *asymptotes);

#endif
