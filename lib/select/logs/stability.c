#include "select/logs/stability.h"

#include "base/numbers.h"
#include "kernel/blas.h"

enum {
    LARGEST_STATE = 32
};

double uni_log_norm_of_power(size_t n, size_t squarings, double *powers, double *slopes)
{
    /* Each power is kept at norm 1, and the factors count as constants in the gradient. */
    double norms[UNI_MOST_SQUARINGS + 1], logarithm = 0;
    for (size_t i = 0; i <= squarings; i++) {
        double *power = powers + i * n * n;
        if (i > 0)
            uni_gemm('N', 'N', n, n, n, 1, power - n * n, n, power - n * n, n, 0, power, n);
        norms[i] = sqrt(uni_dot(n * n, power, power));
        if (norms[i] == 0)
            return -INFINITY;
        for (size_t j = 0; j < n * n; j++)
            power[j] /= norms[i];
        logarithm = 2 * logarithm + log(norms[i]);
    }
    if (!slopes)
        return logarithm;
    double *after = slopes + n * n;
    uni_copy(n * n, powers + squarings * n * n, slopes);
    for (size_t i = squarings; i-- > 0;) {
        uni_copy(n * n, slopes, after);
        uni_gemm('N', 'T', n, n, n, 1 / norms[i + 1], after, n, powers + i * n * n, n, 0, slopes,
                 n);
        uni_gemm('T', 'N', n, n, n, 1 / norms[i + 1], powers + i * n * n, n, after, n, 1, slopes,
                 n);
    }
    for (size_t j = 0; j < n * n; j++)
        slopes[j] /= norms[0];
    return logarithm;
}

uni_status uni_stability_prior_init(uni_stability_prior *prior, uni_pool *pool,
                                    const uni_scheme *scheme, double dt, size_t integrators,
                                    size_t rows)
{
    const size_t count = uni_scheme_arguments(scheme);
    *prior = (uni_stability_prior){scheme, dt, .integrators = integrators,
                                   .arguments = UNI_TAKE(pool, uni_argument, count)};
    UNI_TRY(pool->status);
    uni_scheme_list_arguments(scheme, prior->arguments);
    size_t core = 0;
    while (core < count && prior->arguments[core].kind == UNI_ARGUMENT_CORE)
        core++;
    if (!scheme->dynamics->bypass || uni_scheme_has_derivative(scheme) || scheme->known_part.name ||
        core > LARGEST_STATE)
        return UNI_OK;
    const size_t n = prior->size = core - integrators;
    prior->squarings = (size_t)uni_clamp(round(log2((double)rows)), 0, UNI_MOST_SQUARINGS);
    prior->powers = UNI_TAKE(pool, double, ((prior->squarings + 1) * n * n));
    prior->slopes = UNI_TAKE(pool, double, (2 * n * n));
    return pool->status;
}

/* The entries of A are in the scaled arguments. Row i is that of a present state, whose weights are
 * from `first` on; their factor is the same for the whole row. */
static double row_factor(const uni_stability_prior *self, size_t i, size_t *first)
{
    const uni_approximator *map = self->scheme->dynamics;
    const size_t argument = self->integrators + i, value = self->arguments[argument].channel;
    *first = map->inner_count + value * map->basis + map->features + self->integrators;
    return (uni_scheme_is_difference_equation(self->scheme) ? 1 : self->dt) *
           map->output_scales[value].spread / map->input_scales[argument].spread;
}

double uni_stability_residual(void *prior, double *gradient)
{
    const uni_stability_prior *self = prior;
    const size_t n = self->size;
    const double *parameters = self->scheme->dynamics->parameters;
    double *a = self->powers;
    size_t first = 0;
    uni_fill(n * n, 0, a);
    for (size_t i = 0; i < n; i++) {
        if (self->arguments[self->integrators + i].lag > 0) {
            a[(i - 1) * n + i] = 1;
            continue;
        }
        const double factor = row_factor(self, i, &first);
        for (size_t j = 0; j < n; j++)
            a[j * n + i] = factor * parameters[first + j];
        a[i * (n + 1)] += !uni_scheme_is_difference_equation(self->scheme);
    }
    const double norm =
        uni_log_norm_of_power(n, self->squarings, a, gradient ? self->slopes : NULL);
    const double slope = self->weight / (1 + exp(-2 * norm));
    for (size_t i = 0; gradient && slope > 0 && i < n; i++) {
        if (self->arguments[self->integrators + i].lag > 0)
            continue;
        const double factor = row_factor(self, i, &first);
        for (size_t j = 0; j < n; j++)
            gradient[first + j] = slope * factor * self->slopes[j * n + i];
    }
    return self->weight * (fmax(norm, 0) + log1p(exp(-2 * fabs(norm))) / 2);
}
