#include "estimate/core/kalman.h"

/* Unobserved, an unstable mode's variance grows until the filter loses all its digits. Beyond so
 * many spreads, it goes back to the prior. */
static const double MOST_SPREADS = 100;

void uni_kalman_propagate(const uni_kalman *filter, const double *tangents, const double *variances)
{
    const size_t m = filter->size;
    double *p = filter->covariance, *product = filter->scratch;
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < m; j++)
            product[i * m + j] = uni_dot(m, tangents + filter->uncertain[i] * m, p + j * m);
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j <= i; j++)
            p[i * m + j] = p[j * m + i] =
                uni_dot(m, product + i * m, tangents + filter->uncertain[j] * m);
    for (size_t i = 0; i < filter->core; i++)
        p[i * (m + 1)] += variances[i];
    for (size_t i = 0; i < filter->core; i++) {
        const double most = MOST_SPREADS * filter->spreads[i];
        if (!(p[i * (m + 1)] <= most * most))
            uni_copy(m * m, filter->prior, p);
    }
}

/* Sequential processing (Bierman, 1977): it needs no inverse, and any output may be missing. */
void uni_kalman_correct(const uni_kalman *filter, const double *innovations, const double *slopes,
                        const double *variances)
{
    const size_t m = filter->size;
    double *p = filter->covariance, *gain = filter->scratch, *correction = gain + m;
    uni_fill(m, 0, correction);
    for (size_t k = 0; k < filter->outputs; k++, slopes += m) {
        if (isnan(innovations[k]))
            continue;
        for (size_t i = 0; i < m; i++)
            gain[i] = uni_dot(m, p + i * m, slopes);
        const double precision =
            1 / (uni_clamp(uni_dot(m, slopes, gain), 0, INFINITY) + variances[k]);
        const double innovation = innovations[k] - uni_dot(m, slopes, correction);
        for (size_t i = 0; i < m; i++) {
            correction[i] += gain[i] * precision * innovation;
            for (size_t j = 0; j < m; j++)
                p[i * m + j] -= gain[i] * gain[j] * precision;
        }
    }
    for (size_t i = 0; i < m; i++)
        filter->x[filter->uncertain[i]] += correction[i];
}
