#include "control/riccati.h"

uni_status uni_riccati_init(uni_riccati *problem, uni_pool *pool, const uni_dynamics *dynamics,
                            size_t horizon, const bool *is_disturbance)
{
    const size_t size = dynamics->states + dynamics->inputs;
    const size_t cells = uni_most_rows(dynamics) * horizon;
    *problem = (uni_riccati){
        .dynamics = dynamics,
        .horizon = horizon,
        .rows = uni_first_state_row(dynamics),
        .is_disturbance = is_disturbance,
        .curvature = UNI_TAKE(pool, double, cells),
        .slope = UNI_TAKE(pool, double, cells),
        .changes = UNI_TAKE(pool, double, cells),
        .steps = UNI_TAKE(pool, double, (horizon + 1) * size),
        .gains = UNI_TAKE(pool, double, (size + 1) * dynamics->inputs * horizon),
        .cost_to_go = UNI_TAKE(pool, double, (size * size)),
        .scratch = UNI_TAKE(pool, double, UNI_RICCATI_SCRATCH(size)),
        .kernels = UNI_FOR_THIS_CPU(uni_riccati_kernels),
    };
    return pool->status;
}

/* Whatever is not finite, anywhere, reaches the last step through one sweep or the other. */
bool uni_riccati_solve(uni_riccati *problem)
{
    const size_t size = problem->dynamics->states + problem->dynamics->inputs;
    problem->kernels->solve(problem);
    return uni_all_finite(size, problem->steps + problem->horizon * size);
}
