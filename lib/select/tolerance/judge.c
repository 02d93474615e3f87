#include "select/tolerance/judge.h"

#include "flow/advance.h"

enum {
    PATHS = 128
};

uni_status uni_flow_judge_init(uni_flow_judge *judge, uni_pool *pool,
                               const uni_reference *reference, uni_session *session,
                               uni_true_steps held_out, size_t horizon)
{
    const size_t paths = uni_min(PATHS, held_out.count);
    *judge = (uni_flow_judge){reference, held_out, paths, horizon,
                              uni_true_steps_take(pool, reference->problem, paths * horizon)};
    UNI_TRY(pool->status);
    return uni_reference_follow(reference, session, paths, held_out.points, horizon, judge->truth);
}

/* A path counts for as long as its truth lasts. */
static uni_status run_freely(const uni_flow_judge *judge, uni_flow_workspace *workspace,
                             double *points, double *free_run)
{
    const uni_flow_problem *problem = judge->reference->problem;
    const size_t n = problem->states, d = uni_flow_arguments(problem);
    double squares[PATHS] = {0};
    const double *truth = judge->truth.ends;
    uni_copy(d * judge->paths, judge->steps.points, points);
    for (size_t step = 0; step < judge->horizon; step++) {
        UNI_TRY(uni_flow_advance(workspace, judge->reference->dt, judge->paths,
                                 uni_points_in(problem, points), points, NULL));
        for (size_t p = 1; problem->timed && p <= judge->paths; p++)
            points[p * d - 1] += judge->reference->dt;
        for (size_t p = 0; p < judge->paths; p++, truth += n)
            squares[p] +=
                isnan(*truth) ? 0 : pow(uni_flow_error(problem, points + p * d, truth), 2);
    }
    uni_sort(judge->paths, squares);
    *free_run = sqrt(squares[judge->paths * 3 / 4] / (double)judge->horizon);
    return UNI_OK;
}

uni_status uni_judge_flow(const uni_flow_judge *judge, const uni_flow *form, uni_flow_score *score)
{
    const uni_flow_problem *problem = judge->reference->problem;
    const size_t d = uni_flow_arguments(problem), count = judge->steps.count;
    UNI_OWNED(uni_flow) flow = NULL;
    UNI_SCOPED_POOL(pool);
    uni_flow_workspace workspace;
    UNI_TRY(uni_flow_create(&flow, form));
    double *errors = UNI_TAKE(&pool, double, (1 + d) * count);
    UNI_TRY(uni_flow_workspace_init(&workspace, &pool, flow, count));
    double *points = memcpy(errors + count, judge->steps.points, d * count * sizeof *points);
    UNI_TRY(uni_flow_advance(&workspace, flow->dt, count, uni_points_in(problem, points), points,
                             NULL));
    for (size_t p = 0; p < count; p++)
        errors[p] =
            uni_flow_error(problem, points + p * d, judge->steps.ends + p * problem->states);
    uni_sort(count, errors);
    *score = (uni_flow_score){.rms = sqrt(uni_dot(count, errors, errors) / (double)count),
                              .worst_thousandth = errors[count - 1 - count / 1000],
                              .fallback_work = workspace.solver_work / (double)count};
    return run_freely(judge, &workspace, points, &score->free_run);
}
