/* The backward and the forward sweep of Riccati's recursion, to be inlined into an instance.
 *
 * Matrices are stored by rows, and a gradient is the row after its Hessian. They are worked on in
 * vectors of UNI_SWEEP_LANES numbers, of which a row's width is a multiple, and in tiles of
 * UNI_SWEEP_TILE rows. An instance may define those; otherwise all is scalar. */
#ifndef UNI_CONTROL_CORE_SWEEP_H
#define UNI_CONTROL_CORE_SWEEP_H

#include "control/core/riccati.h"

#ifndef UNI_SWEEP_LANES
#define UNI_SWEEP_LANES 1
#define UNI_SWEEP_TILE 1
#define UNI_SWEEP_SUM(vector) (vector)
typedef double sweep_vector;
#endif

#ifndef UNI_SWEEP_INLINE
#define UNI_SWEEP_INLINE static inline
#define UNI_SWEEP_UNROLLED
#endif

typedef struct sweep_stage {
    size_t n, m, size, computed, width;
    double *restrict value;   /* P, the Hessian of the cost to go, and its gradient p */
    double *restrict product; /* (P, p)' G, where G takes (x, u) to the next z */
    double *restrict point;   /* dz, as the inputs take the place of their previous values */
} sweep_stage;

/* Rows */

UNI_SWEEP_INLINE void add_multiple(sweep_stage s, double factor, const double *from, double *to)
{
    for (size_t j = 0; j < s.width; j += UNI_SWEEP_LANES)
        *(sweep_vector *)(to + j) += factor * *(const sweep_vector *)(from + j);
}

UNI_SWEEP_INLINE void set_multiple(sweep_stage s, double factor, const double *from, double *to)
{
    for (size_t j = 0; j < s.width; j += UNI_SWEEP_LANES)
        *(sweep_vector *)(to + j) = factor * *(const sweep_vector *)(from + j);
}

UNI_SWEEP_INLINE double dot_rows(sweep_stage s, const double *a, const double *b)
{
    sweep_vector sum = *(const sweep_vector *)a * *(const sweep_vector *)b;
    for (size_t j = UNI_SWEEP_LANES; j < s.width; j += UNI_SWEEP_LANES)
        sum += *(const sweep_vector *)(a + j) * *(const sweep_vector *)(b + j);
    return UNI_SWEEP_SUM(sum);
}

/* A tile of c = a b, one or two vectors wide, where a(i, l) is a[i * down + l * across]. */
UNI_SWEEP_INLINE void multiply_tile(sweep_stage s, size_t vectors, const double *a, size_t down,
                                    size_t across, const double *b, double *c)
{
    const sweep_vector zero = {0};
    sweep_vector sums[UNI_SWEEP_TILE][2];
    UNI_SWEEP_UNROLLED
    for (size_t i = 0; i < UNI_SWEEP_TILE; i++)
        sums[i][0] = sums[i][1] = zero;
    for (size_t l = 0; l < s.computed; l++) {
        const sweep_vector *row = (const sweep_vector *)(b + l * s.width);
        UNI_SWEEP_UNROLLED
        for (size_t i = 0; i < UNI_SWEEP_TILE; i++)
            for (size_t v = 0; v < vectors; v++)
                sums[i][v] += a[i * down + l * across] * row[v];
    }
    UNI_SWEEP_UNROLLED
    for (size_t i = 0; i < UNI_SWEEP_TILE; i++)
        for (size_t v = 0; v < vectors; v++)
            ((sweep_vector *)(c + i * s.width))[v] = sums[i][v];
}

UNI_SWEEP_INLINE void multiply(sweep_stage s, size_t rows, const double *a, size_t down,
                               size_t across, const double *b, double *c)
{
    for (size_t i = 0; i < rows; i += UNI_SWEEP_TILE) {
        size_t j = 0;
        for (; j + UNI_SWEEP_LANES < s.width; j += 2 * (size_t)UNI_SWEEP_LANES)
            multiply_tile(s, 2, a + i * down, down, across, b + j, c + i * s.width + j);
        if (j < s.width)
            multiply_tile(s, 1, a + i * down, down, across, b + j, c + i * s.width + j);
    }
}

/* Limits */

/* The cost of a row's change c is curvature c^2 / 2 + slope c. */
typedef struct row_cost {
    double curvature, slope;
} row_cost;

/* The change that takes a row to one of its limits. */
UNI_SWEEP_INLINE double room_of(const uni_riccati *problem, size_t k, size_t row, int side)
{
    const uni_limit *limit = &problem->limits[row];
    return (side == UNI_ABOVE ? limit->high : limit->low) -
           problem->values[k * problem->rows + row];
}

UNI_SWEEP_INLINE row_cost cost_of_row(const uni_riccati *problem, size_t k, size_t row)
{
    const size_t cell = k * problem->rows + row;
    row_cost cost = {problem->curvature[cell], problem->slope[cell]};
    if (problem->limits && problem->sides[cell] != UNI_WITHIN) {
        cost.curvature += problem->limits[row].penalty;
        cost.slope -= problem->limits[row].penalty * room_of(problem, k, row, problem->sides[cell]);
    }
    return cost;
}

/* The change is compared with the room, since a hard limit's excess would be lost in value +
 * change. A row keeps its side unless it has left it by more than `rounding`. */
UNI_SWEEP_INLINE uni_side side_of(const uni_riccati *problem, size_t k, size_t row, double change,
                                  double rounding)
{
    change += problem->sides[k * problem->rows + row] * rounding;
    return (uni_side)((change > room_of(problem, k, row, UNI_ABOVE)) -
                      (change < room_of(problem, k, row, UNI_BELOW)));
}

UNI_SWEEP_INLINE void move_to_side(uni_riccati *problem, size_t k, size_t row, uni_side side)
{
    uni_side *now = &problem->sides[k * problem->rows + row];
    problem->settled &= *now == side;
    *now = side;
}

/* Notes which limits of input j bind, when it changes by du and its previous value by dv. Returns
 * du, clipped to those that had not been found to bind. */
UNI_SWEEP_INLINE double clip_change(sweep_stage s, uni_riccati *problem, size_t k, size_t j,
                                    double du, double dv)
{
    const double rounding = 2 * DBL_EPSILON * (fabs(du) + fabs(dv));
    const uni_side *sides = problem->sides + k * problem->rows;
    const bool was_free = sides[j] == UNI_WITHIN && sides[s.m + j] == UNI_WITHIN;
    uni_side move = side_of(problem, k, s.m + j, du - dv, rounding);
    if (move != UNI_WITHIN && was_free)
        du = dv + room_of(problem, k, s.m + j, move);
    const uni_side range = side_of(problem, k, j, du, rounding);
    if (range != UNI_WITHIN && range != sides[j]) {
        du = room_of(problem, k, j, range);
        if (was_free)
            move = UNI_WITHIN;
    }
    move_to_side(problem, k, j, range);
    move_to_side(problem, k, s.m + j, move);
    return du;
}

/* Backward */

UNI_SWEEP_INLINE const double *jacobians_of(sweep_stage s, const uni_riccati *problem, size_t k)
{
    return problem->jacobians + k * uni_jacobian_rows(problem->dynamics) * s.width;
}

/* The outputs and states of stage k depend on z(k+1) alone, so they join its cost to go. */
UNI_SWEEP_INLINE void add_outputs(sweep_stage s, const uni_riccati *problem, size_t k)
{
    const uni_dynamics *dynamics = problem->dynamics;
    const size_t outputs = dynamics->outputs, first_state = uni_first_state_row(dynamics);
    double *gradient = s.value + s.size * s.width;
    for (size_t i = 0; i < s.n; i++)
        for (size_t row = 2 * s.m + i;
             dynamics->direct && i < outputs && row < first_state && row < problem->rows;
             row += outputs) {
            const row_cost cost = cost_of_row(problem, k, row);
            s.value[i * s.width + i] += cost.curvature;
            gradient[i] += cost.slope;
        }
    for (size_t row = 2 * s.m; !dynamics->direct && row < uni_min(first_state, problem->rows);
         row++) {
        const row_cost cost = cost_of_row(problem, k, row);
        const double *slopes =
            jacobians_of(s, problem, k) + (s.computed + (row - 2 * s.m) % outputs) * s.width;
        add_multiple(s, cost.slope, slopes, gradient);
        for (size_t i = 0; i < s.size; i++)
            if (slopes[i] != 0)
                add_multiple(s, cost.curvature * slopes[i], slopes, s.value + i * s.width);
    }
    for (size_t i = 0; problem->rows > first_state && i < s.n; i++) {
        const row_cost cost = cost_of_row(problem, k, first_state + i);
        s.value[i * s.width + i] += cost.curvature;
        gradient[i] += cost.slope;
    }
}

UNI_SWEEP_INLINE size_t source_of(sweep_stage s, const uni_riccati *problem, size_t i)
{
    return i < s.n ? problem->dynamics->sources[i] : i;
}

/* The part of (P, p)' G that copies make. A delay line copies a run of entries. */
UNI_SWEEP_INLINE void add_copied_columns(sweep_stage s, const uni_riccati *problem)
{
    for (size_t l = s.computed, run; l < s.size; l += run) {
        const size_t source = source_of(s, problem, l);
        for (run = 1; l + run < s.size && source + run < s.size &&
                      source_of(s, problem, l + run) == source + run;)
            run++;
        for (size_t i = 0; source < s.size && i <= s.size; i++) {
            const double *from = s.value + i * s.width + l;
            double *to = s.product + i * s.width + source;
            size_t j = 0;
            for (; j + UNI_SWEEP_LANES <= run; j += UNI_SWEEP_LANES)
                *(sweep_vector *)(to + j) += *(const sweep_vector *)(from + j);
            for (; j < run; j++)
                to[j] += from[j];
        }
    }
}

/* P becomes G' P G and p becomes G' (p + P defect). The rows of G that are copies cost no
 * multiplications, so lags and dead time make the work grow only with the square of the size. */
UNI_SWEEP_INLINE void step_back(sweep_stage s, const uni_riccati *problem, size_t k)
{
    const double *jacobian = jacobians_of(s, problem, k);
    double *gradient = s.value + s.size * s.width;
    for (size_t i = 0; problem->defect && i < s.n; i++)
        add_multiple(s, problem->defect[k * s.n + i], s.value + i * s.width, gradient);

    multiply(s, s.size + 1, s.value, s.width, 1, jacobian, s.product);
    add_copied_columns(s, problem);
    multiply(s, s.size, jacobian, 1, s.width, s.product, s.value);
    for (size_t l = s.computed; l < s.size; l++)
        if (source_of(s, problem, l) < s.size)
            add_multiple(s, 1, s.product + l * s.width,
                         s.value + source_of(s, problem, l) * s.width);
    set_multiple(s, 1, s.product + s.size * s.width, gradient);
}

/* Finds the limit that input j would meet if all else changed as in the last solution, under the
 * cost to go as it now stands (Tassa, Mansard and Todorov, 2014). A whole run of stages can then
 * leave or reach a limit in one sweep. Range and rate that bind together are left to the forward
 * sweep. */
UNI_SWEEP_INLINE void revise_sides(sweep_stage s, uni_riccati *problem, size_t k, size_t j)
{
    const size_t at = s.n + j, cell = k * problem->rows + j;
    const double dv = problem->steps[k * s.size + at], move = problem->curvature[cell + s.m];
    s.point[at] = 0;
    const double slope = dot_rows(s, s.value + at * s.width, s.point) +
                         s.value[s.size * s.width + at] + problem->slope[cell] +
                         problem->slope[cell + s.m] - move * dv;
    const double curvature = s.value[at * s.width + at] + problem->curvature[cell] + move;
    s.point[at] = dv;
    if (curvature > DBL_MIN && !(problem->sides[cell] && problem->sides[cell + s.m])) {
        problem->sides[cell] = problem->sides[cell + s.m] = UNI_WITHIN;
        (void)clip_change(s, problem, k, j, -slope / curvature, dv);
    }
}

/* Minimises over input u, whose place in P and p goes to its previous value v. With w for the rest,
 * the cost h u^2 / 2 + (q'w + g) u + c (u - v)^2 / 2 + e (u - v) is least at
 *
 *     u = (c v - q'w - g - e) / (h + c).
 *
 * No large terms cancel when a hard limit makes h or c huge, so single precision will do. */
UNI_SWEEP_INLINE void eliminate_input(sweep_stage s, const uni_riccati *problem, size_t k, size_t j)
{
    const size_t at = s.n + j;
    double *pivot_row = s.value + at * s.width, *gradient = s.value + s.size * s.width;
    double *gain = problem->gains + (k * s.m + j) * s.width;
    const row_cost own = cost_of_row(problem, k, j), move = cost_of_row(problem, k, s.m + j);
    const double h = pivot_row[at] + own.curvature, g = gradient[at] + own.slope;
    const bool fixed = problem->is_disturbance[j] || h + move.curvature <= DBL_MIN;
    const double inverse = fixed ? 0 : 1 / (h + move.curvature), share = move.curvature * inverse;

    set_multiple(s, -inverse, pivot_row, gain);
    for (size_t i = 0; i < s.size; i++) {
        const double q = s.value[i * s.width + at];
        if (i != at) {
            add_multiple(s, q, gain, s.value + i * s.width);
            s.value[i * s.width + at] = q * share;
        }
    }
    add_multiple(s, g + move.slope, gain, gradient);
    set_multiple(s, share, pivot_row, pivot_row);
    gradient[at] = share * g - move.slope * (h * inverse);
    pivot_row[at] = share * h;
    gain[at] = share;
    problem->offsets[k * s.m + j] = -(g + move.slope) * inverse;
}

UNI_SWEEP_INLINE void sweep_back(sweep_stage s, uni_riccati *problem)
{
    for (size_t i = 0; i <= s.size; i++) {
        const double *row = i == s.size         ? problem->terminal_slope
                            : problem->terminal ? problem->terminal + i * s.size
                                                : NULL;
        for (size_t j = 0; j < s.width; j++)
            s.value[i * s.width + j] = row && j < s.size ? row[j] : 0;
    }
    for (size_t k = problem->horizon; k-- > 0;) {
        add_outputs(s, problem, k);
        step_back(s, problem, k);
        for (size_t i = 0; problem->revise && i < s.size; i++)
            s.point[i] = problem->steps[(i < s.n ? k : k + 1) * s.size + i];
        for (size_t j = 0; j < s.m; j++) {
            if (problem->revise)
                revise_sides(s, problem, k, j);
            eliminate_input(s, problem, k, j);
        }
    }
    for (size_t i = 0; problem->cost_to_go && i < s.size; i++)
        for (size_t j = 0; j < s.size; j++)
            problem->cost_to_go[i * s.size + j] = s.value[i * s.width + j];
}

/* Forward */

UNI_SWEEP_INLINE void step_forward(sweep_stage s, uni_riccati *problem, size_t k)
{
    const uni_dynamics *dynamics = problem->dynamics;
    const double *jacobians = jacobians_of(s, problem, k);
    double *next = problem->steps + (k + 1) * s.size;
    double *changes = problem->changes + k * problem->rows;
    for (size_t j = s.m; j-- > 0;) {
        const double dv = s.point[s.n + j];
        double du = problem->offsets[k * s.m + j] +
                    dot_rows(s, problem->gains + (k * s.m + j) * s.width, s.point);
        if (problem->limits)
            du = clip_change(s, problem, k, j, du, dv);
        changes[j] = next[s.n + j] = s.point[s.n + j] = du;
        changes[s.m + j] = du - dv;
    }
    for (size_t i = 0; i < s.computed; i++)
        next[i] = dot_rows(s, jacobians + i * s.width, s.point);
    for (size_t i = s.computed; i < s.n; i++)
        next[i] = dynamics->sources[i] < s.size ? s.point[dynamics->sources[i]] : 0;
    for (size_t i = 0; i < s.n; i++)
        s.point[i] = next[i] += problem->defect ? problem->defect[k * s.n + i] : 0;

    for (size_t i = 0; i < dynamics->outputs; i++)
        changes[2 * s.m + i] = dynamics->direct
                                   ? next[i]
                                   : dot_rows(s, jacobians + (s.computed + i) * s.width, s.point);
    uni_repeat_rows(dynamics, problem->rows, next, changes);
    for (size_t row = 2 * s.m; problem->limits && row < problem->rows; row++)
        move_to_side(problem, k, row,
                     (uni_side)(k < problem->limits[row].stages
                                    ? side_of(problem, k, row, changes[row], 0)
                                    : UNI_WITHIN));
}

/* The sizes are those of the problem's dynamics; an instance may know them as constants. */
UNI_SWEEP_INLINE void uni_sweep(uni_riccati *problem, size_t n, size_t m, size_t computed,
                                size_t width, double *scratch)
{
    double *product = scratch + (n + m + 4) * width, *point = product + (n + m + 4) * width;
    const sweep_stage s = {n, m, n + m, computed, width, scratch, product, point};
    sweep_back(s, problem);
    problem->settled = true;
    for (size_t i = 0; i < width; i++)
        s.point[i] = 0;
    for (size_t k = 0; k < problem->horizon; k++)
        step_forward(s, problem, k);
}

#endif
