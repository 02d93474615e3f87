#include "control/qp.h"

enum {
    ACTIVE_SET_SWEEPS = 8,
    INTERIOR_ITERATIONS = 40,
    MULTIPLIER_ROUNDS = 3
};

/* The interior method ends when its gap and its residuals have fallen by this factor. */
static const double INTERIOR_REDUCTION = 1e-12;
static const double HARD_TOLERANCE = 1e-8; /* of a row's scale */
static const double FRACTION_TO_BOUNDARY = 0.995;

/* One finite limit of one row: with the excess e = sign (change - room), the conditions are
 * slack = multiplier / penalty - e >= 0, multiplier >= 0 and slack multiplier = 0. */
typedef struct uni_barrier {
    size_t cell;
    double sign, room, inverse_penalty;
    double slack, multiplier, slack_step, multiplier_step;
    double weight, shift; /* the next multiplier is weight (e + shift) */
} barrier;

uni_status uni_qp_init(uni_qp *qp, uni_pool *pool, const uni_dynamics *dynamics, size_t horizon,
                       const bool *is_disturbance)
{
    const size_t cells = uni_most_rows(dynamics) * horizon;
    qp->values = UNI_TAKE(pool, double, cells);
    qp->curvature = UNI_TAKE(pool, double, cells);
    qp->slope = UNI_TAKE(pool, double, cells);
    qp->sides = UNI_TAKE(pool, uni_side, cells);
    qp->barriers = UNI_TAKE(pool, barrier, 2 * cells);
    return uni_riccati_init(&qp->riccati, pool, dynamics, horizon, is_disturbance);
}

void uni_qp_clear_active_set(uni_qp *qp)
{
    const size_t cells = qp->riccati.rows * qp->riccati.horizon;
    memset(qp->sides, 0, cells * sizeof *qp->sides);
}

static void load_unconstrained_cost(uni_qp *qp)
{
    const size_t cells = qp->riccati.rows * qp->riccati.horizon;
    uni_copy(cells, qp->curvature, qp->riccati.curvature);
    uni_copy(cells, qp->slope, qp->riccati.slope);
}

static bool solve_for_active_set(uni_qp *qp)
{
    uni_riccati *riccati = &qp->riccati;
    const size_t rows = riccati->rows, cells = rows * riccati->horizon;
    load_unconstrained_cost(qp);
    for (size_t row = 0; row < rows; row++) {
        const uni_limit limit = qp->limits[row];
        for (size_t cell = row; cell < cells; cell += rows) {
            if (qp->sides[cell] == UNI_WITHIN)
                continue;
            const double bound = qp->sides[cell] == UNI_ABOVE ? limit.high : limit.low;
            riccati->curvature[cell] += limit.penalty;
            riccati->slope[cell] += limit.penalty * (qp->values[cell] - bound);
        }
    }
    return uni_riccati_solve(riccati);
}

/* Moves each row to the side on which the solution has it; true if none had to move. The change is
 * compared with the room, since a hard limit's excess would be lost in value + change. */
static bool update_active_set(uni_qp *qp)
{
    const size_t rows = qp->riccati.rows, cells = rows * qp->riccati.horizon;
    bool settled = true;
    for (size_t row = 0; row < rows; row++) {
        const uni_limit limit = qp->limits[row];
        for (size_t cell = row; cell < cells; cell += rows) {
            const double change = qp->riccati.changes[cell], value = qp->values[cell];
            const uni_side side = cell < rows * limit.stages
                                      ? (change > limit.high - value) - (change < limit.low - value)
                                      : UNI_WITHIN;
            settled &= side == qp->sides[cell];
            qp->sides[cell] = side;
        }
    }
    return settled;
}

static bool solve_by_active_set(uni_qp *qp, size_t sweeps)
{
    for (size_t sweep = 0; sweep < sweeps && solve_for_active_set(qp); sweep++)
        if (update_active_set(qp))
            return true;
    return false;
}

static size_t init_barriers(uni_qp *qp, double gap)
{
    const size_t rows = qp->riccati.rows, cells = rows * qp->riccati.horizon;
    size_t count = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        const uni_limit limit = qp->limits[cell % rows];
        for (int sign = UNI_BELOW; sign <= UNI_ABOVE; sign += 2) {
            const double room = (sign > 0 ? limit.high : limit.low) - qp->values[cell];
            const double slack = fmax(fabs(room), limit.scale);
            if (isfinite(room) && cell < rows * limit.stages)
                qp->barriers[count++] = (barrier){.cell = cell,
                                                  .sign = sign,
                                                  .room = room,
                                                  .inverse_penalty = 1 / limit.penalty,
                                                  .slack = slack,
                                                  .multiplier = gap / slack};
        }
    }
    return count;
}

/* Newton's step towards slack multiplier = gap, less the product of the previous steps. */
static bool newton_step(uni_qp *qp, size_t count, double gap)
{
    uni_riccati *riccati = &qp->riccati;
    load_unconstrained_cost(qp);
    for (barrier *b = qp->barriers; b < qp->barriers + count; b++) {
        b->weight = 1 / (b->slack / b->multiplier + b->inverse_penalty);
        b->shift = b->slack + (gap - b->slack_step * b->multiplier_step) / b->multiplier;
        riccati->curvature[b->cell] += b->weight;
        riccati->slope[b->cell] += b->weight * (b->sign * b->shift - b->room);
    }
    if (!uni_riccati_solve(riccati))
        return false;
    for (barrier *b = qp->barriers; b < qp->barriers + count; b++) {
        const double excess = b->sign * (riccati->changes[b->cell] - b->room);
        const double multiplier = b->weight * (excess + b->shift);
        b->multiplier_step = multiplier - b->multiplier;
        b->slack_step = multiplier * b->inverse_penalty - excess - b->slack;
    }
    return true;
}

static double longest_step(const barrier *barriers, size_t count)
{
    double length = 1 / FRACTION_TO_BOUNDARY;
    for (const barrier *b = barriers; b < barriers + count; b++) {
        if (b->slack + length * b->slack_step < 0)
            length = -b->slack / b->slack_step;
        if (b->multiplier + length * b->multiplier_step < 0)
            length = -b->multiplier / b->multiplier_step;
    }
    return FRACTION_TO_BOUNDARY * length;
}

static double gap_after(const barrier *barriers, size_t count, double length)
{
    double sum = 0;
    for (const barrier *b = barriers; b < barriers + count; b++)
        sum += (b->slack + length * b->slack_step) * (b->multiplier + length * b->multiplier_step);
    return sum / (double)count;
}

/* A limit binds if its multiplier has shrunk less than its slack. */
static void identify_active_set(uni_qp *qp, size_t count, double first_gap)
{
    const size_t rows = qp->riccati.rows;
    uni_qp_clear_active_set(qp);
    for (const barrier *b = qp->barriers; b < qp->barriers + count; b++) {
        const double scale = qp->limits[b->cell % rows].scale;
        if (b->multiplier * scale / first_gap > b->slack / scale)
            qp->sides[b->cell] = b->sign > 0 ? UNI_ABOVE : UNI_BELOW;
    }
}

/* Mehrotra's predictor and corrector. The Newton system gives the changes themselves, not their
 * steps, so only slacks and multipliers are carried along. */
static bool solve_by_interior_point(uni_qp *qp, double first_gap)
{
    barrier *barriers = qp->barriers;
    const size_t count = init_barriers(qp, first_gap);
    double gap = first_gap, residual = 1;
    for (size_t iteration = 0; count > 0 && iteration < INTERIOR_ITERATIONS; iteration++) {
        if (!newton_step(qp, count, 0))
            return false;
        const double fall = gap_after(barriers, count, longest_step(barriers, count)) / gap;
        if (!newton_step(qp, count, fall * fall * fall * gap))
            return false;
        const double length = longest_step(barriers, count);
        gap = gap_after(barriers, count, length);
        residual *= 1 - length;
        for (barrier *b = barriers; b < barriers + count; b++) {
            b->slack += length * b->slack_step;
            b->multiplier += length * b->multiplier_step;
            b->slack_step = b->multiplier_step = 0;
        }
        if (fmax(gap / first_gap, residual) < INTERIOR_REDUCTION)
            break;
    }
    identify_active_set(qp, count, first_gap);
    /* The active set gives the last digits; if it is ambiguous, the interior point stands. */
    return solve_by_active_set(qp, 2) || newton_step(qp, count, gap);
}

/* The method of multipliers: each hard row is moved out by its excess, so that the next solution
 * bears the same force at the limit itself. True if no row had to move notably. */
static bool update_multipliers(uni_qp *qp, const double *values)
{
    const uni_riccati *riccati = &qp->riccati;
    const size_t rows = riccati->rows, cells = rows * riccati->horizon;
    bool exact = true;
    for (size_t row = 0; row < uni_first_output_row(riccati->dynamics); row++) {
        const uni_limit *limit = &qp->limits[row];
        for (size_t cell = row; cell < cells; cell += rows) {
            const double moved =
                values[cell] + uni_excess(limit, qp->values[cell] + riccati->changes[cell]);
            exact &= fabs(moved - qp->values[cell]) <= HARD_TOLERANCE * limit->scale;
            qp->values[cell] = moved;
        }
    }
    return exact;
}

bool uni_qp_solve(uni_qp *qp, const double *values, double cost)
{
    uni_copy(qp->riccati.rows * qp->riccati.horizon, values, qp->values);
    for (size_t round = 0; round < MULTIPLIER_ROUNDS; round++) {
        if (!solve_by_active_set(qp, ACTIVE_SET_SWEEPS) && !solve_by_interior_point(qp, cost)) {
            uni_qp_clear_active_set(qp);
            return false;
        }
        if (update_multipliers(qp, values))
            break;
    }
    return true;
}
