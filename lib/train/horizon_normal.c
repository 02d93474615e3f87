/* The normal equations over windows, from forward sensitivities, a few rows at a time.
 *
 * With J = [A B] for the parameters and a window's free start, S = B'B + pull, and the gain
 * G = S^-1 B'A, the window adds A'A - A'B G to the matrix and A'r + A'B s to the gradient, where
 * s = -S^-1 (B'r + pull) is the step that the start would take by itself. */
#include "train/horizon_walk.h"

#include "base/numbers.h"
#include "kernel/blas.h"
#include "kernel/cholesky.h"

/* Keeps S definite where the outputs show nothing of a state. */
static const double START_DAMPING = 1e-10, LEAST_START_CURVATURE = 1e-30;

typedef struct accumulation {
    const uni_pass *pass;
    size_t first_task;
    double *matrix, *gradient;
} accumulation;

static size_t start_directions(const uni_pass *pass)
{
    return pass->directions - pass->parameters;
}

static size_t border_size(const uni_pass *pass)
{
    return (pass->directions + 1) * (start_directions(pass) + 1);
}

static void flush(const accumulation *sum, uni_walker *walker)
{
    const uni_pass *pass = sum->pass;
    const size_t lanes = pass->horizon->lanes, height = pass->directions + 1;
    const size_t parameters = pass->parameters, columns = lanes * walker->slots_used;
    const double *rows = walker->jacobian;
    if (sum->matrix)
        uni_syrk('N', parameters, columns, 1, rows, height, 1, walker->matrix, parameters);
    if (start_directions(pass) == 0) {
        uni_gemm('N', 'T', parameters, 1, columns, 1, rows, height, rows + parameters, height, 1,
                 walker->gradient, parameters);
    } else {
        for (size_t lane = 0; lane < walker->window_count; lane++, rows += height)
            uni_gemm('N', 'T', height, start_directions(pass) + 1, walker->slots_used, 1, rows,
                     lanes * height, rows + parameters, lanes * height, 1,
                     walker->borders + lane * border_size(pass), height);
    }
    walker->slots_used = 0;
}

/* Moves one output's rows of [J r] into the next slot. */
static void queue_rows(uni_walker *walker, size_t output)
{
    const size_t lanes = walker->output.lanes, directions = walker->pass->directions;
    const double *tangent = walker->output_tangent + output * directions * lanes;
    double *row = walker->jacobian + walker->slots_used++ * lanes * (directions + 1);
    for (size_t lane = 0; lane < lanes; lane++, row += directions + 1) {
        const double weight = walker->weights[output * lanes + lane];
        if (weight == 0)
            uni_fill(directions, 0, row);
        else
            for (size_t d = 0; d < directions; d++)
                row[d] = weight * tangent[d * lanes + lane];
        row[directions] = walker->errors[output * lanes + lane];
    }
}

static void eliminate_start(const accumulation *sum, uni_walker *walker, size_t lane)
{
    const uni_pass *pass = sum->pass;
    uni_horizon *horizon = pass->horizon;
    const size_t free = horizon->free, parameters = pass->parameters;
    const size_t window = walker->first_window + lane, height = pass->directions + 1;
    const double *border = walker->borders + lane * border_size(pass);
    const double *slope = border + free * height, *start = pass->starts + window * free;
    double *factor = horizon->factors + window * free * free;
    double *own_step = horizon->own_steps + window * free;
    double *gain = horizon->gains + window * free * parameters;

    for (size_t j = 0; j < free; j++) {
        const double pull = uni_start_pull(horizon, j);
        const double offset = pull > 0 ? start[j] - horizon->plan.start_scales[j].centre : 0;
        uni_copy(free, border + j * height + parameters, factor + j * free);
        factor[j * (free + 1)] *= 1 + START_DAMPING;
        factor[j * (free + 1)] += pull + LEAST_START_CURVATURE;
        own_step[j] = -slope[parameters + j] - pull * offset;
        horizon->window_costs[window] += pull * offset * offset;
        for (size_t p = 0; p < parameters; p++)
            gain[p * free + j] = border[j * height + p];
    }
    if (!uni_cholesky(free, factor, free)) /* then this start stays where it is */
        for (size_t j = 0; j < free * free; j++)
            factor[j] = j % (free + 1) == 0 ? INFINITY : 0;
    uni_cholesky_solve(free, factor, free, 1, own_step, free);
    if (parameters == 0)
        return;
    uni_cholesky_solve(free, factor, free, parameters, gain, free);
    uni_gemm('N', 'N', parameters, parameters, free, -1, border, height, gain, free, 1,
             walker->matrix, parameters);
    uni_gemv('N', parameters, free, 1, border, height, own_step, 1, walker->gradient);
    for (size_t p = 0; p < parameters; p++)
        walker->gradient[p] += slope[p];
}

static uni_status sum_block(const accumulation *sum, uni_walker *walker, size_t block)
{
    const uni_pass *pass = sum->pass;
    const uni_horizon *horizon = pass->horizon;
    UNI_TRY(uni_walk_begin(walker, pass, block));
    double *costs = horizon->window_costs + walker->first_window;
    uni_fill(walker->window_count, 0, costs);
    uni_fill(walker->window_count * border_size(pass), 0, walker->borders);
    for (size_t k = 0; k < walker->rows; k++) {
        UNI_TRY(uni_walk_to(walker, k));
        for (size_t i = 0; k >= pass->from && i < horizon->data->signals.outputs; i++) {
            const double *errors = walker->errors + i * horizon->lanes;
            for (size_t lane = 0; lane < walker->window_count; lane++)
                costs[lane] += errors[lane] * errors[lane];
            queue_rows(walker, i);
            if (walker->slots_used == horizon->slots)
                flush(sum, walker);
        }
    }
    if (start_directions(pass) == 0)
        return UNI_OK;
    flush(sum, walker);
    for (size_t lane = 0; lane < walker->window_count; lane++)
        eliminate_start(sum, walker, lane);
    return UNI_OK;
}

static uni_status sum_task(void *context, size_t index, size_t worker)
{
    const accumulation *sum = context;
    const uni_horizon *horizon = sum->pass->horizon;
    const size_t parameters = sum->pass->parameters, task = sum->first_task + index;
    uni_walker *walker = &horizon->walkers[worker];
    uni_fill(sum->matrix ? parameters * parameters : 0, 0, walker->matrix);
    uni_fill(parameters, 0, walker->gradient);
    walker->slots_used = 0;
    for (size_t block = task * horizon->blocks_per_task; block < uni_task_end(horizon, task);
         block++)
        UNI_TRY(sum_block(sum, walker, block));
    if (walker->slots_used > 0)
        flush(sum, walker);
    return UNI_OK;
}

static uni_status merge_task(void *context, size_t index, size_t worker)
{
    (void)index;
    const accumulation *sum = context;
    const uni_walker *walker = &sum->pass->horizon->walkers[worker];
    const size_t parameters = sum->pass->parameters;
    for (size_t j = 0; j < parameters; j++) {
        sum->gradient[j] += walker->gradient[j];
        for (size_t i = j; sum->matrix && i < parameters; i++)
            sum->matrix[j * parameters + i] += walker->matrix[j * parameters + i];
    }
    return UNI_OK;
}

uni_status uni_horizon_accumulate(const uni_pass *pass, size_t first_task, size_t end_task,
                                  double *matrix, double *gradient)
{
    accumulation sum = {pass, first_task, matrix, gradient};
    uni_fill(matrix ? pass->parameters * pass->parameters : 0, 0, matrix);
    uni_fill(pass->parameters, 0, gradient);
    return uni_team_run(pass->horizon->team, end_task - first_task, sum_task,
                        pass->parameters > 0 ? merge_task : NULL, &sum);
}
