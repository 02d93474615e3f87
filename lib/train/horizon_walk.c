/* A block of windows, row by row: start, then output, correction and step in turn. */
#include "train/horizon_walk.h"

#include "base/numbers.h"

static uni_role start_role(const uni_horizon *horizon)
{
    const size_t memory = uni_scheme_memory(horizon->model->members);
    return !horizon->free && horizon->plan.warmup > memory ? UNI_ROLE_SEED : UNI_ROLE_START;
}

uni_status uni_walker_init(uni_walker *walker, uni_horizon *horizon)
{
    uni_pool *pool = &horizon->pool;
    const uni_model *model = horizon->model;
    const size_t lanes = horizon->lanes, outputs = model->signals.outputs;
    const size_t parameters = model->parameter_count, directions = parameters + horizon->free;
    const uni_frame_needs needs = {directions, true, horizon->free > 0};
    const uni_program *programs = model->programs;
    UNI_TRY(uni_frame_init(&walker->step, pool, &programs[UNI_ROLE_STEP], lanes, needs));
    UNI_TRY(uni_frame_init(&walker->output, pool, &programs[UNI_ROLE_OUTPUT], lanes, needs));
    UNI_TRY(uni_frame_init(&walker->start, pool, &programs[start_role(horizon)], lanes,
                           horizon->free ? (uni_frame_needs){0} : needs));
    if (!horizon->free)
        UNI_TRY(uni_frame_init(&walker->correct, pool, &programs[UNI_ROLE_CORRECT], lanes, needs));

    walker->weights = UNI_TAKE(pool, double, outputs *lanes);
    walker->errors = UNI_TAKE(pool, double, outputs *lanes);
    walker->state_tangent = UNI_TAKE(pool, double, model->states *directions *lanes);
    walker->spare_tangent = UNI_TAKE(pool, double, model->states *directions *lanes);
    walker->output_tangent = UNI_TAKE(pool, double, outputs *directions *lanes);
    walker->measured_tangent = UNI_TAKE(pool, double, outputs *directions *lanes);
    walker->jacobian = UNI_TAKE(pool, double, (directions + 1) * lanes * horizon->slots);
    walker->residuals = UNI_TAKE(pool, double, (lanes * horizon->slots));
    walker->matrix = UNI_TAKE(pool, double, parameters *parameters);
    walker->gradient = UNI_TAKE(pool, double, parameters);
    if (horizon->free)
        walker->path = UNI_TAKE(pool, double, model->states *lanes *(horizon->longest + 1));
    return pool->status;
}

/* Spare lanes repeat the block's last window. */
static size_t window_of(const uni_walker *walker, size_t lane)
{
    return walker->first_window + uni_min(lane, walker->window_count - 1);
}

void uni_walk_load(const uni_walker *walker, uni_frame *frame, size_t k)
{
    const uni_horizon *horizon = walker->pass->horizon;
    const double *values = horizon->data->values, dt = horizon->model->dt;
    const size_t lanes = frame->lanes, width = horizon->data->width;
    const size_t inputs = horizon->data->signals.inputs, skip = 1 + horizon->data->signals.outputs;
    const bool uneven = horizon->plan.uneven, stepping = frame != &walker->output;
    double *time = frame->time, *step = frame->step;
    double *input = frame->input, *next_input = frame->next_input;
    for (size_t lane = 0; lane < lanes; lane++) {
        const double *row = values + uni_walk_row(walker, lane, k) * width;
        time[lane] = row[0];
        for (size_t i = 0; i < inputs; i++)
            input[i * lanes + lane] = row[skip + i];
        if (!stepping)
            continue;
        const double *next = k < walker->lanes[lane].last ? row + width : row;
        step[lane] = uneven && next > row ? next[0] - row[0] : dt;
        for (size_t i = 0; i < inputs; i++)
            next_input[i * lanes + lane] = next[skip + i];
    }
}

/* Runs a program whose results are the next state. */
static uni_status move_state(uni_walker *walker, uni_frame *frame, const double *state_tangent,
                             const double *measured_tangent)
{
    const uni_pass *pass = walker->pass;
    if (pass->directions == 0) {
        UNI_TRY(uni_frame_run(frame));
    } else {
        double *results = walker->spare_tangent;
        UNI_TRY(uni_frame_tangent(frame, &(uni_tangent){.directions = pass->directions,
                                                        .parameters = pass->parameters > 0,
                                                        .state = state_tangent,
                                                        .measured = measured_tangent,
                                                        .results = results}));
        walker->spare_tangent = walker->state_tangent;
        walker->state_tangent = results;
    }
    uni_copy(frame->program->states * frame->lanes, frame->results, walker->output.state);
    return UNI_OK;
}

/* An output that is missing at the start is taken from the middle of its range. */
static void load_start(uni_walker *walker)
{
    const uni_horizon *horizon = walker->pass->horizon;
    const uni_signals *signals = &horizon->model->signals;
    uni_walk_load(walker, &walker->start, 0);
    for (size_t lane = 0; lane < horizon->lanes; lane++) {
        const double *y = uni_row_outputs(horizon->data, uni_walk_row(walker, lane, 0));
        for (size_t i = 0; i < signals->outputs; i++)
            walker->start.measured[i * horizon->lanes + lane] =
                isnan(y[i]) ? (signals->ranges[i].low + signals->ranges[i].high) / 2 : y[i];
    }
}

static uni_status start_freely(uni_walker *walker)
{
    const uni_pass *pass = walker->pass;
    const uni_horizon *horizon = pass->horizon;
    const size_t lanes = horizon->lanes, states = horizon->model->states;
    UNI_TRY(uni_frame_run(&walker->start));
    uni_copy(states * lanes, walker->start.results, walker->output.state);
    uni_fill(states * pass->directions * lanes, 0, walker->state_tangent);
    for (size_t i = 0; i < horizon->free; i++) {
        for (size_t lane = 0; lane < lanes; lane++)
            walker->output.state[i * lanes + lane] =
                pass->starts[window_of(walker, lane) * horizon->free + i];
        if (pass->directions > pass->parameters)
            uni_fill(lanes, 1,
                     walker->state_tangent + (i * pass->directions + pass->parameters + i) * lanes);
    }
    return UNI_OK;
}

uni_status uni_walk_begin(uni_walker *walker, const uni_pass *pass, size_t block)
{
    const uni_horizon *horizon = pass->horizon;
    const uni_shots windows = horizon->plan.windows;
    walker->pass = pass;
    walker->first_window = block * horizon->lanes;
    walker->window_count = uni_min(horizon->lanes, windows.count - walker->first_window);
    walker->rows = 0;
    for (size_t lane = 0; lane < horizon->lanes; lane++) {
        const size_t window = window_of(walker, lane), rows = windows.items[window].rows;
        const bool real = lane < walker->window_count, linked = uni_follows(horizon, window + 1);
        const size_t from = horizon->plan.ends_only && pass->from > 0 ? rows - 1 : pass->from;
        walker->lanes[lane] = (uni_lane){windows.items[window].first, rows - !linked, from,
                                         real ? rows : 0, real && linked ? rows : SIZE_MAX};
        walker->rows = uni_max(walker->rows, rows + linked);
    }
    walker->rows = uni_min(walker->rows, pass->to);
    load_start(walker);
    return horizon->free ? start_freely(walker) : move_state(walker, &walker->start, NULL, NULL);
}

/* A missing measurement is replaced by its prediction, tangent and all. */
static uni_status correct(uni_walker *walker, size_t k)
{
    const uni_horizon *horizon = walker->pass->horizon;
    const size_t lanes = horizon->lanes, outputs = horizon->data->signals.outputs;
    const size_t directions = walker->pass->directions;
    uni_frame *frame = &walker->correct;
    bool any_missing = false;
    for (size_t lane = 0; lane < lanes; lane++) {
        const double *y = uni_row_outputs(horizon->data, uni_walk_row(walker, lane, k));
        for (size_t i = 0; i < outputs; i++) {
            const size_t at = i * lanes + lane;
            frame->measured[at] = isnan(y[i]) ? walker->output.results[at] : y[i];
            if (!isnan(y[i]))
                continue;
            if (!any_missing)
                uni_fill(outputs * directions * lanes, 0, walker->measured_tangent);
            any_missing = true;
            for (size_t d = i * directions; d < (i + 1) * directions; d++)
                walker->measured_tangent[d * lanes + lane] =
                    walker->output_tangent[d * lanes + lane];
        }
    }
    uni_walk_load(walker, frame, k);
    uni_copy(horizon->model->states * lanes, walker->output.state, frame->state);
    return move_state(walker, frame, walker->state_tangent,
                      any_missing ? walker->measured_tangent : NULL);
}

static uni_status leave_row(uni_walker *walker, size_t k)
{
    const uni_horizon *horizon = walker->pass->horizon;
    if (!horizon->free && k > 0 && (horizon->plan.corrected || k < horizon->plan.warmup))
        UNI_TRY(correct(walker, k));
    uni_walk_load(walker, &walker->step, k);
    uni_copy(horizon->model->states * horizon->lanes, walker->output.state, walker->step.state);
    return move_state(walker, &walker->step, walker->state_tangent, NULL);
}

static void compare(uni_walker *walker, size_t k)
{
    const uni_horizon *horizon = walker->pass->horizon;
    const size_t lanes = horizon->lanes;
    for (size_t lane = 0; lane < lanes; lane++) {
        const double *y = uni_row_outputs(horizon->data, uni_walk_row(walker, lane, k));
        const bool row_counts = uni_walk_counts(walker, lane, k);
        for (size_t i = 0; i < horizon->data->signals.outputs; i++) {
            const size_t at = i * lanes + lane;
            const bool counts = row_counts && !isnan(y[i]);
            walker->weights[at] = counts ? horizon->plan.weights[i] : 0;
            walker->errors[at] =
                counts ? horizon->plan.weights[i] * (walker->output.results[at] - y[i]) : 0;
        }
    }
}

uni_status uni_walk_to(uni_walker *walker, size_t k)
{
    const uni_pass *pass = walker->pass;
    if (k > 0)
        UNI_TRY(leave_row(walker, k - 1));
    uni_walk_load(walker, &walker->output, k);
    if (pass->directions == 0)
        UNI_TRY(uni_frame_run(&walker->output));
    else
        UNI_TRY(
            uni_frame_tangent(&walker->output, &(uni_tangent){.directions = pass->directions,
                                                              .parameters = pass->parameters > 0,
                                                              .state = walker->state_tangent,
                                                              .results = walker->output_tangent}));
    compare(walker, k);
    return UNI_OK;
}
