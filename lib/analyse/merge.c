/* Balanced truncation (Moore, 1981) of the members side by side. The Gramians are summed over the
 * span of the step response alone, so they exist for integrating and unstable members too. */
#include "analyse/merge.h"

#include "analyse/responses.h"
#include "base/numbers.h"
#include "kernel/blas.h"
#include "kernel/eigen.h"
#include "kernel/lu.h"
#include "kernel/svd.h"

/* The merged step response may err by this share of the largest that its output has. */
static const double TOLERANCE = 0.005;

/* Beside the largest: a smaller Hankel singular value is lost in the rounding of the Gramians. */
static const double LEAST_HANKEL_VALUE = 1e-6;

typedef struct truncation {
    uni_linear whole;
    const double *scales;
    bool stable;
    double span;
    uni_transient transient;
    uni_asymptote *asymptotes;
    size_t rank;
    double *left,
        *right; /* states x rank: left' x are the balanced states, and `right` undoes it */
} truncation;

/* P = sum of A^k B B' A'^k, and Q likewise of A' and C', by doubling the number of terms. */
static void sum_gramians(const truncation *self, double *p, double *q, double *power, double *room)
{
    const uni_linear *system = &self->whole;
    const size_t n = system->states, m = system->inputs, ld = system->ld;
    for (size_t j = 0; j < m; j++) {
        const double *b = uni_linear_at(system, 0, n + j);
        uni_gemm('N', 'T', n, n, 1, pow(self->scales[j], 2), b, ld, b, ld, 1, p, n);
    }
    for (size_t i = 0; i < system->outputs; i++) {
        const double *c = uni_linear_c(system) + i;
        uni_gemm('T', 'N', n, n, 1, pow(self->scales[m + i], -2), c, ld, c, ld, 1, q, n);
    }
    uni_copy_block(n, n, system->matrix, ld, power, n);
    for (int k = 0; ldexp(system->dt, k) < self->span; k++) {
        uni_gemm('N', 'N', n, n, n, 1, power, n, p, n, 0, room, n);
        uni_gemm('N', 'T', n, n, n, 1, room, n, power, n, 1, p, n);
        uni_gemm('T', 'N', n, n, n, 1, power, n, q, n, 0, room, n);
        uni_gemm('N', 'N', n, n, n, 1, room, n, power, n, 1, q, n);
        uni_gemm('N', 'N', n, n, n, 1, power, n, power, n, 0, room, n);
        uni_copy(n * n, room, power);
    }
}

/* Replaces a semidefinite W by an F with F F' = W. */
static uni_status take_root(size_t n, double *w, double *values)
{
    UNI_TRY(uni_symmetric_eigen(n, w, values));
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++)
            w[i + j * n] *= sqrt(fmax(values[j], 0));
    return UNI_OK;
}

/* With P = F F', Q = G G' and G'F = U S V': left = G U S^-1/2, and right = F V S^-1/2. */
static uni_status find_balanced_states(truncation *self, uni_pool *pool)
{
    const size_t n = self->whole.states, size = n * n;
    double *p = UNI_TAKE(pool, double, 7 * size + n);
    UNI_TRY(pool->status);
    double *q = p + size, *u = q + size, *vt = u + size, *room = vt + size;
    double *values = (self->right = (self->left = room + size) + size) + size;
    sum_gramians(self, p, q, u, room);
    UNI_TRY(take_root(n, p, values));
    UNI_TRY(take_root(n, q, values));
    uni_gemm('T', 'N', n, n, n, 1, q, n, p, n, 0, room, n);
    UNI_TRY(uni_svd(n, n, room, u, values, vt));
    for (size_t k = 0; k < n && values[k] > LEAST_HANKEL_VALUE * values[0]; self->rank = ++k) {
        const double scale = 1 / sqrt(values[k]);
        uni_gemm('N', 'N', n, 1, n, scale, q, n, u + k * n, n, 0, self->left + k * n, n);
        uni_gemm('N', 'T', n, 1, n, scale, p, n, vt + k, n, 0, self->right + k * n, n);
    }
    return UNI_OK;
}

static uni_status project(uni_linear *kept, uni_pool *pool, const truncation *self, size_t order)
{
    const uni_linear *whole = &self->whole;
    const size_t n = whole->states, m = whole->inputs, p = whole->outputs, rows = n + p;
    double *half = UNI_TAKE(pool, double, rows *(order + m));
    UNI_TRY(uni_linear_init(kept, pool, order, whole));
    uni_gemm('N', 'N', rows, order, n, 1, whole->matrix, whole->ld, self->right, n, 0, half, rows);
    uni_copy_block(rows, m, uni_linear_b(whole), whole->ld, half + order * rows, rows);
    uni_gemm('T', 'N', order, order + m, n, 1, self->left, n, half, rows, 0, kept->matrix,
             kept->ld);
    uni_copy_block(p, order + m, half + n, rows, uni_linear_c(kept), kept->ld);
    uni_copy(m, whole->delays, kept->delays);
    return UNI_OK;
}

/* Makes the least change to C that restores the gains C X + D, where X = (I - A)^-1 B. */
static uni_status restore_gains(const uni_linear *kept, uni_pool *pool, const truncation *self)
{
    const size_t n = kept->states, m = kept->inputs, p = kept->outputs;
    double *factors = UNI_TAKE(pool, double, (n + 2 * m + 1) * n + m);
    int *pivots = UNI_TAKE(pool, int, n);
    UNI_TRY(pool->status);
    double *x = factors + n * n, *xt = x + n * m, *change = xt + n * m, *missing = change + n;
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++)
            factors[i + j * n] = (i == j) - *uni_linear_at(kept, i, j);
    if (!uni_lu(n, factors, pivots))
        return UNI_OK;
    uni_copy_block(n, m, uni_linear_b(kept), kept->ld, x, n);
    for (size_t j = 0; j < m; j++)
        uni_lu_solve(n, factors, pivots, x + j * n);
    for (size_t k = 0; k < p; k++) {
        for (size_t j = 0; j < m; j++) {
            missing[j] = self->asymptotes[k + j * p].constant - *uni_linear_at(kept, n + k, n + j);
            for (size_t i = 0; i < n; i++) {
                missing[j] -= *uni_linear_at(kept, n + k, i) * x[i + j * n];
                xt[j + i * m] = x[i + j * n] * self->scales[j];
            }
            missing[j] *= self->scales[j];
        }
        UNI_TRY(uni_shortest_solution(m, n, xt, missing, LEAST_HANKEL_VALUE, change));
        for (size_t i = 0; i < n; i++)
            *uni_linear_at(kept, n + k, i) += change[i];
    }
    return UNI_OK;
}

static uni_status judge(bool *faithful, const uni_linear *kept, uni_pool *pool,
                        const truncation *self)
{
    uni_roots poles;
    uni_transient transient;
    UNI_TRY(uni_linear_poles(&poles, pool, kept));
    UNI_TRY(uni_transient_init(&transient, pool, kept, poles, self->span));
    const size_t p = kept->outputs, m = kept->inputs;
    *faithful = !self->stable || uni_stability_of(poles) == UNI_STABILITY_STABLE;
    for (size_t i = 0; i < p; i++) {
        double peak = 0, worst = 0;
        for (size_t k = 0; k < m * transient.count; k++) {
            const double y = self->transient.y[i + k * p], scale = self->scales[k % m];
            peak = fmax(peak, fabs(y) * scale);
            worst = fmax(worst, fabs(transient.y[i + k * p] - y) * scale);
        }
        *faithful &= worst <= TOLERANCE * peak;
    }
    return UNI_OK;
}

static uni_status truncation_init(truncation *self, uni_pool *pool, const uni_linear *mean,
                                  const double *scales)
{
    uni_roots poles;
    *self = (truncation){.scales = scales,
                         .asymptotes = UNI_TAKE(pool, uni_asymptote, uni_linear_channels(mean))};
    UNI_TRY(uni_linear_balanced(&self->whole, pool, mean));
    UNI_TRY(uni_linear_poles(&poles, pool, mean));
    UNI_TRY(uni_linear_asymptotes(mean, self->asymptotes));
    self->stable = uni_stability_of(poles) == UNI_STABILITY_STABLE;
    self->span = uni_transient_span(mean, poles);
    UNI_TRY(uni_transient_init(&self->transient, pool, mean, poles, self->span));
    return find_balanced_states(self, pool);
}

uni_status uni_linear_merge(uni_linear *merged, uni_pool *pool, size_t count,
                            const uni_linear *members, const double *scales)
{
    UNI_SCOPED_POOL(scratch);
    double *common = UNI_COPY(&scratch, double, members->delays, members->inputs);
    UNI_TRY(scratch.status);
    size_t order = members->states;
    for (const uni_linear *member = members; member < members + count; member++) {
        order = uni_min(order, member->states);
        for (size_t j = 0; j < member->inputs; j++)
            common[j] = fmin(common[j], member->delays[j]);
    }
    UNI_TRY(uni_linear_mean(merged, pool, count, members, common));
    if (merged->states == 0 || merged->inputs == 0)
        return UNI_OK;

    /* From the order of the simplest member, up to the first that is faithful. */
    truncation self;
    UNI_TRY(truncation_init(&self, &scratch, merged, scales));
    for (order = uni_max(uni_min(order, self.rank), 1); order <= self.rank;
         order += 1 + order / 16) {
        UNI_SCOPED_POOL(trial);
        uni_linear kept;
        bool faithful;
        UNI_TRY(project(&kept, &trial, &self, order));
        if (self.stable)
            UNI_TRY(restore_gains(&kept, &trial, &self));
        UNI_TRY(judge(&faithful, &kept, &trial, &self));
        if (faithful)
            return uni_linear_balanced(merged, pool, &kept);
    }
    return UNI_OK;
}
