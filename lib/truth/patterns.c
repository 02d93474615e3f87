#include "truth/patterns.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "flow/solver/solver.h"
#include "truth/autonomy.h"
#include "truth/sequence.h"

enum {
    DEFAULT_PATTERNS = 1000,
    PATTERNS_PER_TASK = 8,
    PATTERNS_PER_BATCH = 128,
    MOST_BATCH_SUBSTEPS = 500, /* a path that needs more in one step is left to the plant */
    PROBES = 32,               /* trial paths, followed before any pattern is made */
    MOST_FAILED_PROBES = PROBES / 4,
    MOST_ATTEMPTS = 100
};

/* A backward step that stretches the box by more than this magnifies any model's error as much. */
#define MOST_STRETCH 100

/* A path is on its way to infinity if it ends so many spreads of the probes from their median.
 * One such pattern would outweigh all others in a least-squares fit. */
#define OUTLIER_SPREADS 20

/* Of a batch, as a share of the step. */
#define FIRST_SUBSTEP 0.1

/* The time that patterns get, however near the deadline is. */
#define LEAST_SECONDS 0.25

typedef struct pattern_worker {
    uni_plant *plant;
    uni_solver_workspace *solver; /* or NULL */
    uni_pattern_report report;
    size_t unfinished; /* the pattern in which it was interrupted, or SIZE_MAX */
} pattern_worker;

typedef struct generator {
    uni_pool pool;
    const uni_signals *signals;
    const uni_pattern_plan *plan;
    size_t width, pattern_size; /* of a row, and of a pattern's rows together */
    uni_sequence sequence;
    uni_range *reach; /* for each state: where a pattern may end */
    bool stiff;       /* on any of the probes */
    uni_flow_problem problem;
    size_t per_task, worker_count;
    pattern_worker *workers;
    double *patterns;
    double deadline;
} generator;

static void generator_free(generator *self)
{
    for (size_t w = 0; self->workers && w < self->worker_count; w++)
        uni_plant_free(self->workers[w].plant);
    uni_pool_free(&self->pool);
}

static bool inputs_vary(const uni_pattern_plan *plan)
{
    return plan->steps > 0 && (plan->varying_inputs || plan->hold == UNI_HOLD_LINEAR);
}

static bool steps_vary(const uni_pattern_plan *plan)
{
    return plan->steps > 0 && plan->step_range.high > 0;
}

/* Those that the first step depends on, in the order of draw_start(). */
static size_t count_coordinates(const uni_signals *signals, const uni_pattern_plan *plan)
{
    return signals->outputs + signals->inputs + uni_range_is_known(signals->time) +
           steps_vary(plan) + (inputs_vary(plan) ? signals->inputs : 0);
}

static uni_status generator_init(generator *self, const uni_system *system,
                                 const uni_pattern_plan *plan, uni_team *team)
{
    const uni_signals *signals = &system->signals;
    self->signals = signals;
    self->plan = plan;
    self->width = 1 + signals->outputs + signals->inputs + (plan->steps ? 0 : signals->outputs);
    UNI_TRY(uni_check_memory((double)self->width * ((double)plan->steps + 1) *
                                 ((double)plan->count + 1) * sizeof(double),
                             "these patterns"));
    self->pattern_size = self->width * (plan->steps + 1);
    self->sequence =
        uni_sequence_make(plan->sampling, count_coordinates(signals, plan), plan->seed);
    self->reach = UNI_TAKE(&self->pool, uni_range, signals->outputs);
    self->problem.absolute = UNI_TAKE(&self->pool, double, signals->outputs);
    self->per_task = PATTERNS_PER_TASK;
    self->worker_count = uni_team_size(team);
    self->workers = UNI_TAKE(&self->pool, pattern_worker, self->worker_count);
    UNI_TRY(self->pool.status);
    for (size_t w = 0; w < self->worker_count; w++) {
        UNI_TRY(uni_plant_create(&self->workers[w].plant, system));
        self->workers[w].plant->team = team;
        self->workers[w].unfinished = SIZE_MAX;
    }
    return UNI_OK;
}

/* Fills in all but the later states. Returns the step. */
static double draw_start(const generator *self, uni_draw *draw, double *pattern)
{
    const uni_signals *signals = self->signals;
    const uni_pattern_plan *plan = self->plan;
    const size_t channels = signals->outputs + signals->inputs;
    for (size_t i = 0; i < channels; i++)
        pattern[1 + i] = uni_draw_next(draw, signals->ranges[i]);
    pattern[0] = uni_range_is_known(signals->time) ? uni_draw_next(draw, signals->time) : 0;
    const double dt =
        steps_vary(plan) ? copysign(uni_draw_next(draw, plan->step_range), plan->dt) : plan->dt;
    for (size_t k = 1; k <= plan->steps; k++) {
        double *row = pattern + k * self->width;
        row[0] = pattern[0] + (double)k * dt;
        for (size_t i = signals->outputs; i < channels; i++)
            row[1 + i] =
                inputs_vary(plan) ? uni_draw_next(draw, signals->ranges[i]) : pattern[1 + i];
    }
    return dt;
}

/* Makes the first steps stand still, as the plan's history asks. Returns their number. */
static size_t draw_rest(const generator *self, uni_draw *draw, double dt, double *pattern)
{
    const uni_pattern_plan *plan = self->plan;
    const size_t resting = plan->history ? uni_random_below(&draw->random, plan->history + 1) : 0;
    for (size_t k = 0; k <= plan->steps; k++)
        pattern[k * self->width] -= (double)resting * dt;
    for (size_t k = 1; k <= uni_min(resting, plan->steps); k++)
        uni_copy(self->width - 1, pattern + 1, pattern + k * self->width + 1);
    return resting;
}

/* UNI_ERR_DIVERGED says that the path failed, and that another start may do. UNI_ERR_CALLBACK is a
 * fault of f inside the box, which is the user's to mend. */
static uni_status try_pattern(const generator *self, uni_plant *plant, uni_draw draw,
                              double *pattern)
{
    const size_t states = self->signals->outputs, inputs = self->signals->inputs;
    const double dt = draw_start(self, &draw, pattern);
    double *y = pattern + 1;
    double *dydt = self->plan->steps ? plant->slope : y + states + inputs;
    if (uni_plant_derivative(plant, pattern[0], y, y + states, dydt) != UNI_OK) {
        UNI_TRY(plant->interrupt);
        return UNI_FAIL(UNI_ERR_CALLBACK, "%s; mend the equations or narrow the ranges",
                        uni_last_error());
    }
    plant->was_stiff = false;
    for (size_t k = draw_rest(self, &draw, dt, pattern); k < self->plan->steps; k++) {
        y = pattern + k * self->width + 1;
        double *next = y + self->width;
        uni_copy(states, y, next);
        if (uni_plant_step(plant, y[-1], dt, next, y + states,
                           self->plan->hold == UNI_HOLD_LINEAR ? next + states : NULL) != UNI_OK)
            return plant->interrupt != UNI_OK ? plant->interrupt : UNI_ERR_DIVERGED;
    }
    return UNI_OK;
}

static const double *final_state(const generator *self, const double *pattern)
{
    return pattern + self->plan->steps * self->width + 1;
}

static uni_status refuse_map(const generator *self, const char *reason)
{
    if (self->plan->dt < 0)
        return UNI_FAIL(UNI_ERR_DIVERGED,
                        "the system forgets its past within a step of %g, so it has no usable "
                        "backward map: %s",
                        -self->plan->dt, reason);
    return UNI_FAIL(
        UNI_ERR_DIVERGED,
        "a step of %g cannot be learnt over this box; shorten it or narrow the ranges: %s",
        self->plan->dt, reason);
}

/* Sets the reach of state i from where `count` probes ended. */
static uni_status measure_reach(generator *self, size_t i, size_t count, double *ends)
{
    uni_sort(count, ends);
    const double scale = self->workers[0].plant->field.scales[i];
    const double spread = fmax(scale, 2 * (ends[3 * count / 4] - ends[count / 4]));
    const double median = ends[count / 2];
    self->reach[i] =
        (uni_range){median - OUTLIER_SPREADS * spread, median + OUTLIER_SPREADS * spread};
    const double stretch = pow(spread / scale, 1 / (double)self->plan->steps);
    if (self->plan->dt > 0 || stretch <= MOST_STRETCH)
        return UNI_OK;
    uni_set_message("a step back stretches the range of %s %.3g times", self->signals->names[i],
                    stretch);
    return refuse_map(self, uni_last_error());
}

/* Follows the first patterns of the sequence, to judge the map and to learn where its paths end. */
static uni_status probe(generator *self)
{
    const size_t states = self->signals->outputs;
    double *pattern = UNI_TAKE(&self->pool, double, self->pattern_size);
    double *ends = UNI_TAKE(&self->pool, double, PROBES *states);
    UNI_TRY(self->pool.status);
    size_t good = 0;
    for (size_t p = 0; p < PROBES; p++) {
        const uni_status status = try_pattern(self, self->workers[0].plant,
                                              uni_sequence_point(&self->sequence, p, 0), pattern);
        if (status == UNI_OK) {
            for (size_t i = 0; i < states; i++)
                ends[i * PROBES + good] = final_state(self, pattern)[i];
            good++;
            self->stiff |= self->workers[0].plant->was_stiff;
        } else if (status != UNI_ERR_DIVERGED) {
            return status;
        } else if (p + 1 - good > MOST_FAILED_PROBES) {
            uni_set_message("%zu of %zu trial paths failed; in the last, %s", p + 1 - good, p + 1,
                            uni_last_error());
            return refuse_map(self, uni_last_error());
        }
    }
    for (size_t i = 0; i < states; i++)
        UNI_TRY(measure_reach(self, i, good, ends + i * PROBES));
    return UNI_OK;
}

static uni_status check_reach(const generator *self, const double *pattern)
{
    const double *end = final_state(self, pattern);
    for (size_t i = 0; self->plan->steps > 0 && i < self->signals->outputs; i++)
        if (end[i] < self->reach[i].low || end[i] > self->reach[i].high)
            return UNI_FAIL(UNI_ERR_DIVERGED, "%s runs away to %g", self->signals->names[i],
                            end[i]);
    return UNI_OK;
}

static uni_status make_pattern(const generator *self, pattern_worker *own, size_t index,
                               double *pattern)
{
    for (size_t attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        const uni_status status = try_pattern(
            self, own->plant, uni_sequence_point(&self->sequence, index, attempt), pattern);
        if (status == UNI_OK && check_reach(self, pattern) == UNI_OK) {
            own->report.redrawn += attempt > 0;
            own->report.implicit += own->plant->was_stiff;
            return UNI_OK;
        }
        if (status != UNI_OK && status != UNI_ERR_DIVERGED)
            return status;
    }
    return refuse_map(self, uni_last_error());
}

/* Equations that are not stiff are advanced many states at a time, by Dormand and Prince's pair at
 * the plant's tolerance. That solver takes one step for all, and holds the inputs. */
static uni_status prepare_batches(generator *self, const uni_system *system)
{
    const uni_pattern_plan *plan = self->plan;
    const size_t states = self->signals->outputs, inputs = self->signals->inputs;
    if (!system->rhs.equations || self->stiff || steps_vary(plan) ||
        (plan->hold == UNI_HOLD_LINEAR && inputs > 0))
        return UNI_OK;
    self->problem = (uni_flow_problem){states,
                                       inputs,
                                       .timed = true,
                                       .rhs = &system->rhs,
                                       .relative = UNI_RELATIVE_SHARE * UNI_EXPLICIT_TOLERANCE,
                                       .absolute = self->problem.absolute};
    for (size_t i = 0; i < states; i++)
        self->problem.absolute[i] =
            UNI_EXPLICIT_TOLERANCE * self->workers[0].plant->field.scales[i];
    /* This bound on the root mean square bounds each state's error by its own tolerance. */
    const uni_solver_settings settings = {UNI_METHOD_RK45, .tolerance = 1 / sqrt((double)states),
                                          .first_step = FIRST_SUBSTEP};
    const uni_batch_solver *solver = NULL;
    UNI_TRY(uni_batch_solver_create(&solver, &self->pool, &self->problem, settings));
    for (size_t w = 0; w < self->worker_count; w++)
        UNI_TRY(uni_solver_workspace_create(&self->workers[w].solver, &self->pool, solver));
    self->per_task = PATTERNS_PER_BATCH;
    return UNI_OK;
}

static size_t place_in_sequence(const generator *self, size_t p)
{
    return self->plan->first + p * uni_max(self->plan->stride, 1);
}

/* The first attempt at so many patterns at once. */
static uni_status try_batch(const generator *self, pattern_worker *own, size_t first, size_t count,
                            unsigned char *failed)
{
    const size_t ld = self->pattern_size;
    double *row = self->patterns + first * ld;
    size_t resting[PATTERNS_PER_BATCH];
    for (size_t p = 0; p < count; p++) {
        uni_draw draw = uni_sequence_point(&self->sequence, place_in_sequence(self, first + p), 0);
        const double dt = draw_start(self, &draw, row + p * ld);
        resting[p] = draw_rest(self, &draw, dt, row + p * ld);
    }
    for (size_t k = 0; k < self->plan->steps; k++, row += self->width) {
        uint32_t moving[PATTERNS_PER_BATCH];
        uni_solver_batch batch = {
            .from = {row + 1, row + 1 + self->signals->outputs, row, ld, ld, ld},
            .columns = moving,
            .to = row + self->width + 1,
            .ldto = ld,
            .most_attempts = MOST_BATCH_SUBSTEPS};
        batch.failed = failed;
        for (size_t p = 0; p < count; p++)
            if (!failed[p] && k >= resting[p])
                moving[batch.count++] = (uint32_t)p;
        UNI_TRY(uni_team_poll(own->plant->team));
        UNI_TRY(uni_solver_advance(own->solver, self->plan->dt, &batch));
    }
    return UNI_OK;
}

static bool is_late(const generator *self, size_t p)
{
    return p > 0 && self->plan->deadline > 0 && uni_seconds() > self->deadline;
}

/* The plant makes each pattern that a batch has not, and so it alone judges a failure. */
static uni_status make_patterns(void *context, size_t task, size_t worker_index)
{
    const generator *self = context;
    pattern_worker *own = &self->workers[worker_index];
    const size_t first = task * self->per_task;
    const size_t count = uni_min(self->plan->count - first, self->per_task);
    unsigned char failed[PATTERNS_PER_BATCH] = {0};
    const bool batched = own->solver && !is_late(self, first);
    uni_status status = batched ? try_batch(self, own, first, count, failed) : UNI_OK;
    size_t made = 0;
    while (made < count && status == UNI_OK) {
        const size_t p = first + made;
        double *pattern = self->patterns + p * self->pattern_size;
        if (!batched || failed[made] || check_reach(self, pattern) != UNI_OK)
            status = is_late(self, p)
                         ? UNI_ERR_CANCELLED
                         : make_pattern(self, own, place_in_sequence(self, p), pattern);
        made += status == UNI_OK;
    }
    own->report.made += made;
    if (status != UNI_OK)
        own->unfinished = first + made;
    return status;
}

/* Only the patterns before the first that is unfinished count as made. */
static uni_pattern_report sum_reports(const generator *self)
{
    uni_pattern_report sum = {0};
    for (size_t w = 0; w < self->worker_count; w++) {
        sum.made += self->workers[w].report.made;
        sum.redrawn += self->workers[w].report.redrawn;
        sum.implicit += self->workers[w].report.implicit;
    }
    for (size_t w = 0; w < self->worker_count; w++)
        sum.made = uni_min(sum.made, self->workers[w].unfinished);
    return sum;
}

/* On failure the data is as it was. An interrupt keeps the patterns that were made, if any. */
static uni_status append(generator *self, uni_data *data, uni_team *team)
{
    const uni_pattern_plan *plan = self->plan;
    const size_t runs = data->runs;
    const uni_data_kind kind = data->kind;
    UNI_TRY(uni_data_extend(data, plan->steps ? UNI_DATA_PATTERNS : UNI_DATA_DERIVATIVES,
                            plan->count, plan->steps + 1, &self->patterns));

    self->deadline = fmax(plan->deadline, uni_seconds() + LEAST_SECONDS);
    const uni_status status =
        uni_team_run(team, uni_divide_up(plan->count, self->per_task), make_patterns, NULL, self);
    const size_t kept =
        status == UNI_OK || status == UNI_ERR_CANCELLED ? sum_reports(self).made : 0;
    data->runs = runs + kept;
    data->rows = data->run_starts[data->runs];
    data->kind = kept > 0 ? data->kind : kind;
    return kept > 0 ? UNI_OK : status;
}

uni_status uni_truth_patterns(uni_data **data, const uni_system *system,
                              const uni_pattern_plan *plan, uni_team *team,
                              uni_pattern_report *report)
{
    UNI_TRY(uni_system_check_box(system));
    UNI_REQUIRE(plan->steps == 0 || (isfinite(plan->dt) && plan->dt != 0),
                "the step is %g; it must be finite and not zero", plan->dt);
    __attribute__((cleanup(generator_free))) generator self = {0};
    UNI_TRY(generator_init(&self, system, plan, team));
    if (!*data)
        UNI_TRY(uni_check_autonomous(self.workers[0].plant, plan->dt));
    if (plan->steps > 0) {
        UNI_TRY(probe(&self));
        UNI_TRY(prepare_batches(&self, system));
    }
    UNI_OWNED(uni_data) made = NULL;
    if (!*data) {
        UNI_TRY(uni_data_create_like(&made, &system->signals));
        made->depends_on_time = uni_range_is_known(system->signals.time);
    }
    UNI_TRY(append(&self, made ? made : *data, team));
    if (made)
        *data = UNI_MOVE(made);
    if (report)
        *report = sum_reports(&self);
    return UNI_OK;
}

uni_status uni_data_from_system(uni_data **data, const uni_system *system, double dt, size_t steps,
                                const uni_options *options)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(data);
    UNI_REQUIRE_GIVEN(system);
    options = uni_options_or_defaults(options);
    const uni_pattern_plan plan = {
        .count = options->patterns ? options->patterns : DEFAULT_PATTERNS,
        .steps = steps,
        .dt = dt,
        .step_range = {options->fixed.step_low, options->fixed.step_high},
        .hold = options->fixed.hold,
        .sampling = options->sampling,
        .seed = options->seed};
    UNI_OWNED(uni_team) team = NULL;
    UNI_TRY(uni_team_create(&team, options->threads));
    uni_data *made = NULL;
    UNI_TRY(UNI_KEEPING_LAST_ERROR(uni_truth_patterns(&made, system, &plan, team, NULL)));
    *data = made;
    return UNI_OK;
}
