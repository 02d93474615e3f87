/* One model in the search: a proposal, trained in instalments on all of a log but one fold. */
#ifndef UNI_SELECT_LOGS_CANDIDATE_H
#define UNI_SELECT_LOGS_CANDIDATE_H

#include "select/logs/proposal.h"

typedef struct uni_fold {
    uni_row_ranges training;
    /* Unless NULL, it marks the other rows. Multiple shooting then runs on through them, for on
     * short pieces with free starts an unstable model fits as well as any. */
    const bool *held_out;
} uni_fold;

/* Weights that share a prior: inside the features, and on them, of each approximator. */
enum {
    UNI_WEIGHT_GROUPS = 4
};

/* Errors are mean squares, of outputs scaled to unit variance. Work is in seconds of a nominal
 * core: it is counted, and never timed. */
typedef struct uni_candidate {
    const uni_fold *fold;
    uni_proposal proposal;
    uni_random random;

    uni_pool pool;
    uni_model *model;  /* NULL until it is started; it has no dead time, as its log is delayed */
    bool *linear_only; /* of each argument of the dynamics: only their linear part reads it */

    /* Where the first state of each window is estimated: the core state at each row. Else NULL. */
    double *track;
    uni_scale *start_scales; /* the mean and the deviation of each of those states */
    double *jump_scales;     /* its deviation, given the others */
    bool past_linear_start;  /* with latent states: it has its own approximators by now */

    /* How far training has come. A stage is the training over one horizon. */
    size_t steps, last_steps; /* the horizon, now and in the end; 0: one-step prediction errors */
    size_t iterations, stage_iterations;
    double damping;
    double precisions[UNI_WEIGHT_GROUPS]; /* inverse variances of the priors */
    double *weights;                      /* of each output's error */
    double *correlations;                 /* of its successive errors, if they are whitened */
    double *noise;                        /* each output's change in error from row to row */
    double fit;                           /* the training error */
    double work;
    bool finished;
} uni_candidate;

/* The limits of one instalment of training. */
typedef struct uni_candidate_budget {
    size_t iterations;
    double work; /* of the candidate, its earlier instalments included */
    size_t rows;
    uni_team *team; /* its poll may end the work at any point, with UNI_ERR_CANCELLED */
    /* Asked every few iterations, for an orderly end; or NULL. */
    bool (*interrupted)(void *context);
    void *context;
} uni_candidate_budget;

static inline bool uni_budget_is_interrupted(const uni_candidate_budget *budget)
{
    return budget->interrupted && budget->interrupted(budget->context);
}

/* Builds the model. Latent states start from a linear model, which is trained here. */
uni_status uni_candidate_start(uni_candidate *candidate, const uni_candidate_budget *budget);

/* Goes on from where the last instalment ended, over an ever longer horizon. */
uni_status uni_candidate_train(uni_candidate *candidate, const uni_candidate_budget *budget);

/* Starts the child as the parent's model, with the one further state, or else the further units,
 * that the child's proposal has. */
bool uni_candidate_may_grow(const uni_candidate *candidate, const uni_proposal *larger);
uni_status uni_candidate_grow(uni_candidate *child, const uni_candidate *parent);

/* The mean of these candidates as a model of the user's log, dead times and all. Its observer is
 * set from the training errors. */
uni_status uni_candidates_join(uni_model **model, size_t count,
                               const uni_candidate *const *candidates, const uni_prepared_log *log);

void uni_candidate_release(uni_candidate *candidate);

/* The work of one iteration, for each row. */
double uni_candidate_row_cost(const uni_candidate *candidate);

/* Extends the track to all rows, after training on at most so many. */
uni_status uni_candidate_extend_track(uni_candidate *candidate, size_t most_rows, uni_team *team);

/* The rest is shared by the files candidate_*.c. */

/* Fills candidate->linear_only, for the proposal's scheme. */
uni_status uni_candidate_mark_linear_arguments(uni_candidate *candidate, const uni_scheme *scheme);

/* Freezes the weights that the proposal leaves out or fixes. */
void uni_candidate_restrict(const uni_candidate *candidate, const uni_scheme *scheme);

/* A new track of zeros, for so many states. */
uni_status uni_candidate_clear_track(uni_candidate *candidate, size_t core);

/* Replaces the candidate's model, and begins its training anew. */
uni_status uni_candidate_set_model(uni_candidate *candidate, const uni_scheme *scheme);

/* The rows that its windows cover. */
static inline uni_row_ranges uni_candidate_rows(const uni_candidate *candidate)
{
    return candidate->fold->held_out ? candidate->proposal.log->stretches
                                     : candidate->fold->training;
}

/* Windows for training over this horizon, on about so many of the fold's rows. */
uni_status uni_candidate_plan(uni_horizon_plan *plan, uni_pool *pool,
                              const uni_candidate *candidate, size_t steps, size_t most_rows);

/* Trains the windows' first states alone, if they are free. */
uni_status uni_candidate_train_starts(const uni_candidate *candidate, uni_horizon *horizon,
                                      size_t iterations);

/* The weight of the prior on its first states: see uni_horizon_set_noise(). */
double uni_candidate_start_noise(const uni_candidate *candidate);

/* Takes the start and jump scales from the track, over these windows. */
uni_status uni_candidate_measure_states(uni_candidate *candidate, uni_row_ranges windows);

/* The mean and the covariance (its lower triangle) of the track, added to zeros. */
void uni_candidate_track_moments(const uni_candidate *candidate, uni_row_ranges windows,
                                 double *mean, double *covariance);

/* The precisions of the priors before any evidence. */
void uni_candidate_reset_prior(uni_candidate *candidate);

/* The penalty on each parameter, for errors of this variance of which so many are independent. */
void uni_candidate_penalties(const uni_candidate *candidate, double variance, double independent,
                             double *penalties);

/* Estimates the precisions again, from the normal matrix at the present parameters. */
uni_status uni_candidate_update_prior(uni_candidate *candidate, uni_horizon *horizon,
                                      const double *penalties);

uni_status uni_candidate_start_latent(uni_candidate *candidate, const uni_candidate_budget *budget);

#endif
