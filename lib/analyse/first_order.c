/* The step response of K exp(-L s) / (T s + 1) is K (1 - exp(-(t - L) / T)) after t = L. K is the
 * true gain, and T and L minimise the integral of the squared error. That has a kink wherever L
 * passes a sample, and a long valley along L + T, so each is searched for by golden sections. */
#include "analyse/first_order.h"

#include "base/numbers.h"

enum {
    SCAN_POINTS = 12,
    GOLDEN_SECTIONS = 32 /* narrow a bracket to 2e-7 of its width */
};

/* The bounds of T, over the first spacing of the response and over its span. */
static const double SHORTEST = 0.01, LONGEST = 1e9;

typedef struct lag_fit {
    const uni_transient *transient;
    const double *y;
    size_t stride;
    double gain, slope; /* the slope alone is finite for an integrator */
    double time_constant, dead_time;
    bool free_gain;
} lag_fit;

static double step_at(const lag_fit *fit, double t)
{
    const double since = t > fit->dead_time ? t - fit->dead_time : 0;
    return isinf(fit->gain) ? fit->slope * since : -fit->gain * expm1(-since / fit->time_constant);
}

double uni_first_order_step(const double *figures, double t)
{
    UNI_MASK_TRAPS();
    return figures ? step_at(&(lag_fit){.gain = figures[UNI_FIRST_ORDER_GAIN],
                                        .slope = figures[UNI_FIRST_ORDER_SLOPE],
                                        .time_constant = figures[UNI_FIRST_ORDER_TIME_CONSTANT],
                                        .dead_time = figures[UNI_FIRST_ORDER_DEAD_TIME]},
                             t)
                   : NAN;
}

static double error_at(const lag_fit *fit, size_t k)
{
    return step_at(fit, fit->transient->t[k]) - fit->y[k * fit->stride];
}

static double squared_error(const lag_fit *fit)
{
    const double *t = fit->transient->t;
    double sum = 0;
    for (size_t k = 1; k < fit->transient->count; k++) {
        const double error = error_at(fit, k);
        sum += (t[k] - t[k - 1]) * error * error;
    }
    return isnan(sum) ? INFINITY : sum;
}

/* A coarse scan, and then golden sections around its best point, which is evaluated last. */
static double minimise(lag_fit *fit, double (*cost)(lag_fit *, double), double low, double high)
{
    const double spacing = (high - low) / SCAN_POINTS, ratio = (sqrt(5) - 1) / 2;
    double best = low, least = cost(fit, low);
    for (int i = 1; i <= SCAN_POINTS; i++) {
        const double value = cost(fit, low + i * spacing);
        if (value < least)
            least = value, best = low + i * spacing;
    }
    low = fmax(low, best - spacing), high = fmin(high, best + spacing);
    for (int i = 0; i < GOLDEN_SECTIONS; i++) {
        const double far = high - best > best - low ? high : low, at = far + ratio * (best - far);
        const double value = cost(fit, at);
        if (value < least)
            *(at > best ? &low : &high) = best, least = value, best = at;
        else
            *(at > best ? &high : &low) = at;
    }
    return cost(fit, best);
}

static void fit_gain(lag_fit *fit)
{
    const double *t = fit->transient->t;
    double along = 0, squares = 0;
    fit->gain = 1;
    for (size_t k = 1; k < fit->transient->count; k++) {
        const double shape = step_at(fit, t[k]), weighted = (t[k] - t[k - 1]) * shape;
        along += weighted * fit->y[k * fit->stride];
        squares += weighted * shape;
    }
    fit->gain = along / squares;
}

static double cost_of_time_constant(lag_fit *fit, double logarithm)
{
    fit->time_constant = copysign(exp(logarithm), fit->time_constant);
    if (fit->free_gain)
        fit_gain(fit);
    return squared_error(fit);
}

/* L = t1 sinh(v) spaces the search evenly near 0, and by ratios beyond the first sample t1. */
static double cost_of_dead_time(lag_fit *fit, double v)
{
    const double *t = fit->transient->t;
    fit->dead_time = t[1] * sinh(v);
    return minimise(fit, cost_of_time_constant, log(t[1] * SHORTEST),
                    log(t[fit->transient->count - 1] * LONGEST));
}

/* The dead time ends before the response has come half of its way for good. */
static void fit_lag(lag_fit *fit, double sign)
{
    const double *t = fit->transient->t;
    size_t k = fit->transient->count - 1;
    const double way = fit->free_gain ? fit->y[k * fit->stride] : fit->gain * sign;
    while (k > 1 && fit->y[(k - 1) * fit->stride] / way > 0.5)
        k--;
    fit->time_constant = sign;
    minimise(fit, cost_of_dead_time, 0, asinh(t[k] / t[1]));
    if (fit->dead_time < 1e-4 * t[1])
        fit->dead_time = 0;
    fit->slope = fit->gain / fit->time_constant;
}

void uni_fit_first_order(const uni_transient *transient, size_t channel, size_t channels,
                         uni_asymptote asymptote, bool grows, bool free_gain,
                         double figures[UNI_FIRST_ORDER_FIGURES])
{
    lag_fit fit = {transient, transient->y + channel, channels,
                   .gain = uni_asymptote_gain(asymptote), .free_gain = free_gain};
    uni_fill(UNI_FIRST_ORDER_FIGURES, NAN, figures);
    figures[UNI_FIRST_ORDER_GAIN] = fit.gain;
    if (asymptote.integrators + grows > 1 || fit.gain == 0)
        return;
    if (asymptote.integrators == 1) { /* the response tends to slope (t - L) */
        fit.slope = asymptote.leading;
        fit.time_constant = INFINITY;
        fit.dead_time = fmax(-asymptote.constant / fit.slope, 0);
    } else {
        fit_lag(&fit, grows ? -1 : 1);
    }
    double worst = 0, peak = 0;
    for (size_t k = 0; k < transient->count; k++) {
        worst = fmax(worst, fabs(error_at(&fit, k)));
        peak = fmax(peak, fabs(fit.y[k * channels]));
    }
    figures[UNI_FIRST_ORDER_GAIN] = fit.gain;
    figures[UNI_FIRST_ORDER_TIME_CONSTANT] = fit.time_constant;
    figures[UNI_FIRST_ORDER_DEAD_TIME] = fit.dead_time;
    figures[UNI_FIRST_ORDER_SLOPE] = fit.slope;
    figures[UNI_FIRST_ORDER_MISFIT] = worst / peak;
}
