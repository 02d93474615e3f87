/* The rows of T are made orthonormal under the covariance, by Gram and Schmidt. Taken in the order
 * C, C A, C A^2, ..., they give the observability staircase. */
#include "identify/basis.h"

#include "base/numbers.h"

static const double RIDGE = 1e-8;

/* A row that keeps less of its variance than this repeats those before it. */
static const double LEAST_NEW_VARIANCE = 1e-12;

static void measure(uni_basis *self, const uni_sketch *sketch, size_t integrators)
{
    const size_t n = self->order;
    const double share = 1 / (double)sketch->count;
    for (size_t k = 0; k < sketch->count; k++)
        for (size_t i = 0; i < n; i++)
            self->mean[i] += share * sketch->z[k * sketch->inputs + i];
    for (size_t k = 0; k < sketch->count; k++) {
        const double *x = sketch->z + k * sketch->inputs;
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j < n; j++)
                if (i == j || uni_min(i, j) >= integrators)
                    self->covariance[i * n + j] +=
                        share * (x[i] - self->mean[i]) * (x[j] - self->mean[j]);
    }
    for (size_t i = 0; i < n; i++)
        self->covariance[i * (n + 1)] += RIDGE * (self->covariance[i * (n + 1)] + 1);
}

/* Of the two states that these rows make. */
static double covariance_of(const uni_basis *self, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < self->order; i++)
        sum += a[i] * uni_dot(self->order, self->covariance + i * self->order, b);
    return sum;
}

/* Takes what is new in the scratch row, if anything, as the next row of T. */
static void extend(uni_basis *self)
{
    const size_t n = self->order;
    double *row = self->scratch;
    const double before = covariance_of(self, row, row);
    for (size_t k = 0; k < self->found; k++) {
        const double shared = covariance_of(self, row, self->rows + k * n);
        for (size_t i = 0; i < n; i++)
            row[i] -= shared * self->rows[k * n + i];
    }
    const double variance = covariance_of(self, row, row);
    if (!(variance > LEAST_NEW_VARIANCE * before))
        return;
    for (size_t i = 0; i < n; i++)
        self->rows[self->found * n + i] = row[i] / sqrt(variance);
    self->found++;
}

static void extend_by_state(uni_basis *self, size_t state)
{
    uni_fill(self->order, 0, self->scratch);
    self->scratch[state] = 1;
    extend(self);
}

/* Of value k of a linear map, with respect to argument i. */
static double slope(const uni_approximator *map, size_t k, size_t i)
{
    return uni_read_out(map)[k * map->basis + i] * map->output_scales[k].spread /
           map->input_scales[i].spread;
}

static void extend_by_output(uni_basis *self, const uni_approximator *output_map, size_t output)
{
    for (size_t i = 0; i < self->order; i++)
        self->scratch[i] = slope(output_map, output, i);
    extend(self);
}

static void extend_by_rate(uni_basis *self, const uni_approximator *dynamics, size_t row)
{
    uni_fill(self->order, 0, self->scratch);
    for (size_t i = 0; i < self->order; i++)
        for (size_t k = 0; k < self->order; k++)
            self->scratch[i] += self->rows[row * self->order + k] * slope(dynamics, k, i);
    extend(self);
}

uni_status uni_basis_find(uni_basis *basis, uni_pool *pool, const uni_scheme *linear,
                          const uni_sketch *sketch, size_t integrators, size_t nearest)
{
    const size_t n = linear->order, chosen = uni_min(integrators + nearest, n);
    *basis = (uni_basis){.order = n,
                         .mean = UNI_TAKE(pool, double, n),
                         .covariance = UNI_TAKE(pool, double, (n * n)),
                         .rows = UNI_TAKE(pool, double, (n * n)),
                         .scratch = UNI_TAKE(pool, double, n)};
    UNI_TRY(pool->status);
    measure(basis, sketch, integrators);
    for (size_t state = 0; state < integrators; state++)
        extend_by_state(basis, state);
    for (size_t output = 0; output < linear->outputs && basis->found < chosen; output++)
        extend_by_output(basis, linear->output_map, output);
    for (size_t row = 0; row < basis->found && basis->found < chosen; row++)
        extend_by_rate(basis, linear->dynamics, row);
    for (size_t state = integrators; state < n && basis->found < n; state++)
        extend_by_state(basis, state);
    if (basis->found < n)
        return UNI_FAIL(UNI_ERR_DIVERGED, "the linear start is not stable");
    return UNI_OK;
}

void uni_basis_apply(const uni_basis *basis, size_t count, double *x, size_t stride, bool rates)
{
    const size_t n = basis->order;
    for (size_t column = 0; column < count; column++, x += stride) {
        for (size_t i = 0; i < n; i++)
            basis->scratch[i] = x[i] - (rates ? 0 : basis->mean[i]);
        for (size_t i = 0; i < n; i++)
            x[i] = uni_dot(n, basis->rows + i * n, basis->scratch);
    }
}
