#include "control/planner.h"

enum {
    MOST_BACKTRACKS = 12
};

static const double SUFFICIENT_DECREASE = 0.1; /* of what the slope promises */
static const double DAMPING_DECAY = 0.3;
static const double COST_ROUNDING = 1e-13;

static size_t size_of(const uni_planner *planner)
{
    return planner->path.states + planner->path.inputs;
}

uni_status uni_planner_init(uni_planner *planner, uni_pool *pool, const uni_model *model,
                            const uni_control_problem *problem, uni_dynamics *point)
{
    const size_t horizon = problem->horizon;
    *planner = (uni_planner){.problem = problem, .point = point};
    UNI_TRY(uni_dynamics_init(&planner->path, pool, model, horizon));
    uni_plan *plans[] = {&planner->plan, &planner->candidate, &planner->nominal, &planner->kept};
    for (size_t i = 0; i < UNI_COUNT(plans); i++) {
        plans[i]->z = UNI_TAKE(pool, double, (horizon + 1) * size_of(planner));
        plans[i]->values = UNI_TAKE(pool, double, uni_most_rows(point) * horizon);
    }
    planner->terminal_slope = UNI_TAKE(pool, double, size_of(planner));
    planner->no_terminal = UNI_TAKE(pool, double, size_of(planner) * size_of(planner));
    planner->defect = UNI_TAKE(pool, double, (model->states * horizon));
    return uni_qp_init(&planner->qp, pool, &planner->path, horizon, problem->is_disturbance);
}

/* Plans */

uni_status uni_planner_fill_rows(uni_planner *planner, uni_plan *plan, size_t k)
{
    const uni_control_problem *problem = planner->problem;
    uni_dynamics *point = planner->point;
    const size_t n = point->states, m = point->inputs;
    const double *now = plan->z + k * (n + m), *next = now + n + m;
    double *values = plan->values + k * problem->rows;
    for (size_t j = 0; j < m; j++) {
        values[j] = next[n + j];
        values[m + j] = next[n + j] - now[n + j];
    }
    uni_copy(problem->rows - uni_first_state_row(point), next, values + uni_first_state_row(point));
    return uni_dynamics_output(point, problem->t + (double)(k + 1) * point->dt, next, problem->bias,
                               values + uni_first_output_row(point));
}

/* The terminal cost; its gradient is left in terminal_slope. */
static double terminal_cost(uni_planner *planner, const uni_plan *plan)
{
    const uni_control_problem *problem = planner->problem;
    const size_t size = size_of(planner);
    const double *z = plan->z + problem->horizon * size;
    double cost = 0;
    for (size_t i = 0; i < size; i++) {
        double slope = 0;
        for (size_t j = 0; j < size; j++)
            slope += problem->terminal[i * size + j] * (z[j] - problem->centre[j]);
        planner->terminal_slope[i] = slope;
        cost += slope * (z[i] - problem->centre[i]) / 2;
    }
    return cost;
}

double uni_planner_cost(uni_planner *planner, const uni_plan *plan)
{
    const uni_control_problem *problem = planner->problem;
    const size_t rows = problem->rows, first_soft = uni_first_output_row(planner->point);
    double cost = terminal_cost(planner, plan);
    for (size_t row = 0; row < rows; row++) {
        const uni_limit *limit = &problem->limits[row];
        double errors = 0, excesses = 0;
        for (size_t cell = row; cell < rows * problem->horizon; cell += rows) {
            const double error = plan->values[cell] - problem->references[cell];
            const double excess = uni_excess(limit, plan->values[cell]);
            errors += problem->weights[cell] * error * error;
            excesses += cell < rows * limit->stages ? excess * excess : 0;
        }
        cost += (errors + (row < first_soft ? 0 : limit->penalty * excesses)) / 2;
    }
    return isfinite(cost) ? cost : INFINITY;
}

/* The input that the latest solution gives at z, a `length` of the way from `nominal`. */
static double feedback_input(const uni_planner *planner, const uni_plan *nominal, double length,
                             size_t k, size_t j, const double *z)
{
    const size_t size = size_of(planner), n = planner->path.states;
    const double *gain = planner->qp.riccati.gains + (k * (size - n) + j) * (size + 1);
    const double *nominal_z = nominal->z + k * size;
    double input = nominal_z[size + n + j] + length * gain[size];
    for (size_t i = 0; i < size; i++)
        input += gain[i] * (z[i] - nominal_z[i]);
    return input;
}

uni_status uni_planner_roll_out(uni_planner *planner, const uni_plan *nominal, double length)
{
    const uni_control_problem *problem = planner->problem;
    const size_t n = planner->path.states, m = planner->path.inputs;
    uni_plan *candidate = &planner->candidate;
    candidate->cost = INFINITY;
    uni_copy(n + m, problem->start, candidate->z);
    for (size_t k = 0; k < problem->horizon; k++) {
        double *z = candidate->z + k * (n + m), *next = z + n + m;
        for (size_t j = 0; j < m; j++) {
            const uni_limit *range = &problem->limits[j];
            const double wanted = nominal ? feedback_input(planner, nominal, length, k, j, z)
                                          : range->low + length * (range->high - range->low);
            next[n + j] =
                problem->is_disturbance[j]
                    ? problem->references[k * problem->rows + j]
                    : uni_clip_input(problem, m, j, z[n + j], isfinite(wanted) ? wanted : z[n + j]);
        }
        UNI_TRY(uni_dynamics_step(planner->point, problem->t + (double)k * planner->path.dt, z,
                                  next + n, problem->drift, next));
        UNI_TRY(uni_planner_fill_rows(planner, candidate, k));
    }
    candidate->cost = uni_planner_cost(planner, candidate);
    return UNI_OK;
}

static void shift(void *array, size_t count, size_t bytes)
{
    memmove(array, (char *)array + bytes, (count - 1) * bytes);
}

void uni_planner_shift(uni_planner *planner)
{
    uni_qp *qp = &planner->qp;
    const size_t horizon = planner->problem->horizon, size = size_of(planner);
    const size_t rows = qp->riccati.rows;
    planner->iterations = 0;
    shift(planner->plan.z, horizon + 1, size * sizeof(double));
    shift(planner->plan.values, horizon, rows * sizeof(double));
    shift(qp->riccati.gains, horizon, planner->path.inputs * (size + 1) * sizeof(double));
    shift(qp->sides, horizon, rows * sizeof(uni_side));
}

/* Steps */

uni_status uni_planner_linearise(uni_planner *planner, const uni_plan *plan)
{
    const uni_control_problem *problem = planner->problem;
    uni_dynamics *path = &planner->path;
    const double *next = plan->z + size_of(planner);
    UNI_TRY(uni_dynamics_linearise_step(path, problem->t, problem->horizon, plan->z,
                                        next + path->states));
    return uni_dynamics_linearise_output(path, problem->t + path->dt, problem->horizon, next);
}

bool uni_planner_find_step(uni_planner *planner, const uni_plan *plan, const double *defect)
{
    const uni_control_problem *problem = planner->problem;
    uni_qp *qp = &planner->qp;
    for (size_t cell = 0; cell < problem->rows * problem->horizon; cell++)
        qp->slope[cell] = problem->weights[cell] * (plan->values[cell] - problem->references[cell]);
    terminal_cost(planner, plan);
    uni_copy(problem->rows * problem->horizon, problem->weights, qp->curvature);
    for (size_t j = 0; planner->damping > 0 && j < planner->path.inputs; j++)
        for (size_t cell = j; cell < problem->rows * problem->horizon; cell += problem->rows)
            qp->curvature[cell] += planner->damping / pow(problem->limits[j].scale, 2);
    qp->limits = problem->limits;
    qp->riccati.defect = defect;
    qp->riccati.terminal = problem->terminal;
    qp->riccati.terminal_slope = planner->terminal_slope;
    const double stage_cost = fmax(problem->unit, plan->cost / (double)problem->horizon);
    if (uni_qp_solve(qp, plan->values, stage_cost))
        return true;
    uni_dynamics_replace_nonfinite(&planner->path);
    return uni_qp_solve(qp, plan->values, stage_cost);
}

/* The largest change of an input, over its scale. */
static double step_size(const uni_planner *planner)
{
    const uni_control_problem *problem = planner->problem;
    double largest = 0;
    for (size_t j = 0; j < planner->path.inputs; j++)
        for (size_t cell = j; cell < problem->rows * problem->horizon; cell += problem->rows) {
            const double value = planner->plan.values[cell];
            const double changed = value + planner->qp.riccati.changes[cell];
            const double change =
                uni_clamp(changed, problem->limits[j].low, problem->limits[j].high);
            const double size = fabs(change - value) / problem->limits[j].scale;
            largest = size > largest ? size : largest;
        }
    return largest;
}

/* The derivative of the cost along the step. */
static double descent(const uni_planner *planner)
{
    const uni_control_problem *problem = planner->problem;
    const uni_qp *qp = &planner->qp;
    const size_t size = size_of(planner), rows = problem->rows;
    const double *changes = qp->riccati.changes;
    double slope =
        uni_dot(rows * problem->horizon, qp->slope, changes) +
        uni_dot(size, planner->terminal_slope, qp->riccati.steps + problem->horizon * size);
    for (size_t row = uni_first_output_row(planner->point); row < rows; row++)
        for (size_t cell = row;
             cell < rows * uni_min(problem->horizon, problem->limits[row].stages); cell += rows)
            slope += problem->limits[row].penalty * changes[cell] *
                     uni_excess(&problem->limits[row], planner->plan.values[cell]);
    return slope;
}

/* Gauss-Newton ignores the model's second derivatives. A step that had to be shortened tells how
 * much curvature was missing, and that is added to the inputs' weights in the next. */
static void adjust_damping(uni_planner *planner, double slope, double length)
{
    const uni_control_problem *problem = planner->problem;
    double squares = 0;
    for (size_t j = 0; length < 1 && j < planner->path.inputs; j++)
        for (size_t cell = j; cell < problem->rows * problem->horizon; cell += problem->rows)
            squares += pow(planner->qp.riccati.changes[cell] / problem->limits[j].scale, 2);
    planner->damping = length < 1 ? planner->damping - (1 / length - 1) * slope / squares
                                  : planner->damping * DAMPING_DECAY;
}

/* Backtracks to the minimum of a parabola; false if no length lowers the cost. */
static bool search_line(uni_planner *planner)
{
    const double cost = planner->plan.cost, slope = fmin(descent(planner), 0);
    double length = 1;
    for (size_t i = 0; i < MOST_BACKTRACKS; i++) {
        (void)uni_planner_roll_out(planner, &planner->plan, length);
        const double rise = planner->candidate.cost - cost;
        if (rise <= SUFFICIENT_DECREASE * length * slope + COST_ROUNDING * cost) {
            uni_swap_plans(&planner->plan, &planner->candidate);
            adjust_damping(planner, slope, length);
            return true;
        }
        length *= uni_clamp(-slope * length / (2 * (rise - slope * length)), 0.1, 0.6);
    }
    return false;
}

/* A step within the tolerance is linear enough to be taken without running the model. */
static void take_last_step(uni_planner *planner)
{
    const uni_riccati *solution = &planner->qp.riccati;
    for (size_t i = 0; i < (solution->horizon + 1) * size_of(planner); i++)
        planner->plan.z[i] += solution->steps[i];
    for (size_t cell = 0; cell < solution->horizon * solution->rows; cell++)
        planner->plan.values[cell] += solution->changes[cell];
}

uni_status uni_planner_improve(uni_planner *planner)
{
    const uni_control_problem *problem = planner->problem;
    planner->qp.riccati.horizon = problem->horizon;
    planner->iterations = 0;
    planner->converged = false;
    planner->damping = 0;
    while (!planner->converged && planner->iterations < problem->iterations) {
        planner->iterations++;
        UNI_TRY(uni_planner_linearise(planner, &planner->plan));
        if (!uni_planner_find_step(planner, &planner->plan, NULL))
            return UNI_FAIL(UNI_ERR_NUMERIC,
                            "at t = %g the model has no finite slope along the plan; keep the "
                            "plant within the model's region",
                            problem->t);
        planner->converged = step_size(planner) <= problem->tolerance;
        if (planner->converged)
            take_last_step(planner);
        else if (!search_line(planner))
            break;
    }
    return UNI_OK;
}
