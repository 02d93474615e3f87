#include "control/core/layout.h"

static double *take_numbers(uni_arena *arena, size_t count)
{
    double *first = arena->numbers ? arena->numbers + arena->number_count : NULL;
    arena->number_count += uni_round_up(count, arena->alignment);
    return first;
}

static void *take_bytes(uni_arena *arena, size_t count)
{
    unsigned char *first = arena->bytes ? arena->bytes + arena->byte_count : NULL;
    arena->byte_count += count;
    return first;
}

void uni_disturbance_observer_lay_out(uni_disturbance_observer *estimate,
                                      const uni_dynamics *dynamics, uni_arena *arena)
{
    estimate->dynamics = dynamics;
    estimate->z = take_numbers(arena, uni_size_of(dynamics));
    estimate->drift = take_numbers(arena, dynamics->states);
    estimate->bias = take_numbers(arena, dynamics->outputs);
    estimate->y = take_numbers(arena, dynamics->outputs);
}

static void lay_out_riccati(uni_riccati *riccati, const uni_mpc_host *host, size_t horizon,
                            size_t rows, uni_arena *arena)
{
    const uni_dynamics *dynamics = host->dynamics;
    riccati->dynamics = dynamics;
    riccati->is_disturbance = host->tuning->is_disturbance;
    riccati->sweep = host->sweep;
    riccati->jacobians =
        take_numbers(arena, uni_jacobian_rows(dynamics) * dynamics->width * horizon);
    riccati->curvature = take_numbers(arena, rows * horizon);
    riccati->slope = take_numbers(arena, rows * horizon);
    riccati->changes = take_numbers(arena, rows * horizon);
    riccati->steps = take_numbers(arena, uni_size_of(dynamics) * (horizon + 1));
    riccati->gains = take_numbers(arena, dynamics->inputs * dynamics->width * horizon);
    riccati->offsets = take_numbers(arena, dynamics->inputs * horizon);
}

static void lay_out_target(uni_mpc *mpc, const uni_mpc_host *host, uni_arena *arena)
{
    const uni_dynamics *dynamics = host->dynamics;
    const size_t size = uni_size_of(dynamics);
    uni_target *target = &mpc->target;
    target->response = &host->tuning->response;
    target->problem = &mpc->problem;
    target->z = take_numbers(arena, size);
    target->y = take_numbers(arena, dynamics->outputs);
    target->jacobians = take_numbers(arena, uni_jacobian_rows(dynamics) * dynamics->width);
    target->moving = take_bytes(arena, dynamics->outputs * sizeof(bool));
    target->triangle = take_numbers(arena, (size + 1) * size);
    target->row = take_numbers(arena, size + 1);
    target->step = take_numbers(arena, size);
    target->defect = take_numbers(arena, dynamics->states);
    target->fixed = take_bytes(arena, size * sizeof(bool));
    target->terminal = take_numbers(arena, size * size);
    lay_out_riccati(&target->tail, host, 1, uni_first_zone_row(dynamics), arena);
    target->tail.cost_to_go = take_numbers(arena, size * size);
    target->tail.scratch = take_numbers(arena, UNI_RICCATI_SCRATCH(size, dynamics->width));
}

static void lay_out_planner(uni_mpc *mpc, const uni_mpc_host *host, uni_arena *arena)
{
    const size_t horizon = host->tuning->longest_horizon, cells = host->tuning->rows * horizon;
    const size_t size = uni_size_of(host->dynamics);
    uni_planner *planner = &mpc->planner;
    planner->problem = planner->qp.problem = &mpc->problem;
    uni_plan *const plans[] = {&planner->plan, &planner->candidate, &planner->kept};
    for (size_t slot = 0; slot < 3; slot++) {
        double *z = take_numbers(arena, size * (horizon + 1)), *values = take_numbers(arena, cells);
        for (size_t i = 0; i < 3; i++)
            if (plans[i]->slot == slot) {
                plans[i]->z = z;
                plans[i]->values = values;
            }
    }
    planner->terminal_slope = take_numbers(arena, size);
    planner->deviation = take_numbers(arena, size);
    lay_out_riccati(&planner->qp.riccati, host, horizon, host->tuning->rows, arena);
    planner->qp.riccati.sides = take_bytes(arena, cells * sizeof(uni_side));
    planner->qp.riccati.scratch = mpc->target.tail.scratch;
    planner->qp.barriers = (uni_barrier *)take_numbers(
        arena, host->tuning->bounds * horizon * (sizeof(uni_barrier) / sizeof(double)));
}

void uni_mpc_lay_out(uni_mpc *mpc, const uni_mpc_host *host, uni_arena *arena)
{
    const uni_dynamics *dynamics = host->dynamics;
    const uni_tuning *tuning = mpc->tuning = host->tuning;
    mpc->reference = take_numbers(arena, dynamics->outputs * tuning->horizon);
    mpc->disturbances = take_numbers(arena, dynamics->inputs * tuning->horizon);
    mpc->applied = take_numbers(arena, dynamics->inputs);
    mpc->measured = take_numbers(arena, dynamics->outputs);
    mpc->near = take_numbers(arena, uni_size_of(dynamics));
    mpc->setpoint = take_numbers(arena, dynamics->outputs);
    mpc->prices = take_numbers(arena, dynamics->inputs);
    mpc->weights = take_numbers(arena, tuning->rows);
    mpc->estimate.filter = host->filter;
    uni_disturbance_observer_lay_out(&mpc->estimate, dynamics, arena);
    lay_out_target(mpc, host, arena);
    lay_out_planner(mpc, host, arena);

    uni_control_problem *problem = &mpc->problem;
    problem->dynamics = dynamics;
    problem->start = take_numbers(arena, uni_size_of(dynamics));
    problem->drift = mpc->estimate.drift;
    problem->bias = mpc->estimate.bias;
    problem->is_disturbance = tuning->is_disturbance;
    problem->limits = host->limits;
    problem->weights = take_numbers(arena, 3 * tuning->rows);
    problem->references = take_numbers(arena, tuning->rows * tuning->longest_horizon);
    problem->prices = mpc->prices;
    problem->centre = mpc->target.z;
}
