/* Multiple shooting (Bock, 1983). The log is cut into short segments. Each has a state of its own,
 * its node, and all are integrated side by side. The cost is
 *
 *     sum over rows of |weights (output - measured)|^2
 *         + tightness * rows of a segment * sum over segments of |(end - next node) / scales|^2.
 *
 * At a tightness of 1 the nodes stay near the measurements whatever the constants are, which
 * removes most local minima. At UNI_TIGHT the segments join into one free run for each piece of the
 * log. */
#ifndef UNI_SELECT_CONSTANTS_SHOOTING_H
#define UNI_SELECT_CONSTANTS_SHOOTING_H

#include "optimise/bounded.h"
#include "optimise/session.h"
#include "select/constants/errors.h"
#include "select/constants/walk.h"

#define UNI_TIGHT 1e9

/* A linear function of a segment's change has the columns of a walk: 1, its node's change, and that
 * of the unknowns, in their own units. They are stored `ld` apart. */
typedef struct uni_shooting {
    const uni_constants_problem *problem;
    uni_session *session;
    uni_walk walk;
    size_t length, count, blocks; /* the rows of a segment; the segments; their blocks of lanes */
    size_t columns, ld;
    uni_stretch *segments;

    /* The point */
    double *z, *values;
    double *nodes; /* states x count */

    /* The cost */
    double tightness, tolerance;
    double *scales;      /* of each state; 0 until it is known */
    bool *positive;      /* f is not finite where the state is negative */
    double *weights;     /* of each output, near 1 / its spread */
    double *shapes;      /* rows x outputs: a further factor of the weight, about 1 */
    bool *left_out;      /* rows x outputs */
    double *row_weights; /* squared; for each block, row of a segment and output, a row of lanes */
    size_t used;         /* the measured values that have a weight */
    double hesitation;   /* the weight of a first state's change, per squared scale */

    /* From uni_shoot() */
    double *slopes; /* like row_weights, with a row of lanes for each column of the error */
    double *ends;   /* for each segment and state, a linear function */
    bool was_stiff;
    size_t passes;

    /* From uni_condense(), which solves the linearised problem for the nodes */
    double cost, reduced; /* as it is, and after the best change of the nodes */
    double move;          /* the RMS of that change, in scales */
    double *quadratic;    /* the reduced cost in 1 and the unknowns, columns x columns */
    double *moves;        /* like `ends`: each node's best change, in 1 and the unknowns */
    double *gains, *pivots, *gram, *product;

    /* Of the minimisation */
    uni_bounded_solver solver;
    double *kept_nodes, *kept_moves, *kept_z, *base_nodes, *direction, *change;
} uni_shooting;

/* It must not be moved afterwards. */
uni_status uni_shooting_init(uni_shooting *self, uni_pool *pool,
                             const uni_constants_problem *problem, uni_session *session);

/* After a change of `weights`, `shapes` or `left_out`. */
void uni_shooting_weigh(uni_shooting *self);

/* Integrates every segment at the point. `*finite` is false if any did not get to its end. */
uni_status uni_shoot(uni_shooting *self, bool *finite);

typedef struct uni_condense_kernels {
    void (*condense)(uni_shooting *self);
} uni_condense_kernels;

UNI_DECLARE_PER_ISA(uni_condense_kernels, uni_condensing);

/* False unless its results are finite. */
bool uni_condense(uni_shooting *self);

static inline double uni_shooting_mean_square(const uni_shooting *self)
{
    return self->reduced / (double)uni_max(self->used, 1);
}

/* From now on only the first so many segments count. */
static inline void uni_shooting_limit(uni_shooting *self, size_t count)
{
    self->count = count;
    self->blocks = uni_divide_up(count, self->walk.path.lanes);
}

static inline bool uni_shooting_begins_piece(const uni_shooting *self, size_t segment)
{
    return self->segments[segment].first == self->segments[segment].piece->first;
}

/* After the best change of the nodes: an output's error in each row, NaN where it is missing. */
void uni_shooting_residuals(const uni_shooting *self, size_t output, double *residuals);
void uni_shooting_errors(const uni_shooting *self, uni_errors *errors);

/* Cancelled, or out of time and with a result to show. */
static inline bool uni_shooting_is_interrupted(const uni_shooting *self)
{
    return self->session->interrupt == UNI_STOP_CANCELLED ||
           (self->session->interrupt != UNI_STOP_NONE && self->session->has_result);
}

#endif
