/* A block of windows, row by row: start, then output, correction and step in turn. */
#include "train/horizon_rollout.h"

#include "base/numbers.h"

static uni_role start_role(const uni_horizon *horizon)
{
    const size_t memory = uni_scheme_memory(horizon->model->members);
    return !horizon->free && horizon->plan.warmup > memory ? UNI_ROLE_SEED : UNI_ROLE_START;
}

uni_status uni_rollout_init(uni_rollout *rollout, uni_horizon *horizon)
{
    uni_pool *pool = &horizon->pool;
    const uni_model *model = horizon->model;
    const size_t lanes = horizon->lanes, outputs = model->signals.outputs;
    const size_t parameters = model->parameter_count, directions = parameters + horizon->free;
    const uni_frame_needs needs = {directions, true, horizon->free > 0};
    const uni_program *programs = model->programs;
    UNI_TRY(uni_frame_init(&rollout->step, pool, &programs[UNI_ROLE_STEP], lanes, needs));
    UNI_TRY(uni_frame_init(&rollout->output, pool, &programs[UNI_ROLE_OUTPUT], lanes, needs));
    UNI_TRY(uni_frame_init(&rollout->start, pool, &programs[start_role(horizon)], lanes,
                           horizon->free ? (uni_frame_needs){0} : needs));
    if (!horizon->free)
        UNI_TRY(uni_frame_init(&rollout->correct, pool, &programs[UNI_ROLE_CORRECT], lanes, needs));

    rollout->weights = UNI_TAKE(pool, double, outputs *lanes);
    rollout->errors = UNI_TAKE(pool, double, outputs *lanes);
    rollout->state_tangent = UNI_TAKE(pool, double, model->states *directions *lanes);
    rollout->spare_tangent = UNI_TAKE(pool, double, model->states *directions *lanes);
    rollout->output_tangent = UNI_TAKE(pool, double, outputs *directions *lanes);
    rollout->measured_tangent = UNI_TAKE(pool, double, outputs *directions *lanes);
    if (horizon->plan.correlations) {
        rollout->errors_before = UNI_TAKE(pool, double, outputs *lanes);
        rollout->tangent_before = UNI_TAKE(pool, double, outputs *directions *lanes);
    }
    rollout->jacobian = UNI_TAKE(pool, double, (directions + 1) * lanes * horizon->slots);
    rollout->residuals = UNI_TAKE(pool, double, (lanes * horizon->slots));
    rollout->matrix = UNI_TAKE(pool, double, parameters *parameters);
    rollout->gradient = UNI_TAKE(pool, double, parameters);
    if (horizon->free)
        rollout->path = UNI_TAKE(pool, double, model->states *lanes *(horizon->longest + 1));
    return pool->status;
}

/* Spare lanes repeat the block's last window. */
static size_t window_of(const uni_rollout *rollout, size_t lane)
{
    return rollout->first_window + uni_min(lane, rollout->window_count - 1);
}

void uni_rollout_load(const uni_rollout *rollout, uni_frame *frame, size_t k)
{
    const uni_horizon *horizon = rollout->pass->horizon;
    const double *values = horizon->data->values, dt = horizon->model->dt;
    const size_t lanes = frame->lanes, width = horizon->data->width;
    const size_t inputs = horizon->data->signals.inputs, skip = 1 + horizon->data->signals.outputs;
    const bool uneven = horizon->plan.uneven, stepping = frame != &rollout->output;
    double *time = frame->time, *step = frame->step;
    double *input = frame->input, *next_input = frame->next_input;
    for (size_t lane = 0; lane < lanes; lane++) {
        const double *row = values + uni_rollout_row(rollout, lane, k) * width;
        time[lane] = row[0];
        for (size_t i = 0; i < inputs; i++)
            input[i * lanes + lane] = row[skip + i];
        if (!stepping)
            continue;
        const double *next = k < rollout->lanes[lane].last ? row + width : row;
        step[lane] = uneven && next > row ? next[0] - row[0] : dt;
        for (size_t i = 0; i < inputs; i++)
            next_input[i * lanes + lane] = next[skip + i];
    }
}

/* Runs a program whose results are the next state. */
static uni_status move_state(uni_rollout *rollout, uni_frame *frame, const double *state_tangent,
                             const double *measured_tangent)
{
    const uni_horizon_pass *pass = rollout->pass;
    if (pass->directions == 0) {
        UNI_TRY(uni_frame_run(frame));
    } else {
        double *results = rollout->spare_tangent;
        UNI_TRY(uni_frame_tangent(frame, &(uni_tangent){.directions = pass->directions,
                                                        .parameters = pass->parameters > 0,
                                                        .state = state_tangent,
                                                        .measured = measured_tangent,
                                                        .results = results}));
        rollout->spare_tangent = rollout->state_tangent;
        rollout->state_tangent = results;
    }
    uni_copy(frame->program->states * frame->lanes, frame->results, rollout->output.state);
    return UNI_OK;
}

/* An output that is missing at the start is taken from the middle of its range. */
static void load_start(uni_rollout *rollout)
{
    const uni_horizon *horizon = rollout->pass->horizon;
    const uni_signals *signals = &horizon->model->signals;
    uni_rollout_load(rollout, &rollout->start, 0);
    for (size_t lane = 0; lane < horizon->lanes; lane++) {
        const double *y = uni_row_outputs(horizon->data, uni_rollout_row(rollout, lane, 0));
        for (size_t i = 0; i < signals->outputs; i++)
            rollout->start.measured[i * horizon->lanes + lane] =
                isnan(y[i]) ? (signals->ranges[i].low + signals->ranges[i].high) / 2 : y[i];
    }
}

static uni_status start_freely(uni_rollout *rollout)
{
    const uni_horizon_pass *pass = rollout->pass;
    const uni_horizon *horizon = pass->horizon;
    const size_t lanes = horizon->lanes, states = horizon->model->states;
    UNI_TRY(uni_frame_run(&rollout->start));
    uni_copy(states * lanes, rollout->start.results, rollout->output.state);
    uni_fill(states * pass->directions * lanes, 0, rollout->state_tangent);
    for (size_t i = 0; i < horizon->free; i++) {
        for (size_t lane = 0; lane < lanes; lane++)
            rollout->output.state[i * lanes + lane] =
                pass->starts[window_of(rollout, lane) * horizon->free + i];
        if (pass->directions > pass->parameters)
            uni_fill(lanes, 1,
                     rollout->state_tangent +
                         (i * pass->directions + pass->parameters + i) * lanes);
    }
    return UNI_OK;
}

uni_status uni_rollout_begin(uni_rollout *rollout, const uni_horizon_pass *pass, size_t block)
{
    const uni_horizon *horizon = pass->horizon;
    const uni_row_ranges windows = horizon->plan.windows;
    rollout->pass = pass;
    rollout->first_window = block * horizon->lanes;
    rollout->window_count = uni_min(horizon->lanes, windows.count - rollout->first_window);
    rollout->rows = 0;
    for (size_t lane = 0; lane < horizon->lanes; lane++) {
        const size_t window = window_of(rollout, lane), rows = windows.items[window].rows;
        const bool real = lane < rollout->window_count, linked = uni_is_linked(horizon, window + 1);
        rollout->lanes[lane] =
            (uni_rollout_lane){windows.items[window].first, rows - !linked, pass->from,
                               real ? rows : 0, real && linked ? rows : SIZE_MAX};
        rollout->rows = uni_max(rollout->rows, rows + linked);
    }
    rollout->rows = uni_min(rollout->rows, pass->to);
    load_start(rollout);
    return horizon->free ? start_freely(rollout) : move_state(rollout, &rollout->start, NULL, NULL);
}

/* A missing measurement is replaced by its prediction, tangent and all. */
static uni_status correct(uni_rollout *rollout, size_t k)
{
    const uni_horizon *horizon = rollout->pass->horizon;
    const size_t lanes = horizon->lanes, outputs = horizon->data->signals.outputs;
    const size_t directions = rollout->pass->directions;
    uni_frame *frame = &rollout->correct;
    bool any_missing = false;
    for (size_t lane = 0; lane < lanes; lane++) {
        const double *y = uni_row_outputs(horizon->data, uni_rollout_row(rollout, lane, k));
        for (size_t i = 0; i < outputs; i++) {
            const size_t at = i * lanes + lane;
            frame->measured[at] = isnan(y[i]) ? rollout->output.results[at] : y[i];
            if (!isnan(y[i]))
                continue;
            if (!any_missing)
                uni_fill(outputs * directions * lanes, 0, rollout->measured_tangent);
            any_missing = true;
            for (size_t d = i * directions; d < (i + 1) * directions; d++)
                rollout->measured_tangent[d * lanes + lane] =
                    rollout->output_tangent[d * lanes + lane];
        }
    }
    uni_rollout_load(rollout, frame, k);
    uni_copy(horizon->model->states * lanes, rollout->output.state, frame->state);
    return move_state(rollout, frame, rollout->state_tangent,
                      any_missing ? rollout->measured_tangent : NULL);
}

static uni_status leave_row(uni_rollout *rollout, size_t k)
{
    const uni_horizon *horizon = rollout->pass->horizon;
    if (!horizon->free && k > 0 && (horizon->plan.corrected || k < horizon->plan.warmup))
        UNI_TRY(correct(rollout, k));
    uni_rollout_load(rollout, &rollout->step, k);
    uni_copy(horizon->model->states * horizon->lanes, rollout->output.state, rollout->step.state);
    return move_state(rollout, &rollout->step, rollout->state_tangent, NULL);
}

/* Replaces the error e by r, with r^2 = 2 limit |e| - limit^2, and the weight by r's. */
static void apply_huber_loss(double limit, double *error, double *weight)
{
    const double size = sqrt(limit * (2 * fabs(*error) - limit));
    *error = copysign(size, *error);
    *weight *= limit / size;
}

/* Replaces an output's errors e, and their tangents, by e(k) - rho e(k - 1). Where there is none
 * before, sqrt(1 - rho^2) e(k) has the same variance; but the first row of a linked window, which
 * has one in another lane, is left out. */
static void whiten(uni_rollout *rollout, size_t output, size_t k)
{
    const uni_horizon *horizon = rollout->pass->horizon;
    const size_t lanes = horizon->lanes, directions = rollout->pass->directions;
    const double rho = horizon->plan.correlations[output], alone = sqrt(1 - rho * rho);
    double *errors = rollout->errors + output * lanes,
           *before = rollout->errors_before + output * lanes;
    double own[UNI_LANE_GROUP], past[UNI_LANE_GROUP];
    for (size_t lane = 0; lane < lanes; lane++) {
        const bool follows = k > 0 && !isnan(before[lane]);
        const double error = errors[lane];
        own[lane] = follows                                                      ? 1
                    : k == 0 && uni_is_linked(horizon, window_of(rollout, lane)) ? 0
                                                                                 : alone;
        past[lane] = follows ? rho : 0;
        errors[lane] = follows ? error - rho * before[lane] : own[lane] * error;
        before[lane] = error;
    }
    for (size_t d = output * directions; d < (output + 1) * directions; d++)
        for (size_t lane = 0, at = d * lanes; lane < lanes; lane++, at++) {
            const double tangent = rollout->output_tangent[at];
            rollout->output_tangent[at] =
                own[lane] * tangent - (past[lane] != 0 ? rho * rollout->tangent_before[at] : 0);
            rollout->tangent_before[at] = tangent;
        }
}

static void compare(uni_rollout *rollout, size_t k)
{
    const uni_horizon *horizon = rollout->pass->horizon;
    const size_t lanes = horizon->lanes, outputs = horizon->data->signals.outputs;
    const double limit = horizon->plan.robust_limit;
    for (size_t lane = 0; lane < lanes; lane++) {
        const size_t row = uni_rollout_row(rollout, lane, k);
        const double *y = uni_row_outputs(horizon->data, row);
        const bool row_counts =
            uni_rollout_scores(rollout, lane, k) && !uni_is_held_out(&horizon->plan, row);
        for (size_t i = 0, at = lane; i < outputs; i++, at += lanes) {
            const bool counts = row_counts && !isnan(y[i]);
            rollout->weights[at] = counts ? horizon->plan.weights[i] : 0;
            rollout->errors[at] = counts ? rollout->output.results[at] - y[i] : NAN;
        }
    }
    for (size_t i = 0; horizon->plan.correlations && i < outputs; i++)
        whiten(rollout, i, k);
    for (size_t at = 0; at < outputs * lanes; at++) {
        double *error = &rollout->errors[at];
        *error = rollout->weights[at] != 0 ? rollout->weights[at] * *error : 0;
        if (limit > 0 && fabs(*error) > limit)
            apply_huber_loss(limit, error, &rollout->weights[at]);
    }
}

uni_status uni_rollout_advance(uni_rollout *rollout, size_t k)
{
    const uni_horizon_pass *pass = rollout->pass;
    if (k > 0)
        UNI_TRY(leave_row(rollout, k - 1));
    uni_rollout_load(rollout, &rollout->output, k);
    if (pass->directions == 0)
        UNI_TRY(uni_frame_run(&rollout->output));
    else
        UNI_TRY(uni_frame_tangent(&rollout->output,
                                  &(uni_tangent){.directions = pass->directions,
                                                 .parameters = pass->parameters > 0,
                                                 .state = rollout->state_tangent,
                                                 .results = rollout->output_tangent}));
    compare(rollout, k);
    return UNI_OK;
}
