/* The inside of the horizon objective, whose terms horizon.h defines. Windows are the SIMD lanes of
 * a block. A rollout simulates one block row by row, with or without forward sensitivities
 * (tangents). A thread's task is a fixed number of blocks. */
#ifndef UNI_TRAIN_HORIZON_ROLLOUT_H
#define UNI_TRAIN_HORIZON_ROLLOUT_H

#include "base/numbers.h"
#include "interpreter/frame.h"
#include "kernel/isa.h"
#include "train/horizon.h"

#include <math.h>

/* One pass over all windows. */
typedef struct uni_horizon_pass {
    uni_horizon *horizon;
    const double *starts; /* core x windows, with free starts */
    size_t from, to;      /* the rows of each window that are scored */
    size_t parameters;    /* tangent directions: 0, or all of the model's */
    size_t directions;    /* those, and then any free starts */
} uni_horizon_pass;

/* The window in one lane. */
typedef struct uni_rollout_lane {
    size_t first; /* its first row in the data, from which the others are counted */
    size_t last;
    size_t from, to; /* the rows that are scored */
    size_t link;     /* the row at which the next window starts; SIZE_MAX if they are not linked */
} uni_rollout_lane;

typedef struct uni_rollout {
    const uni_horizon_pass *pass;
    size_t first_window, window_count, rows; /* of the block in hand */
    uni_rollout_lane lanes[UNI_LANE_GROUP];
    uni_frame start, step, output, correct;

    /* Blocks, at the row in hand. The state is in output.state. */
    double *weights;                        /* of each output; 0 where it does not count */
    double *errors;                         /* weighted */
    double *errors_before, *tangent_before; /* for correlations: unweighted, or NaN */
    double *state_tangent, *spare_tangent, *output_tangent, *measured_tangent;

    double *jacobian; /* rows of [J r] that wait to be summed: (directions + 1) x lanes x slots */
    size_t slots_used;
    double *residuals;         /* their last entries */
    double *matrix, *gradient; /* of the task in hand */
    double *path;              /* states x lanes x rows, for the adjoint */
} uni_rollout;

struct uni_horizon {
    uni_pool pool;
    uni_model *model;
    const uni_data *data;
    uni_horizon_plan plan;
    uni_team *team;

    size_t free;            /* unknowns in the start of a window */
    size_t lanes;           /* windows in a block */
    size_t slots;           /* rows of the Jacobian that a lane queues for one rank update */
    size_t longest, values; /* the rows of the longest window, and the scored values of all */
    size_t blocks, blocks_per_task, tasks;
    uni_rollout *rollouts; /* one for each thread */
    double *window_costs;  /* at `theta` */
    double *trial_costs;
    double noise; /* see uni_horizon_set_noise() */
    bool *linked; /* whether each window, and one more, is linked to the one before */

    /* The point of the latest normal equations, if `linearised`, and the latest trial. */
    double *theta, *starts, *trial_theta, *trial_starts;
    bool linearised;
    double *change; /* trial_theta - theta */
    double *prior_slopes;

    /* These have `free` entries or columns for each window. */
    double *start_steps;   /* the Gauss-Newton step of the starts, with the parameters held */
    double *accelerations; /* the starts' part of the geodesic acceleration */
    double *ends;          /* the trial's states at the links */
    double *corrections, *corrected_jumps; /* see uni_horizon_correct_starts() */
    double *borders;                       /* [J r]' J_start */
    double *links;                         /* [J r]' of the link to the next window */
    double *band, *eliminated;             /* L and [Y y] of horizon_schur.c */

    /* Outputs and ends on either side of `theta`, for their second difference. */
    double *probed_outputs[2], *probed_ends[2];
};

uni_status uni_rollout_init(uni_rollout *rollout, uni_horizon *horizon);

/* Starts a block. Then advance to its rows 0, 1, ..., rollout->rows - 1 in turn. */
uni_status uni_rollout_begin(uni_rollout *rollout, const uni_horizon_pass *pass, size_t block);
uni_status uni_rollout_advance(uni_rollout *rollout, size_t k);

/* The row of the data that a lane is at. A lane past its end stays at its last row. */
static inline size_t uni_rollout_row(const uni_rollout *rollout, size_t lane, size_t k)
{
    const uni_rollout_lane *at = &rollout->lanes[lane];
    return at->first + (k < at->last ? k : at->last);
}

static inline bool uni_rollout_scores(const uni_rollout *rollout, size_t lane, size_t k)
{
    return k >= rollout->lanes[lane].from && k < rollout->lanes[lane].to;
}

/* Whether the lane has reached the first row of the window that follows its own. */
static inline bool uni_rollout_at_link(const uni_rollout *rollout, size_t lane, size_t k)
{
    return k == rollout->lanes[lane].link;
}

/* Fills all of a frame's arguments at row k but the state. */
void uni_rollout_load(const uni_rollout *rollout, uni_frame *frame, size_t k);

/* Whether the window is linked to the one before it. */
static inline bool uni_is_linked(const uni_horizon *horizon, size_t window)
{
    return horizon->linked[window];
}

static inline double uni_link_weight(const uni_horizon *horizon, size_t i)
{
    return sqrt(horizon->plan.stiffness) / horizon->plan.jump_scales[i];
}

/* The weighted jump of state i at a lane's link. */
static inline double uni_link_error(const uni_rollout *rollout, size_t lane, size_t i)
{
    const uni_horizon *horizon = rollout->pass->horizon;
    const double next =
        rollout->pass->starts[(rollout->first_window + lane + 1) * horizon->free + i];
    return uni_link_weight(horizon, i) * (rollout->output.state[i * horizon->lanes + lane] - next);
}

/* The weight of start variable i in the prior, and the cost of a window under that prior. */
static inline double uni_start_prior_weight(const uni_horizon *horizon, size_t i)
{
    return horizon->noise / pow(horizon->plan.start_scales[i].spread, 2);
}
double uni_start_prior_cost(const uni_horizon_pass *pass, size_t window);

/* The pass that scores the windows from these starts. */
static inline uni_horizon_pass uni_scoring_pass(uni_horizon *horizon, const double *starts)
{
    return (uni_horizon_pass){
        .horizon = horizon, .starts = starts, .from = horizon->plan.warmup, .to = SIZE_MAX};
}

/* The block after the last of a task. */
static inline size_t uni_task_end(const uni_horizon *horizon, size_t task)
{
    return uni_min((task + 1) * horizon->blocks_per_task, horizon->blocks);
}

typedef struct uni_run_results {
    double *costs;            /* of each window */
    bool errors_only;         /* without its link and the prior on its start */
    double *outputs, *states; /* as in uni_horizon_score() */
    double *ends;             /* free x windows: the states at the links; or NULL */
} uni_run_results;

/* Simulates all windows, without derivatives. */
uni_status uni_horizon_run(const uni_horizon_pass *pass, uni_run_results to);

/* Sums J'J (unless `matrix` is NULL) and J'r for the parameters over tasks [first_task, end_task),
 * not yet divided by the number of values. Fills window_costs, borders and links. */
uni_status uni_horizon_accumulate(const uni_horizon_pass *pass, size_t first_task, size_t end_task,
                                  double *matrix, double *gradient);

/* Then takes the starts out of those sums, and finds the steps that they would take alone. */
void uni_horizon_eliminate(const uni_horizon_pass *pass, double *matrix, double *gradient);

/* How the starts move with this change in the parameters. */
void uni_horizon_follow(const uni_horizon *horizon, const double *change, double *start_change);

/* The same elimination for another right-hand side. The starts' part becomes their own step. */
void uni_horizon_reduce(const uni_horizon *horizon, double *of_starts, double *of_parameters);

/* A second-order correction (Nocedal and Wright, 2006, section 15.6). After a run from the trial
 * starts, with the parameters changed (or NULL) since the pass that was linearised, it finds the
 * change in the starts that best removes the jumps which the linearisation did not predict, less
 * those in `corrected_jumps`. Returns the sum of their squares. */
double uni_horizon_correct_starts(const uni_horizon_pass *pass, const double *change,
                                  double *start_change);

/* uni_objective's curvature(), for free starts. */
uni_status uni_horizon_curvature(void *context, const double *theta, const double *velocity,
                                 double *projected);

#endif
