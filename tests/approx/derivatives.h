/* Checks that hold for an approximator of any family. */
#ifndef TESTS_APPROX_DERIVATIVES_H
#define TESTS_APPROX_DERIVATIVES_H

#include "approx/approximator.h"
#include "support/arrays.h"

/* A block of random patterns, recorded, and the seed of a sweep. */
typedef struct probe {
    uni_approximator *approximator;
    uni_pool *pool;
    size_t lanes;
    double *z, *g, *g_bar, *record, *scratch;
} probe;

static inline double *zero_block(const probe *p, size_t rows)
{
    return UNI_TAKE(p->pool, double, rows * p->lanes);
}

/* Each lane alone gives what it gives in the block, on every path. */
static inline void check_paths_agree(const probe *p, const double *jacobian)
{
    const uni_approximator *a = p->approximator;
    const size_t entries = a->inputs * a->outputs;
    double *g = zero_block(p, a->outputs), *z = zero_block(p, a->inputs);
    double *slopes = zero_block(p, entries), *linearised = zero_block(p, a->outputs);
    double *scratch = UNI_TAKE(p->pool, double, uni_approximator_scratch_size(a, 1));
    uni_approximator_evaluate(a, p->lanes, p->z, g, p->scratch);
    assert_all_near(a->outputs * p->lanes, g, p->g, 1e-13);
    for (size_t lane = 0; lane < p->lanes; lane++) {
        for (size_t i = 0; i < a->inputs; i++)
            z[i] = p->z[i * p->lanes + lane];
        uni_approximator_evaluate(a, 1, z, g, scratch);
        uni_approximator_linearise(a, 1, z, linearised, slopes, scratch);
        assert_all_near(a->outputs, linearised, g, 1e-13);
        for (size_t k = 0; k < a->outputs; k++)
            assert_all_near(1, g + k, p->g + k * p->lanes + lane, 1e-13);
        for (size_t e = 0; e < entries; e++)
            assert_all_near(1, slopes + e, jacobian + e * p->lanes + lane, 1e-12);
    }
}

/* The central difference of sum(g_bar * g) in each lane, as `count` values move together. */
static inline void check_difference(const probe *p, double *values, size_t count,
                                    const double *expected)
{
    const double step = 1e-6, moves[] = {step, -2 * step, step}, weights[] = {1, -1, 0};
    UNI_SCOPED_POOL(pool);
    double *g = UNI_TAKE(&pool, double, p->approximator->outputs * p->lanes);
    double *slopes = UNI_TAKE(&pool, double, p->lanes);
    for (size_t m = 0; m < UNI_COUNT(moves); m++) {
        for (size_t i = 0; i < count; i++)
            values[i] += moves[m];
        uni_approximator_refresh(p->approximator);
        uni_approximator_evaluate(p->approximator, p->lanes, p->z, g, p->scratch);
        for (size_t e = 0; e < p->approximator->outputs * p->lanes; e++)
            slopes[e % p->lanes] += weights[m] * g[e] * p->g_bar[e] / (2 * step);
    }
    assert_all_near(p->lanes, slopes, expected, 1e-6);
}

/* Sweeps of single outputs give the Jacobian's rows, and combine to the sweep of g_bar. */
static inline void check_rows(const probe *p, const double *jacobian, const double *parameter_bar)
{
    const uni_approximator *a = p->approximator;
    const size_t lanes = p->lanes;
    double *combined = zero_block(p, a->parameter_count);
    for (size_t k = 0; k < a->outputs; k++) {
        double *z_bar = zero_block(p, a->inputs), *row = zero_block(p, a->parameter_count);
        uni_approximator_pull_back_output(a, lanes, p->z, p->record, k, z_bar, row, p->scratch);
        for (size_t i = 0; i < a->inputs; i++)
            assert_all_near(lanes, z_bar + i * lanes, jacobian + (i * a->outputs + k) * lanes,
                            1e-12);
        for (size_t e = 0; e < a->parameter_count * lanes; e++)
            combined[e] += row[e] * p->g_bar[k * lanes + e % lanes];
    }
    assert_all_near(a->parameter_count * lanes, combined, parameter_bar, 1e-12);
}

/* A summed sweep adds to what is there: starting from minus the per-lane sweep, it leaves zero. */
static inline void check_sum(const probe *p, const double *z_bar, const double *parameter_bar)
{
    const uni_approximator *a = p->approximator;
    double *gradient = zero_block(p, a->parameter_count), *z_rest = zero_block(p, a->inputs);
    for (size_t e = 0; e < a->parameter_count * p->lanes; e++)
        gradient[e / p->lanes] -= parameter_bar[e];
    for (size_t e = 0; e < a->inputs * p->lanes; e++)
        z_rest[e] = -z_bar[e];
    uni_approximator_pull_back_sum(a, p->lanes, p->z, p->record, p->g_bar, z_rest, gradient,
                                   p->scratch);
    const double *zeros = zero_block(p, a->parameter_count + a->inputs);
    assert_all_near(a->parameter_count, gradient, zeros, 1e-10);
    assert_all_near(a->inputs * p->lanes, z_rest, zeros, 1e-10);
}

/* Gives the approximator a random read-out, and checks every path and derivative. */
static inline void check_derivatives(uni_approximator *a, size_t lanes)
{
    UNI_SCOPED_POOL(pool);
    uni_random random = uni_random_stream(1, lanes);
    for (size_t e = a->inner_count; e < a->parameter_count; e++)
        a->parameters[e] = uni_random_uniform(&random, -1, 1);
    uni_approximator_refresh(a);
    probe p = {.approximator = a, .pool = &pool, .lanes = lanes};
    p.z = random_values(&pool, a->inputs * lanes, &random);
    p.g = random_values(&pool, a->outputs * lanes, &random);
    p.g_bar = random_values(&pool, a->outputs * lanes, &random);
    p.record = random_values(&pool, uni_approximator_record_size(a, lanes), &random);
    p.scratch = random_values(&pool, uni_approximator_scratch_size(a, lanes), &random);
    double *jacobian = random_values(&pool, a->inputs * a->outputs * lanes, &random);
    double *z_bar = zero_block(&p, a->inputs), *parameter_bar = zero_block(&p, a->parameter_count);

    uni_approximator_linearise(a, lanes, p.z, p.g, jacobian, p.scratch);
    check_paths_agree(&p, jacobian);
    uni_approximator_record(a, lanes, p.z, p.g, p.record);
    check_paths_agree(&p, jacobian);
    uni_approximator_pull_back(a, lanes, p.z, p.record, p.g_bar, z_bar, parameter_bar, p.scratch);
    check_rows(&p, jacobian, parameter_bar);
    check_sum(&p, z_bar, parameter_bar);
    for (size_t i = 0; i < a->inputs; i++)
        check_difference(&p, p.z + i * lanes, lanes, z_bar + i * lanes);
    for (size_t e = 0; e < a->parameter_count; e += 1 + a->parameter_count / 200)
        check_difference(&p, a->parameters + e, 1, parameter_bar + e * lanes);
}

#endif
