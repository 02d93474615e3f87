/* A prior that the linear part of a model is stable. With free first states, an unstable mode can
 * fit the end of a log, and a mode that outlasts the log can fit a drift; neither is the plant's.
 * And since a network's units are bounded, its linear part is all that acts far from the data. */
#ifndef UNI_SELECT_LOGS_STABILITY_H
#define UNI_SELECT_LOGS_STABILITY_H

#include "scheme/scheme.h"

enum {
    UNI_MOST_SQUARINGS = 24
};

/* log |A^k| in the Frobenius norm, for k = 2^squarings and A of n x n at the start of `powers`,
 * which has room for squarings + 1 such matrices. `slopes`, unless NULL, gets its gradient, and has
 * room for two. */
double uni_log_norm_of_power(size_t n, size_t squarings, double *powers, double *slopes);

/* The residual weight log(1 + |A^k|^2) / 2, where A is the state matrix of the bypass without the
 * integrators, and k is about the length of a run. */
typedef struct uni_stability_prior {
    const uni_scheme *scheme;
    double dt, weight;
    size_t integrators, size, squarings; /* a size of 0: the prior does not apply */
    uni_argument *arguments;
    double *powers, *slopes;
} uni_stability_prior;

uni_status uni_stability_prior_init(uni_stability_prior *prior, uni_pool *pool,
                                    const uni_scheme *scheme, double dt, size_t integrators,
                                    size_t rows);

/* As uni_horizon_plan takes it. */
double uni_stability_residual(void *prior, double *gradient);

#endif
