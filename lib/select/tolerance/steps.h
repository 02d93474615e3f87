/* Points with the ends of their true steps. */
#ifndef UNI_SELECT_TOLERANCE_STEPS_H
#define UNI_SELECT_TOLERANCE_STEPS_H

#include "flow/solver/solver.h"
#include "optimise/session.h"

typedef struct uni_true_steps {
    size_t count;
    double *points; /* arguments x count */
    double *ends;   /* states x count */
} uni_true_steps;

/* What gives true ends: the reference solver, with a workspace for each worker of a team. */
typedef struct uni_reference {
    const uni_flow_problem *problem;
    double dt;
    uni_solver_workspace **workspaces;
} uni_reference;

uni_status uni_reference_init(uni_reference *reference, uni_pool *pool,
                              const uni_flow_problem *problem, double dt, size_t workers);

/* Writes the ends of the points, or NaN where there is none, and adds to the counted `work`. */
uni_status uni_reference_solve(const uni_reference *reference, size_t worker, uni_true_steps steps,
                               double *work);

/* The same across the session's threads and ranks. Points without an end are then left out. */
uni_status uni_reference_solve_all(const uni_reference *reference, uni_session *session,
                                   uni_true_steps *steps);

/* Writes `horizon` successive steps from each of `paths` points, under their own inputs: step k of
 * path p is number k * paths + p. A path that fails goes on as NaN. */
uni_status uni_reference_follow(const uni_reference *reference, uni_session *session, size_t paths,
                                const double *starts, size_t horizon, uni_true_steps steps);

/* The pool is for the caller to check. */
static inline uni_true_steps uni_true_steps_take(uni_pool *pool, const uni_flow_problem *problem,
                                                 size_t count)
{
    const size_t d = uni_flow_arguments(problem), n = problem->states;
    double *points = UNI_TAKE(pool, double, d *count), *ends = UNI_TAKE(pool, double, n *count);
    return (uni_true_steps){count, points, ends};
}

static inline uni_true_steps uni_true_steps_part(const uni_flow_problem *problem,
                                                 uni_true_steps steps, size_t first, size_t count)
{
    return (uni_true_steps){count, steps.points + first * uni_flow_arguments(problem),
                            steps.ends + first * problem->states};
}

#endif
