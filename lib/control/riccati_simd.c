/* The sweeps are written once, for any size, and inlined with constant sizes for small plants, so
 * that their matrices stay in registers. Matrices are stored by rows. */
#include "control/riccati.h"

#include <float.h>

#define INLINE static inline __attribute__((always_inline))

typedef struct riccati_stage {
    size_t n, m, size;         /* states, inputs, and their sum */
    double *restrict value;    /* P, the Hessian of the cost to go, over z */
    double *restrict gradient; /* p, its gradient */
    double *restrict jacobian; /* G, from (x, u) to the next z */
    double *restrict product;  /* P G */
    double *restrict hessian;  /* of the stage and all after it, over (x, u) */
    double *restrict slope;    /* the gradient of the same */
    double *restrict one_row;
} riccati_stage;

INLINE void add_multiple(size_t count, double factor, const double *restrict from,
                         double *restrict to)
{
    for (size_t j = 0; j < count; j++)
        to[j] += factor * from[j];
}

INLINE double dot(size_t count, const double *a, const double *b)
{
    double sum = 0;
    for (size_t j = 0; j < count; j++)
        sum += a[j] * b[j];
    return sum;
}

/* Row i of stage k's Jacobian. */
INLINE void gather(riccati_stage s, const uni_riccati *problem, const double *block, size_t k,
                   size_t i, double *restrict row)
{
    const size_t lanes = problem->dynamics->lanes;
    for (size_t j = 0; j < s.size; j++)
        row[j] =
            j >= s.n && problem->is_disturbance[j - s.n] ? 0 : block[(i * s.size + j) * lanes + k];
}

/* The outputs and states of stage k depend on z(k+1) alone, so they join its cost to go. */
INLINE void add_outputs(riccati_stage s, const uni_riccati *problem, size_t k)
{
    const uni_dynamics *dynamics = problem->dynamics;
    const size_t outputs = dynamics->outputs, first = k * problem->rows + 2 * s.m;
    const double *curvature = problem->curvature + first, *slope = problem->slope + first;
    const bool has_states = problem->rows > 2 * s.m + outputs;
    for (size_t i = 0; i < s.n; i++) {
        if (dynamics->direct && i < outputs) {
            s.value[i * s.size + i] += curvature[i];
            s.gradient[i] += slope[i];
        }
        if (has_states) {
            s.value[i * s.size + i] += curvature[outputs + i];
            s.gradient[i] += slope[outputs + i];
        }
    }
    for (size_t row = 0; !dynamics->direct && row < outputs; row++) {
        gather(s, problem, dynamics->output_jacobian, k, row, s.one_row);
        add_multiple(s.size, slope[row], s.one_row, s.gradient);
        for (size_t i = 0; i < s.size; i++)
            add_multiple(s.size, curvature[row] * s.one_row[i], s.one_row, s.value + i * s.size);
    }
}

/* to = G' from, for `columns` columns. G = [A B; 0 I]; large models make A sparse. */
INLINE void pull_back(riccati_stage s, size_t columns, const double *restrict from,
                      double *restrict to)
{
    for (size_t i = 0; i < s.size; i++) {
        for (size_t j = 0; j < columns; j++)
            to[i * columns + j] = i < s.n ? 0 : from[i * columns + j];
        for (size_t l = 0; l < s.n; l++) {
            const double entry = s.jacobian[l * s.size + i];
            if (__builtin_constant_p(s.n) || entry != 0)
                add_multiple(columns, entry, from + l * columns, to + i * columns);
        }
    }
}

/* hessian = G' P G and slope = G' (p + P defect) */
INLINE void step_back(riccati_stage s, const uni_riccati *problem, size_t k)
{
    for (size_t i = 0; i < s.n; i++) {
        gather(s, problem, problem->dynamics->step_jacobian, k, i, s.jacobian + i * s.size);
        if (problem->defect)
            add_multiple(s.size, problem->defect[k * s.n + i], s.value + i * s.size, s.gradient);
    }
    pull_back(s, 1, s.gradient, s.slope);
    pull_back(s, s.size, s.value, s.hessian);
    for (size_t i = 0; i < s.size; i++)
        for (size_t j = 0; j < s.size; j++)
            s.product[i * s.size + j] = s.hessian[j * s.size + i];
    pull_back(s, s.size, s.product, s.hessian);
}

/* Adds the inputs' and moves' own costs. P and p become the cost with u unchanged, and row j of
 * `coupling` the derivative of u(j)'s gradient with respect to (z, 1). */
INLINE void add_inputs(riccati_stage s, const uni_riccati *problem, size_t k,
                       double *restrict coupling)
{
    const double *curvature = problem->curvature + k * problem->rows;
    const double *slope = problem->slope + k * problem->rows;
    for (size_t i = 0; i < s.size; i++) {
        for (size_t j = 0; j < s.size; j++)
            s.value[i * s.size + j] = i < s.n && j < s.n ? s.hessian[i * s.size + j] : 0;
        s.gradient[i] = s.slope[i];
    }
    for (size_t j = 0; j < s.m; j++) {
        const size_t at = s.n + j;
        double *row = coupling + j * (s.size + 1);
        for (size_t i = 0; i < s.size; i++)
            row[i] = i < s.n ? s.hessian[at * s.size + i] : i == at ? -curvature[s.m + j] : 0;
        row[s.size] = s.slope[at] + slope[j] + slope[s.m + j];
        s.hessian[at * s.size + at] += curvature[j] + curvature[s.m + j];
        s.value[at * s.size + at] = curvature[s.m + j];
        s.gradient[at] = -slope[s.m + j];
    }
}

/* Minimises over one input after another, by Gaussian elimination, which updates P and p; back
 * substitution then turns the rows of `coupling` into gains. */
INLINE void eliminate_inputs(riccati_stage s, double *restrict coupling)
{
    const size_t width = s.size + 1;
    for (size_t j = 0; j < s.m; j++) {
        double *row = coupling + j * width, *pivots = s.hessian + (s.n + j) * s.size + s.n;
        const double inverse = pivots[j] <= DBL_MIN ? 0 : -1 / pivots[j];
        for (size_t i = 0; i < s.size; i++) {
            for (size_t l = 0; l <= i; l++)
                s.value[l * s.size + i] = s.value[i * s.size + l] += row[i] * row[l] * inverse;
            s.gradient[i] += row[i] * row[s.size] * inverse;
        }
        for (size_t later = j + 1; later < s.m; later++) {
            const double factor = pivots[later] * inverse;
            add_multiple(width, factor, row, coupling + later * width);
            add_multiple(s.m - later, factor, pivots + later,
                         pivots + (later - j) * s.size + later);
            pivots[later] = factor;
        }
        for (size_t i = 0; i < width; i++)
            row[i] *= inverse;
    }
    for (size_t j = s.m; j-- > 0;)
        for (size_t later = j + 1; later < s.m; later++)
            add_multiple(width, s.hessian[(s.n + j) * s.size + s.n + later],
                         coupling + later * width, coupling + j * width);
}

INLINE void step_forward(riccati_stage s, const uni_riccati *problem, size_t k)
{
    const uni_dynamics *dynamics = problem->dynamics;
    const double *now = problem->steps + k * s.size;
    double *next = problem->steps + (k + 1) * s.size;
    double *change = problem->changes + k * problem->rows;
    for (size_t j = 0; j < s.m; j++) {
        const double *gain = problem->gains + (k * s.m + j) * (s.size + 1);
        change[j] = next[s.n + j] = gain[s.size] + dot(s.size, gain, now);
        change[s.m + j] = next[s.n + j] - now[s.n + j];
    }
    for (size_t i = 0; i < s.n; i++) {
        gather(s, problem, dynamics->step_jacobian, k, i, s.one_row);
        next[i] = (problem->defect ? problem->defect[k * s.n + i] : 0) + dot(s.n, s.one_row, now) +
                  dot(s.m, s.one_row + s.n, next + s.n);
    }
    change += 2 * s.m;
    for (size_t i = 0; i < dynamics->outputs; i++) {
        if (!dynamics->direct)
            gather(s, problem, dynamics->output_jacobian, k, i, s.one_row);
        change[i] = dynamics->direct ? next[i] : dot(s.size, s.one_row, next);
    }
    if (problem->rows > uni_first_state_row(dynamics))
        memcpy(change + dynamics->outputs, next, s.n * sizeof *next);
}

INLINE void solve_sized(uni_riccati *problem, size_t n, size_t m, double *scratch)
{
    const size_t size = n + m, square = size * size;
    double *vectors = scratch + 4 * square;
    const riccati_stage s = {.n = n,
                             .m = m,
                             .size = size,
                             .value = scratch,
                             .jacobian = scratch + square,
                             .product = scratch + 2 * square,
                             .hessian = scratch + 3 * square,
                             .gradient = vectors,
                             .slope = vectors + size,
                             .one_row = vectors + 2 * size};
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++)
            s.value[i * size + j] = problem->terminal[i * size + j];
        s.gradient[i] = problem->terminal_slope[i];
    }
    for (size_t k = problem->horizon; k-- > 0;) {
        double *gains = problem->gains + k * m * (size + 1);
        add_outputs(s, problem, k);
        step_back(s, problem, k);
        add_inputs(s, problem, k, gains);
        eliminate_inputs(s, gains);
    }
    for (size_t i = 0; i < square; i++)
        problem->cost_to_go[i] = s.value[i];
    for (size_t k = 0; k < problem->horizon; k++)
        step_forward(s, problem, k);
}

#define SOLVE_IF_SIZED(n, m)                                                                       \
    if (states == (n) && inputs == (m)) {                                                          \
        double scratch[UNI_RICCATI_SCRATCH((n) + (m))];                                            \
        solve_sized(problem, n, m, scratch);                                                       \
        return;                                                                                    \
    }

static void solve(uni_riccati *problem)
{
    const size_t states = problem->dynamics->states, inputs = problem->dynamics->inputs;
    SOLVE_IF_SIZED(1, 1)
    SOLVE_IF_SIZED(2, 1)
    SOLVE_IF_SIZED(3, 1)
    SOLVE_IF_SIZED(4, 1)
    SOLVE_IF_SIZED(2, 2)
    SOLVE_IF_SIZED(4, 2)
    solve_sized(problem, states, inputs, problem->scratch);
}

const uni_riccati_kernels UNI_PER_ISA(uni_riccati_kernels) = {.solve = solve};
