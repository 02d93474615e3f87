/* Polynomials: each feature is a monomial, written as a product of entries in a table of powers,
 *
 *     [1, z_1, z_1^2, ..., z_1^top, z_2, ..., z_n^top].
 *
 * The shape is the highest power `top`, the number of factors in a term (at least two), and each
 * term's entries, padded with zeros. An output does without a term by a frozen zero in the
 * read-out. The packed copy begins with the highest power of each input that a term has. With many
 * outputs most weights are such zeros, and it goes on to list the others: for each output their
 * number, and then each one's row of the basis and its value.
 */
#ifndef UNI_APPROX_POLYNOMIAL_POLYNOMIAL_H
#define UNI_APPROX_POLYNOMIAL_POLYNOMIAL_H

#include "approx/polynomial/monomials.h"
#include "kernel/isa.h"

enum {
    UNI_POLYNOMIAL_TOP,
    UNI_POLYNOMIAL_FACTORS,
    UNI_POLYNOMIAL_TERMS
};

static inline size_t uni_power_entry(size_t top, size_t variable, size_t power)
{
    return variable * top + power;
}

static inline double *uni_listed_weights(const uni_approximator *polynomial)
{
    return polynomial->packed + polynomial->inputs;
}

typedef struct uni_polynomial_kernels {
    void (*features)(const uni_approximator *approximator, size_t lanes, const double *z,
                     double *phi, double *tape);
    void (*pull_back)(const uni_approximator *approximator, const uni_sweep *sweep);
    /* For a block, and up to UNI_STRIP_OUTPUTS: no term is stored. */
    void (*evaluate)(const uni_approximator *approximator, size_t lanes, const double *z, double *g,
                     double *scratch);
    /* g from the basis, by the packed weights. */
    void (*read_sparse)(const uni_approximator *approximator, size_t lanes, const double *basis,
                        double *g);
    /* Adds one block's share of uni_monomials_correlate(). */
    void (*correlate)(const uni_monomials *monomials, const double *z, const double *column,
                      double *products);
} uni_polynomial_kernels;
UNI_DECLARE_PER_ISA(uni_polynomial_kernels, uni_polynomial_simd);

extern const uni_family_operations uni_polynomial_family;

uni_status uni_polynomial_start(uni_approximator **approximator,
                                const uni_family_operations *family,
                                const uni_architecture *architecture, const uni_sample *sample,
                                uni_random *random, uni_team *team);

#endif
