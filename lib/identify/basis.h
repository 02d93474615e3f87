/* A change of latent states, x to T (x - mean), that leaves them uncorrelated with unit variance.
 */
#ifndef UNI_IDENTIFY_BASIS_H
#define UNI_IDENTIFY_BASIS_H

#include "identify/candidate.h"

typedef struct uni_basis {
    size_t order, found;
    double *mean, *covariance;
    double *rows; /* of T, one after the other */
    double *scratch;
} uni_basis;

/* For the states of a linear scheme, which are the first arguments of the sketch. Its `integrators`
 * are only scaled, so that they stay apart. The `nearest` states after them are the outputs, then
 * their rates, and so on. */
uni_status uni_basis_find(uni_basis *basis, uni_pool *pool, const uni_scheme *linear,
                          const uni_sketch *sketch, size_t integrators, size_t nearest);

/* Changes `count` states, or rates of them, in place. */
void uni_basis_apply(const uni_basis *basis, size_t count, double *x, size_t stride, bool rates);

#endif
