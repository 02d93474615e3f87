/* Many trajectories at once, a block of them taking all its steps while it is in cache. */
#include "base/numbers.h"
#include "kernel/block.h"
#include "model/batch_flow.h"

enum {
    /* Not a power of two, whose rows would all compete for a few sets of the cache. */
    MOST_LANES = 96,
    LANE_STRIP = 32,      /* what the widest kernels take at once */
    BLOCK_DOUBLES = 32768 /* the working set of a block: half of a small second-level cache */
};

static size_t choose_lanes(const uni_model *model)
{
    if (uni_model_plain_flow(model))
        return uni_flow_capacity(model->members->flow);
    size_t per_lane = 0;
    for (size_t i = 0; i < model->member_count; i++)
        if (model->members[i].dynamics)
            per_lane = uni_max(per_lane, model->members[i].dynamics->basis);
    per_lane += model->programs[UNI_ROLE_STEP].register_count;
    return uni_min(MOST_LANES, uni_round_up(BLOCK_DOUBLES / per_lane + 1, LANE_STRIP));
}

static uni_status make_workers(const uni_model *model, uni_pool *pool, size_t threads, size_t lanes,
                               uni_batch_worker **workers)
{
    *workers = UNI_TAKE(pool, uni_batch_worker, threads);
    UNI_TRY(pool->status);
    for (size_t i = 0; i < threads; i++) {
        uni_batch_worker *worker = &(*workers)[i];
        if (uni_model_plain_flow(model)) {
            UNI_TRY(uni_flow_worker_init(worker, pool, model->members->flow, lanes));
            continue;
        }
        worker->distances = UNI_TAKE(pool, double, lanes);
        UNI_TRY(uni_frames_init(&worker->frames[0], pool, model, lanes, 0));
        if (model->backward)
            UNI_TRY(uni_frames_init(&worker->frames[1], pool, model->backward, lanes, 0));
    }
    return UNI_OK;
}

uni_status uni_stepper_set_threads(uni_stepper *stepper, size_t threads)
{
    UNI_MASK_TRAPS();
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

static void watch(size_t height, const uni_range *ranges, size_t lanes, const double *block,
                  double *distances)
{
    const uni_block_kernels *blocks = UNI_FOR_THIS_CPU(uni_blocks);
    for (size_t i = 0; i < height; i++)
        if (ranges[i].low > -INFINITY)
            blocks->keep_farthest(lanes, ranges[i].low, ranges[i].high, block + i * lanes,
                                  distances);
}

static void prepare_frame(const uni_batch *job, uni_frame *frame, size_t first, size_t count)
{
    const size_t lanes = uni_round_up(count, UNI_LANE_GROUP), inputs = frame->program->inputs;
    if (frame->lanes != lanes)
        uni_frame_resize(frame, lanes);
    uni_fill(lanes, job->stepper->plan.h, frame->step);
    if (inputs > 0) {
        uni_columns_to_block(inputs, count, job->u + first * job->ldu, job->ldu, lanes,
                             frame->input);
        uni_copy(inputs * lanes, frame->input, frame->next_input);
    }
}

static uni_status start_block(const uni_batch *job, uni_frames *frames, size_t first, size_t count)
{
    const uni_model *model = job->stepper->plan.model;
    const size_t outputs = model->signals.outputs;
    uni_frame *start = &frames->of[UNI_ROLE_START], *step = &frames->of[UNI_ROLE_STEP];
    const bool state_is_output = model->outputs_lead_state && model->states == outputs;
    prepare_frame(job, step, first, count);
    if (!model->outputs_lead_state)
        prepare_frame(job, &frames->of[UNI_ROLE_OUTPUT], first, count);
    if (!state_is_output)
        prepare_frame(job, start, first, count);
    uni_columns_to_block(outputs, count, job->y0 + first * job->ldy, job->ldy, step->lanes,
                         state_is_output ? step->state : start->measured);
    if (state_is_output)
        return UNI_OK;
    uni_fill(start->lanes, job->t0, start->time);
    UNI_TRY(uni_frame_run(start));
    uni_copy(model->states * start->lanes, start->results, step->state);
    return UNI_OK;
}

static uni_status advance_block(const uni_batch *job, uni_frames *frames, size_t step,
                                double *distances)
{
    uni_frame *frame = &frames->of[UNI_ROLE_STEP];
    const uni_step_plan *plan = &job->stepper->plan;
    const uni_model *model = plan->model;
    const size_t lanes = frame->lanes, inputs = model->signals.inputs;
    for (size_t done = 0; done < plan->count; done++) {
        uni_fill(lanes, job->t0 + (double)step * job->dt + (double)done * plan->h, frame->time);
        if (job->outside) {
            /* The inputs follow the state, in the registers as in the ranges. */
            watch(model->states + inputs, model->state_ranges, lanes, frame->state, distances);
            watch(1, model->state_ranges + model->states + inputs, lanes, frame->time, distances);
        }
        UNI_TRY(uni_schedule_step(&frames->schedule, frame));
    }
    return UNI_OK;
}

static uni_status find_outputs(const uni_batch *job, uni_frames *frames, size_t step,
                               const double **y)
{
    const uni_model *model = job->stepper->plan.model;
    uni_frame *output = &frames->of[UNI_ROLE_OUTPUT];
    *y = frames->of[UNI_ROLE_STEP].state;
    if (model->outputs_lead_state)
        return UNI_OK;
    uni_fill(output->lanes, job->t0 + (double)step * job->dt, output->time);
    uni_copy(model->states * output->lanes, *y, output->state);
    *y = output->results;
    return uni_frame_run(output);
}

/* Stores the lanes whose outputs y are finite, and counts the others. */
static void finish_block(const uni_batch *job, uni_batch_worker *worker, size_t first, size_t count,
                         const double *y, size_t lanes)
{
    const size_t outputs = job->stepper->model->signals.outputs;
    for (size_t p = 0; job->outside && p < count; p++)
        job->outside[first + p] = worker->distances[p] > 0;
    if (UNI_FOR_THIS_CPU(uni_blocks)->all_finite(outputs * lanes, y)) {
        if (job->finals)
            uni_block_to_columns(outputs, count, y, lanes, job->finals + first * job->ldy,
                                 job->ldy);
        return;
    }
    for (size_t p = 0; p < count; p++) {
        bool finite = true;
        for (size_t i = 0; i < outputs; i++)
            finite &= isfinite(y[i * lanes + p]) != 0;
        if (finite && job->finals)
            uni_block_to_columns(outputs, 1, y + p, lanes, job->finals + (first + p) * job->ldy, 0);
        if (!finite)
            uni_batch_note_divergence(job, worker, first + p);
    }
}

static uni_status run_block(void *context, size_t block, size_t worker_index)
{
    const uni_batch *job = context;
    const uni_stepper *stepper = job->stepper;
    uni_batch_worker *worker = &stepper->workers[worker_index];
    uni_frames *frames = &worker->frames[uni_direction_of(stepper, &stepper->plan)];
    const size_t first = block * job->lanes, outputs = stepper->model->signals.outputs;
    const size_t count = uni_min(job->lanes, job->count - first);
    UNI_TRY(start_block(job, frames, first, count));
    const size_t lanes = frames->of[UNI_ROLE_STEP].lanes;
    uni_fill(lanes, 0, worker->distances);

    const double *y = NULL;
    for (size_t step = 0; step <= job->steps; step++) {
        if (job->paths || step == job->steps)
            UNI_TRY(find_outputs(job, frames, step, &y));
        if (job->paths)
            uni_block_to_columns(outputs, count, y, lanes,
                                 job->paths + (first * (job->steps + 1) + step) * outputs,
                                 (job->steps + 1) * outputs);
        if (step < job->steps)
            UNI_TRY(advance_block(job, frames, step, worker->distances));
    }
    finish_block(job, worker, first, count, y, lanes);
    return UNI_OK;
}

static uni_status run_batch(uni_batch *job)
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
    /* Smaller tasks, where that gives each thread one. */
    job->lanes =
        uni_min(stepper->batch_lanes,
                uni_round_up(uni_divide_up(job->count + 1, uni_max(threads, 1)), 2 * MOST_LANES));
    UNI_TRY(uni_team_run(stepper->team, uni_divide_up(job->count, job->lanes),
                         uni_model_plain_flow(stepper->model) ? uni_run_flow_block : run_block,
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
    UNI_MASK_TRAPS();
    return run_batch(
        &(uni_batch){stepper, t0, dt, steps, count, y, u, ldy, ldu, y, NULL, outside, 0});
}

uni_status uni_stepper_run_paths(uni_stepper *stepper, double t0, double dt, size_t steps,
                                 size_t count, const double *y0, size_t ldy, const double *u,
                                 size_t ldu, double *paths, unsigned char *outside)
{
    UNI_MASK_TRAPS();
    return run_batch(
        &(uni_batch){stepper, t0, dt, steps, count, y0, u, ldy, ldu, NULL, paths, outside, 0});
}
