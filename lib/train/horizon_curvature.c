/* J' r_vv, for geodesic acceleration: r_vv by a second difference of whole runs, and the product
 * by one adjoint sweep. Both cost a few runs, whatever the number of parameters. */
#include "train/horizon_walk.h"

#include "base/numbers.h"
#include "kernel/blas.h"
#include "kernel/cholesky.h"

/* The second difference is over this share of the step, as Transtrum and Sethna advise. */
static const double PROBE = 0.1;

typedef struct sweep {
    uni_pass pass;
    double *projected;
} sweep;

/* The outputs at theta + distance * velocity. */
static uni_status probe(uni_horizon *horizon, const double *velocity, double distance,
                        double *outputs)
{
    for (size_t p = 0; p < horizon->model->parameter_count; p++)
        horizon->trial_theta[p] = horizon->theta[p] + distance * velocity[p];
    uni_model_set_parameters(horizon->model, horizon->trial_theta);
    uni_copy(horizon->free * horizon->plan.windows.count, horizon->starts, horizon->trial_starts);
    uni_horizon_follow(horizon, distance, velocity, horizon->trial_starts);
    const uni_pass pass = uni_scoring_pass(horizon, horizon->trial_starts);
    return uni_horizon_run(&pass, false, horizon->spare_costs, outputs, NULL);
}

/* Keeps the block's states, and leaves its weighted r_vv in the first probe. */
static uni_status go_forward(uni_walker *walker)
{
    const uni_horizon *horizon = walker->pass->horizon;
    const size_t lanes = horizon->lanes, outputs = horizon->data->signals.outputs;
    const size_t size = horizon->model->states * lanes;
    for (size_t k = 0; k < walker->rows; k++) {
        UNI_TRY(uni_walk_to(walker, k));
        uni_copy(size, walker->output.state, walker->path + k * size);
        for (size_t lane = 0; lane < lanes; lane++) {
            const size_t at = uni_walk_row(walker, lane, k) * outputs;
            for (size_t i = 0; i < outputs && uni_walk_counts(walker, lane, k); i++) {
                const double weight = walker->weights[i * lanes + lane] / PROBE;
                const double middle = walker->output.results[i * lanes + lane];
                double *ahead = &horizon->probes[0][at + i];
                *ahead = weight * weight * (*ahead - 2 * middle + horizon->probes[1][at + i]);
            }
        }
    }
    return UNI_OK;
}

static uni_status pull_back(uni_walker *walker, uni_frame *frame, size_t k, const double *results,
                            double *state)
{
    const size_t size = frame->program->states * frame->lanes;
    uni_walk_load(walker, frame, k);
    uni_copy(size, walker->path + k * size, frame->state);
    UNI_TRY(uni_frame_record(frame));
    return uni_frame_adjoint(
        frame, &(uni_adjoint){.results = results, .state = state, .gradient = walker->gradient});
}

/* Leaves the derivatives with respect to the starts in walker->state_tangent. */
static uni_status go_backward(uni_walker *walker)
{
    const uni_horizon *horizon = walker->pass->horizon;
    const size_t lanes = horizon->lanes, outputs = horizon->data->signals.outputs;
    const size_t size = horizon->model->states * lanes;
    double *state_bar = walker->state_tangent, *through_output = walker->spare_tangent;
    uni_fill(size, 0, state_bar);
    for (size_t k = walker->rows; k-- > 0;) {
        if (k + 1 < walker->rows)
            UNI_TRY(pull_back(walker, &walker->step, k, state_bar, state_bar));
        for (size_t lane = 0; lane < lanes; lane++) {
            const double *seed = horizon->probes[0] + uni_walk_row(walker, lane, k) * outputs;
            const bool counts = uni_walk_counts(walker, lane, k);
            for (size_t i = 0; i < outputs; i++)
                walker->errors[i * lanes + lane] = counts ? seed[i] : 0;
        }
        UNI_TRY(pull_back(walker, &walker->output, k, walker->errors, through_output));
        for (size_t i = 0; i < size; i++)
            state_bar[i] += through_output[i];
    }
    return UNI_OK;
}

/* The same elimination as in the gradient; the start's own share of the acceleration is kept for
 * the trial that follows. */
static void eliminate_starts(uni_walker *walker)
{
    const uni_horizon *horizon = walker->pass->horizon;
    const size_t free = horizon->free, parameters = horizon->model->parameter_count;
    for (size_t lane = 0; lane < walker->window_count; lane++) {
        const size_t window = walker->first_window + lane;
        double *bend = horizon->bends + window * free;
        for (size_t i = 0; i < free; i++)
            bend[i] = -walker->state_tangent[i * horizon->lanes + lane] / 2;
        uni_gemv('T', free, parameters, 2, horizon->gains + window * free * parameters, free, bend,
                 1, walker->gradient);
        uni_cholesky_solve(free, horizon->factors + window * free * free, free, 1, bend, free);
    }
}

static uni_status sweep_task(void *context, size_t task, size_t worker)
{
    const sweep *self = context;
    const uni_horizon *horizon = self->pass.horizon;
    uni_walker *walker = &horizon->walkers[worker];
    uni_fill(horizon->model->parameter_count, 0, walker->gradient);
    for (size_t block = task * horizon->blocks_per_task; block < uni_task_end(horizon, task);
         block++) {
        UNI_TRY(uni_walk_begin(walker, &self->pass, block));
        UNI_TRY(go_forward(walker));
        UNI_TRY(go_backward(walker));
        eliminate_starts(walker);
    }
    return UNI_OK;
}

static uni_status merge_task(void *context, size_t task, size_t worker)
{
    (void)task;
    const sweep *self = context;
    const uni_horizon *horizon = self->pass.horizon;
    for (size_t p = 0; p < horizon->model->parameter_count; p++)
        self->projected[p] += horizon->walkers[worker].gradient[p] / (double)horizon->values;
    return UNI_OK;
}

uni_status uni_horizon_curvature(void *context, const double *theta, const double *velocity,
                                 double *projected)
{
    uni_horizon *horizon = context;
    UNI_TRY(probe(horizon, velocity, PROBE, horizon->probes[0]));
    UNI_TRY(probe(horizon, velocity, -PROBE, horizon->probes[1]));
    uni_model_set_parameters(horizon->model, theta);
    uni_fill(horizon->model->parameter_count, 0, projected);
    sweep self = {uni_scoring_pass(horizon, horizon->starts), projected};
    return uni_team_run(horizon->team, horizon->tasks, sweep_task, merge_task, &self);
}
