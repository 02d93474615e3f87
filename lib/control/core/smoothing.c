#include "control/core/smoothing.h"

enum {
    LEAST_NEWTON_STEPS = 2,
    MOST_NEWTON_STEPS = 3
};

static const double FIRST_SMOOTHING = 1e-4, LEAST_SMOOTHING = UNI_BY_PRECISION(1e-9, 1e-7);
static const double SMOOTHING_FALL = 0.1;  /* in a Newton step, at most */
static const double SMOOTHING_SHARE = 0.1; /* of the mean square violation */
static const double FAR_SLACK = 1e3;       /* squared, over mu: such a limit exerts no force */

/* With prices the program is nearly linear, and Newton's full steps would cycle. So mu stays lower,
 * and a change of an input by its scale costs as much again as its price (a proximal term). */
static const double MOST_SMOOTHING = 1, MOST_PRICED_SMOOTHING = 3e-3, PROXIMAL_SHARE = 2;

/* Returns whether any input has a price. */
static bool add_proximal_terms(uni_qp *qp)
{
    const uni_control_problem *problem = qp->problem;
    bool priced = false;
    for (size_t j = 0; j < problem->dynamics->inputs; j++) {
        const double weight = PROXIMAL_SHARE * fabs(problem->prices[j]) / problem->limits[j].scale;
        priced |= weight > 0;
        for (size_t k = 0; weight > 0 && k < problem->horizon; k++)
            qp->riccati.curvature[k * problem->rows + j] += weight;
    }
    return priced;
}

/* The excess, in scales, that a unit multiplier leaves. */
static double compliance_of(const uni_qp *qp, const uni_limit *limit)
{
    return qp->problem->unit / (limit->penalty * limit->scale * limit->scale);
}

/* Puts the slacks and multipliers on s l = mu. Newton's equation for that makes the next multiplier
 * weight (excess + 2 s), and the weight is what a barrier keeps. */
static void add_bound(uni_qp *qp, const uni_bound *bound)
{
    uni_riccati *riccati = &qp->riccati;
    const double mu = qp->smoothing, compliance = compliance_of(qp, bound->limit);
    const double factor = bound->sign / bound->limit->scale, unit = qp->problem->unit * factor;
    for (size_t k = 0, cell = bound->row; k < bound->stages; k++, cell += riccati->rows) {
        uni_barrier *barrier = &bound->barriers[k];
        const double q = barrier->multiplier - barrier->slack;
        barrier->kept = 0;
        if (q < 0 && q * q > FAR_SLACK * mu)
            continue;
        const double larger = (sqrt(q * q + 4 * mu) + fabs(q)) / 2, smaller = mu / larger;
        const double slack = q > 0 ? smaller : larger, multiplier = q > 0 ? larger : smaller;
        const double weight = multiplier / (slack + compliance * multiplier);
        *barrier = (uni_barrier){slack, multiplier, weight};
        riccati->curvature[cell] += unit * weight * factor;
        riccati->slope[cell] +=
            unit * weight * (factor * (riccati->values[cell] - bound->value) + 2 * slack);
    }
}

/* Takes the whole step. Returns the sum of the squares of the slacks or multipliers that it makes
 * negative. */
static double update_bound(const uni_qp *qp, const uni_bound *bound)
{
    const uni_riccati *riccati = &qp->riccati;
    const double compliance = compliance_of(qp, bound->limit);
    const double factor = bound->sign / bound->limit->scale;
    double squares = 0;
    for (size_t k = 0, cell = bound->row; k < bound->stages; k++, cell += riccati->rows) {
        uni_barrier *barrier = &bound->barriers[k];
        const double excess =
            factor * (riccati->changes[cell] + (riccati->values[cell] - bound->value));
        barrier->multiplier = barrier->kept * (excess + 2 * barrier->slack);
        barrier->slack = compliance * barrier->multiplier - excess;
        const double least =
            barrier->slack < barrier->multiplier ? barrier->slack : barrier->multiplier;
        squares += least < 0 ? least * least : 0;
    }
    return squares;
}

/* Starts from slacks of one scale, at first and when the bounds have changed. */
static void begin_smoothing(uni_qp *qp)
{
    size_t bounds = 0;
    for (uni_bound bound = {0}; uni_next_bound(qp, &bound);)
        bounds++;
    if (qp->smoothing > 0 && bounds == qp->smoothed)
        return;
    qp->smoothing = FIRST_SMOOTHING;
    qp->smoothed = bounds;
    for (size_t b = 0; b < bounds * qp->problem->horizon; b++)
        qp->barriers[b] = (uni_barrier){1, 0, 0};
}

bool uni_qp_smooth(uni_qp *qp)
{
    uni_riccati *riccati = &qp->riccati;
    begin_smoothing(qp);
    for (int step = 0;
         step < (qp->smoothing > LEAST_SMOOTHING ? MOST_NEWTON_STEPS : LEAST_NEWTON_STEPS);
         step++) {
        const double most = add_proximal_terms(qp) ? MOST_PRICED_SMOOTHING : MOST_SMOOTHING;
        riccati->limits = NULL;
        for (uni_bound bound = {0}; uni_next_bound(qp, &bound);)
            add_bound(qp, &bound);
        const bool finite = uni_riccati_solve(riccati);
        uni_qp_pose(qp, riccati->values);
        if (!finite)
            return false;
        double squares = 0;
        for (uni_bound bound = {0}; uni_next_bound(qp, &bound);)
            squares += update_bound(qp, &bound);
        const double count = (double)(qp->smoothed * riccati->horizon + 1);
        qp->smoothing = uni_clamp(SMOOTHING_SHARE * squares / count,
                                  fmax(SMOOTHING_FALL * qp->smoothing, LEAST_SMOOTHING), most);
    }
    return true;
}
