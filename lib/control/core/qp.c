#include "control/core/qp.h"

enum {
    FURTHER_SWEEPS = 6,
    INTERIOR_ITERATIONS = 40
};

/* The interior method ends when its gap and its residuals have fallen by this factor. */
static const double INTERIOR_REDUCTION = UNI_BY_PRECISION(1e-12, 1e-5);
static const double FRACTION_TO_BOUNDARY = 0.995;

void uni_qp_pose(uni_qp *qp, const double *values)
{
    const uni_control_problem *problem = qp->problem;
    uni_riccati *riccati = &qp->riccati;
    riccati->horizon = problem->horizon;
    riccati->limits = problem->limits;
    riccati->values = values;
    const size_t rows = riccati->rows, cells = rows * problem->horizon;
    for (size_t k = 0, cell = 0; k < problem->horizon; k++) {
        const double *weights = uni_stage_weights(problem, k);
        for (size_t row = 0; row < rows; row++, cell++) {
            riccati->curvature[cell] = isnan(problem->references[cell]) ? 0 : weights[row];
            riccati->slope[cell] = weights[row] * uni_error_of(problem, values, cell);
        }
    }
    for (size_t j = 0; j < problem->dynamics->inputs; j++) {
        const double scale = problem->limits[j].scale, damping = qp->damping / (scale * scale);
        for (size_t cell = j; cell < cells; cell += riccati->rows) {
            riccati->curvature[cell] += damping;
            riccati->slope[cell] += problem->prices[j];
        }
    }
}

void uni_qp_clear_active_set(uni_qp *qp)
{
    qp->riccati.rows = qp->problem->rows;
    qp->smoothing = 0;
    memset(qp->riccati.sides, UNI_WITHIN, qp->problem->rows * qp->problem->horizon);
}

bool uni_qp_sweep(uni_qp *qp, size_t sweeps)
{
    uni_riccati *riccati = &qp->riccati;
    bool finite = uni_riccati_solve(riccati);
    qp->smoothing = 0;
    riccati->revise = true;
    for (size_t sweep = 1; finite && !riccati->settled && sweep < sweeps; sweep++)
        finite = uni_riccati_solve(riccati);
    riccati->revise = false;
    return finite;
}

/* The interior-point method. In Newton's step the next multiplier is weight (e + shift), and the
 * shift is what a barrier keeps. */

static double weight_of(const uni_bound *bound, const uni_barrier *barrier)
{
    const double multiplier = barrier->multiplier, penalty = bound->limit->penalty;
    return multiplier / (barrier->slack + multiplier / penalty);
}

static double room_at(const uni_qp *qp, const uni_bound *bound, size_t k)
{
    return bound->value - qp->riccati.values[k * qp->riccati.rows + bound->row];
}

/* The steps of the slack and of the multiplier, in the latest solution. */
static uni_barrier barrier_step(const uni_qp *qp, const uni_bound *bound, size_t k)
{
    const uni_barrier *barrier = &bound->barriers[k];
    const double change = qp->riccati.changes[k * qp->riccati.rows + bound->row];
    const double excess = bound->sign * (change - room_at(qp, bound, k));
    const double multiplier = weight_of(bound, barrier) * (excess + barrier->kept);
    return (uni_barrier){multiplier / bound->limit->penalty - excess - barrier->slack,
                         multiplier - barrier->multiplier, 0};
}

/* Returns their number. */
static double init_barriers(uni_qp *qp, double gap)
{
    size_t count = 0;
    for (uni_bound bound = {0}; uni_next_bound(qp, &bound); count += bound.stages)
        for (size_t k = 0; k < bound.stages; k++) {
            const double slack = fmax(fabs(room_at(qp, &bound, k)), bound.limit->scale);
            bound.barriers[k] = (uni_barrier){slack, gap / slack, 0};
        }
    return (double)count;
}

/* Towards slack multiplier = gap; a corrector takes off the product of the previous steps. */
static bool newton_step(uni_qp *qp, double gap, bool corrects)
{
    uni_riccati *riccati = &qp->riccati;
    uni_qp_pose(qp, riccati->values);
    riccati->limits = NULL;
    for (uni_bound bound = {0}; uni_next_bound(qp, &bound);)
        for (size_t k = 0, cell = bound.row; k < bound.stages; k++, cell += riccati->rows) {
            uni_barrier *barrier = &bound.barriers[k];
            const uni_barrier step =
                corrects ? barrier_step(qp, &bound, k) : (uni_barrier){0, 0, 0};
            const double weight = weight_of(&bound, barrier);
            barrier->kept =
                barrier->slack + (gap - step.slack * step.multiplier) / barrier->multiplier;
            riccati->curvature[cell] += weight;
            riccati->slope[cell] += weight * (bound.sign * barrier->kept - room_at(qp, &bound, k));
        }
    return uni_riccati_solve(riccati);
}

/* Returns the longest step that keeps all positive, and the sum of slack multiplier after it. */
static double longest_step(const uni_qp *qp, double *products)
{
    double length = 1 / FRACTION_TO_BOUNDARY, constant = 0, linear = 0, quadratic = 0;
    for (uni_bound bound = {0}; uni_next_bound(qp, &bound);)
        for (size_t k = 0; k < bound.stages; k++) {
            const uni_barrier now = bound.barriers[k], step = barrier_step(qp, &bound, k);
            if (now.slack + length * step.slack < 0)
                length = -now.slack / step.slack;
            if (now.multiplier + length * step.multiplier < 0)
                length = -now.multiplier / step.multiplier;
            constant += now.slack * now.multiplier;
            linear += now.slack * step.multiplier + now.multiplier * step.slack;
            quadratic += step.slack * step.multiplier;
        }
    length *= FRACTION_TO_BOUNDARY;
    *products = fabs(constant + length * (linear + length * quadratic));
    return length;
}

static void move_barriers(uni_qp *qp, double length)
{
    for (uni_bound bound = {0}; uni_next_bound(qp, &bound);)
        for (size_t k = 0; k < bound.stages; k++) {
            const uni_barrier step = barrier_step(qp, &bound, k);
            bound.barriers[k].slack += length * step.slack;
            bound.barriers[k].multiplier += length * step.multiplier;
        }
}

/* A limit binds if its multiplier has shrunk less than its slack. */
static void identify_active_set(uni_qp *qp, double first_gap)
{
    uni_qp_clear_active_set(qp);
    for (uni_bound bound = {0}; uni_next_bound(qp, &bound);)
        for (size_t k = 0; k < bound.stages; k++) {
            const double scale = bound.limit->scale;
            if (bound.barriers[k].multiplier * scale / first_gap > bound.barriers[k].slack / scale)
                qp->riccati.sides[k * qp->riccati.rows + bound.row] = (uni_side)bound.sign;
        }
}

/* Mehrotra's predictor and corrector. The Newton system gives the changes themselves, not their
 * steps, so only slacks and multipliers are carried along. */
static bool solve_by_interior_point(uni_qp *qp, double first_gap)
{
    const double count = init_barriers(qp, first_gap);
    double gap = first_gap, residual = 1, products;
    for (size_t iteration = 0; count > 0 && iteration < INTERIOR_ITERATIONS; iteration++) {
        if (!newton_step(qp, 0, false))
            return false;
        (void)longest_step(qp, &products);
        const double fall = products / count / gap;
        if (!newton_step(qp, fall * fall * fall * gap, true))
            return false;
        const double length = longest_step(qp, &products);
        move_barriers(qp, length);
        gap = products / count;
        residual *= 1 - length;
        if (fmax(gap / first_gap, residual) < INTERIOR_REDUCTION)
            break;
    }
    /* The active set gives the last digits; if it is ambiguous, the interior point stands. */
    identify_active_set(qp, first_gap);
    uni_qp_pose(qp, qp->riccati.values);
    for (int sweep = 0; sweep < 2 && uni_riccati_solve(&qp->riccati); sweep++)
        if (qp->riccati.settled)
            return true;
    identify_active_set(qp, first_gap);
    const bool finite = newton_step(qp, gap, false);
    uni_qp_pose(qp, qp->riccati.values);
    return finite;
}

bool uni_qp_finish(uni_qp *qp, double cost)
{
    return (uni_qp_sweep(qp, FURTHER_SWEEPS) && qp->riccati.settled) ||
           solve_by_interior_point(qp, cost);
}
