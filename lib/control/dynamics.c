#include "control/dynamics.h"

#include "kernel/isa.h"

static void set_identity(size_t rows, size_t columns, size_t lanes, double *block)
{
    for (size_t i = 0; i < rows; i++)
        uni_fill(lanes, 1, block + (i * columns + i) * lanes);
}

uni_status uni_dynamics_init(uni_dynamics *dynamics, uni_pool *pool, const uni_model *model,
                             size_t points)
{
    const size_t lanes = points == 1 ? 1 : uni_round_up(points, UNI_LANE_GROUP);
    const size_t size = model->states + model->signals.inputs;
    *dynamics = (uni_dynamics){
        .states = model->states,
        .inputs = model->signals.inputs,
        .outputs = model->signals.outputs,
        .lanes = lanes,
        .dt = model->dt,
        .direct = model->outputs_lead_state,
        .seeds = UNI_TAKE(pool, double, (size * size * lanes)),
        .step_jacobian = UNI_TAKE(pool, double, (model->states * size * lanes)),
        .output_jacobian = UNI_TAKE(pool, double, (model->signals.outputs * size * lanes)),
    };
    UNI_TRY(pool->status);
    const uni_frame_needs needs = {.directions = size};
    UNI_TRY(uni_frame_init(&dynamics->step, pool, &model->programs[UNI_ROLE_STEP], lanes, needs));
    UNI_TRY(
        uni_frame_init(&dynamics->output, pool, &model->programs[UNI_ROLE_OUTPUT], lanes, needs));
    uni_fill(lanes, model->dt, dynamics->step.step);
    uni_fill(lanes, model->dt, dynamics->output.step);
    set_identity(size, size, lanes, dynamics->seeds);
    if (dynamics->direct)
        set_identity(dynamics->outputs, size, lanes, dynamics->output_jacobian);
    return UNI_OK;
}

/* Spare lanes repeat the last point. */
static void load(const uni_dynamics *dynamics, uni_frame *frame, double t, size_t count,
                 const double *x, const double *u)
{
    const size_t lanes = dynamics->lanes, size = dynamics->states + dynamics->inputs;
    for (size_t lane = 0; lane < lanes; lane++) {
        const size_t k = uni_min(lane, count - 1);
        frame->time[lane] = t + (double)k * dynamics->dt;
        for (size_t i = 0; i < dynamics->states; i++)
            frame->state[i * lanes + lane] = x[k * size + i];
        for (size_t j = 0; j < dynamics->inputs; j++)
            frame->input[j * lanes + lane] = frame->next_input[j * lanes + lane] = u[k * size + j];
    }
}

static uni_tangent all_directions(const uni_dynamics *dynamics, double *jacobian)
{
    const size_t size = dynamics->states + dynamics->inputs;
    const double *input = dynamics->seeds + dynamics->states * size * dynamics->lanes;
    return (uni_tangent){.directions = size,
                         .state = dynamics->seeds,
                         .input = input,
                         .next_input = input,
                         .results = jacobian};
}

uni_status uni_dynamics_linearise_step(uni_dynamics *dynamics, double t, size_t count,
                                       const double *x, const double *u)
{
    const uni_tangent tangent = all_directions(dynamics, dynamics->step_jacobian);
    load(dynamics, &dynamics->step, t, count, x, u);
    return uni_frame_tangent(&dynamics->step, &tangent);
}

uni_status uni_dynamics_linearise_output(uni_dynamics *dynamics, double t, size_t count,
                                         const double *z)
{
    if (dynamics->direct)
        return UNI_OK;
    const uni_tangent tangent = all_directions(dynamics, dynamics->output_jacobian);
    load(dynamics, &dynamics->output, t, count, z, z + dynamics->states);
    return uni_frame_tangent(&dynamics->output, &tangent);
}

uni_status uni_dynamics_step(uni_dynamics *dynamics, double t, const double *x, const double *u,
                             const double *drift, double *x_next)
{
    load(dynamics, &dynamics->step, t, 1, x, u);
    UNI_TRY(uni_frame_run(&dynamics->step));
    for (size_t i = 0; i < dynamics->states; i++)
        x_next[i] = dynamics->step.results[i] + (drift ? drift[i] : 0);
    return UNI_OK;
}

uni_status uni_dynamics_output(uni_dynamics *dynamics, double t, const double *z,
                               const double *bias, double *y)
{
    const double *values = z;
    if (!dynamics->direct) {
        load(dynamics, &dynamics->output, t, 1, z, z + dynamics->states);
        UNI_TRY(uni_frame_run(&dynamics->output));
        values = dynamics->output.results;
    }
    for (size_t i = 0; i < dynamics->outputs; i++)
        y[i] = values[i] + (bias ? bias[i] : 0);
    return UNI_OK;
}

static bool lane_is_finite(const uni_dynamics *dynamics, size_t entries, size_t lane)
{
    bool finite = true;
    for (size_t i = 0; i < entries; i++)
        finite &= isfinite(dynamics->step_jacobian[i * dynamics->lanes + lane]) != 0;
    return finite;
}

static void copy_if_nonfinite(uni_dynamics *dynamics, size_t from, size_t to)
{
    const size_t entries = dynamics->states * (dynamics->states + dynamics->inputs);
    double *block = dynamics->step_jacobian;
    if (!lane_is_finite(dynamics, entries, to))
        for (size_t i = 0; i < entries; i++)
            block[i * dynamics->lanes + to] = block[i * dynamics->lanes + from];
}

void uni_dynamics_replace_nonfinite(uni_dynamics *dynamics)
{
    for (size_t lane = 1; lane < dynamics->lanes; lane++)
        copy_if_nonfinite(dynamics, lane - 1, lane);
    for (size_t lane = dynamics->lanes - 1; lane > 0; lane--)
        copy_if_nonfinite(dynamics, lane, lane - 1);
}
