/* Residuals as an autoregression, e_k = a_1 e_(k-1) + ... + a_q e_(k-q) + white noise. */
#ifndef UNI_SELECT_CONSTANTS_AUTOREGRESSION_H
#define UNI_SELECT_CONSTANTS_AUTOREGRESSION_H

#include <stdbool.h>
#include <stddef.h>

enum {
    UNI_MOST_NOISE_ORDER = 16
};

typedef struct uni_autoregression {
    size_t order;
    double a[UNI_MOST_NOISE_ORDER];
    double variance; /* of the white noise */
} uni_autoregression;

/* The highest order that so many values support. */
size_t uni_noise_order_limit(size_t count);

/* Adds sum_k x_k y_(k+lag) / count to covariances[lag], up to `lags`. */
void uni_add_covariances(size_t count, const double *x, const double *y, size_t lags,
                         double *covariances);

/* Yule and Walker's, of an order from `least` to `most` that Schwarz's criterion picks. */
uni_autoregression uni_fit_autoregression(const double *covariances, size_t count, size_t least,
                                          size_t most);

/* Replaces x by its white noise, taking it to be zero before its start. */
void uni_whiten(const uni_autoregression *noise, size_t count, double *x);

/* Fits an autoregression of this order by least squares, and whitens x by it. The `columns` that
 * follow x, `ld` apart, are its slopes in some unknowns. They become those of the white noise, with
 * the autoregression following the unknowns: Kaufman's form of variable projection. */
void uni_whiten_jointly(size_t order, size_t count, double *x, size_t columns, size_t ld);

/* Whether no correlation is further from zero than so many standard deviations. It overwrites x. */
bool uni_is_white(size_t count, double *x, double deviations);

/* White noise passes about 49 times in 50. */
#define UNI_SURELY_COLOURED 3.0

#endif
