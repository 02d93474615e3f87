#include "control/limited.h"

enum {
    ACTIVE_SET_SWEEPS = 8,
    INTERIOR_ITERATIONS = 40,
    MULTIPLIER_ROUNDS = 3
};

/* The interior method ends when its gap and its residuals have fallen by this factor. */
static const double INTERIOR_REDUCTION = 1e-12;
static const double HARD_TOLERANCE = 1e-8; /* in scales */
static const double FRACTION_TO_BOUNDARY = 0.995;

/* One finite limit of one row: with the excess e = sign (change - room), the conditions are
 * slack = multiplier / stiffness - e >= 0, multiplier >= 0 and slack multiplier = 0. */
typedef struct uni_barrier {
    size_t cell;
    double sign, room, compliance;
    double slack, multiplier, slack_step, multiplier_step;
    double weight, shift; /* the next multiplier is weight (e + shift) */
} barrier;

uni_status uni_limited_init(uni_limited *problem, uni_pool *pool, const uni_dynamics *dynamics,
                            size_t horizon, const bool *given)
{
    const size_t cells = uni_most_rows(dynamics) * horizon;
    problem->values = UNI_TAKE(pool, double, cells);
    problem->curvature = UNI_TAKE(pool, double, cells);
    problem->slope = UNI_TAKE(pool, double, cells);
    problem->sides = UNI_TAKE(pool, uni_side, cells);
    problem->barriers = UNI_TAKE(pool, barrier, 2 * cells);
    return uni_riccati_init(&problem->riccati, pool, dynamics, horizon, given);
}

void uni_limited_forget(uni_limited *problem)
{
    const size_t cells = problem->riccati.rows * problem->riccati.horizon;
    memset(problem->sides, 0, cells * sizeof *problem->sides);
}

static void drop_limits(uni_limited *problem)
{
    const size_t cells = problem->riccati.rows * problem->riccati.horizon;
    uni_copy(cells, problem->curvature, problem->riccati.curvature);
    uni_copy(cells, problem->slope, problem->riccati.slope);
}

static bool solve_on_sides(uni_limited *problem)
{
    uni_riccati *riccati = &problem->riccati;
    const size_t rows = riccati->rows, cells = rows * riccati->horizon;
    drop_limits(problem);
    for (size_t row = 0; row < rows; row++) {
        const uni_limit limit = problem->limits[row];
        for (size_t cell = row; cell < cells; cell += rows) {
            if (problem->sides[cell] == UNI_WITHIN)
                continue;
            const double bound = problem->sides[cell] == UNI_ABOVE ? limit.high : limit.low;
            riccati->curvature[cell] += limit.stiffness;
            riccati->slope[cell] += limit.stiffness * (problem->values[cell] - bound);
        }
    }
    return uni_riccati_solve(riccati);
}

/* Moves each row to the side on which the solution has it; true if none had to move. The change is
 * compared with the room, since a hard limit's excess would be lost in value + change. */
static bool review_sides(uni_limited *problem)
{
    const size_t rows = problem->riccati.rows, cells = rows * problem->riccati.horizon;
    bool settled = true;
    for (size_t row = 0; row < rows; row++) {
        const uni_limit limit = problem->limits[row];
        for (size_t cell = row; cell < cells; cell += rows) {
            const double change = problem->riccati.changes[cell], value = problem->values[cell];
            const uni_side side = cell < rows * limit.stages
                                      ? (change > limit.high - value) - (change < limit.low - value)
                                      : UNI_WITHIN;
            settled &= side == problem->sides[cell];
            problem->sides[cell] = side;
        }
    }
    return settled;
}

static bool solve_by_active_set(uni_limited *problem, size_t sweeps)
{
    for (size_t sweep = 0; sweep < sweeps && solve_on_sides(problem); sweep++)
        if (review_sides(problem))
            return true;
    return false;
}

static size_t raise_barriers(uni_limited *problem, double gap)
{
    const size_t rows = problem->riccati.rows, cells = rows * problem->riccati.horizon;
    size_t count = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        const uni_limit limit = problem->limits[cell % rows];
        for (int sign = UNI_BELOW; sign <= UNI_ABOVE; sign += 2) {
            const double room = (sign > 0 ? limit.high : limit.low) - problem->values[cell];
            const double slack = fmax(fabs(room), limit.scale);
            if (isfinite(room) && cell < rows * limit.stages)
                problem->barriers[count++] = (barrier){.cell = cell,
                                                       .sign = sign,
                                                       .room = room,
                                                       .compliance = 1 / limit.stiffness,
                                                       .slack = slack,
                                                       .multiplier = gap / slack};
        }
    }
    return count;
}

/* Newton's step towards slack multiplier = gap, less the product of the steps in hand. */
static bool aim_at(uni_limited *problem, size_t count, double gap)
{
    uni_riccati *riccati = &problem->riccati;
    drop_limits(problem);
    for (barrier *b = problem->barriers; b < problem->barriers + count; b++) {
        b->weight = 1 / (b->slack / b->multiplier + b->compliance);
        b->shift = b->slack + (gap - b->slack_step * b->multiplier_step) / b->multiplier;
        riccati->curvature[b->cell] += b->weight;
        riccati->slope[b->cell] += b->weight * (b->sign * b->shift - b->room);
    }
    if (!uni_riccati_solve(riccati))
        return false;
    for (barrier *b = problem->barriers; b < problem->barriers + count; b++) {
        const double excess = b->sign * (riccati->changes[b->cell] - b->room);
        const double multiplier = b->weight * (excess + b->shift);
        b->multiplier_step = multiplier - b->multiplier;
        b->slack_step = multiplier * b->compliance - excess - b->slack;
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
static void guess_sides(uni_limited *problem, size_t count, double first_gap)
{
    const size_t rows = problem->riccati.rows;
    uni_limited_forget(problem);
    for (const barrier *b = problem->barriers; b < problem->barriers + count; b++) {
        const double scale = problem->limits[b->cell % rows].scale;
        if (b->multiplier * scale / first_gap > b->slack / scale)
            problem->sides[b->cell] = b->sign > 0 ? UNI_ABOVE : UNI_BELOW;
    }
}

/* Mehrotra's predictor and corrector. The Newton system gives the changes themselves, not their
 * steps, so only slacks and multipliers are carried along. */
static bool solve_by_interior_point(uni_limited *problem, double first_gap)
{
    barrier *barriers = problem->barriers;
    const size_t count = raise_barriers(problem, first_gap);
    double gap = first_gap, residual = 1;
    for (size_t iteration = 0; count > 0 && iteration < INTERIOR_ITERATIONS; iteration++) {
        if (!aim_at(problem, count, 0))
            return false;
        const double fall = gap_after(barriers, count, longest_step(barriers, count)) / gap;
        if (!aim_at(problem, count, fall * fall * fall * gap))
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
    guess_sides(problem, count, first_gap);
    /* The active set gives the last digits; if it is ambiguous, the interior point stands. */
    return solve_by_active_set(problem, 2) || aim_at(problem, count, gap);
}

/* The method of multipliers: each hard row is moved out by its excess, so that the next solution
 * bears the same force at the limit itself. True if no row had to move notably. */
static bool take_up_excess(uni_limited *problem, const double *values)
{
    const uni_riccati *riccati = &problem->riccati;
    const size_t rows = riccati->rows, cells = rows * riccati->horizon;
    bool exact = true;
    for (size_t row = 0; row < uni_first_output_row(riccati->dynamics); row++) {
        const uni_limit *limit = &problem->limits[row];
        for (size_t cell = row; cell < cells; cell += rows) {
            const double moved =
                values[cell] + uni_excess(limit, problem->values[cell] + riccati->changes[cell]);
            exact &= fabs(moved - problem->values[cell]) <= HARD_TOLERANCE * limit->scale;
            problem->values[cell] = moved;
        }
    }
    return exact;
}

bool uni_limited_solve(uni_limited *problem, const double *values, double cost)
{
    uni_copy(problem->riccati.rows * problem->riccati.horizon, values, problem->values);
    for (size_t round = 0; round < MULTIPLIER_ROUNDS; round++) {
        if (!solve_by_active_set(problem, ACTIVE_SET_SWEEPS) &&
            !solve_by_interior_point(problem, cost)) {
            uni_limited_forget(problem);
            return false;
        }
        if (take_up_excess(problem, values))
            break;
    }
    return true;
}
