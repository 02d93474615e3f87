#include "select/tolerance/steps.h"

#include "select/ranks.h"

enum {
    AT_ONCE = 512,
    PATHS_AT_ONCE = 64
};

uni_status uni_reference_init(uni_reference *reference, uni_pool *pool,
                              const uni_flow_problem *problem, double dt, size_t workers)
{
    *reference = (uni_reference){problem, dt, UNI_TAKE(pool, uni_solver_workspace *, workers)};
    UNI_TRY(pool->status);
    const uni_batch_solver *solver = NULL;
    UNI_TRY(uni_batch_solver_create(&solver, pool, problem, uni_reference_settings(problem)));
    for (size_t w = 0; w < workers; w++)
        UNI_TRY(uni_solver_workspace_create(&reference->workspaces[w], pool, solver));
    return UNI_OK;
}

uni_status uni_reference_solve(const uni_reference *reference, size_t worker, uni_true_steps steps,
                               double *work)
{
    const uni_flow_problem *problem = reference->problem;
    uni_fill(steps.count * problem->states, NAN, steps.ends);
    for (size_t first = 0; first < steps.count; first += AT_ONCE) {
        const uni_true_steps part =
            uni_true_steps_part(problem, steps, first, uni_min(AT_ONCE, steps.count - first));
        unsigned char failed[AT_ONCE] = {0};
        uni_solver_batch batch = {.from = uni_points_in(problem, part.points),
                                  .count = part.count,
                                  .to = part.ends,
                                  .ldto = problem->states,
                                  .failed = failed};
        UNI_TRY(uni_solver_advance(reference->workspaces[worker], reference->dt, &batch));
        *work += batch.work;
    }
    return UNI_OK;
}

typedef struct solving {
    const uni_reference *reference;
    uni_true_steps steps;
    const uni_session *session;
} solving;

static uni_status solve_part(void *context, size_t task, size_t worker)
{
    const solving *job = context;
    if (!uni_rank_has_task(job->session, task))
        return UNI_OK;
    const size_t first = task * AT_ONCE, count = uni_min(AT_ONCE, job->steps.count - first);
    return uni_reference_solve(
        job->reference, worker,
        uni_true_steps_part(job->reference->problem, job->steps, first, count), &(double){0});
}

uni_status uni_reference_solve_all(const uni_reference *reference, uni_session *session,
                                   uni_true_steps *steps)
{
    const size_t n = reference->problem->states, d = uni_flow_arguments(reference->problem);
    uni_fill(n * steps->count, 0, steps->ends);
    UNI_TRY(uni_team_run(session->team, uni_divide_up(steps->count, AT_ONCE), solve_part, NULL,
                         &(solving){reference, *steps, session}));
    UNI_TRY(uni_session_sum(session, n * steps->count, steps->ends));
    size_t kept = 0;
    for (size_t p = 0; p < steps->count; p++)
        if (uni_all_finite(n, steps->ends + p * n)) {
            uni_copy(d, steps->points + p * d, steps->points + kept * d);
            uni_copy(n, steps->ends + p * n, steps->ends + kept++ * n);
        }
    steps->count = kept;
    return UNI_OK;
}

typedef struct following {
    const uni_reference *reference;
    size_t paths, horizon;
    const double *starts;
    uni_true_steps steps;
    const uni_session *session;
} following;

static uni_status follow_part(void *context, size_t task, size_t worker)
{
    const following *job = context;
    const uni_flow_problem *problem = job->reference->problem;
    const size_t n = problem->states, d = uni_flow_arguments(problem);
    const size_t first = task * PATHS_AT_ONCE, count = uni_min(PATHS_AT_ONCE, job->paths - first);
    if (!uni_rank_has_task(job->session, task))
        return UNI_OK;
    uni_copy(count * d, job->starts + first * d, job->steps.points + first * d);
    for (size_t k = 0; k < job->horizon; k++) {
        const uni_true_steps part =
            uni_true_steps_part(problem, job->steps, k * job->paths + first, count);
        UNI_TRY(uni_team_poll(job->session->team));
        UNI_TRY(uni_reference_solve(job->reference, worker, part, &(double){0}));
        for (size_t p = 0; k + 1 < job->horizon && p < count; p++) {
            double *next = part.points + (job->paths + p) * d;
            uni_copy(d, part.points + p * d, next);
            uni_copy(n, part.ends + p * n, next);
            next[d - 1] += problem->timed ? job->reference->dt : 0;
        }
    }
    return UNI_OK;
}

uni_status uni_reference_follow(const uni_reference *reference, uni_session *session, size_t paths,
                                const double *starts, size_t horizon, uni_true_steps steps)
{
    const size_t n = reference->problem->states, d = uni_flow_arguments(reference->problem);
    uni_fill(d * paths * horizon, 0, steps.points);
    uni_fill(n * paths * horizon, 0, steps.ends);
    UNI_TRY(uni_team_run(session->team, uni_divide_up(paths, PATHS_AT_ONCE), follow_part, NULL,
                         &(following){reference, paths, horizon, starts, steps, session}));
    UNI_TRY(uni_session_sum(session, d * paths * horizon, steps.points));
    return uni_session_sum(session, n * paths * horizon, steps.ends);
}
