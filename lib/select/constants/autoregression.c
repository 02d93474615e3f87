#include "select/constants/autoregression.h"

#include "base/numbers.h"
#include "optimise/least_squares.h"

enum {
    VALUES_PER_ORDER = 10,
    FEWEST_PAIRS = 8
};

static const double RIDGE = 1e-12; /* of the trace */

size_t uni_noise_order_limit(size_t count)
{
    return uni_min(count / VALUES_PER_ORDER, UNI_MOST_NOISE_ORDER);
}

void uni_add_covariances(size_t count, const double *x, const double *y, size_t lags,
                         double *covariances)
{
    for (size_t lag = 0; lag <= lags && lag < count; lag++)
        covariances[lag] += uni_dot(count - lag, x, y + lag) / (double)count;
}

/* Levinson and Durbin's recursion. */
uni_autoregression uni_fit_autoregression(const double *covariances, size_t count, size_t least,
                                          size_t most)
{
    uni_autoregression model = {.variance = covariances[0]}, best = model;
    const double penalty = exp(log((double)count) / (double)count);
    double bar = best.variance;
    while (model.order < most && model.variance > 0) {
        const uni_autoregression before = model;
        const size_t q = model.order++;
        double reflection = covariances[q + 1];
        for (size_t j = 0; j < q; j++)
            reflection -= before.a[j] * covariances[q - j];
        reflection /= before.variance;
        if (!(fabs(reflection) < 1))
            break;
        for (size_t j = 0; j < q; j++)
            model.a[j] -= reflection * before.a[q - 1 - j];
        model.a[q] = reflection;
        model.variance *= 1 - reflection * reflection;
        bar /= penalty;
        if (model.order <= least || model.variance < bar) {
            best = model;
            bar = model.variance;
        }
    }
    return best;
}

void uni_whiten(const uni_autoregression *noise, size_t count, double *x)
{
    for (size_t k = count; noise->order > 0 && k-- > 0;)
        for (size_t j = 0; j < uni_min(noise->order, k); j++)
            x[k] -= noise->a[j] * x[k - 1 - j];
}

/* Writes the coefficients with which the past of x best predicts y. */
static void regress_on_past(const uni_least_squares *past, size_t count, const double *x,
                            const double *y, double *a)
{
    for (size_t lag = 1; lag <= past->unknowns; lag++)
        a[lag - 1] = uni_dot(count - lag, y + lag, x);
    uni_least_squares_substitute(past, 1, a, past->unknowns);
}

void uni_whiten_jointly(size_t order, size_t count, double *x, size_t columns, size_t ld)
{
    double gram[UNI_MOST_NOISE_ORDER * UNI_MOST_NOISE_ORDER], a[UNI_MOST_NOISE_ORDER];
    for (size_t j = 0; j < order; j++)
        for (size_t i = j; i < order; i++)
            gram[j * order + i] = uni_dot(count - 1 - i, x, x + i - j);
    uni_least_squares past = {.unknowns = order, .gram = gram, .ld = order, .factor = gram};
    past.ridge = RIDGE * uni_least_squares_trace(&past);
    if (order == 0 || !uni_least_squares_factorise(&past))
        return;
    uni_autoregression noise = {.order = order};
    regress_on_past(&past, count, x, x, noise.a);
    for (double *slopes = x + ld; slopes < x + (1 + columns) * ld; slopes += ld) {
        uni_whiten(&noise, count, slopes);
        regress_on_past(&past, count, x, slopes, a);
        for (size_t lag = 1; lag <= order; lag++)
            for (size_t k = lag; k < count; k++)
                slopes[k] -= a[lag - 1] * x[k - lag];
    }
    uni_whiten(&noise, count, x);
}

/* Sums of pairs of white noise are white too. So the correlation of neighbours is tested in x, in
 * those sums, in their sums, and so on, which shows slow errors that hide under fast noise. */
bool uni_is_white(size_t count, double *x, double deviations)
{
    for (; count >= FEWEST_PAIRS; count /= 2) {
        if (fabs(uni_dot(count - 1, x, x + 1)) * sqrt((double)count) >
            deviations * uni_dot(count, x, x))
            return false;
        for (size_t k = 0; k < count / 2; k++)
            x[k] = x[2 * k] + x[2 * k + 1];
    }
    return true;
}
