/* Following the log with a block of lanes, each on rows of its own: their inputs, delays included,
 * their outputs and their steps. The columns of a state or an output are its value, its slopes in
 * the state at which the lane began, and its slopes in the unknowns. */
#ifndef UNI_SELECT_CONSTANTS_WALK_H
#define UNI_SELECT_CONSTANTS_WALK_H

#include "select/constants/problem.h"
#include "select/constants/sensitivities.h"

/* The rows of one lane, within a piece. */
typedef struct uni_stretch {
    size_t first, end;
    const uni_piece *piece;
} uni_stretch;

typedef struct uni_walk {
    const uni_constants_problem *problem;
    uni_sensitivities path;
    const uni_sensitivity_kernels *kernels;
    uni_callback output_lines;
    uni_chain_rule g; /* of the `output` lines, if any is measured */
    double *g_values;

    size_t feed_count, link_count;
    struct uni_feed *feeds;
    struct uni_delay_link *links;
    double *constants, *delay_registers, *jump;
    size_t patience; /* the most attempts in a step of the usual length */

    const uni_stretch *stretches[UNI_MOST_SHOT_LANES];
    size_t offset; /* of the present row in each */
    size_t rows[UNI_MOST_SHOT_LANES];
    uni_lane_values t, left;
} uni_walk;

/* The walk must not be moved afterwards. */
uni_status uni_walk_init(uni_walk *walk, uni_pool *pool, const uni_constants_problem *problem,
                         size_t lanes);

/* False if a delay comes to a negative time. */
bool uni_walk_set_unknowns(uni_walk *walk, const double *values);

/* Puts the lanes at the first rows of these stretches; any further ones repeat the last. Each
 * lane's slopes in its own state become the identity, and the caller writes its state. */
void uni_walk_begin(uni_walk *walk, size_t count, const uni_stretch *stretches);

static inline double *uni_walk_state(const uni_walk *walk, size_t state, size_t column)
{
    return walk->path.y + (state * walk->path.columns + column) * walk->path.lanes;
}

/* The columns of each output at the present rows, as a block. */
uni_status uni_walk_measure(uni_walk *walk, double *outputs);

/* On to the next rows. A lane stays at the end of its stretch, or at the last row of its piece. */
uni_status uni_walk_step(uni_walk *walk, bool *reached);

#endif
