#include "control/loop_model.h"

#include "estimate/observer.h"

/* A path is linearised in parts, whose tangents stay in the cache. */
enum {
    MOST_LANES = 32,
    TANGENT_BYTES = 128 * 1024
};

/* The Kalman filter */

uni_status uni_loop_observer_create(uni_observer **observer, const uni_model *model)
{
    const double least_drift = 0.5;
    UNI_TRY(uni_observer_create(observer, model));
    if (model->uncertainty.noise && model->uncertainty.drift < least_drift)
        return uni_observer_set_drift(*observer, least_drift);
    return UNI_OK;
}

uni_status uni_loop_observer_update(uni_observer *observer, double t, const double *y,
                                    const double *applied)
{
    const double most_jitter = 0.25, dt = observer->model->dt;
    const double steps = (t - observer->t) / dt;
    if (observer->started && round(steps) >= 1 && fabs(steps - round(steps)) <= most_jitter)
        observer->t = t - round(steps) * dt;
    return uni_observer_update_held(observer, t, y, applied);
}

static bool succeeded(uni_loop_model *self, uni_status status)
{
    if (status != UNI_OK)
        self->fault = status;
    return status == UNI_OK;
}

const double *uni_loop_model_filter(const uni_disturbance_observer *estimate, double t,
                                    const double *y, const double *applied)
{
    const uni_dynamics *dynamics = estimate->dynamics;
    uni_loop_model *self = dynamics->context;
    uni_observer *observer = self->observer;
    if (!estimate->started)
        uni_observer_reset(observer);
    if (estimate->start != UNI_START_UNKNOWN &&
        !succeeded(self, uni_observer_set_state(observer, t, dynamics->states, estimate->z, NULL,
                                                dynamics->inputs, applied)))
        return NULL;
    for (size_t i = 0; estimate->start == UNI_START_GIVEN && i < observer->model->member_count;
         i++) {
        const uni_filter *filter = &observer->filters[i];
        uni_fill(filter->size * filter->size, 0, filter->covariance);
    }
    return succeeded(self, uni_loop_observer_update(observer, t, y, applied))
               ? uni_observer_state(observer)
               : NULL;
}

/* F and H */

/* Spare lanes repeat the last point. */
static void load(const uni_dynamics *dynamics, uni_frame *frame, double t, size_t count,
                 const double *x, const double *u)
{
    const size_t lanes = frame->lanes, size = uni_size_of(dynamics);
    for (size_t lane = 0; lane < lanes; lane++) {
        const size_t k = uni_min(lane, count - 1);
        frame->time[lane] = t + (double)k * dynamics->dt;
        for (size_t i = 0; i < dynamics->states; i++)
            frame->state[i * lanes + lane] = x[k * size + i];
        for (size_t j = 0; j < dynamics->inputs; j++)
            frame->input[j * lanes + lane] = frame->next_input[j * lanes + lane] = u[k * size + j];
    }
}

static void step(void *context, double t, const double *x, const double *u, double *x_next)
{
    uni_loop_model *self = context;
    uni_frame *frame = &self->point.step;
    load(&self->dynamics, frame, t, 1, x, u);
    if (succeeded(self, uni_schedule_step(&self->schedule, frame)))
        uni_copy_few(self->dynamics.states, frame->state, x_next);
    else
        uni_fill(self->dynamics.states, NAN, x_next);
}

static void output(void *context, double t, const double *z, double *y)
{
    uni_loop_model *self = context;
    uni_frame *frame = &self->point.output;
    load(&self->dynamics, frame, t, 1, z, z + self->dynamics.states);
    if (succeeded(self, uni_frame_run(frame)))
        uni_copy_few(self->dynamics.outputs, frame->results, y);
    else
        uni_fill(self->dynamics.outputs, NAN, y);
}

static void linearise(uni_loop_model *self, bool of_step, double t, size_t count, const double *x,
                      const double *u, double *jacobians)
{
    const uni_dynamics *dynamics = &self->dynamics;
    uni_loop_frames *frames = count == 1 ? &self->point : &self->path;
    uni_frame *frame = of_step ? &frames->step : &frames->output;
    const size_t size = uni_size_of(dynamics), lanes = frame->lanes, width = dynamics->width;
    const size_t rows = of_step ? dynamics->computed : dynamics->outputs;
    const size_t stride = uni_jacobian_rows(dynamics) * width;
    const double *input = frames->seeds + dynamics->states * size * lanes;
    const uni_tangent tangent = {.directions = size,
                                 .state = frames->seeds,
                                 .input = input,
                                 .next_input = input,
                                 .results = self->tangents};
    for (size_t first = 0; first < count; first += lanes) {
        const size_t part = uni_min(lanes, count - first);
        load(dynamics, frame, t + (double)first * dynamics->dt, part, x + first * size,
             u + first * size);
        if (!succeeded(self, uni_frame_tangent(frame, &tangent)))
            uni_fill(rows * size * lanes, NAN, self->tangents);
        for (size_t i = 0; i < rows; i++) {
            const double *block = self->tangents + i * size * lanes;
            double *row = jacobians + first * stride + i * width;
            if (lanes > 1 && width % UNI_LANE_GROUP == 0)
                self->kernels->gather(size, lanes, block, part, stride, row);
            else
                for (size_t j = 0; j < size; j++)
                    for (size_t k = 0; k < part; k++)
                        row[k * stride + j] = block[j * lanes + k];
        }
    }
}

static void linearise_step(void *context, double t, size_t count, const double *x, const double *u,
                           double *jacobians)
{
    linearise(context, true, t, count, x, u, jacobians);
}

static void linearise_output(void *context, double t, size_t count, const double *z,
                             double *jacobians)
{
    uni_loop_model *self = context;
    linearise(self, false, t, count, z, z + self->dynamics.states, jacobians);
}

/* Setting up */

/* The entry of (x, u) that result i of a step copies; their number if it is a constant, and
 * SIZE_MAX if it is computed. Inputs are held, so the next input is the input. */
static size_t source_of_result(const uni_program *step, size_t i)
{
    const uni_instruction *sums = &step->instructions[step->instruction_count - 1];
    const size_t count = sums->bounds[i + 1] - sums->bounds[i];
    const uni_term *term = sums->terms + sums->bounds[i];
    if (count == 0 || (count == 1 && term->source < UNI_REGISTER_STATE))
        return step->states + step->inputs;
    if (count > 1 || term->weight != 1 || term->step_weight != 0 ||
        term->source >= step->measured_register)
        return SIZE_MAX;
    return term->source - UNI_REGISTER_STATE -
           (term->source >= step->next_input_register ? step->inputs : 0);
}

/* Sets `computed` and `sources`, and chooses the sweep and the width to go with them. */
static void find_structure(uni_loop_model *self, const uni_program *step, size_t *sources)
{
    uni_dynamics *dynamics = &self->dynamics;
    dynamics->sources = sources;
    dynamics->computed = 1;
    for (size_t i = 0; i < dynamics->states; i++) {
        sources[i] = source_of_result(step, i);
        if (sources[i] == SIZE_MAX)
            dynamics->computed = i + 1;
        sources[i] = uni_min(sources[i], uni_size_of(dynamics));
    }
    self->sweep = UNI_FOR_THIS_CPU(uni_small_sweeps)->find(dynamics->states, dynamics->inputs);
    dynamics->width = uni_size_of(dynamics);
    if (self->sweep) {
        dynamics->computed = dynamics->states;
    } else {
        self->sweep = self->kernels->sweep;
        dynamics->width = uni_round_up(dynamics->width, UNI_LANE_GROUP);
    }
}

static uni_status make_frames(uni_loop_model *self, uni_loop_frames *frames, uni_pool *pool,
                              size_t lanes)
{
    const uni_model *model = self->observer->model;
    const size_t size = uni_size_of(&self->dynamics);
    const uni_frame_needs needs = {.directions = size};
    frames->seeds = UNI_TAKE(pool, double, (size * size * lanes));
    self->tangents =
        UNI_TAKE(pool, double, (uni_max(model->states, model->signals.outputs) * size * lanes));
    UNI_TRY(uni_frame_init(&frames->step, pool, &model->programs[UNI_ROLE_STEP], lanes, needs));
    UNI_TRY(uni_frame_init(&frames->output, pool, &model->programs[UNI_ROLE_OUTPUT], lanes, needs));
    uni_fill(lanes, model->dt, frames->step.step);
    uni_fill(lanes, model->dt, frames->output.step);
    for (size_t i = 0; i < size; i++)
        uni_fill(lanes, 1, frames->seeds + (i * size + i) * lanes);
    return UNI_OK;
}

uni_status uni_loop_model_init(uni_loop_model *self, uni_pool *pool, const uni_model *model)
{
    self->dynamics = (uni_dynamics){.states = model->states,
                                    .inputs = model->signals.inputs,
                                    .outputs = model->signals.outputs,
                                    .dt = model->dt,
                                    .direct = model->outputs_lead_state,
                                    .context = self,
                                    .step = step,
                                    .output = output,
                                    .linearise_step = linearise_step,
                                    .linearise_output = linearise_output};
    self->kernels = UNI_FOR_THIS_CPU(uni_wide_sweep);
    size_t *sources = UNI_TAKE(pool, size_t, model->states);
    double *turns = UNI_TAKE(pool, double, model->signals.outputs);
    UNI_TRY(pool->status);
    for (size_t k = 0; k < model->signals.outputs; k++)
        turns[k] = uni_turn_of(&model->signals, k);
    self->dynamics.turns = turns;
    find_structure(self, &model->programs[UNI_ROLE_STEP], sources);
    UNI_TRY(uni_loop_observer_create(&self->observer, model));
    UNI_TRY(make_frames(self, &self->point, pool, 1));
    return uni_schedule_init(&self->schedule, pool, &model->programs[UNI_ROLE_STEP]);
}

uni_status uni_loop_model_reserve(uni_loop_model *self, uni_pool *pool, size_t horizon)
{
    const size_t bytes =
        self->point.step.program->register_count * uni_size_of(&self->dynamics) * sizeof(double);
    const size_t most = uni_max(uni_min(TANGENT_BYTES / bytes, MOST_LANES) / UNI_LANE_GROUP, 1);
    const size_t groups = uni_divide_up(horizon, UNI_LANE_GROUP);
    const size_t parts = uni_divide_up(groups, most);
    return make_frames(self, &self->path, pool, uni_divide_up(groups, parts) * UNI_LANE_GROUP);
}

void uni_loop_model_free(uni_loop_model *self)
{
    uni_observer_free(self->observer);
}
