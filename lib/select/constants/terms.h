/* The terms that a remainder is chosen from, as text for an equation file. */
#ifndef UNI_SELECT_CONSTANTS_TERMS_H
#define UNI_SELECT_CONSTANTS_TERMS_H

#include "base/random.h"
#include "select/constants/search.h"

enum {
    UNI_MOST_OFFERED_TERMS = 96
};

/* A coefficient times a formula, in the derivative of a state. */
typedef struct uni_remainder_term {
    size_t state, degree;
    const char *formula; /* "" for the constant */
    double bound;        /* of the coefficient's size */
    double coefficient;
} uni_remainder_term;

/* A polynomial offers the products of states and inputs, and x*abs(x) for each that changes sign. A
 * perceptron offers the linear terms and new tanh units at each call. The formulas live in the
 * pool. */
uni_status uni_offer_terms(uni_remainder_term terms[UNI_MOST_OFFERED_TERMS], size_t *count,
                           uni_pool *pool, const uni_estimation *fit, size_t state,
                           uni_random *random);

/* The system of `base` with the terms added, each with a param after its own. All have guesses:
 * `values`, and the coefficients. */
uni_status uni_add_terms(uni_system **system, const uni_constants_problem *base,
                         const double *values, size_t count, const uni_remainder_term *terms);

/* The sum of a state's terms, with these coefficients as numbers; NULL if it has none. */
uni_status uni_print_terms(const char **formula, uni_pool *pool, size_t state, size_t count,
                           const uni_remainder_term *terms, const double *coefficients);

#endif
