/* The horizon objective: its costs, and how free starts follow the parameters. */
#include "train/horizon_rollout.h"

#include "base/numbers.h"
#include "kernel/isa.h"

enum {
    ROWS_PER_SUM = 256,   /* of the Jacobian, in one rank update */
    ROWS_PER_TASK = 1024, /* enough to pay for merging a matrix */
    /* A block of lanes takes about as long as this many single windows. */
    BLOCK_COST = 4,
    START_STEP_TRIALS = 3,
    MOST_CORRECTIONS = 3
};
/* The factor on a start step that fails, and the rise in cost that is put down to rounding. */
static const double START_STEP_SHRINK = 0.25, ROUNDING = 1e-9;

/* Jumps that the linearisation did not predict are not worth another run below this share of the
 * cost. */
static const double NEGLIGIBLE_JUMPS = 1e-3;

static size_t count_values(const uni_horizon *horizon, size_t first_window, size_t end_window)
{
    const uni_horizon_plan *plan = &horizon->plan;
    size_t values = 0;
    for (size_t w = first_window; w < end_window; w++) {
        const uni_row_range window = plan->windows.items[w];
        for (size_t row = window.first + plan->warmup; row < window.first + window.rows; row++)
            for (size_t i = 0; i < horizon->data->signals.outputs; i++)
                values +=
                    !uni_is_held_out(plan, row) && !isnan(uni_row_outputs(horizon->data, row)[i]);
    }
    return values;
}

static void lay_out_blocks(uni_horizon *self)
{
    const uni_row_ranges windows = self->plan.windows;
    size_t block_rows = 0, longest_in_block = 0;
    for (size_t w = 0; w < windows.count; w++) {
        longest_in_block = uni_max(longest_in_block, windows.items[w].rows);
        self->longest = uni_max(self->longest, longest_in_block);
        if ((w + 1) % UNI_LANE_GROUP == 0 || w + 1 == windows.count) {
            block_rows += longest_in_block;
            longest_in_block = 0;
        }
    }
    const size_t rows = uni_row_ranges_rows(windows);
    self->lanes = BLOCK_COST * block_rows <= rows ? UNI_LANE_GROUP : 1;
    self->slots = ROWS_PER_SUM / self->lanes;
    self->blocks = uni_divide_up(windows.count, self->lanes);
    self->blocks_per_task = uni_divide_up(ROWS_PER_TASK * self->blocks, rows);
    self->tasks = uni_divide_up(self->blocks, self->blocks_per_task);
}

static uni_status link_windows(uni_horizon *self)
{
    const uni_row_ranges windows = self->plan.windows;
    const size_t *run_start = self->data->run_starts;
    self->linked = UNI_TAKE(&self->pool, bool, windows.count + 1);
    UNI_TRY(self->pool.status);
    for (size_t w = 1; self->free && self->plan.stiffness > 0 && w < windows.count; w++) {
        const uni_row_range before = windows.items[w - 1];
        while (*run_start < windows.items[w].first)
            run_start++;
        self->linked[w] = windows.items[w].first == before.first + before.rows &&
                          windows.items[w].first != *run_start;
    }
    return UNI_OK;
}

static uni_status allocate_arrays(uni_horizon *self)
{
    uni_pool *pool = &self->pool;
    const size_t windows = self->plan.windows.count, parameters = self->model->parameter_count;
    const size_t workers = uni_team_size(self->team);
    const size_t registers = self->model->programs[UNI_ROLE_STEP].register_count;
    const double doubles = (double)(parameters + self->free) *
                           ((double)workers * (double)(parameters + 4 * registers * self->lanes) +
                            (double)(3 * windows * self->free));
    UNI_TRY(uni_check_memory(doubles * sizeof(double), "training over a horizon"));
    self->window_costs = UNI_TAKE(pool, double, windows);
    self->trial_costs = UNI_TAKE(pool, double, windows);
    self->theta = UNI_TAKE(pool, double, parameters);
    self->change = UNI_TAKE(pool, double, parameters);
    self->trial_theta = UNI_TAKE(pool, double, parameters);
    self->prior_slopes = UNI_TAKE(pool, double, parameters);
    const size_t unknowns = self->free * windows, height = parameters + self->free + 1;
    double **vectors[] = {&self->starts,        &self->trial_starts,   &self->start_steps,
                          &self->accelerations, &self->probed_ends[0], &self->probed_ends[1],
                          &self->ends,          &self->corrections,    &self->corrected_jumps};
    for (size_t i = 0; i < UNI_COUNT(vectors); i++)
        *vectors[i] = UNI_TAKE(pool, double, unknowns);
    self->borders = UNI_TAKE(pool, double, (unknowns * height));
    self->links = UNI_TAKE(pool, double, (unknowns * height));
    self->eliminated = UNI_TAKE(pool, double, (unknowns * height));
    self->band = UNI_TAKE(pool, double, (unknowns * 2 * self->free));
    for (size_t i = 0; self->free && i < UNI_COUNT(self->probed_outputs); i++)
        self->probed_outputs[i] =
            UNI_TAKE(pool, double, (self->data->signals.outputs * self->data->rows));
    self->rollouts = UNI_TAKE(pool, uni_rollout, workers);
    UNI_TRY(pool->status);
    for (size_t worker = 0; worker < workers; worker++)
        UNI_TRY(uni_rollout_init(&self->rollouts[worker], self));
    return UNI_OK;
}

uni_status uni_horizon_create(uni_horizon **horizon, uni_model *model, const uni_data *data,
                              const uni_horizon_plan *plan, uni_team *team)
{
    UNI_OWNED(uni_horizon) self = uni_allocate(1, sizeof *self);
    if (!self)
        return UNI_ERR_MEMORY;
    *self = (uni_horizon){.model = model, .data = data, .plan = *plan, .team = team};
    self->free = plan->start_guesses ? uni_scheme_core(model->members) : 0;
    self->values = count_values(self, 0, plan->windows.count);
    UNI_REQUIRE(self->values > 0,
                "no run has a measured output after the %zu rows that set the model's state; "
                "give longer runs, or use fewer lags",
                plan->warmup);
    lay_out_blocks(self);
    UNI_TRY(link_windows(self));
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
        const double *guess = plan->start_guesses + plan->windows.items[w].first * free;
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

void uni_horizon_set_robust_limit(uni_horizon *horizon, double limit)
{
    horizon->plan.robust_limit = limit;
}

static double mean_cost(const double *window_costs, size_t windows, size_t values)
{
    double sum = 0;
    for (size_t w = 0; w < windows; w++)
        sum += window_costs[w];
    return isfinite(sum) ? sum / (double)values : INFINITY;
}

uni_status uni_horizon_score(uni_horizon *horizon, double *error, double *outputs, double *states)
{
    const uni_horizon_pass pass = uni_scoring_pass(horizon, horizon->starts);
    UNI_TRY(uni_horizon_run(&pass,
                            (uni_run_results){horizon->trial_costs, true, outputs, states, NULL}));
    *error = mean_cost(horizon->trial_costs, horizon->plan.windows.count, horizon->values);
    return UNI_OK;
}

/* Runs from the trial starts. Stiff links make a narrow, curved valley of the cost, which a
 * straight step leaves at once (the Maratos effect), so second-order corrections lead the starts
 * back into it. */
static uni_status run_trial(uni_horizon *self, const uni_horizon_pass *linearised,
                            const double *change)
{
    const size_t windows = self->plan.windows.count;
    const uni_horizon_pass pass = {self, self->trial_starts, linearised->from, linearised->to, 0,
                                   0};
    double before = INFINITY;
    /* The acceleration has already made up for this much of each jump. */
    for (size_t j = 0; self->plan.stiffness > 0 && j < self->free * windows; j++)
        self->corrected_jumps[j] =
            self->probed_ends[0][j] / (2 * uni_link_weight(self, j % self->free));
    for (size_t corrections = 0;; corrections++) {
        UNI_TRY(uni_horizon_run(&pass, (uni_run_results){self->trial_costs, .ends = self->ends}));
        const double cost = mean_cost(self->trial_costs, windows, 1);
        if (corrections == MOST_CORRECTIONS || cost >= before || self->plan.stiffness == 0 ||
            uni_horizon_correct_starts(linearised, change, self->corrections) <=
                NEGLIGIBLE_JUMPS * cost)
            return UNI_OK;
        before = cost;
        for (size_t j = 0; j < self->free * windows; j++)
            self->trial_starts[j] += self->corrections[j];
    }
}

/* Shrinks the start steps of the chain of linked windows that begins at `first`, unless they have
 * lowered its cost. Returns the window after it. */
static size_t check_chain(uni_horizon *self, size_t first, double shrink, bool *all_fall)
{
    double before = 0, after = 0;
    size_t end = first;
    do {
        before += self->window_costs[end];
        after += self->trial_costs[end];
    } while (uni_is_linked(self, ++end));
    if (after <= before * (1 + ROUNDING))
        return end;
    *all_fall = false;
    for (size_t j = first * self->free; j < end * self->free; j++)
        self->start_steps[j] = shrink > 0 ? shrink * self->start_steps[j] : 0;
    return end;
}

/* The optimiser's damping does not reach the start steps, so they get a backtracking search here.
 */
static uni_status safeguard_start_steps(uni_horizon *self, uni_horizon_pass pass)
{
    const size_t windows = self->plan.windows.count;
    bool all_fall = false;
    for (size_t trial = 1; trial <= START_STEP_TRIALS && !all_fall; trial++) {
        for (size_t j = 0; j < self->free * windows; j++)
            self->trial_starts[j] = self->starts[j] + self->start_steps[j];
        UNI_TRY(run_trial(self, &pass, NULL));
        for (size_t j = 0; j < self->free * windows; j++)
            self->start_steps[j] = self->trial_starts[j] - self->starts[j];
        all_fall = true;
        for (size_t w = 0; w < windows;)
            w = check_chain(self, w, trial < START_STEP_TRIALS ? START_STEP_SHRINK : 0, &all_fall);
    }
    return UNI_OK;
}

/* Sums the normal equations of a pass, and takes the starts out of them. */
static uni_status linearise(uni_horizon_pass pass, double *matrix, double *gradient)
{
    uni_horizon *self = pass.horizon;
    UNI_TRY(uni_horizon_accumulate(&pass, 0, self->tasks, matrix, gradient));
    if (!self->free)
        return UNI_OK;
    uni_horizon_eliminate(&pass, matrix, gradient);
    return safeguard_start_steps(self, pass);
}

/* An iteration of training with no tangents for the parameters, so that the starts alone move. It
 * reads the warm-up's rows, if the windows have one. */
/* NOLINTNEXTLINE(readability-non-const-parameter): uni_objective fixes the signature */
static uni_status project(void *context, double *theta, const double *penalties, double *cost)
{
    (void)theta, (void)penalties;
    uni_horizon *self = context;
    const size_t warmup = self->plan.warmup, windows = self->plan.windows.count;
    self->linearised = false;
    UNI_TRY(linearise(
        (uni_horizon_pass){self, self->starts, 0, warmup ? warmup : SIZE_MAX, 0, self->free}, NULL,
        NULL));
    *cost = 0;
    for (size_t w = 0; w < windows; w++)
        *cost += fmin(self->window_costs[w], self->trial_costs[w]) / (double)self->values;
    for (size_t i = 0; i < self->free * windows; i++)
        self->starts[i] += self->start_steps[i];
    return UNI_OK;
}

static uni_horizon_pass linearising_pass(uni_horizon *self)
{
    uni_horizon_pass pass = uni_scoring_pass(self, self->starts);
    pass.parameters = self->model->parameter_count;
    pass.directions = pass.parameters + self->free;
    return pass;
}

/* Returns the cost of the plan's prior, and adds its share to J'J and J'r, if they are given. */
static double add_prior(const uni_horizon *self, double *matrix, double *gradient)
{
    if (!self->plan.prior)
        return 0;
    const size_t n = self->model->parameter_count;
    double *slopes = self->prior_slopes;
    uni_fill(n, 0, slopes);
    const double residual = self->plan.prior(self->plan.prior_context, gradient ? slopes : NULL);
    for (size_t j = 0; gradient && j < n; j++) {
        gradient[j] += slopes[j] * residual;
        for (size_t i = j; matrix && slopes[j] != 0 && i < n; i++)
            matrix[j * n + i] += slopes[i] * slopes[j];
    }
    return isnan(residual) ? INFINITY : residual * residual;
}

static uni_status cost_at(void *context, const double *theta, double *cost)
{
    uni_horizon *self = context;
    const size_t parameters = self->model->parameter_count, windows = self->plan.windows.count;
    uni_copy(parameters, theta, self->trial_theta);
    uni_model_scatter_parameters(self->model, theta);
    if (self->linearised) {
        for (size_t p = 0; p < parameters; p++)
            self->change[p] = theta[p] - self->theta[p];
        uni_horizon_follow(self, self->change, self->trial_starts);
        for (size_t j = 0; j < self->free * windows; j++)
            self->trial_starts[j] +=
                self->starts[j] + self->start_steps[j] + self->accelerations[j] / 2;
        const uni_horizon_pass pass = linearising_pass(self);
        UNI_TRY(run_trial(self, &pass, self->change));
    } else {
        const uni_horizon_pass pass = uni_scoring_pass(self, self->starts);
        UNI_TRY(uni_horizon_run(&pass, (uni_run_results){.costs = self->trial_costs}));
    }
    *cost = mean_cost(self->trial_costs, windows, self->values) + add_prior(self, NULL, NULL);
    return UNI_OK;
}

uni_status uni_horizon_cost(uni_horizon *horizon, double *cost)
{
    uni_model_gather_parameters(horizon->model, horizon->trial_theta);
    return cost_at(horizon, horizon->trial_theta, cost);
}

void uni_horizon_adopt(uni_horizon *horizon, const double *theta)
{
    const size_t parameters = horizon->model->parameter_count;
    const size_t starts = horizon->free * horizon->plan.windows.count;
    if (horizon->linearised && memcmp(theta, horizon->theta, parameters * sizeof *theta) != 0)
        uni_copy(starts, horizon->trial_starts, horizon->starts);
    horizon->linearised = false;
    uni_fill(starts, 0, horizon->accelerations);
    uni_fill(starts, 0, horizon->probed_ends[0]);
    uni_copy(parameters, theta, horizon->theta);
    uni_model_scatter_parameters(horizon->model, theta);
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
    const uni_horizon_pass pass = linearising_pass(self);
    UNI_TRY(linearise(pass, matrix, gradient));
    divide(pass.parameters * pass.parameters, self->values, matrix);
    divide(pass.parameters, self->values, gradient);
    *cost = mean_cost(self->window_costs, self->plan.windows.count, self->values) +
            add_prior(self, matrix, gradient);
    self->linearised = self->free > 0;
    return UNI_OK;
}

/* Free starts stay where they are: project() moves them. */
static uni_status gradient_of_part(void *context, const double *theta, size_t part, size_t parts,
                                   double *gradient, double *cost)
{
    uni_horizon *self = context;
    uni_horizon_adopt(self, theta);
    uni_horizon_pass pass = uni_scoring_pass(self, self->starts);
    pass.directions = pass.parameters = self->model->parameter_count;
    const size_t first = part * self->tasks / parts;
    const size_t end = uni_max((part + 1) * self->tasks / parts, first + 1);
    UNI_TRY(uni_horizon_accumulate(&pass, first, end, NULL, gradient));

    const size_t first_window = first * self->blocks_per_task * self->lanes;
    const size_t end_window =
        uni_min(uni_task_end(self, end - 1) * self->lanes, self->plan.windows.count);
    const size_t values = uni_max(count_values(self, first_window, end_window), 1);

    divide(pass.parameters, values, gradient);
    *cost = mean_cost(self->window_costs + first_window, end_window - first_window, values) +
            add_prior(self, NULL, gradient);
    return UNI_OK;
}

uni_objective uni_horizon_objective(uni_horizon *horizon)
{
    return (uni_objective){
        .context = horizon,
        .parameters = horizon->model->parameter_count,
        .cost = cost_at,
        .normal_equations = normal_equations,
        .curvature = horizon->free && !horizon->plan.correlations ? uni_horizon_curvature : NULL,
        .gradient = gradient_of_part};
}

uni_objective uni_horizon_start_objective(uni_horizon *horizon)
{
    return (uni_objective){
        .context = horizon, .parameters = horizon->model->parameter_count, .project = project};
}
