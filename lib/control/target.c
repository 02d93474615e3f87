#include "control/target.h"

enum {
    TARGET_ITERATIONS = 12,
    TAIL_HORIZONS = 8, /* the longest that the Riccati equation is iterated for */
    SQUARINGS = 24
};

/* Weights on scaled residuals, beside 1 on the motion over a horizon. */
static const double SETPOINT_WEIGHT = 1e3, NEARNESS_WEIGHT = 1e-2;
static const double LONGEST_STEP = 0.5, SETTLED_STEP = 1e-4; /* in usual sizes (scales) */
static const double NOTABLE_MOTION = 1e-2, NOTABLE_SLOPE = 5e-2;
static const double TAIL_TOLERANCE = 1e-6;

static size_t size_of(const uni_target *target)
{
    return target->point->states + target->point->inputs;
}

uni_status uni_target_init(uni_target *target, uni_pool *pool, uni_dynamics *point,
                           const uni_step_response *response, const uni_control_problem *problem)
{
    const size_t size = point->states + point->inputs, outputs = point->outputs;
    *target = (uni_target){
        .point = point,
        .response = response,
        .problem = problem,
        .z = UNI_TAKE(pool, double, size),
        .y = UNI_TAKE(pool, double, outputs),
        .moving = UNI_TAKE(pool, bool, outputs),
        .triangle = UNI_TAKE(pool, double, (size + 1) * size),
        .row = UNI_TAKE(pool, double, size + 1),
        .step = UNI_TAKE(pool, double, size),
        .defect = UNI_TAKE(pool, double, size),
        .fixed = UNI_TAKE(pool, bool, size),
        .terminal = UNI_TAKE(pool, double, (size * size)),
        .zeros = UNI_TAKE(pool, double, size),
        .last_jacobians = UNI_TAKE(pool, double, (point->states + outputs) * size),
    };
    return uni_riccati_init(&target->tail, pool, point, 1, problem->is_disturbance);
}

/* The target */

/* Adds the equation weight (slopes' step + residual) = 0 to the triangle, by Givens rotations: the
 * weights lie too far apart for normal equations, and a controller's step may not call BLAS. The
 * unknowns are in scales (their usual sizes), and the steps of the fixed ones are known. */
static void add_equation(uni_target *target, double weight, double residual)
{
    const size_t size = size_of(target);
    double *row = target->row;
    row[size] = -weight * residual;
    for (size_t j = 0; j < size; j++) {
        row[j] *= weight * target->response->scales[j];
        if (target->fixed[j]) {
            row[size] -= row[j] * target->step[j];
            row[j] = 0;
        }
    }
    for (size_t i = 0; i < size; i++) {
        double *upper = target->triangle + i * (size + 1);
        if (row[i] == 0)
            continue;
        const double length = sqrt(upper[i] * upper[i] + row[i] * row[i]);
        const double cosine = upper[i] / length, sine = row[i] / length;
        for (size_t j = i; j <= size; j++) {
            const double above = upper[j];
            upper[j] = cosine * above + sine * row[j];
            row[j] = cosine * row[j] - sine * above;
        }
    }
}

static void solve_for_step(uni_target *target, const double *setpoint, const double *weights,
                           const double *near)
{
    const uni_dynamics *point = target->point;
    const size_t size = size_of(target);
    const double *scales = target->response->scales;
    uni_fill((size + 1) * size, 0, target->triangle);
    for (size_t i = 0; i < size; i++) {
        double *upper = target->triangle + i * (size + 1);
        upper[i] = NEARNESS_WEIGHT;
        upper[size] = NEARNESS_WEIGHT * (near[i] - target->z[i]) / scales[i];
    }
    for (size_t i = 0; i < point->states; i++) {
        uni_copy(size, point->step_jacobian + i * size, target->row);
        target->row[i] -= 1;
        add_equation(target, (double)target->response->horizon / scales[i], target->defect[i]);
    }
    for (size_t i = 0; i < point->outputs; i++) {
        uni_copy(size, point->output_jacobian + i * size, target->row);
        if (!isnan(setpoint[i]))
            add_equation(target, SETPOINT_WEIGHT * sqrt(weights[i] / target->problem->unit),
                         target->y[i] - setpoint[i]);
    }
    for (size_t i = size; i-- > 0;) {
        const double *upper = target->triangle + i * (size + 1);
        if (!target->fixed[i])
            target->step[i] =
                (upper[size] - uni_dot(size - i - 1, upper + i + 1, target->step + i + 1)) /
                upper[i];
    }
}

/* Fixes at its limit the input that the step takes furthest past a limit; false if there is none.
 */
static bool fix_worst_input(uni_target *target)
{
    const size_t n = target->point->states;
    size_t worst = 0;
    double furthest = 0;
    for (size_t i = n; i < size_of(target); i++) {
        const double scale = target->response->scales[i],
                     u = target->z[i] + scale * target->step[i];
        const double excess = uni_excess(&target->problem->limits[i - n], u) / scale;
        if (!target->fixed[i] && fabs(excess) > fabs(furthest)) {
            worst = i;
            furthest = excess;
        }
    }
    if (furthest == 0)
        return false;
    target->step[worst] -= furthest;
    return target->fixed[worst] = true;
}

static bool evaluate(uni_target *target, double t)
{
    uni_dynamics *point = target->point;
    if (uni_dynamics_linearise(point, t, target->z) != UNI_OK ||
        uni_dynamics_output(point, t, target->z, target->problem->bias, target->y) != UNI_OK)
        return false;
    for (size_t i = 0; i < point->states; i++)
        target->defect[i] = point->step.results[i] + target->problem->drift[i] - target->z[i];
    return true;
}

/* Returns the length of the step, in scales. */
static double improve(uni_target *target, const double *setpoint, const double *weights,
                      const double *near)
{
    const size_t n = target->point->states, size = size_of(target);
    for (size_t i = 0; i < size; i++) {
        target->fixed[i] = i >= n && target->problem->is_disturbance[i - n];
        target->step[i] = 0;
    }
    target->limited = false;
    solve_for_step(target, setpoint, weights, near);
    while (fix_worst_input(target)) {
        target->limited = true;
        solve_for_step(target, setpoint, weights, near);
    }
    double length = 0;
    for (size_t i = 0; i < size; i++)
        length = fmax(length, fabs(target->step[i]));
    for (size_t i = 0; i < size; i++)
        target->z[i] +=
            target->step[i] * target->response->scales[i] * fmin(1, LONGEST_STEP / length);
    return length;
}

static void measure_motion(uni_target *target)
{
    const uni_dynamics *point = target->point;
    const size_t size = size_of(target);
    const double *scales = target->response->scales, steps = (double)target->response->horizon;
    bool steady = true;
    for (size_t i = 0; i < point->states; i++)
        steady &= steps * fabs(target->defect[i]) < NOTABLE_MOTION * scales[i];
    target->limited &= !steady;
    for (size_t i = 0; i < point->outputs; i++)
        target->moving[i] =
            steps * fabs(uni_dot(size, point->output_jacobian + i * size, target->defect)) >
            NOTABLE_MOTION * scales[size + i];
}

void uni_target_find(uni_target *target, double t, const double *setpoint, const double *weights,
                     const double *near)
{
    const size_t n = target->point->states, size = size_of(target);
    /* An input may have no slope at its limit, so a target that ended there is not built on. */
    const bool afresh = !target->found || target->limited;
    for (size_t i = 0; i < size; i++) {
        const bool chosen = i >= n && !target->problem->is_disturbance[i - n];
        if (afresh || (i >= n && !chosen))
            target->z[i] = chosen ? target->response->nominal[i] : near[i];
    }
    double length = INFINITY;
    bool evaluated = evaluate(target, t);
    for (size_t i = 0; evaluated && length > SETTLED_STEP && i < TARGET_ITERATIONS; i++) {
        length = improve(target, setpoint, weights, near);
        evaluated = evaluate(target, t);
    }
    target->found = evaluated && uni_all_finite(size, target->z) &&
                    uni_all_finite(n * size, target->point->step_jacobian);
    if (target->found)
        measure_motion(target);
    else
        uni_copy(size, near, target->z);
}

/* The terminal cost */

/* Whether the rows of a Jacobian have changed notably over `steps`. */
static bool differs(const uni_target *target, size_t rows, const double *row_scales, double steps,
                    const double *jacobian, const double *last)
{
    const size_t size = size_of(target);
    bool notable = false;
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < size; j++)
            notable |= steps * fabs(jacobian[i * size + j] - last[i * size + j]) *
                           target->response->scales[j] >
                       NOTABLE_SLOPE * row_scales[i];
    return notable;
}

static bool slopes_have_changed(uni_target *target)
{
    const uni_dynamics *point = target->point;
    const size_t n = point->states, size = size_of(target);
    const double *scales = target->response->scales;
    return differs(target, n, scales, (double)target->response->horizon, point->step_jacobian,
                   target->last_jacobians) ||
           differs(target, point->outputs, scales + size, 1, point->output_jacobian,
                   target->last_jacobians + n * size);
}

/* Iterates the Riccati equation from zero; false if it overflows. */
static bool sum_tail(uni_target *target)
{
    const size_t size = size_of(target);
    uni_riccati *tail = &target->tail;
    tail->terminal = target->terminal;
    tail->terminal_slope = target->zeros;
    bool settled = false;
    for (size_t k = 0; !settled && k < TAIL_HORIZONS * target->response->horizon; k++) {
        if (!uni_riccati_solve(tail) || !uni_all_finite(size * size, tail->cost_to_go))
            return false;
        settled = true;
        for (size_t i = 0; i < size * size; i += size + 1)
            settled &=
                tail->cost_to_go[i] - target->terminal[i] <= TAIL_TOLERANCE * tail->cost_to_go[i];
        uni_copy(size * size, tail->cost_to_go, target->terminal);
    }
    return true;
}

void uni_target_terminal_cost(uni_target *target, const double *weights, double multiple)
{
    const uni_dynamics *point = target->point;
    const size_t n = point->states, size = size_of(target), rows = target->tail.rows;
    multiple = target->found ? multiple : 0;
    bool same = multiple == target->last_multiple;
    for (size_t row = 0; row < rows; row++)
        same &= weights[row] == target->tail.curvature[row];
    if (same && (multiple == 0 || !slopes_have_changed(target)))
        return;

    target->last_multiple = multiple;
    uni_copy(rows, weights, target->tail.curvature);
    uni_copy(n * size, point->step_jacobian, target->last_jacobians);
    uni_copy(point->outputs * size, point->output_jacobian, target->last_jacobians + n * size);
    uni_fill(size * size, 0, target->terminal);
    const bool summed = multiple > 0 && sum_tail(target);
    for (size_t i = 0; i < size * size; i++)
        target->terminal[i] = summed ? multiple * target->terminal[i] : 0;
}

/* Gelfand's formula, the limit of |A^k|^(1/k), by repeated squaring. */
double uni_target_spectral_radius(uni_target *target)
{
    const size_t n = target->point->states, size = size_of(target);
    double *power = target->triangle, *square = target->tail.scratch, logarithm = 0;
    for (size_t i = 0; i < n; i++)
        uni_copy(n, target->point->step_jacobian + i * size, square + i * n);
    for (int squarings = 0; squarings <= SQUARINGS; squarings++) {
        const double norm = sqrt(uni_dot(n * n, square, square));
        if (norm == 0)
            return 0;
        logarithm += ldexp(log(norm), -squarings);
        for (size_t i = 0; i < n * n; i++) {
            power[i] = square[i] / norm;
            square[i] = 0;
        }
        for (size_t i = 0; i < n; i++)
            for (size_t l = 0; l < n; l++)
                for (size_t j = 0; j < n; j++)
                    square[i * n + j] += power[i * n + l] * power[l * n + j];
    }
    return exp(logarithm);
}
