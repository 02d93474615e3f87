/* What one call of uni_learn() or uni_train() is to learn, and the defaults that complete it. */
#ifndef UNI_SELECT_SYSTEMS_TASK_H
#define UNI_SELECT_SYSTEMS_TASK_H

#include "data/system.h"
#include "train/residual.h"

typedef struct uni_learning_task {
    uni_session *session;
    uni_pool *pool;           /* lasts as long as the call */
    const uni_system *system; /* either this, */
    const uni_data *data;     /* or this */
    double dt;                /* 0 for samples of f; negative for a backward model */
    uni_range steps;          /* of |dt|, where the step is an argument of the dynamics */
    uni_range uneven_steps;   /* those of the data, unless they are all equal */
    double step_count;        /* in the data */
    bool is_dense;            /* a sparse polynomial has failed: few inputs at a time will not do */
    double from, to;          /* its share of the progress of the call */

    /* Set by uni_task_resolve(). */
    uni_structure structure; /* with a method and a family; its size may still be open */
    uni_residual residual;   /* of the last stage of training */
    uni_scheme scheme;       /* the structure's, without approximators */
} uni_learning_task;

/* Completes the structure and chooses the residual. Refuses an option that cannot apply, with the
 * reason and the alternative. */
uni_status uni_task_resolve(uni_learning_task *task, const uni_structure *fixed);

static inline const uni_family_operations *uni_task_family(const uni_learning_task *task)
{
    return uni_family_find(task->structure.architecture.family);
}

#endif
