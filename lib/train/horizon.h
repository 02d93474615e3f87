/* The error of a model over windows of many steps, as an objective.
 *
 * A window starts from its measured rows, or from a free start: a core state that is an unknown of
 * the same least-squares problem. The optimiser never sees those unknowns. They are eliminated from
 * the normal equations by a Schur complement, and follow the parameters at every trial.
 *
 * Successive windows may be linked, by a penalty on the jump from the end of one to the start of
 * the next. This is multiple shooting (Bock and Plitt, 1984), and tends to one long free run as the
 * penalty grows. */
#ifndef UNI_TRAIN_HORIZON_H
#define UNI_TRAIN_HORIZON_H

#include "model/model.h"
#include "optimise/objective.h"
#include "train/row_ranges.h"

typedef struct uni_horizon_plan {
    uni_row_ranges windows;
    const double *weights; /* of each output's error */
    bool uneven;           /* steps are as the stamps say, rather than the model's */

    /* The first rows of a window, which set its state and are not scored. From measured rows it is
     * at least 1. With free starts, 0 means that all rows do both. */
    size_t warmup;
    bool corrected;       /* every row is then corrected by its measurement: the prediction error */
    const bool *held_out; /* for each row of the data, whether it is not scored; or NULL */

    /* Unless NULL, each output's errors are a first-order autoregression with this coefficient, and
     * the residuals are its innovations (Prais and Winsten, 1954). Only with free starts, and
     * without geodesic acceleration. */
    const double *correlations;

    /* Above 0, a weighted error beyond this costs only in proportion (Huber, 1964). */
    double robust_limit;

    /* Unless NULL, one more residual of the model's parameters, whose square is added to the mean.
     * It writes the entries of `gradient`, unless that is NULL, that are not zero. */
    double (*prior)(void *context, double *gradient);
    void *prior_context;

    /* Free starts: a first guess of the core state at each row of the data, or else NULL. The
     * windows' scored rows must then not overlap. `start_scales`, if given, are the mean and the
     * spread of a Gaussian prior on each start: see uni_horizon_set_noise(). */
    const double *start_guesses;
    const uni_scale *start_scales;

    /* Above 0, a window with a free start is linked to the next if that begins where it ends, at
     * the cost stiffness * (jump / jump_scales)^2 for each state. Only the first start of a chain
     * of linked windows has the prior. The windows must be in order, and have no warm-up. */
    double stiffness;
    const double *jump_scales;

    /* Levenberg damping of the linked starts, per row of a window, as a multiple of the prior's
     * weight. Without it, steps wander among the equivalent bases of the latent states. */
    double start_damping;
} uni_horizon_plan;

static inline bool uni_is_held_out(const uni_horizon_plan *plan, size_t row)
{
    return plan->held_out && plan->held_out[row];
}

typedef struct uni_horizon uni_horizon;

/* For an assembled model of one member, whose parameters the objective sets. The model, the data,
 * the team and what the plan points to must outlive it. Free starts take memory in proportion to
 * windows times parameters, so callers bound the number of windows. */
uni_status uni_horizon_create(uni_horizon **horizon, uni_model *model, const uni_data *data,
                              const uni_horizon_plan *plan, uni_team *team);
void uni_horizon_free(uni_horizon *horizon);
UNI_OWNABLE(uni_horizon);

/* Its cost is the mean square of the weighted errors. It has no validate(). */
uni_objective uni_horizon_objective(uni_horizon *horizon);

/* The same with the parameters held, for a goal with `projections`: each is a Gauss-Newton step of
 * the free starts. */
uni_objective uni_horizon_start_objective(uni_horizon *horizon);

/* After an optimiser: leaves the model and the starts at `theta`, its last accepted point. */
void uni_horizon_adopt(uni_horizon *horizon, const double *theta);

/* Sets the weight of the prior: a start costs variance * ((start - mean) / spread)^2. */
void uni_horizon_set_noise(uni_horizon *horizon, double variance);

/* Takes the free starts from the plan's guesses again. */
void uni_horizon_restart(uni_horizon *horizon);

/* The mean square of the weighted errors at the model's parameters; infinite if a window diverges.
 * `outputs` (outputs x the data's rows) gets the model's on the scored rows, and `states` its core
 * states there; either may be NULL. */
uni_status uni_horizon_score(uni_horizon *horizon, double *error, double *outputs, double *states);

/* The objective's cost at the model's parameters: also the links' jumps and the starts' prior. */
uni_status uni_horizon_cost(uni_horizon *horizon, double *cost);

/* Sets the plan's robust_limit anew. */
void uni_horizon_set_robust_limit(uni_horizon *horizon, double limit);

/* The number of measured values that are scored. */
size_t uni_horizon_values(const uni_horizon *horizon);

/* The horizon to train over after one of `steps`, on the way to `last`. A short one has few local
 * minima, and its fit is a good start for a longer one. */
static inline size_t uni_longer_horizon(size_t steps, size_t last)
{
    const size_t longer = 4 * steps;
    return 2 * longer > last ? last : longer;
}

#endif
