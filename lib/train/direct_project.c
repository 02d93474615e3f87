/* Variable projection (Golub and Pereyra, 1973): the read-out is solved for at every trial.
 *
 * The solve is for a correction d to each output's weights w, from the residuals r that they give:
 *
 *     (b'b + P) d = -(b'r + P w),    |r + b d|^2 = |r|^2 + d'(2 b'r + b'b d)
 *
 * Rounding is then relative to the residual rather than to the target, and one pass is enough. */
#include "train/direct_objective.h"

#include "base/numbers.h"
#include "kernel/blas.h"
#include "kernel/cholesky.h"

#include <float.h>

enum {
    MOST_PASSES = 3
};

/* The cost is measured again if its rounding may exceed this fraction of it. */
static const double COST_PRECISION = 1e-3;

/* Sums: b'r for each output, and the cost. */
static uni_status add_products(void *context, const uni_block *block, size_t worker, double *sums)
{
    const uni_direct *direct = context;
    const size_t basis = direct->dynamics->basis;
    sums[basis * direct->dynamics->outputs] +=
        uni_direct_residuals(direct, block, worker, direct->workers[worker].jacobian);
    uni_direct_add_products(direct, block, worker, basis, sums);
    return UNI_OK;
}

/* Sums: b'b, and then those. */
static uni_status add_basis(void *context, const uni_block *block, size_t worker, double *sums)
{
    const uni_direct *direct = context;
    const size_t basis = direct->dynamics->basis;
    UNI_TRY(add_products(context, block, worker, sums + basis * basis));
    uni_syrk('T', basis, block->count, 1, direct->workers[worker].jacobian, block->lanes, 1, sums,
             basis);
    return UNI_OK;
}

uni_status uni_direct_basis_sums(uni_direct *direct)
{
    const size_t basis = direct->dynamics->basis, gram_size = basis * basis;
    const size_t rest = basis * direct->dynamics->outputs + 1;
    const size_t length = direct->gram_known ? rest : gram_size + rest;
    UNI_TRY(uni_direct_average(direct, direct->gram_known ? add_products : add_basis, length));
    UNI_TRY(uni_session_sum(direct->session, length, direct->sums));
    if (direct->gram_known) {
        uni_copy(rest, direct->sums, direct->sums + gram_size);
        uni_copy(gram_size, direct->fixed_gram, direct->sums);
    } else if (direct->fixed_gram) {
        uni_copy(gram_size, direct->sums, direct->fixed_gram);
        direct->gram_known = true;
    }
    return UNI_OK;
}

/* The weights of one output, with what applies to them. */
typedef struct read_out {
    double *weights;
    const double *products, *penalties;
    const bool *frozen;
} read_out;

static bool same_system(size_t basis, const read_out *a, const read_out *b)
{
    bool same = true;
    for (size_t i = 0; i < basis; i++)
        same &=
            a->frozen[i] == b->frozen[i] && (!a->penalties || a->penalties[i] == b->penalties[i]);
    return same;
}

/* Factorises the system in the weights that are not frozen, of which there are `*size`. */
static bool factorise(const uni_direct *direct, const read_out *output, double shift, size_t *size)
{
    const size_t basis = direct->dynamics->basis;
    size_t *chosen = direct->solved_for, n = 0;
    for (size_t i = 0; i < basis; i++)
        if (!output->frozen[i])
            chosen[n++] = i;
    for (size_t j = 0; j < n; j++) {
        for (size_t i = j; i < n; i++)
            direct->factor[j * n + i] = direct->sums[chosen[j] * basis + chosen[i]];
        direct->factor[j * (n + 1)] +=
            shift + (output->penalties ? output->penalties[chosen[j]] : 0);
    }
    *size = n;
    return n == 0 || uni_cholesky(n, direct->factor, n);
}

/* Corrects the weights; gives the change in cost, and adds |d|^2 to `moved`. */
static double correct(const uni_direct *direct, const read_out *output, size_t size, double *moved)
{
    const size_t basis = direct->dynamics->basis, *chosen = direct->solved_for;
    double *d = direct->correction, change = 0;
    for (size_t j = 0; j < size; j++) {
        const size_t i = chosen[j];
        d[j] = -output->products[i] -
               (output->penalties ? output->penalties[i] * output->weights[i] : 0);
    }
    if (size > 0)
        uni_cholesky_solve(size, direct->factor, size, 1, d, size);
    for (size_t j = 0; j < size; j++) {
        const double *gram = direct->sums + chosen[j] * basis;
        double slope = output->products[chosen[j]] + gram[chosen[j]] * d[j] / 2;
        for (size_t i = j + 1; i < size; i++)
            slope += gram[chosen[i]] * d[i];
        change += 2 * d[j] * slope;
        output->weights[chosen[j]] += d[j];
        *moved += d[j] * d[j];
    }
    return change;
}

/* One correction of every output, from the sums in hand. Gives the likely rounding of the cost. */
static double correct_all(const uni_direct *direct, double *theta, const double *penalties,
                          double *cost)
{
    const uni_approximator *dynamics = direct->dynamics;
    const size_t basis = dynamics->basis;
    double trace = 0, moved = 0;
    for (size_t i = 0; i < basis; i++)
        trace += direct->sums[i * (basis + 1)];
    const double before = *cost;
    read_out previous = {0};
    size_t size = 0;
    bool solvable = false;
    for (size_t k = 0; k < dynamics->outputs; k++) {
        const size_t first = dynamics->inner_count + k * basis;
        read_out output = {.products = direct->sums + (basis + k) * basis,
                           .penalties = penalties ? penalties + first : NULL,
                           .frozen = direct->frozen + first};
        output.weights = theta + first;
        if (k == 0 || !same_system(basis, &output, &previous))
            solvable = factorise(direct, &output, UNI_GRAM_SHIFT * trace, &size);
        if (solvable)
            *cost += correct(direct, &output, size, &moved);
        previous = output;
    }
    return DBL_EPSILON * (before + moved * trace / (double)basis);
}

uni_status uni_direct_project(void *context, double *theta, const double *penalties, double *cost)
{
    uni_direct *direct = context;
    const size_t basis = direct->dynamics->basis;
    const size_t cost_at = basis * (basis + direct->dynamics->outputs);
    for (int pass = 1;; pass++) {
        uni_direct_move(direct->dynamics, theta);
        UNI_TRY(uni_direct_basis_sums(direct));
        *cost = direct->sums[cost_at];
        if (pass == MOST_PASSES || !isfinite(*cost))
            return UNI_OK;
        const double rounding = correct_all(direct, theta, penalties, cost);
        if (rounding <= COST_PRECISION * *cost)
            return UNI_OK;
    }
}
