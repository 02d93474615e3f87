/* The horizon objective: its costs, and how free starts follow the parameters. */
#include "train/horizon_walk.h"

#include "base/numbers.h"
#include "kernel/isa.h"

enum {
    ROWS_PER_SUM = 256,   /* of the Jacobian, in one rank update */
    ROWS_PER_TASK = 1024, /* enough to pay for merging a matrix */
    /* A block of lanes takes about as long as this many single windows. */
    BLOCK_COST = 4,
    START_STEP_TRIALS = 3
};
static const double START_STEP_SHRINK = 0.25;

static size_t count_values(const uni_horizon *horizon, size_t first_window, size_t end_window)
{
    const uni_horizon_plan *plan = &horizon->plan;
    size_t values = 0;
    for (size_t w = first_window; w < end_window; w++) {
        const uni_shot window = plan->windows.items[w];
        for (size_t k = plan->ends_only ? window.rows - 1 : plan->warmup; k < window.rows; k++)
            for (size_t i = 0; i < horizon->data->signals.outputs; i++)
                values += !isnan(uni_row_outputs(horizon->data, window.first + k)[i]);
    }
    return values;
}

static void lay_out_blocks(uni_horizon *self)
{
    const uni_shots windows = self->plan.windows;
    size_t block_rows = 0, longest_in_block = 0;
    for (size_t w = 0; w < windows.count; w++) {
        longest_in_block = uni_max(longest_in_block, windows.items[w].rows);
        self->longest = uni_max(self->longest, longest_in_block);
        if ((w + 1) % UNI_LANE_GROUP == 0 || w + 1 == windows.count) {
            block_rows += longest_in_block;
            longest_in_block = 0;
        }
    }
    const size_t rows = uni_shots_rows(windows);
    self->lanes = BLOCK_COST * block_rows <= rows ? UNI_LANE_GROUP : 1;
    self->slots = ROWS_PER_SUM / self->lanes;
    self->blocks = uni_divide_up(windows.count, self->lanes);
    self->blocks_per_task = uni_divide_up(ROWS_PER_TASK * self->blocks, rows);
    self->tasks = uni_divide_up(self->blocks, self->blocks_per_task);
}

static uni_status allocate_arrays(uni_horizon *self)
{
    uni_pool *pool = &self->pool;
    const size_t windows = self->plan.windows.count, parameters = self->model->parameter_count;
    const size_t workers = uni_team_size(self->team);
    const size_t registers = self->model->programs[UNI_ROLE_STEP].register_count;
    const double doubles = (double)(parameters + self->free) *
                           ((double)workers * (double)(parameters + 4 * registers * self->lanes) +
                            (double)(windows * self->free));
    UNI_TRY(uni_check_memory(doubles * sizeof(double), "training over a horizon"));
    self->window_costs = UNI_TAKE(pool, double, windows);
    self->spare_costs = UNI_TAKE(pool, double, windows);
    self->theta = UNI_TAKE(pool, double, parameters);
    self->trial_theta = UNI_TAKE(pool, double, parameters);
    double **starts[] = {&self->starts, &self->trial_starts, &self->own_steps, &self->bends};
    for (size_t i = 0; i < UNI_COUNT(starts); i++)
        *starts[i] = UNI_TAKE(pool, double, self->free *windows);
    self->gains = UNI_TAKE(pool, double, self->free *parameters *windows);
    self->factors = UNI_TAKE(pool, double, self->free * self->free * windows);
    for (size_t i = 0; self->free && i < UNI_COUNT(self->probes); i++)
        self->probes[i] = UNI_TAKE(pool, double, self->data->signals.outputs * self->data->rows);
    self->walkers = UNI_TAKE(pool, uni_walker, workers);
    UNI_TRY(pool->status);
    for (size_t worker = 0; worker < workers; worker++)
        UNI_TRY(uni_walker_init(&self->walkers[worker], self));
    return UNI_OK;
}

uni_status uni_horizon_create(uni_horizon **horizon, uni_model *model, const uni_data *data,
                              const uni_horizon_plan *plan, uni_team *team)
{
    UNI_OWNED(uni_horizon) self = uni_allocate(1, sizeof *self);
    if (!self)
        return UNI_ERR_MEMORY;
    *self = (uni_horizon){.model = model, .data = data, .plan = *plan, .team = team};
    self->free = plan->track ? uni_scheme_core(model->members) : 0;
    self->values = count_values(self, 0, plan->windows.count);
    UNI_REQUIRE(self->values > 0,
                "no run has a measured output after the %zu rows that set the model's state; "
                "give longer runs, or use fewer lags",
                plan->warmup);
    lay_out_blocks(self);
    UNI_TRY(allocate_arrays(self));
    uni_horizon_restart(self);
    *horizon = UNI_MOVE(self);
    return UNI_OK;
}

void uni_horizon_free(uni_horizon *horizon)
{
    if (horizon)
        uni_pool_free(&horizon->pool);
    uni_release(horizon);
}

void uni_horizon_restart(uni_horizon *horizon)
{
    const uni_horizon_plan *plan = &horizon->plan;
    const size_t free = horizon->free;
    for (size_t w = 0; free && w < plan->windows.count; w++) {
        const double *guess = plan->track + plan->windows.items[w].first * free;
        if (uni_all_finite(free, guess))
            uni_copy(free, guess, horizon->starts + w * free);
    }
}

size_t uni_horizon_values(const uni_horizon *horizon)
{
    return horizon->values;
}

void uni_horizon_set_noise(uni_horizon *horizon, double variance)
{
    horizon->noise = variance;
}

double uni_start_pull(const uni_horizon *horizon, size_t i)
{
    const uni_scale *scales = horizon->plan.start_scales;
    return scales ? horizon->noise / (scales[i].spread * scales[i].spread) : 0;
}

uni_pass uni_scoring_pass(uni_horizon *horizon, const double *starts)
{
    return (uni_pass){
        .horizon = horizon, .starts = starts, .from = horizon->plan.warmup, .to = SIZE_MAX};
}

size_t uni_task_end(const uni_horizon *horizon, size_t task)
{
    return uni_min((task + 1) * horizon->blocks_per_task, horizon->blocks);
}

typedef struct run {
    const uni_pass *pass;
    bool pulled;
    double *window_costs, *outputs, *track;
} run;

static double pull_cost(const uni_pass *pass, size_t window)
{
    const uni_horizon *horizon = pass->horizon;
    double cost = 0;
    for (size_t i = 0; horizon->plan.start_scales && i < horizon->free; i++) {
        const double offset =
            pass->starts[window * horizon->free + i] - horizon->plan.start_scales[i].centre;
        cost += uni_start_pull(horizon, i) * offset * offset;
    }
    return cost;
}

static void keep_row(const run *self, const uni_walker *walker, size_t lane, size_t k)
{
    const uni_horizon *horizon = self->pass->horizon;
    const size_t lanes = horizon->lanes, outputs = horizon->data->signals.outputs;
    const size_t row = uni_walk_row(walker, lane, k), core = horizon->free;
    for (size_t i = 0; self->outputs && i < outputs; i++)
        self->outputs[row * outputs + i] = walker->output.results[i * lanes + lane];
    for (size_t i = 0; self->track && i < core; i++)
        self->track[row * core + i] = walker->output.state[i * lanes + lane];
}

static uni_status run_block(const run *self, uni_walker *walker, size_t block)
{
    const uni_horizon *horizon = self->pass->horizon;
    UNI_TRY(uni_walk_begin(walker, self->pass, block));
    double *costs = self->window_costs + walker->first_window;
    for (size_t lane = 0; lane < walker->window_count; lane++)
        costs[lane] = self->pulled ? pull_cost(self->pass, walker->first_window + lane) : 0;
    for (size_t k = 0; k < walker->rows; k++) {
        UNI_TRY(uni_walk_to(walker, k));
        for (size_t lane = 0; lane < walker->window_count; lane++) {
            for (size_t i = 0; i < horizon->data->signals.outputs; i++) {
                const double error = walker->errors[i * horizon->lanes + lane];
                costs[lane] += error * error;
            }
            if ((self->outputs || self->track) && uni_walk_counts(walker, lane, k))
                keep_row(self, walker, lane, k);
        }
    }
    return UNI_OK;
}

static uni_status run_task(void *context, size_t task, size_t worker)
{
    const run *self = context;
    const uni_horizon *horizon = self->pass->horizon;
    for (size_t block = task * horizon->blocks_per_task; block < uni_task_end(horizon, task);
         block++)
        UNI_TRY(run_block(self, &horizon->walkers[worker], block));
    return UNI_OK;
}

uni_status uni_horizon_run(const uni_pass *pass, bool pulled, double *window_costs, double *outputs,
                           double *track)
{
    run self = {pass, pulled, window_costs, outputs, track};
    return uni_team_run(pass->horizon->team, pass->horizon->tasks, run_task, NULL, &self);
}

static double mean_cost(const double *window_costs, size_t windows, size_t values)
{
    double sum = 0;
    for (size_t w = 0; w < windows; w++)
        sum += window_costs[w];
    return isfinite(sum) ? sum / (double)values : INFINITY;
}

uni_status uni_horizon_score(uni_horizon *horizon, double *error, double *outputs, double *track)
{
    const uni_pass pass = uni_scoring_pass(horizon, horizon->starts);
    UNI_TRY(uni_horizon_run(&pass, false, horizon->spare_costs, outputs, track));
    *error = mean_cost(horizon->spare_costs, horizon->plan.windows.count, horizon->values);
    return UNI_OK;
}

/* Shortens each start's own step until it lowers its window's cost, or drops it. */
static uni_status check_own_steps(uni_horizon *self, uni_pass pass)
{
    const size_t free = self->free, windows = self->plan.windows.count;
    pass = (uni_pass){self, self->trial_starts, pass.from, pass.to, 0, 0};
    bool all_fall = false;
    for (size_t trial = 1; trial <= START_STEP_TRIALS && !all_fall; trial++) {
        for (size_t i = 0; i < free * windows; i++)
            self->trial_starts[i] = self->starts[i] + self->own_steps[i];
        UNI_TRY(uni_horizon_run(&pass, true, self->spare_costs, NULL, NULL));
        all_fall = true;
        for (size_t w = 0; w < windows; w++) {
            const double rounding = 1e-9 * self->window_costs[w];
            if (self->spare_costs[w] <= self->window_costs[w] + rounding)
                continue;
            all_fall = false;
            for (double *step = self->own_steps + w * free; step < self->own_steps + (w + 1) * free;
                 step++)
                *step = trial < START_STEP_TRIALS ? *step * START_STEP_SHRINK : 0;
        }
    }
    return UNI_OK;
}

uni_status uni_horizon_settle(uni_horizon *horizon, size_t iterations)
{
    const size_t warmup = horizon->plan.warmup, free = horizon->free;
    const uni_pass pass = {horizon, horizon->starts, 0, warmup ? warmup : SIZE_MAX, 0, free};
    horizon->linearised = false;
    for (size_t iteration = 0; free && iteration < iterations; iteration++) {
        UNI_TRY(uni_horizon_accumulate(&pass, 0, horizon->tasks, NULL, NULL));
        UNI_TRY(check_own_steps(horizon, pass));
        for (size_t i = 0; i < free * horizon->plan.windows.count; i++)
            horizon->starts[i] += horizon->own_steps[i];
    }
    return UNI_OK;
}

void uni_horizon_follow(const uni_horizon *horizon, double scale, const double *change,
                        double *starts)
{
    const double *gain = horizon->gains;
    for (size_t w = 0; w < horizon->plan.windows.count; w++, starts += horizon->free)
        for (size_t p = 0; p < horizon->model->parameter_count; p++)
            for (size_t i = 0; i < horizon->free; i++)
                starts[i] -= scale * change[p] * *gain++;
}

static uni_status cost_at(void *context, const double *theta, double *cost)
{
    uni_horizon *self = context;
    const size_t parameters = self->model->parameter_count, windows = self->plan.windows.count;
    uni_copy(self->free * windows, self->starts, self->trial_starts);
    if (self->linearised) {
        double *change = self->trial_theta;
        for (size_t p = 0; p < parameters; p++)
            change[p] = theta[p] - self->theta[p];
        uni_horizon_follow(self, 1, change, self->trial_starts);
        for (size_t i = 0; i < self->free * windows; i++)
            self->trial_starts[i] += self->own_steps[i] + self->bends[i];
    }
    uni_copy(parameters, theta, self->trial_theta);
    uni_model_set_parameters(self->model, theta);
    const uni_pass pass = uni_scoring_pass(self, self->trial_starts);
    UNI_TRY(uni_horizon_run(&pass, true, self->spare_costs, NULL, NULL));
    *cost = mean_cost(self->spare_costs, windows, self->values);
    return UNI_OK;
}

void uni_horizon_adopt(uni_horizon *horizon, const double *theta)
{
    const size_t parameters = horizon->model->parameter_count;
    const size_t starts = horizon->free * horizon->plan.windows.count;
    if (horizon->linearised && memcmp(theta, horizon->theta, parameters * sizeof *theta) != 0)
        uni_copy(starts, horizon->trial_starts, horizon->starts);
    horizon->linearised = false;
    uni_fill(starts, 0, horizon->bends);
    uni_copy(parameters, theta, horizon->theta);
    uni_model_set_parameters(horizon->model, theta);
}

static void divide(size_t count, size_t values, double *sums)
{
    for (size_t i = 0; i < count; i++)
        sums[i] /= (double)uni_max(values, 1);
}

static uni_status normal_equations(void *context, const double *theta, double *matrix,
                                   double *gradient, double *cost)
{
    uni_horizon *self = context;
    uni_horizon_adopt(self, theta);
    uni_pass pass = uni_scoring_pass(self, self->starts);
    pass.parameters = self->model->parameter_count;
    pass.directions = pass.parameters + self->free;
    UNI_TRY(uni_horizon_accumulate(&pass, 0, self->tasks, matrix, gradient));
    divide(pass.parameters * pass.parameters, self->values, matrix);
    divide(pass.parameters, self->values, gradient);
    *cost = mean_cost(self->window_costs, self->plan.windows.count, self->values);
    self->linearised = self->free > 0;
    return self->free ? check_own_steps(self, pass) : UNI_OK;
}

/* Free starts stay where they are: uni_horizon_settle() moves them. */
static uni_status gradient_of_part(void *context, const double *theta, size_t part, size_t parts,
                                   double *gradient, double *cost)
{
    uni_horizon *self = context;
    uni_horizon_adopt(self, theta);
    uni_pass pass = uni_scoring_pass(self, self->starts);
    pass.directions = pass.parameters = self->model->parameter_count;
    const size_t first = part * self->tasks / parts;
    const size_t end = uni_max((part + 1) * self->tasks / parts, first + 1);
    UNI_TRY(uni_horizon_accumulate(&pass, first, end, NULL, gradient));

    const size_t first_window = first * self->blocks_per_task * self->lanes;
    const size_t end_window =
        uni_min(uni_task_end(self, end - 1) * self->lanes, self->plan.windows.count);
    const size_t values = uni_max(count_values(self, first_window, end_window), 1);
    for (size_t w = first_window; w < end_window; w++)
        self->window_costs[w] += pull_cost(&pass, w);
    divide(pass.parameters, values, gradient);
    *cost = mean_cost(self->window_costs + first_window, end_window - first_window, values);
    return UNI_OK;
}

uni_objective uni_horizon_objective(uni_horizon *horizon)
{
    return (uni_objective){.context = horizon,
                           .parameters = horizon->model->parameter_count,
                           .cost = cost_at,
                           .normal_equations = normal_equations,
                           .curvature = horizon->free ? uni_horizon_curvature : NULL,
                           .gradient = gradient_of_part};
}
