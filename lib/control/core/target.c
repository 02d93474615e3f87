#include "control/core/target.h"

enum {
    TAIL_HORIZONS = 8,  /* the longest that the Riccati equation is iterated for */
    REAL_TIME_SHARE = 4 /* of the horizon: the stages of that in one step */
};

/* Weights on scaled residuals, beside 1 on the motion over a horizon. */
static const double SETPOINT_WEIGHT = 1e3, NEARNESS_WEIGHT = 1e-2;

/* In usual sizes (scales). */
static const double LONGEST_STEP = 0.5, SETTLED_STEP = UNI_BY_PRECISION(1e-4, 1e-3);
static const double NOTABLE_MOTION = 1e-2, NOTABLE_SLOPE = 5e-2;
static const double TAIL_TOLERANCE = 1e-6;

/* The target */

/* Adds the equation weight (slopes' step + residual) = 0 to the triangle, by Givens rotations: the
 * weights lie too far apart for normal equations. The unknowns are in scales (their usual sizes),
 * and the steps of the fixed ones are known. */
static void add_equation(uni_target *target, double weight, double residual)
{
    const size_t size = uni_size_of(target->problem->dynamics);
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

static void solve_for_step(uni_target *target, const uni_target_request *request)
{
    const uni_dynamics *dynamics = target->problem->dynamics;
    const size_t size = uni_size_of(dynamics);
    const double *scales = target->response->scales;
    uni_fill((size + 1) * size, 0, target->triangle);
    for (size_t i = 0; i < size; i++) {
        double *upper = target->triangle + i * (size + 1);
        upper[i] = NEARNESS_WEIGHT;
        upper[size] = NEARNESS_WEIGHT * (request->near[i] - target->z[i]) / scales[i];
    }
    for (size_t i = dynamics->states; i-- > 0;) {
        for (size_t j = 0; j < size; j++)
            target->row[j] = uni_step_slope(dynamics, target->jacobians, i, j);
        target->row[i] -= 1;
        add_equation(target, (double)target->response->horizon / scales[i], target->defect[i]);
    }
    for (size_t i = 0; i < dynamics->outputs; i++) {
        if (isnan(request->setpoint[i]))
            continue;
        for (size_t j = 0; j < size; j++)
            target->row[j] = uni_output_slope(dynamics, target->jacobians, i, j);
        add_equation(target, SETPOINT_WEIGHT * sqrt(request->weights[i] / target->problem->unit),
                     target->y[i] - request->setpoint[i]);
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
    const size_t n = target->problem->dynamics->states;
    size_t worst = 0;
    double furthest = 0;
    for (size_t i = n; i < uni_size_of(target->problem->dynamics); i++) {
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

static void evaluate_target(uni_target *target, double t)
{
    const uni_control_problem *problem = target->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    double *z = target->z;
    uni_dynamics_output(dynamics, t, z, problem->bias, target->y);
    uni_dynamics_step(dynamics, t, z, z + dynamics->states, problem->drift, target->defect);
    for (size_t i = 0; i < dynamics->states; i++)
        target->defect[i] -= z[i];
}

static bool is_kept(const uni_target *target, const uni_target_request *request, size_t i)
{
    const size_t n = target->problem->dynamics->states;
    return i >= n && (request->keeps_inputs || target->problem->is_disturbance[i - n]);
}

/* Returns the length of the step, in scales. */
static double improve_target(uni_target *target, const uni_target_request *request)
{
    const size_t size = uni_size_of(target->problem->dynamics);
    uni_dynamics_linearise(target->problem->dynamics, request->t, target->z, target->jacobians);
    for (size_t i = 0; i < size; i++) {
        target->fixed[i] = is_kept(target, request, i);
        target->step[i] = 0;
    }
    target->limited = false;
    solve_for_step(target, request);
    while (fix_worst_input(target)) {
        target->limited = true;
        solve_for_step(target, request);
    }
    double length = 0;
    for (size_t i = 0; i < size; i++)
        length = fmax(length, fabs(target->step[i]));
    const double share = length > LONGEST_STEP ? LONGEST_STEP / length : 1;
    for (size_t i = 0; i < size; i++)
        target->z[i] += target->step[i] * target->response->scales[i] * share;
    evaluate_target(target, request->t);
    return length;
}

static void measure_motion(uni_target *target)
{
    const uni_dynamics *dynamics = target->problem->dynamics;
    const double *scales = target->response->scales, steps = (double)target->response->horizon;
    bool steady = true;
    for (size_t i = 0; i < dynamics->states; i++)
        steady &= steps * fabs(target->defect[i]) < NOTABLE_MOTION * scales[i];
    target->limited &= !steady;
    for (size_t i = 0; i < dynamics->outputs; i++) {
        double motion = 0;
        for (size_t j = 0; j < dynamics->states; j++)
            motion += uni_output_slope(dynamics, target->jacobians, i, j) * target->defect[j];
        target->moving[i] =
            steps * fabs(motion) > NOTABLE_MOTION * scales[uni_size_of(dynamics) + i];
    }
}

void uni_target_find(uni_target *target, const uni_target_request *request)
{
    const uni_dynamics *dynamics = target->problem->dynamics;
    const size_t size = uni_size_of(dynamics);
    for (size_t i = 0; i < size; i++)
        if (is_kept(target, request, i))
            target->z[i] = request->near[i];
        else if (!target->found)
            target->z[i] = (i < dynamics->states ? request->near : target->response->nominal)[i];
    evaluate_target(target, request->t);
    target->settled = false;
    for (size_t i = 0; !target->settled && i < request->iterations; i++)
        target->settled = improve_target(target, request) <= SETTLED_STEP;
    target->found =
        uni_all_finite(size, target->z) && uni_all_finite(dynamics->states, target->defect) &&
        uni_all_finite(uni_jacobian_rows(dynamics) * dynamics->width, target->jacobians);
    if (target->found)
        measure_motion(target);
    else
        uni_copy(size, request->near, target->z);
}

/* The terminal cost */

bool uni_target_slopes_differ(const uni_target *target, const double *jacobians)
{
    const uni_dynamics *dynamics = target->problem->dynamics;
    const size_t size = uni_size_of(dynamics), computed = dynamics->computed;
    const double *scales = target->response->scales;
    bool notable = false;
    for (size_t i = 0; i < uni_jacobian_rows(dynamics); i++) {
        const double least =
            NOTABLE_SLOPE * (i < computed ? scales[i] / (double)target->response->horizon
                                          : scales[size + i - computed]);
        for (size_t j = 0, entry = i * dynamics->width; j < size; j++, entry++)
            notable |= fabs(target->jacobians[entry] - jacobians[entry]) * scales[j] > least;
    }
    return notable;
}

/* Iterates the Riccati equation, from zero, for so many further stages. */
static void sum_tail(uni_target *target, size_t stages)
{
    const size_t size = uni_size_of(target->problem->dynamics);
    uni_riccati *tail = &target->tail;
    for (; target->summing && stages > 0; stages--) {
        double *diagonal = target->row;
        for (size_t i = 0; i < size; i++)
            diagonal[i] = target->summed > 0 ? tail->cost_to_go[i * (size + 1)] : 0;
        tail->terminal = target->summed++ > 0 ? tail->cost_to_go : NULL;
        bool grows = false;
        const bool finite = uni_riccati_solve(tail);
        for (size_t i = 0; i < size; i++)
            grows |= diagonal[i] < (1 - TAIL_TOLERANCE) * tail->cost_to_go[i * (size + 1)];
        target->summing =
            finite && grows && target->summed < TAIL_HORIZONS * target->response->horizon;
    }
    if (target->summing && target->summed < target->in_terminal)
        return;
    target->in_terminal = uni_all_finite(size * size, tail->cost_to_go) ? target->summed : 0;
    for (size_t i = 0; i < size * size; i++)
        target->terminal[i] = target->multiple * tail->cost_to_go[i];
}

const double *uni_target_terminal_cost(uni_target *target, const double *weights, double multiple)
{
    const uni_control_problem *problem = target->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    uni_riccati *tail = &target->tail;
    if (!target->found || multiple == 0)
        return NULL;
    bool same = multiple == target->multiple;
    for (size_t row = 0; row < tail->rows; row++)
        same &= weights[row] == tail->curvature[row];
    if (!same || (!target->summing && uni_target_slopes_differ(target, tail->jacobians))) {
        uni_copy(tail->rows, weights, tail->curvature);
        uni_copy(uni_jacobian_rows(dynamics) * dynamics->width, target->jacobians, tail->jacobians);
        target->multiple = multiple;
        target->summing = true;
        target->summed = 0;
    }
    if (target->summing)
        sum_tail(target, problem->real_time ? problem->horizon / REAL_TIME_SHARE + 1 : SIZE_MAX);
    return target->in_terminal > 0 ? target->terminal : NULL;
}
