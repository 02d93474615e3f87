#include "control/core/smoothing.h"

enum {
    LEAST_NEWTON_STEPS = 2,
    MOST_NEWTON_STEPS = 3
};

static const double FIRST_SMOOTHING = 1e-4, LEAST_SMOOTHING = UNI_BY_PRECISION(1e-9, 1e-7);
static const double SMOOTHING_FALL = 0.1;  /* in a Newton step, at most */
static const double SMOOTHING_SHARE = 0.1; /* of the mean square violation */
static const double FAR_SLACK = 1e3;       /* squared, over mu: such a limit exerts no force */

/* One side of one row, in all stages. */
typedef struct row_side {
    size_t row, end; /* its cells */
    double bound;
    double factor;     /* from a change to its excess in scales */
    double compliance; /* the excess that a unit multiplier leaves */
    double *differences, *weights, *slacks;
} row_side;

static row_side side_of_row(const uni_qp *qp, size_t number)
{
    const uni_control_problem *problem = qp->problem;
    const uni_limit *limit = &problem->limits[number / 2];
    const size_t cells = problem->rows * problem->horizon;
    const double bound = number % 2 ? limit->high : limit->low;
    double *first = qp->differences + number % 2 * cells;
    return (row_side){number / 2,
                      isfinite(bound) ? uni_min(cells, problem->rows * limit->stages) : 0,
                      bound,
                      (number % 2 ? 1 : -1) / limit->scale,
                      problem->unit / (limit->penalty * limit->scale * limit->scale),
                      first,
                      first + 2 * cells,
                      first + 4 * cells};
}

/* Newton's equation for s l = mu makes the next multiplier weight (excess + 2 s). */
static void add_limit(uni_qp *qp, row_side side)
{
    uni_riccati *riccati = &qp->riccati;
    const double mu = qp->smoothing, unit = qp->problem->unit * side.factor;
    for (size_t cell = side.row; cell < side.end; cell += riccati->rows) {
        const double q = side.differences[cell];
        side.weights[cell] = 0;
        if (q < 0 && q * q > FAR_SLACK * mu)
            continue;
        const double larger = (sqrt(q * q + 4 * mu) + fabs(q)) / 2, smaller = mu / larger;
        const double slack = q > 0 ? smaller : larger, multiplier = q > 0 ? larger : smaller;
        const double weight = multiplier / (slack + side.compliance * multiplier);
        const double excess = side.factor * (riccati->values[cell] - side.bound);
        side.weights[cell] = weight;
        side.slacks[cell] = slack;
        riccati->curvature[cell] += unit * weight * side.factor;
        riccati->slope[cell] += unit * weight * (excess + 2 * slack);
    }
}

/* Returns the sum of the squares by which slacks or multipliers would be negative. */
static double update_limit(const uni_riccati *riccati, row_side side)
{
    double squares = 0;
    for (size_t cell = side.row; cell < side.end; cell += riccati->rows) {
        const double weight = side.weights[cell];
        const double excess =
            side.factor * (riccati->changes[cell] + (riccati->values[cell] - side.bound));
        const double multiplier = weight > 0 ? weight * (excess + 2 * side.slacks[cell]) : 0;
        const double slack = side.compliance * multiplier - excess;
        const double least = slack < multiplier ? slack : multiplier;
        squares += least < 0 ? least * least : 0;
        side.differences[cell] = multiplier - slack;
    }
    return squares;
}

bool uni_qp_smooth(uni_qp *qp)
{
    uni_riccati *riccati = &qp->riccati;
    const size_t sides = 2 * riccati->rows;
    if (qp->smoothing == 0) {
        qp->smoothing = FIRST_SMOOTHING;
        uni_fill(sides * riccati->horizon, -1, qp->differences);
    }
    for (int step = 0;
         step < (qp->smoothing > LEAST_SMOOTHING ? MOST_NEWTON_STEPS : LEAST_NEWTON_STEPS);
         step++) {
        riccati->limits = NULL;
        for (size_t number = 0; number < sides; number++)
            add_limit(qp, side_of_row(qp, number));
        const bool finite = uni_riccati_solve(riccati);
        uni_qp_pose(qp, riccati->values);
        if (!finite)
            return false;
        double squares = 0, count = 1;
        for (size_t number = 0; number < sides; number++) {
            const row_side side = side_of_row(qp, number);
            squares += update_limit(riccati, side);
            count += (double)side.end / (double)riccati->rows;
        }
        qp->smoothing = uni_clamp(SMOOTHING_SHARE * squares / count,
                                  fmax(SMOOTHING_FALL * qp->smoothing, LEAST_SMOOTHING), 1);
    }
    return true;
}
