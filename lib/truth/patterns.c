#include "truth/patterns.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "truth/autonomy.h"
#include "truth/sequence.h"

enum {
    DEFAULT_PATTERNS = 1000,
    PATTERNS_PER_TASK = 8,
    PROBES = 32, /* trial paths, followed before any pattern is made */
    MOST_FAILED_PROBES = PROBES / 4,
    MOST_ATTEMPTS = 100
};

/* A backward step that stretches the box by more than this magnifies any model's error as much. */
#define MOST_STRETCH 100

/* A path is on its way to infinity if it ends so many spreads of the probes from their median.
 * One such pattern would outweigh all others in a least-squares fit. */
#define OUTLIER_SPREADS 20

/* The time that patterns get, however near the deadline is. */
#define LEAST_SECONDS 0.25

typedef struct pattern_worker {
    uni_plant *plant;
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
    size_t worker_count;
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

/* UNI_ERR_DIVERGED says that the path failed, and that another start may do. UNI_ERR_CALLBACK is a
 * fault of f inside the box, which is the user's to mend. */
static uni_status try_pattern(const generator *self, uni_plant *plant, uni_draw draw,
                              double *pattern)
{
    const size_t states = self->signals->outputs, inputs = self->signals->inputs;
    const double dt = draw_start(self, &draw, pattern);
    const size_t resting =
        self->plan->history ? uni_random_below(&draw.random, self->plan->history + 1) : 0;
    double *y = pattern + 1;
    double *dydt = self->plan->steps ? plant->slope : y + states + inputs;
    if (uni_plant_derivative(plant, pattern[0], y, y + states, dydt) != UNI_OK) {
        UNI_TRY(plant->interrupt);
        return UNI_FAIL(UNI_ERR_CALLBACK, "%s; mend the equations or narrow the ranges",
                        uni_last_error());
    }
    for (size_t k = 0; k <= self->plan->steps; k++)
        pattern[k * self->width] -= (double)resting * dt;
    plant->was_stiff = false;
    for (size_t k = 0; k < self->plan->steps; k++, y += self->width) {
        double *next = y + self->width;
        uni_copy(states + (k < resting ? inputs : 0), y, next);
        if (k >= resting &&
            uni_plant_step(plant, y[-1], dt, next, y + states,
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
            own->report.made++;
            own->report.redrawn += attempt > 0;
            own->report.implicit += own->plant->was_stiff;
            return UNI_OK;
        }
        if (status != UNI_OK && status != UNI_ERR_DIVERGED)
            return status;
    }
    return refuse_map(self, uni_last_error());
}

static uni_status make_patterns(void *context, size_t task, size_t worker_index)
{
    const generator *self = context;
    const uni_pattern_plan *plan = self->plan;
    pattern_worker *own = &self->workers[worker_index];
    const size_t end = uni_min(plan->count, (task + 1) * PATTERNS_PER_TASK);
    for (size_t p = task * PATTERNS_PER_TASK; p < end; p++) {
        const bool late = p > 0 && plan->deadline > 0 && uni_seconds() > self->deadline;
        const uni_status status =
            late ? UNI_ERR_CANCELLED
                 : make_pattern(self, own, plan->first + p * uni_max(plan->stride, 1),
                                self->patterns + p * self->pattern_size);
        if (status != UNI_OK) {
            own->unfinished = p;
            return status;
        }
    }
    return UNI_OK;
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
    const uni_status status = uni_team_run(team, uni_divide_up(plan->count, PATTERNS_PER_TASK),
                                           make_patterns, NULL, self);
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
    if (plan->steps > 0)
        UNI_TRY(probe(&self));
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
