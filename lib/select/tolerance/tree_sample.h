/* The true steps that a tree's cells learn from. */
#ifndef UNI_SELECT_TOLERANCE_TREE_SAMPLE_H
#define UNI_SELECT_TOLERANCE_TREE_SAMPLE_H

#include "select/tolerance/cell.h"

/* The region's own steps, their successors, and some along paths of so many steps, which stay
 * within the range of time. The sample lives in the pool. */
uni_status uni_tree_sample_init(uni_tree_sample *sample, uni_pool *pool,
                                const uni_reference *reference, uni_session *session,
                                uni_true_steps own, size_t horizon, uni_range time);

#endif
