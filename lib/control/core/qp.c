#include "control/core/qp.h"

enum {
    FURTHER_SWEEPS = 6,
    INTERIOR_ITERATIONS = 40
};

/* The interior method ends when its gap and its residuals have fallen by this factor. */
static const double INTERIOR_REDUCTION = UNI_BY_PRECISION(1e-12, 1e-5);
static const double FRACTION_TO_BOUNDARY = 0.995;

static size_t cells_of(const uni_qp *qp)
{
    return qp->riccati.rows * qp->riccati.horizon;
}

void uni_qp_pose(uni_qp *qp, const double *values)
{
    const uni_control_problem *problem = qp->problem;
    uni_riccati *riccati = &qp->riccati;
    riccati->horizon = problem->horizon;
    riccati->limits = problem->limits;
    riccati->values = values;
    const size_t cells = cells_of(qp);
    for (size_t cell = 0; cell < cells; cell++) {
        riccati->curvature[cell] = problem->weights[cell];
        riccati->slope[cell] = problem->weights[cell] * (values[cell] - problem->references[cell]);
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

/* The interior-point method. Barrier b is the lower or the upper limit of cell b / 2. */

static double sign_of(size_t b)
{
    return b % 2 ? 1 : -1;
}

static const uni_limit *limit_of(const uni_qp *qp, size_t b)
{
    return &qp->problem->limits[b / 2 % qp->riccati.rows];
}

static double barrier_room(const uni_qp *qp, size_t b)
{
    const uni_limit *limit = limit_of(qp, b);
    return (b % 2 ? limit->high : limit->low) - qp->riccati.values[b / 2];
}

/* Returns the number of limits. */
static size_t init_barriers(uni_qp *qp, double gap)
{
    size_t count = 0;
    for (size_t b = 0; b < 2 * cells_of(qp); b++) {
        const uni_limit *limit = limit_of(qp, b);
        const double room = barrier_room(qp, b), slack = fmax(fabs(room), limit->scale);
        const bool exists = isfinite(room) && b / 2 < qp->riccati.rows * limit->stages;
        qp->barriers[b] = (uni_barrier){exists ? slack : 0, exists ? gap / slack : 0, 0, 0};
        count += exists;
    }
    return count;
}

/* In Newton's step towards slack multiplier = gap, less the product of the previous steps, the next
 * multiplier is weight (e + shift). */
static double barrier_weight(const uni_qp *qp, size_t b)
{
    const uni_barrier *barrier = &qp->barriers[b];
    return 1 / (barrier->slack / barrier->multiplier + 1 / limit_of(qp, b)->penalty);
}

static double barrier_shift(const uni_barrier *barrier, double gap)
{
    return barrier->slack +
           (gap - barrier->slack_step * barrier->multiplier_step) / barrier->multiplier;
}

static bool newton_step(uni_qp *qp, double gap)
{
    uni_riccati *riccati = &qp->riccati;
    uni_qp_pose(qp, riccati->values);
    riccati->limits = NULL;
    for (size_t b = 0; b < 2 * cells_of(qp); b++)
        if (qp->barriers[b].multiplier > 0) {
            const double weight = barrier_weight(qp, b);
            riccati->curvature[b / 2] += weight;
            riccati->slope[b / 2] +=
                weight * (sign_of(b) * barrier_shift(&qp->barriers[b], gap) - barrier_room(qp, b));
        }
    if (!uni_riccati_solve(riccati))
        return false;
    for (size_t b = 0; b < 2 * cells_of(qp); b++) {
        uni_barrier *barrier = &qp->barriers[b];
        if (!(barrier->multiplier > 0))
            continue;
        const double excess = sign_of(b) * (riccati->changes[b / 2] - barrier_room(qp, b));
        const double multiplier = barrier_weight(qp, b) * (excess + barrier_shift(barrier, gap));
        barrier->multiplier_step = multiplier - barrier->multiplier;
        barrier->slack_step = multiplier / limit_of(qp, b)->penalty - excess - barrier->slack;
    }
    return true;
}

static double longest_step(const uni_qp *qp)
{
    double length = 1 / FRACTION_TO_BOUNDARY;
    for (const uni_barrier *b = qp->barriers; b < qp->barriers + 2 * cells_of(qp); b++) {
        if (b->slack + length * b->slack_step < 0)
            length = -b->slack / b->slack_step;
        if (b->multiplier + length * b->multiplier_step < 0)
            length = -b->multiplier / b->multiplier_step;
    }
    return FRACTION_TO_BOUNDARY * length;
}

static double gap_after(const uni_qp *qp, size_t count, double length)
{
    double sum = 0;
    for (const uni_barrier *b = qp->barriers; b < qp->barriers + 2 * cells_of(qp); b++)
        sum += (b->slack + length * b->slack_step) * (b->multiplier + length * b->multiplier_step);
    return sum / (double)count;
}

/* A limit binds if its multiplier has shrunk less than its slack. */
static void identify_active_set(uni_qp *qp, double first_gap)
{
    uni_qp_clear_active_set(qp);
    for (size_t b = 0; b < 2 * cells_of(qp); b++) {
        const double scale = limit_of(qp, b)->scale;
        if (qp->barriers[b].multiplier * scale / first_gap > qp->barriers[b].slack / scale)
            qp->riccati.sides[b / 2] = b % 2 ? UNI_ABOVE : UNI_BELOW;
    }
}

/* Mehrotra's predictor and corrector. The Newton system gives the changes themselves, not their
 * steps, so only slacks and multipliers are carried along. */
static bool solve_by_interior_point(uni_qp *qp, double first_gap)
{
    const size_t count = init_barriers(qp, first_gap);
    double gap = first_gap, residual = 1;
    for (size_t iteration = 0; count > 0 && iteration < INTERIOR_ITERATIONS; iteration++) {
        if (!newton_step(qp, 0))
            return false;
        const double fall = gap_after(qp, count, longest_step(qp)) / gap;
        if (!newton_step(qp, fall * fall * fall * gap))
            return false;
        const double length = longest_step(qp);
        gap = gap_after(qp, count, length);
        residual *= 1 - length;
        for (uni_barrier *b = qp->barriers; b < qp->barriers + 2 * cells_of(qp); b++)
            *b = (uni_barrier){b->slack + length * b->slack_step,
                               b->multiplier + length * b->multiplier_step, 0, 0};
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
    const bool finite = newton_step(qp, gap);
    uni_qp_pose(qp, qp->riccati.values);
    return finite;
}

bool uni_qp_finish(uni_qp *qp, double cost)
{
    return (uni_qp_sweep(qp, FURTHER_SWEEPS) && qp->riccati.settled) ||
           solve_by_interior_point(qp, cost);
}
