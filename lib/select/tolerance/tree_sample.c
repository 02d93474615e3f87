#include "select/tolerance/tree_sample.h"

enum {
    OWN_PER_PATH = 64,
    MOST_PATHS = 512
};

static const double FIRST_PATH_WEIGHT = 4;

static void append(const uni_flow_problem *problem, uni_true_steps *steps, uni_true_steps added)
{
    const uni_true_steps room = uni_true_steps_part(problem, *steps, steps->count, added.count);
    uni_copy(added.count * uni_flow_arguments(problem), added.points, room.points);
    uni_copy(added.count * problem->states, added.ends, room.ends);
    steps->count += added.count;
}

/* The end of a step is a likely start of another, if it lies within the starts' bounding box. This
 * doubles the points of a fast transient, which has few. */
static uni_status add_successors(const uni_reference *reference, uni_session *session,
                                 uni_range *box, uni_true_steps *all)
{
    const uni_flow_problem *problem = reference->problem;
    const size_t n = problem->states, d = uni_flow_arguments(problem);
    for (size_t i = 0; i < d; i++)
        box[i] = UNI_NO_RANGE;
    for (size_t i = 0; i < d * all->count; i++)
        uni_range_include(&box[i % d], all->points[i]);
    uni_true_steps added = uni_true_steps_part(problem, *all, all->count, 0);
    for (size_t p = 0; p < all->count; p++) {
        double *point = added.points + added.count * d;
        uni_copy(d, all->points + p * d, point);
        uni_copy(n, all->ends + p * n, point);
        point[d - 1] += problem->timed ? reference->dt : 0;
        bool inside = true;
        for (size_t i = 0; i < d; i++)
            inside &= uni_range_holds(box[i], point[i]);
        added.count += inside;
    }
    UNI_TRY(uni_reference_solve_all(reference, session, &added));
    all->count += added.count;
    return UNI_OK;
}

/* A path is sampled after 1, 2, 4, 7, 11, ... steps. */
static size_t next_instant(size_t k)
{
    return k + k / 2 + 1;
}

uni_status uni_tree_sample_init(uni_tree_sample *sample, uni_pool *pool,
                                const uni_reference *reference, uni_session *session,
                                uni_true_steps own, size_t horizon, uni_range time)
{
    const uni_flow_problem *problem = reference->problem;
    const size_t d = uni_flow_arguments(problem),
                 paths = uni_min(own.count / OWN_PER_PATH + 1, MOST_PATHS);
    size_t most = 2 * own.count;
    for (size_t k = 1; k < horizon; k = next_instant(k))
        most += paths;
    UNI_SCOPED_POOL(work);
    const uni_true_steps along = uni_true_steps_take(&work, problem, paths * horizon);
    uni_range *box = UNI_TAKE(&work, uni_range, d);
    uni_true_steps all = uni_true_steps_take(pool, problem, most);
    UNI_TRY(work.status);
    UNI_TRY(pool->status);
    all.count = 0;
    append(problem, &all, own);
    UNI_TRY(add_successors(reference, session, box, &all));

    const size_t first_on_path = all.count;
    UNI_TRY(uni_reference_follow(reference, session, paths, own.points, horizon, along));
    for (size_t k = 1; k < horizon; k = next_instant(k))
        for (size_t p = k * paths; p < (k + 1) * paths; p++) {
            const uni_true_steps step = uni_true_steps_part(problem, along, p, 1);
            if (uni_all_finite(problem->states, step.ends) &&
                (!problem->timed || uni_range_holds(time, step.points[d - 1])))
                append(problem, &all, step);
        }
    *sample = (uni_tree_sample){all, first_on_path, .path_weight = FIRST_PATH_WEIGHT};
    return UNI_OK;
}
