/* Many trajectories at once, a block of them taking all its steps while it is in cache. */
#include "base/numbers.h"
#include "model/stepper.h"

enum {
    MOST_LANES = 128,
    BLOCK_DOUBLES = 32768 /* the working set of a block: half of a small second-level cache */
};

typedef struct batch {
    uni_stepper *stepper;
    double t0, dt;
    size_t steps, count;
    const double *y0, *u;
    size_t ldy, ldu;
    double *finals, *paths; /* one of them is NULL */
    unsigned char *outside;
} batch;

static size_t choose_lanes(const uni_model *model)
{
    size_t per_lane = 0;
    for (size_t i = 0; i < model->member_count; i++)
        if (model->members[i].dynamics)
            per_lane = uni_max(per_lane, model->members[i].dynamics->basis);
    per_lane += model->programs[UNI_ROLE_STEP].register_count;
    return uni_min(MOST_LANES, uni_round_up(BLOCK_DOUBLES / per_lane + 1, UNI_LANE_GROUP));
}

static uni_status make_workers(const uni_model *model, uni_pool *pool, size_t threads, size_t lanes,
                               uni_batch_worker **workers)
{
    *workers = UNI_TAKE(pool, uni_batch_worker, threads);
    UNI_TRY(pool->status);
    for (size_t i = 0; i < threads; i++) {
        uni_batch_worker *worker = &(*workers)[i];
        worker->distances = UNI_TAKE(pool, double, lanes);
        UNI_TRY(uni_frames_init(&worker->frames[0], pool, model, lanes, 0));
        if (model->backward)
            UNI_TRY(uni_frames_init(&worker->frames[1], pool, model->backward, lanes, 0));
    }
    return UNI_OK;
}

uni_status uni_stepper_set_threads(uni_stepper *stepper, size_t threads)
{
    UNI_REQUIRE_GIVEN(stepper);
    UNI_REQUIRE(threads >= 1 && threads <= UNI_MAX_THREADS,
                "the number of threads is %zu; it must be from 1 to %d", threads, UNI_MAX_THREADS);
    UNI_SCOPED_POOL(pool);
    uni_batch_worker *workers = NULL;
    uni_team *team = NULL;
    const size_t lanes = choose_lanes(stepper->model);
    UNI_TRY(make_workers(stepper->model, &pool, threads, lanes, &workers));
    UNI_TRY(uni_team_create(&team, threads));

    uni_team_free(stepper->team);
    const uni_pool replaced = stepper->batch_pool;
    stepper->batch_pool = pool;
    pool = replaced;
    stepper->team = team;
    stepper->workers = workers;
    stepper->batch_lanes = lanes;
    return UNI_OK;
}

/* Turns `count` columns into a block, padded with the last. */
static void load_block(size_t height, size_t count, const double *columns, size_t ld, size_t lanes,
                       double *block)
{
    for (size_t i = 0; i < height; i++)
        for (size_t p = 0; p < lanes; p++)
            block[i * lanes + p] = columns[i + uni_min(p, count - 1) * ld];
}

/* Keeps each lane's greatest distance beyond the ranges; that is never positive inside them. */
static void watch(size_t height, const uni_range *ranges, size_t lanes,
                  const double *restrict block, double *restrict distances)
{
    for (size_t i = 0; i < height; i++) {
        const uni_range range = ranges[i];
        for (size_t p = 0; range.low > -INFINITY && p < lanes; p++) {
            const double below = range.low - block[i * lanes + p];
            const double above = block[i * lanes + p] - range.high;
            const double beyond = below > above ? below : above;
            distances[p] = beyond > distances[p] ? beyond : distances[p];
        }
    }
}

static uni_status start_block(const batch *job, uni_frames *frames, size_t first, size_t count)
{
    const size_t lanes = uni_round_up(count, UNI_LANE_GROUP);
    const uni_role roles[] = {UNI_ROLE_START, UNI_ROLE_STEP, UNI_ROLE_OUTPUT};
    uni_frame *start = &frames->of[UNI_ROLE_START];
    const uni_program *program = start->program;
    for (size_t i = 0; i < UNI_COUNT(roles); i++) {
        uni_frame *frame = &frames->of[roles[i]];
        if (frame->lanes != lanes)
            uni_frame_resize(frame, lanes);
        uni_fill(lanes, job->stepper->stride.h, frame->step);
        if (program->inputs > 0) {
            load_block(program->inputs, count, job->u + first * job->ldu, job->ldu, lanes,
                       frame->input);
            uni_copy(program->inputs * lanes, frame->input, frame->next_input);
        }
    }
    uni_fill(lanes, job->t0, start->time);
    load_block(program->outputs, count, job->y0 + first * job->ldy, job->ldy, lanes,
               start->measured);
    UNI_TRY(uni_frame_run(start));
    uni_copy(program->states * lanes, start->results, frames->of[UNI_ROLE_STEP].state);
    return UNI_OK;
}

static uni_status advance_block(const batch *job, uni_frame *frame, size_t step, double *distances)
{
    const uni_stride *stride = &job->stepper->stride;
    const uni_model *model = stride->model;
    const size_t lanes = frame->lanes, inputs = model->signals.inputs;
    for (size_t done = 0; done < stride->count; done++) {
        uni_fill(lanes, job->t0 + (double)step * job->dt + (double)done * stride->h, frame->time);
        if (job->outside) {
            /* The inputs follow the state, in the registers as in the ranges. */
            watch(model->states + inputs, model->state_ranges, lanes, frame->state, distances);
            watch(1, model->state_ranges + model->states + inputs, lanes, frame->time, distances);
        }
        UNI_TRY(uni_frame_run(frame));
        uni_copy(model->states * lanes, frame->results, frame->state);
    }
    return UNI_OK;
}

static uni_status find_outputs(const batch *job, uni_frames *frames, size_t step, const double **y)
{
    const uni_model *model = job->stepper->stride.model;
    uni_frame *output = &frames->of[UNI_ROLE_OUTPUT];
    *y = frames->of[UNI_ROLE_STEP].state;
    if (model->outputs_lead_state)
        return UNI_OK;
    uni_fill(output->lanes, job->t0 + (double)step * job->dt, output->time);
    uni_copy(model->states * output->lanes, *y, output->state);
    *y = output->results;
    return uni_frame_run(output);
}

static void store_lane(size_t height, size_t lanes, const double *lane, double *column)
{
    for (size_t i = 0; i < height; i++)
        column[i] = lane[i * lanes];
}

static void finish_lane(const batch *job, uni_batch_worker *worker, size_t index, size_t lanes,
                        const double *y, double distance)
{
    const size_t outputs = job->stepper->model->signals.outputs;
    bool finite = true;
    for (size_t i = 0; i < outputs; i++)
        finite &= isfinite(y[i * lanes]) != 0;
    if (job->outside)
        job->outside[index] = !finite || distance > 0;
    if (!finite) {
        worker->diverged++;
        worker->first_diverged = uni_min(worker->first_diverged, index);
    } else if (job->finals) {
        store_lane(outputs, lanes, y, job->finals + index * job->ldy);
    }
}

static uni_status run_block(void *context, size_t block, size_t worker_index)
{
    const batch *job = context;
    const uni_stepper *stepper = job->stepper;
    uni_batch_worker *worker = &stepper->workers[worker_index];
    uni_frames *frames = &worker->frames[uni_direction_of(stepper, &stepper->stride)];
    const size_t first = block * stepper->batch_lanes, outputs = stepper->model->signals.outputs;
    const size_t count = uni_min(stepper->batch_lanes, job->count - first);
    UNI_TRY(start_block(job, frames, first, count));
    const size_t lanes = frames->of[UNI_ROLE_STEP].lanes;
    uni_fill(lanes, 0, worker->distances);

    const double *y = NULL;
    for (size_t step = 0; step <= job->steps; step++) {
        if (job->paths || step == job->steps)
            UNI_TRY(find_outputs(job, frames, step, &y));
        for (size_t p = 0; job->paths && p < count; p++)
            store_lane(outputs, lanes, y + p,
                       job->paths + ((first + p) * (job->steps + 1) + step) * outputs);
        if (step < job->steps)
            UNI_TRY(advance_block(job, &frames->of[UNI_ROLE_STEP], step, worker->distances));
    }
    for (size_t p = 0; p < count; p++)
        finish_lane(job, worker, first + p, lanes, y + p, worker->distances[p]);
    return UNI_OK;
}

static uni_status run_batch(batch *job)
{
    uni_stepper *stepper = job->stepper;
    UNI_REQUIRE_GIVEN(stepper);
    const uni_signals *signals = &stepper->model->signals;
    UNI_REQUIRE(job->y0 && (job->finals || job->paths), "the states or the paths are NULL");
    UNI_REQUIRE(job->u || signals->inputs == 0, "'u' is NULL, and the model has %zu inputs",
                signals->inputs);
    UNI_REQUIRE(job->ldy >= signals->outputs && (job->ldu == 0 || job->ldu >= signals->inputs),
                "the leading dimensions are %zu and %zu, and the model has %zu outputs and %zu "
                "inputs",
                job->ldy, job->ldu, signals->outputs, signals->inputs);
    if (stepper->feedback)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED, "a batch takes no feedback law; run its trajectories "
                                             "one by one, or step it and set 'u' in between");
    UNI_TRY(uni_stepper_plan(stepper, job->dt));
    const size_t threads = uni_team_size(stepper->team);
    for (size_t i = 0; i < threads; i++) {
        stepper->workers[i].diverged = 0;
        stepper->workers[i].first_diverged = SIZE_MAX;
    }
    UNI_TRY(uni_team_run(stepper->team, uni_divide_up(job->count, stepper->batch_lanes), run_block,
                         NULL, job));
    size_t diverged = 0, first = SIZE_MAX;
    for (size_t i = 0; i < threads; i++) {
        diverged += stepper->workers[i].diverged;
        first = uni_min(first, stepper->workers[i].first_diverged);
    }
    if (diverged > 0)
        return UNI_FAIL(UNI_ERR_DIVERGED,
                        "%zu of %zu trajectories are not finite; the first has the index %zu",
                        diverged, job->count, first);
    return UNI_OK;
}

uni_status uni_stepper_run_batch(uni_stepper *stepper, double t0, double dt, size_t steps,
                                 size_t count, double *y, size_t ldy, const double *u, size_t ldu,
                                 unsigned char *outside)
{
    return run_batch(&(batch){stepper, t0, dt, steps, count, y, u, ldy, ldu, y, NULL, outside});
}

uni_status uni_stepper_run_paths(uni_stepper *stepper, double t0, double dt, size_t steps,
                                 size_t count, const double *y0, size_t ldy, const double *u,
                                 size_t ldu, double *paths, unsigned char *outside)
{
    return run_batch(
        &(batch){stepper, t0, dt, steps, count, y0, u, ldy, ldu, NULL, paths, outside});
}
