#include "select/tolerance/shared_region.h"

#include "base/limits.h"
#include "base/random.h"
#include "select/ranks.h"

enum {
    MOST_GATHERED = 200000
};

static uni_status check_same_system(const uni_system *system, uni_session *session)
{
    const uni_signals *signals = &system->signals;
    const char *message = "the ranks differ in their system; give all the same, with its ranges";
    const double shape[] = {(double)signals->outputs, (double)signals->inputs, system->span,
                            signals->time.low, signals->time.high};
    UNI_TRY(uni_ranks_check_alike(session, UNI_COUNT(shape), shape, message));
    return uni_ranks_check_alike(session, 2 * (signals->outputs + signals->inputs),
                                 (const double *)signals->ranges, message);
}

static uni_status check_same_tolerances(const uni_system *system, uni_session *session)
{
    double absolute[UNI_MAX_CHANNELS] = {0};
    UNI_TRY(uni_apply_absolute_tolerances(absolute, &system->signals, session->options));
    return uni_ranks_check_alike(
        session, system->signals.outputs, absolute,
        "the ranks differ in their absolute tolerances; give all the same options");
}

/* The layout of the points of those ranks that have any. */
static uni_status agree_on_layout(uni_tolerance_options *all, uni_session *session)
{
    const double own[] = {(double)all->states, (double)all->inputs, all->timed};
    uni_range seen[UNI_COUNT(own)];
    for (size_t i = 0; i < UNI_COUNT(own); i++)
        seen[i] = all->count > 0 ? (uni_range){own[i], own[i]} : UNI_NO_RANGE;
    UNI_TRY(uni_ranks_unite(session, UNI_COUNT(seen), seen));
    for (size_t i = 0; i < UNI_COUNT(seen); i++)
        UNI_REQUIRE(seen[i].low >= seen[i].high,
                    "the ranks' states differ in their size, or in having inputs or times");
    if (seen->low == seen->high) {
        all->states = (size_t)seen[0].low;
        all->inputs = (size_t)seen[1].low;
        all->timed = seen[2].low > 0;
    }
    return UNI_OK;
}

/* Of the first so many ranks, if none brings more than `quota`. */
static size_t count_within(size_t ranks, const double *counts, size_t quota)
{
    size_t sum = 0;
    for (size_t r = 0; r < ranks; r++)
        sum += uni_min((size_t)counts[r], quota);
    return sum;
}

/* The largest that stays within the limit, by bisection. Ranks with few states then keep them all.
 */
static size_t find_quota(size_t ranks, const double *counts)
{
    size_t low = 1, high = MOST_GATHERED + 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(count_within(ranks, counts, middle) <= MOST_GATHERED ? &low : &high) = middle;
    }
    return low;
}

/* One point at random from each of `kept` equal stretches: a stride could fall in step with the
 * host's grid. */
static void thin(const uni_tolerance_options *own, size_t width, size_t kept, double *points)
{
    uni_random random = uni_random_stream(0, 0);
    for (size_t k = 0; k < kept; k++) {
        const size_t first = (size_t)((uint64_t)k * own->count / kept),
                     next = (size_t)((uint64_t)(k + 1) * own->count / kept);
        uni_copy(width, own->points + (first + uni_random_below(&random, next - first)) * width,
                 points + k * width);
    }
}

static uni_status gather_states(uni_tolerance_options *all, uni_pool *pool, uni_session *session)
{
    const uni_tolerance_options *own = &session->options->tolerance;
    const size_t rank = session->options->rank, ranks = session->options->ranks;
    UNI_TRY(agree_on_layout(all, session));
    double *counts = UNI_TAKE(pool, double, ranks + 1), *given = counts + ranks;
    UNI_TRY(pool->status);
    counts[rank] = (double)own->count;
    *given = own->states > 0;
    UNI_TRY(uni_session_sum(session, ranks + 1, counts));

    const size_t quota = find_quota(ranks, counts), width = all->states + all->inputs + all->timed;
    all->count = count_within(ranks, counts, quota);
    UNI_REQUIRE(all->count > 0 || *given == 0, "no rank has any states; give each its own");
    if (all->count == 0)
        return UNI_OK;
    UNI_TRY(uni_check_memory((double)(width * sizeof(double)) * (double)all->count, "the region"));
    double *points = UNI_TAKE(pool, double, (width * all->count));
    UNI_TRY(pool->status);
    thin(own, width, uni_min(own->count, quota),
         points + count_within(rank, counts, quota) * width);
    all->points = points;
    return uni_session_sum(session, width * all->count, points);
}

/* What is computed from f may round differently on another processor. The ranks have room for the
 * same number of points. */
static uni_status adopt_first_rank(uni_region *region, uni_pool *pool, uni_session *session)
{
    uni_flow_problem *problem = &region->problem;
    uni_invariants *invariants = &problem->invariants;
    const size_t n = problem->states;
    size_t sizes[] = {region->count, region->held_out, invariants->sum_count};
    UNI_TRY(uni_ranks_broadcast(session, 0, sizes, sizeof sizes));
    double *sums = UNI_TAKE(pool, double, (n * sizes[2]));
    UNI_TRY(pool->status);
    uni_copy(n * uni_min(sizes[2], invariants->sum_count), invariants->sums, sums);
    region->count = sizes[0];
    region->held_out = sizes[1];
    *invariants = (uni_invariants){invariants->positive, sizes[2], sums};
    const uni_array_bytes arrays[] = {
        {region->points, region->count * uni_flow_arguments(problem) * sizeof(double)},
        {region->signals.ranges, (n + problem->inputs) * sizeof(uni_range)},
        {problem->absolute, n * sizeof(double)},
        {invariants->positive, n * sizeof(bool)},
        {sums, n * sizes[2] * sizeof(double)}};
    return uni_ranks_broadcast_arrays(session, 0, UNI_COUNT(arrays), arrays);
}

uni_status uni_region_share(uni_region *region, uni_pool *pool, const uni_system *system, double dt,
                            uni_session *session)
{
    if (!session->shared)
        return uni_region_init(region, pool, system, dt, session->options);
    UNI_TRY(check_same_system(system, session));
    UNI_TRY(check_same_tolerances(system, session));
    UNI_SCOPED_POOL(work);
    uni_options all = *session->options;
    UNI_TRY(gather_states(&all.tolerance, &work, session));
    UNI_TRY(uni_region_init(region, pool, system, dt, &all));
    return adopt_first_rank(region, pool, session);
}
