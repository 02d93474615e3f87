#include "control/core/planner.h"

#include "control/core/smoothing.h"

enum {
    SWEEPS = 3,           /* of an iteration, before its step is tried */
    ROUGH_ITERATIONS = 3, /* in a row, on programs that those have not solved */
    CREEPING = 20,    /* iterations, after which a fall of the cost below the tolerance ends them */
    MOST_TRIALS = 12, /* of a line search */
    REAL_TIME_TRIALS = 2
};

static const double SUFFICIENT_DECREASE = 0.1; /* of what the slope promises */
/* On an excess of one scale over a hard limit, beside the cost of a stage. */
static const double HARD_PENALTY = UNI_BY_PRECISION(1e12, 1e7);
static const double DAMPING_DECAY = 0.3;
/* Of successive steps: a ratio that is worth extrapolating, and its change over 1 less itself. */
static const double LEAST_RATIO = 0.15, STEADY_RATIO = 0.1;
/* The share of the cost that is uncertain: by rounding, and by what that penalty lets through. */
static const double COST_ROUNDING = UNI_BY_PRECISION(1e-10, 1e-5);

/* Plans */

void uni_planner_fill_rows(const uni_planner *planner, uni_plan *plan, size_t k)
{
    const uni_control_problem *problem = planner->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const size_t n = dynamics->states, m = dynamics->inputs;
    const double *now = plan->z + k * (n + m), *next = now + n + m;
    double *values = plan->values + k * problem->rows;
    for (size_t j = 0; j < m; j++) {
        values[j] = next[n + j];
        values[m + j] = next[n + j] - now[n + j];
    }
    uni_dynamics_output(dynamics, problem->t + (double)(k + 1) * dynamics->dt, next, problem->bias,
                        values + uni_first_output_row(dynamics));
    uni_repeat_rows(dynamics, problem->rows, next, values);
}

/* The terminal cost; its gradient is left in terminal_slope. */
static double terminal_cost(uni_planner *planner, const uni_plan *plan)
{
    const uni_control_problem *problem = planner->problem;
    const size_t size = uni_size_of(problem->dynamics);
    double *distance = planner->deviation;
    for (size_t i = 0; i < size; i++)
        distance[i] = plan->z[problem->horizon * size + i] - problem->centre[i];
    for (size_t i = 0; i < size; i++)
        planner->terminal_slope[i] =
            problem->terminal ? uni_dot(size, problem->terminal + i * size, distance) : 0;
    return uni_dot(size, planner->terminal_slope, distance) / 2;
}

/* The cells of a soft row that have its limit. */
static size_t end_of_limit(const uni_control_problem *problem, size_t row)
{
    const uni_limit *limit = &problem->limits[row];
    return isfinite(limit->low) || isfinite(limit->high)
               ? problem->rows * uni_min(problem->horizon, limit->stages)
               : 0;
}

/* A price counts from the input at the start, so that the cost keeps its digits. */
static double cost_of_plan(uni_planner *planner, const uni_plan *plan)
{
    const uni_control_problem *problem = planner->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const size_t rows = problem->rows, cells = rows * problem->horizon;
    double cost = terminal_cost(planner, plan);
    for (size_t row = 0; row < rows; row++) {
        const double first = uni_error_of(problem, plan->values, row);
        double errors = problem->weights[row] * first * first, between = 0, excesses = 0, spent = 0;
        for (size_t cell = row + rows; cell < cells; cell += rows) {
            const double error = uni_error_of(problem, plan->values, cell);
            if (cell + rows < cells)
                between += error * error;
            else
                errors += problem->weights[rows + row] * between +
                          problem->weights[2 * rows + row] * error * error;
        }
        if (row < dynamics->inputs && problem->prices[row] != 0)
            for (size_t cell = row; cell < cells; cell += rows)
                spent += problem->prices[row] *
                         (plan->values[cell] - problem->start[dynamics->states + row]);
        const size_t end = row < uni_first_output_row(dynamics) ? 0 : end_of_limit(problem, row);
        for (size_t cell = row; cell < end; cell += rows) {
            const double excess = uni_excess(&problem->limits[row], plan->values[cell]);
            excesses += excess * excess;
        }
        cost += (errors + problem->limits[row].penalty * excesses) / 2 + spent;
    }
    return isfinite(cost) ? cost : INFINITY;
}

/* Without a nominal plan, the inputs that are wanted are in the candidate already. */
static void run_model(uni_planner *planner, const uni_plan *nominal, double length)
{
    const uni_control_problem *problem = planner->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const uni_riccati *law = &planner->qp.riccati;
    const size_t n = dynamics->states, m = dynamics->inputs, size = n + m;
    uni_plan *candidate = &planner->candidate;
    double *deviation = planner->deviation;
    uni_copy(size, problem->start, candidate->z);
    for (size_t k = 0; k < problem->horizon; k++) {
        double *z = candidate->z + k * size, *u = z + size + n;
        for (size_t i = 0; nominal && i < size; i++)
            deviation[i] = z[i] - nominal->z[k * size + i];
        for (size_t j = m; j-- > 0;) {
            const double planned = nominal ? nominal->z[(k + 1) * size + n + j] : u[j];
            const double wanted =
                nominal ? planned + length * law->offsets[k * m + j] +
                              uni_dot(size, law->gains + (k * m + j) * dynamics->width, deviation)
                        : planned;
            u[j] = problem->is_disturbance[j]
                       ? problem->references[k * problem->rows + j]
                       : uni_clip_input(problem, j, z[n + j], isfinite(wanted) ? wanted : z[n + j]);
            deviation[n + j] = u[j] - planned;
        }
        uni_dynamics_step(dynamics, problem->t + (double)k * dynamics->dt, z, u, problem->drift,
                          z + size);
        uni_planner_fill_rows(planner, candidate, k);
    }
    candidate->cost = cost_of_plan(planner, candidate);
}

void uni_planner_roll_out(uni_planner *planner, const uni_plan *nominal, double length)
{
    run_model(planner, nominal, length);
}

void uni_planner_run_candidate(uni_planner *planner)
{
    run_model(planner, NULL, 0);
}

static void shift_stages(void *array, size_t count, size_t bytes)
{
    memmove(array, (char *)array + bytes, (count - 1) * bytes);
}

void uni_planner_shift(uni_planner *planner)
{
    const uni_dynamics *dynamics = planner->problem->dynamics;
    uni_riccati *riccati = &planner->qp.riccati;
    const size_t horizon = planner->problem->horizon;
    planner->iterations = 0;
    shift_stages(planner->plan.z, horizon + 1, uni_size_of(dynamics) * sizeof(double));
    shift_stages(planner->plan.values, horizon, riccati->rows * sizeof(double));
    shift_stages(riccati->gains, horizon, dynamics->inputs * dynamics->width * sizeof(double));
    shift_stages(riccati->sides, horizon, riccati->rows * sizeof(uni_side));
    for (size_t bound = 0; planner->qp.smoothing > 0 && bound < planner->qp.smoothed; bound++)
        shift_stages(planner->qp.barriers + bound * horizon, horizon, sizeof(uni_barrier));
}

/* Steps */

/* Where F has no finite slope, as at the edge of its domain, a stage takes its neighbour's. */
static void replace_nonfinite_jacobians(const uni_riccati *riccati)
{
    const size_t length = uni_jacobian_rows(riccati->dynamics) * riccati->dynamics->width;
    double *first = riccati->jacobians, *last = first + (riccati->horizon - 1) * length;
    for (double *stage = first; stage < last; stage += length)
        if (!uni_all_finite(length, stage + length))
            uni_copy(length, stage, stage + length);
    for (double *stage = last; stage > first; stage -= length)
        if (!uni_all_finite(length, stage - length))
            uni_copy(length, stage, stage - length);
}

static bool approach_optimum(uni_qp *qp)
{
    return qp->problem->real_time ? uni_qp_smooth(qp) : uni_qp_sweep(qp, SWEEPS);
}

static double stage_cost(const uni_control_problem *problem, const uni_plan *plan)
{
    return fmax(problem->unit, plan->cost / (double)problem->horizon);
}

bool uni_planner_find_step(uni_planner *planner, uni_plan *plan, const double *defect)
{
    const uni_control_problem *problem = planner->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    uni_qp *qp = &planner->qp;
    const double *next = plan->z + uni_size_of(dynamics);
    dynamics->linearise_step(dynamics->context, problem->t, problem->horizon, plan->z,
                             next + dynamics->states, qp->riccati.jacobians);
    if (!dynamics->direct)
        dynamics->linearise_output(dynamics->context, problem->t + dynamics->dt, problem->horizon,
                                   next,
                                   qp->riccati.jacobians + dynamics->computed * dynamics->width);
    if (defect)
        plan->cost = cost_of_plan(planner, plan);
    for (uni_limit *hard = problem->limits; hard < problem->limits + 2 * dynamics->inputs; hard++)
        hard->penalty = HARD_PENALTY * stage_cost(problem, plan) / (hard->scale * hard->scale);
    (void)terminal_cost(planner, plan);
    qp->riccati.defect = defect;
    qp->riccati.terminal = problem->terminal;
    qp->riccati.terminal_slope = planner->terminal_slope;
    uni_qp_pose(qp, plan->values);
    if (approach_optimum(qp))
        return true;
    replace_nonfinite_jacobians(&qp->riccati);
    uni_qp_clear_active_set(qp);
    return approach_optimum(qp);
}

typedef struct step_size {
    double largest, squares; /* of the inputs' changes, in scales */
    size_t cell;             /* of the largest */
} step_size;

static step_size size_of_step(const uni_planner *planner)
{
    const uni_control_problem *problem = planner->problem;
    step_size step = {0, 0, 0};
    for (size_t j = 0; j < problem->dynamics->inputs; j++) {
        const double inverse_scale = 1 / problem->limits[j].scale;
        for (size_t cell = j; cell < problem->rows * problem->horizon; cell += problem->rows) {
            const double size = fabs(planner->qp.riccati.changes[cell]) * inverse_scale;
            step.squares += size * size;
            step.cell = size > step.largest ? cell : step.cell;
            step.largest = size > step.largest ? size : step.largest;
        }
    }
    return step;
}

/* The derivative of the cost along the step. */
static double descent(uni_planner *planner)
{
    const uni_control_problem *problem = planner->problem;
    const uni_riccati *riccati = &planner->qp.riccati;
    const size_t size = uni_size_of(problem->dynamics), rows = problem->rows;
    (void)terminal_cost(planner, &planner->plan);
    double slope = uni_dot(rows * problem->horizon, riccati->slope, riccati->changes) +
                   uni_dot(size, planner->terminal_slope, riccati->steps + problem->horizon * size);
    for (size_t row = uni_first_output_row(problem->dynamics); row < rows; row++)
        for (size_t cell = row, end = end_of_limit(problem, row); cell < end; cell += rows)
            slope += problem->limits[row].penalty * riccati->changes[cell] *
                     uni_excess(&problem->limits[row], planner->plan.values[cell]);
    return fmin(slope, 0);
}

/* Backtracks to the minimum of a parabola; false if none of so many lengths lowers the cost.
 *
 * Gauss-Newton ignores the model's second derivatives. A step that had to be shortened tells how
 * much curvature was missing, and that is added to the inputs' weights in the next. */
static bool search_line(uni_planner *planner, size_t trials)
{
    const double cost = planner->plan.cost, slope = descent(planner);
    double length = 1, *damping = &planner->qp.damping;
    for (size_t trial = 0; trial < trials; trial++) {
        uni_planner_roll_out(planner, &planner->plan, length);
        const double rise = planner->candidate.cost - cost;
        if (rise <= SUFFICIENT_DECREASE * length * slope + COST_ROUNDING * fabs(cost)) {
            uni_swap_plans(&planner->plan, &planner->candidate);
            *damping = trial > 0
                           ? *damping - (1 / length - 1) * slope / size_of_step(planner).squares
                           : *damping * DAMPING_DECAY;
            return true;
        }
        length *= uni_clamp(-slope * length / (2 * (rise - slope * length)), 0.1, 0.6);
    }
    return false;
}

/* The largest change of the last step, and its ratio to the same change in the step before. */
typedef struct step_series {
    size_t cell;
    double change, ratio;
} step_series;

/* Gauss-Newton converges linearly. Once its steps shrink by a steady ratio, the sum of that
 * geometric series is taken at once (Aitken's extrapolation). True if that lowers the cost. */
static bool extrapolate(uni_planner *planner, step_series *series, size_t cell)
{
    const double *changes = planner->qp.riccati.changes;
    const double ratio = series->change != 0 ? changes[series->cell] / series->change : NAN;
    const bool steady = planner->qp.damping == 0 && fabs(ratio) > LEAST_RATIO &&
                        fabs(ratio - series->ratio) < STEADY_RATIO * (1 - ratio);
    *series = (step_series){cell, steady ? 0 : changes[cell], ratio};
    if (!steady)
        return false;
    uni_planner_roll_out(planner, &planner->plan, 1 / (1 - ratio));
    const double cost = planner->plan.cost;
    if (!(planner->candidate.cost <= cost + COST_ROUNDING * fabs(cost)))
        return false;
    uni_swap_plans(&planner->plan, &planner->candidate);
    return true;
}

void uni_planner_take_linear_step(const uni_planner *planner, uni_plan *plan)
{
    const uni_riccati *solution = &planner->qp.riccati;
    for (size_t i = 0; i < (solution->horizon + 1) * uni_size_of(solution->dynamics); i++)
        plan->z[i] += solution->steps[i];
    for (size_t cell = 0; cell < solution->horizon * solution->rows; cell++)
        plan->values[cell] += solution->changes[cell];
}

bool uni_planner_finish_step(uni_planner *planner, const uni_plan *plan)
{
    if (planner->qp.riccati.settled)
        return true;
    (void)terminal_cost(planner, plan);
    return uni_qp_finish(&planner->qp, stage_cost(planner->problem, plan));
}

/* Far from the optimum, the next linearisation changes the program anyway. So it is solved to the
 * end only if the step of its first sweeps is no good, or if they keep failing to solve it.
 *
 * With large residuals, as of a limit that cannot be met, Gauss-Newton creeps along directions in
 * which the cost hardly changes. The tolerance then applies to the cost. */
bool uni_planner_improve(uni_planner *planner)
{
    const uni_control_problem *problem = planner->problem;
    uni_qp *qp = &planner->qp;
    planner->iterations = 0;
    planner->converged = false;
    qp->damping = 0;
    step_series series = {0, 0, NAN};
    for (size_t rough = 0; !planner->converged && planner->iterations < problem->iterations;) {
        planner->iterations++;
        if (!uni_planner_find_step(planner, &planner->plan, NULL))
            return false;
        if (problem->real_time) {
            (void)search_line(planner, REAL_TIME_TRIALS);
            break;
        }
        rough = qp->riccati.settled ? 0 : rough + 1;
        if (rough > 0 && rough <= ROUGH_ITERATIONS && search_line(planner, 1))
            continue;
        if (!uni_planner_finish_step(planner, &planner->plan))
            return false;
        const step_size step = size_of_step(planner);
        planner->converged = step.largest <= problem->tolerance;
        if (planner->converged) {
            /* Such a step is linear enough to be taken without running the model. */
            uni_planner_take_linear_step(planner, &planner->plan);
            break;
        }
        const double before = planner->plan.cost, least_fall = problem->tolerance * fabs(before);
        if (!extrapolate(planner, &series, step.cell) && !search_line(planner, MOST_TRIALS)) {
            planner->converged = -descent(planner) <= least_fall;
            break;
        }
        planner->converged =
            planner->iterations >= CREEPING && before - planner->plan.cost <= least_fall;
    }
    return true;
}
