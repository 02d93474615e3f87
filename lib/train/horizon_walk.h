/* The inside of the horizon objective. Windows are the lanes of a block, and a walker takes one
 * block through its rows, with or without tangents. A task is a fixed number of blocks. */
#ifndef UNI_TRAIN_HORIZON_WALK_H
#define UNI_TRAIN_HORIZON_WALK_H

#include "scheme/frame.h"
#include "train/horizon.h"

/* What a pass over the windows takes in. */
typedef struct uni_pass {
    uni_horizon *horizon;
    const double *starts; /* core x windows, with free starts */
    size_t from, to;      /* the rows of each window that count */
    size_t parameters;    /* tangent directions: 0, or all of the model's */
    size_t directions;    /* those, and then any free starts */
} uni_pass;

typedef struct uni_walker {
    const uni_pass *pass;
    size_t first_window, window_count, rows; /* of the block in hand */
    uni_frame start, step, output, correct;

    /* Blocks, at the row in hand. The state is in output.state. */
    double *weights; /* of each output; 0 where it does not count */
    double *errors;  /* weighted */
    double *state_tangent, *spare_tangent, *output_tangent, *measured_tangent;

    double *jacobian; /* rows of [J r] that wait to be summed: (directions + 1) x lanes x slots */
    size_t slots_used;
    double *borders;           /* of each lane: [J r]' [J_start r] */
    double *matrix, *gradient; /* of the task in hand */
    double *path;              /* states x lanes x rows, for the adjoint */
} uni_walker;

struct uni_horizon {
    uni_pool pool;
    uni_model *model;
    const uni_data *data;
    uni_horizon_plan plan;
    uni_team *team;

    size_t free; /* unknowns in the start of a window */
    size_t lanes, slots, longest, values;
    size_t blocks, blocks_per_task, tasks;
    uni_walker *walkers;
    double *window_costs, *spare_costs;
    double noise;

    /* The starts at `theta`, where the latest normal equations were built, and at the latest
     * trial, which are starts + own_steps - gains (trial - theta) + bends. */
    double *theta, *starts, *trial_theta, *trial_starts;
    bool linearised;
    double *own_steps, *bends; /* free x windows */
    double *gains;             /* free x parameters x windows */
    double *factors;           /* of J_start' J_start: free x free x windows */
    double *probes[2];         /* outputs x the data's rows, for second differences */
};

uni_status uni_walker_init(uni_walker *walker, uni_horizon *horizon);

/* Takes up a block. Then visit its rows 0, 1, ..., walker->rows - 1 in turn. */
uni_status uni_walk_begin(uni_walker *walker, const uni_pass *pass, size_t block);
uni_status uni_walk_to(uni_walker *walker, size_t k);

/* The row of the data that a lane is at. A lane past its end stays at its last row. */
size_t uni_walk_row(const uni_walker *walker, size_t lane, size_t k);
bool uni_walk_counts(const uni_walker *walker, size_t lane, size_t k);

/* Fills all of a frame's arguments at row k but the state. */
void uni_walk_load(const uni_walker *walker, uni_frame *frame, size_t k);

/* The pass that scores the windows from these starts, and the blocks of one of its tasks. */
uni_pass uni_scoring_pass(uni_horizon *horizon, const double *starts);
size_t uni_task_end(const uni_horizon *horizon, size_t task);

/* Each window's sum of squared errors, with the pull on its start if `pulled`. The other arguments
 * are as in uni_horizon_score(). */
uni_status uni_horizon_run(const uni_pass *pass, bool pulled, double *window_costs, double *outputs,
                           double *track);

/* The weight of the squared distance of start variable i from its centre. */
double uni_start_pull(const uni_horizon *horizon, size_t i);

/* Sums J'J (unless `matrix` is NULL) and J'r over tasks [first_task, end_task), not yet divided by
 * the number of values. Fills window_costs and, with free starts, eliminates them. */
uni_status uni_horizon_accumulate(const uni_pass *pass, size_t first_task, size_t end_task,
                                  double *matrix, double *gradient);

/* uni_objective's curvature(), for free starts. */
uni_status uni_horizon_curvature(void *context, const double *theta, const double *velocity,
                                 double *projected);

/* starts -= scale * gains * change, for each window. */
void uni_horizon_follow(const uni_horizon *horizon, double scale, const double *change,
                        double *starts);

#endif
