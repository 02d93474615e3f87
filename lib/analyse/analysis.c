/* Making an analysis: the operating point, the linear model there, and what follows from that. */
#include "analyse/analysis.h"

#include "analyse/dead_time.h"
#include "analyse/merge.h"
#include "base/numbers.h"
#include "data/system.h"

enum {
    TIMES = 400,
    FREQUENCIES = 240,
    STEPS_IN_DELAY = 32 /* of equations that have to be sampled */
};

static const double STEP_TOLERANCE = 1e-7;

/* A response has settled within this share of its largest distance from its asymptote. It is shown
 * for a little longer. */
static const double SETTLED = 0.01, SHOWN_BEYOND = 1.25;

/* The frequencies reach this factor past the poles, and at most this lag, in radians, of a delay.
 */
static const double FREQUENCY_MARGIN = 30, LONGEST_LAG = 4 * M_PI;

uni_status uni_analysis_members(uni_member **members, uni_pool *pool, const uni_analysis *analysis)
{
    const uni_model *model = analysis->model;
    *members = UNI_TAKE(pool, uni_member, model->member_count);
    UNI_TRY(pool->status);
    for (size_t k = 0; k < model->member_count; k++)
        UNI_TRY(uni_member_init(*members + k, pool, model, k, analysis->t));
    return UNI_OK;
}

static uni_status read_names(uni_analysis *self, uni_point_request request, size_t count,
                             const char *const *names, const double *values)
{
    const uni_signals *signals = &self->model->signals;
    const size_t channels = signals->outputs + signals->inputs;
    UNI_REQUIRE(count == 0 || (names && values), "'names' or 'values' is NULL");
    for (size_t k = 0; k < count; k++) {
        UNI_REQUIRE(names[k], "name %zu is NULL", k);
        UNI_REQUIRE(isfinite(values[k]), "'%s' is %g; it must be finite", names[k], values[k]);
        size_t i = 0;
        while (i < channels && strcmp(names[k], signals->names[i]) != 0)
            i++;
        if (i < channels) {
            request.values[i] = values[k];
            request.named[i] = true;
            continue;
        }
        UNI_REQUIRE(strcmp(names[k], "t") == 0,
                    "'%s' is no input or output of the model, nor the time t; its first %s is '%s'",
                    names[k], signals->inputs > 0 ? "input" : "output",
                    signals->names[signals->inputs > 0 ? signals->outputs : 0]);
        self->t = values[k];
    }
    return UNI_OK;
}

/* A state without a range starts at 0. Where that is outside the domain of f, as for a logarithm or
 * a quotient, it starts at 1. */
static uni_status leave_singularity(uni_member *member, uni_pool *pool, uni_point_request request)
{
    double *z = UNI_TAKE(pool, double, member->states + member->inputs);
    UNI_TRY(pool->status);
    uni_copy(member->inputs, request.values + member->outputs, z + member->states);
    UNI_TRY(uni_member_start(member, request.values, z));
    UNI_TRY(uni_member_differentiate(member, z));
    for (size_t i = 0; !uni_member_is_finite(member) && i < member->outputs; i++)
        if (!request.named[i] && request.values[i] == 0 &&
            !uni_range_has_width(member->model->signals.ranges[i]))
            request.values[i] = 1;
    return UNI_OK;
}

static uni_status linearise(uni_analysis *self, uni_member *members)
{
    const size_t count = self->model->member_count, channels = members->outputs * members->inputs;
    self->system_count = count + (count > 1);
    self->systems = UNI_TAKE(&self->pool, uni_linear, self->system_count);
    self->asymptotes = UNI_TAKE(&self->pool, uni_asymptote, self->system_count * channels);
    UNI_TRY(self->pool.status);
    uni_linear *own = self->systems + (count > 1);
    for (size_t k = 0; k < count; k++)
        UNI_TRY(uni_member_linearise(&own[k], &self->pool, &members[k], self->point.z[k]));
    if (count > 1)
        UNI_TRY(uni_linear_merge(self->systems, &self->pool, count, own,
                                 members->scales + members->states));
    for (size_t k = 0; channels > 0 && k < self->system_count; k++)
        UNI_TRY(uni_linear_asymptotes(&self->systems[k], self->asymptotes + k * channels));
    return UNI_OK;
}

static uni_status export_matrices(uni_analysis *self)
{
    UNI_SCOPED_POOL(scratch);
    uni_linear system = *self->systems;
    const size_t m = system.inputs, p = system.outputs;
    const double *none = UNI_TAKE(&scratch, double, m);
    UNI_TRY(scratch.status);
    if (system.dt > 0 &&
        system.states + uni_linear_excess_delay(&system, none) <= UNI_MOST_ANALYSED_STATES)
        UNI_TRY(uni_linear_mean(&system, &scratch, 1, self->systems, none));
    const size_t n = self->exported_states = system.states;
    const struct {
        size_t rows, columns;
        const double *first;
    } blocks[] = {[UNI_MATRIX_A] = {n, n, system.matrix},
                  [UNI_MATRIX_B] = {n, m, uni_linear_b(&system)},
                  [UNI_MATRIX_C] = {p, n, uni_linear_c(&system)},
                  [UNI_MATRIX_D] = {p, m, uni_linear_d(&system)},
                  [UNI_MATRIX_INPUT_DELAY] = {m, 1, system.delays}};
    for (size_t k = 0; k < UNI_COUNT(blocks); k++) {
        self->matrices[k] = UNI_TAKE(&self->pool, double, blocks[k].rows *blocks[k].columns);
        UNI_TRY(self->pool.status);
        uni_copy_block(blocks[k].rows, blocks[k].columns, blocks[k].first, system.ld,
                       self->matrices[k], blocks[k].rows);
    }
    return UNI_OK;
}

/* For a fitted model, the span of its log. For a learnt one, the time constant whose decay in one
 * step is ten times the usual error of a step. */
static double longest_known_time(const uni_model *model)
{
    const uni_range time = model->signals.time;
    const double error = uni_model_figure(model, UNI_FIGURE_TYPICAL_ERROR);
    if (!model->members->dynamics)
        return INFINITY;
    if (model->uncertainty.noise && uni_range_has_width(time))
        return time.high - time.low;
    return error > 0 ? model->dt / (10 * error) : INFINITY;
}

/* Of the step responses: it covers the modes that training could tell. */
static uni_status find_span(uni_analysis *self, uni_pool *scratch, double *span)
{
    uni_roots known = {0, UNI_TAKE(scratch, double complex, self->poles.count)};
    UNI_TRY(scratch->status);
    self->longest_known = longest_known_time(self->model);
    for (size_t i = 0; i < self->poles.count; i++)
        if (!uni_is_too_slow_to_tell(self, self->poles.values[i]))
            known.values[known.count++] = self->poles.values[i];
    self->has_learnt_integrator = known.count < self->poles.count;
    *span = self->has_learnt_integrator && known.count == 0
                ? self->longest_known
                : uni_transient_span(self->systems, known);
    return UNI_OK;
}

static double settling_time(const uni_analysis *self, size_t channel)
{
    const uni_transient *transient = &self->transient;
    const uni_asymptote asymptote = self->asymptotes[channel];
    const size_t channels = uni_linear_channels(self->systems);
    const double slope = asymptote.integrators == 1 ? asymptote.leading : 0;
    double largest = 0, settled = 0;
    for (size_t k = 0; k < transient->count; k++) {
        const double y = transient->y[channel + k * channels];
        const double distance = fabs(y - asymptote.constant - slope * transient->t[k]);
        largest = fmax(largest, distance);
        if (distance > SETTLED * largest && distance > 1e-9 * fabs(y))
            settled = transient->t[uni_min(k + 1, transient->count - 1)];
    }
    return settled;
}

/* The least of 1, 2 and 5 times a power of ten that is at least `value`. */
static double round_up(double value)
{
    const double power = pow(10, floor(log10(value))), leading = value / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

static uni_status choose_times(uni_analysis *self, double span)
{
    const uni_linear *system = self->systems;
    double settled = 0, delay = 0;
    for (size_t c = 0; c < uni_linear_channels(system); c++) {
        settled = fmax(settled, SHOWN_BEYOND * settling_time(self, c));
        delay = fmax(delay, system->delays[c / system->outputs]);
    }
    span = settled > 0 ? fmin(settled, span) : span;
    span = SHOWN_BEYOND * delay + fmax(span, 4 * system->dt);
    const double step =
        system->dt > 0 ? system->dt * ceil(span / TIMES / system->dt) : round_up(span / TIMES);
    self->time_count = 1 + (size_t)ceil(span / step);
    self->times = UNI_TAKE(&self->pool, double, self->time_count);
    UNI_TRY(self->pool.status);
    for (size_t k = 0; k < self->time_count; k++)
        self->times[k] = (double)k * step;
    return UNI_OK;
}

static uni_status choose_frequencies(uni_analysis *self, double span)
{
    const uni_linear *system = self->systems;
    uni_range rates = UNI_NO_RANGE;
    double delay = 0;
    for (size_t i = 0; i < self->poles.count; i++)
        uni_range_include(&rates, self->poles.values[i] != 0 ? cabs(self->poles.values[i]) : NAN);
    for (size_t j = 0; j < system->inputs; j++)
        delay = fmax(delay, system->delays[j]);
    uni_range_include(&rates, delay > 0 ? 1 / delay : uni_range_is_known(rates) ? NAN : 10 / span);
    double high = system->dt > 0 ? M_PI / system->dt : rates.high * FREQUENCY_MARGIN;
    high = fmin(high, LONGEST_LAG / delay);
    const double low = fmin(rates.low, high) / FREQUENCY_MARGIN;
    self->frequency_count = FREQUENCIES;
    self->frequencies = UNI_TAKE(&self->pool, double, FREQUENCIES);
    UNI_TRY(self->pool.status);
    for (size_t k = 0; k < FREQUENCIES; k++)
        self->frequencies[k] = high * pow(low / high, 1 - (double)k / (FREQUENCIES - 1));
    return UNI_OK;
}

static bool reads_time(const uni_program *equations)
{
    bool reads = false;
    for (size_t k = 0; k < equations->instruction_count; k++) {
        const uni_instruction *instruction = &equations->instructions[k];
        for (size_t i = 0; instruction->kind == UNI_OPERATIONS && i < instruction->target_count;
             i++)
            for (size_t j = 0; j < UNI_MAX_OPERANDS; j++)
                reads |= instruction->operations[i].operands[j] == UNI_REGISTER_TIME;
    }
    return reads;
}

/* A fitted model has a range of time in any case: that of its log. */
static bool depends_on_time(const uni_model *model)
{
    const uni_equations *equations = model->members->known_part.equations;
    bool any = equations ? reads_time(&equations->value)
                         : !model->members->dynamics && !model->uncertainty.noise &&
                               uni_range_is_known(model->signals.time);
    for (size_t k = 0; k < model->member_count; k++)
        any |= model->members[k].uses_time || model->members[k].harmonics > 0;
    return any;
}

static uni_status write_notices(uni_analysis *self, uni_point_request request)
{
    const uni_model *model = self->model;
    const uni_signals *signals = &model->signals;
    uni_text *text = &self->notices;
    if (!self->point.steady)
        uni_text_append(text, "No steady state was found%s: the outputs drift from this point.\n",
                        model->members->dynamics ? " near the trained region" : "");
    for (size_t i = 0; i < signals->outputs; i++)
        if (request.named[i] && fabs(self->point.values[i] - request.values[i]) >
                                    1e-6 * uni_scale_of(signals->ranges[i]))
            uni_text_append(text, "%s does not rest at %g, but at %g.\n", signals->names[i],
                            request.values[i], self->point.values[i]);
    if (!self->point.inside && model->members->dynamics)
        uni_text_append(text, "The point lies outside the trained region, so the model "
                              "extrapolates.\n");
    if (depends_on_time(model))
        uni_text_append(text, "The model depends on time, which is frozen at t = %g.\n", self->t);
    if (self->has_learnt_integrator)
        uni_text_append(text,
                        "Training cannot tell a time constant beyond %.3g from an integrator: "
                        "trust K / T and L, and not the gains.\n",
                        self->longest_known);
    return text->status;
}

/* Takes the model. Without a system, nothing has a start or is a parameter. */
static uni_status analyse(uni_analysis **analysis, uni_model **model, const uni_system *system,
                          size_t count, const char *const *names, const double *values)
{
    UNI_OWNED(uni_analysis) self = uni_allocate(1, sizeof *self);
    if (!self)
        return UNI_ERR_MEMORY;
    self->model = UNI_MOVE(*model);
    const uni_signals *signals = &self->model->signals;
    const size_t p = signals->outputs, m = signals->inputs;
    UNI_SCOPED_POOL(scratch);
    const uni_point_request request = {UNI_TAKE(&scratch, double, p + m),
                                       UNI_TAKE(&scratch, bool, p + m)};
    UNI_TRY(scratch.status);
    self->t = uni_signals_middle(signals, request.values, request.values + p);
    for (size_t i = 0; system && i < system->signals.outputs; i++)
        if (uni_range_is_known(system->starts[i]))
            request.values[i] = uni_range_middle(system->starts[i]);
    for (size_t j = 0; system && j < m; j++) {
        request.named[p + j] = system->parameters[j];
        if (system->parameters[j] && isfinite(system->guesses[j]))
            request.values[p + j] = system->guesses[j];
    }
    UNI_TRY(read_names(self, request, count, names, values));

    uni_member *members;
    UNI_TRY(uni_analysis_members(&members, &scratch, self));
    UNI_TRY(leave_singularity(members, &scratch, request));
    UNI_TRY(uni_find_operating_point(&self->point, &self->pool, members, request));
    UNI_TRY(linearise(self, members));
    UNI_TRY(export_matrices(self));
    UNI_TRY(uni_linear_poles(&self->poles, &self->pool, self->systems));
    double span;
    UNI_TRY(find_span(self, &scratch, &span));
    if (m > 0)
        UNI_TRY(
            uni_transient_init(&self->transient, &self->pool, self->systems, self->poles, span));
    UNI_TRY(choose_times(self, span));
    UNI_TRY(choose_frequencies(self, span));
    UNI_TRY(write_notices(self, request));
    *analysis = UNI_MOVE(self);
    return UNI_OK;
}

uni_status uni_analyse(uni_analysis **analysis, const uni_model *model, size_t count,
                       const char *const *names, const double *values)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(analysis);
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE(model->dt > 0, "this is the backward half of a model; analyse the model itself");
    UNI_OWNED(uni_model) copy = NULL;
    UNI_TRY(uni_model_copy(&copy, model));
    return analyse(analysis, &copy, NULL, count, names, values);
}

/* Its outputs are the states, and then the `output` lines, which get no ranges. */
static uni_status model_of_system(uni_model **model, const uni_system *system, double dt,
                                  size_t substeps)
{
    const size_t n = system->signals.outputs;
    const size_t count = n + uni_equations_output_count(system->rhs.equations);
    if (count == n)
        return uni_model_from_system(model, system, dt, substeps, NULL);
    UNI_SCOPED_POOL(pool);
    const char **names = UNI_TAKE(&pool, const char *, count);
    UNI_TRY(pool.status);
    for (size_t i = 0; i < count; i++)
        names[i] = i < n ? system->signals.names[i] : uni_system_output(system, i - n);
    UNI_OWNED(uni_model) plain = NULL;
    UNI_TRY(uni_model_from_system(&plain, system, dt, substeps, NULL));
    UNI_TRY(uni_model_with_outputs(model, plain, count, names));
    for (size_t i = n; i < count; i++)
        (*model)->signals.ranges[i] = UNI_NO_RANGE;
    return UNI_OK;
}

uni_status uni_analyse_system(uni_analysis **analysis, const uni_system *system, size_t count,
                              const char *const *names, const double *values)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(analysis);
    UNI_REQUIRE_GIVEN(system);
    double longest = 0, delay;
    for (size_t k = 0; uni_system_delay(system, k, &delay); k++)
        longest = fmax(longest, delay);
    const double dt = longest > 0 ? longest / STEPS_IN_DELAY : 1;
    UNI_OWNED(uni_model) model = NULL;
    UNI_TRY(model_of_system(&model, system, dt, 1));
    if (uni_has_staggered_delays(model->members)) { /* only then is a step ever taken */
        size_t substeps;
        UNI_TRY(uni_system_substeps(system, dt, STEP_TOLERANCE, NULL, &substeps));
        uni_model_free(UNI_MOVE(model));
        UNI_TRY(model_of_system(&model, system, dt, substeps));
    }
    return analyse(analysis, &model, system, count, names, values);
}

void uni_analysis_free(uni_analysis *analysis)
{
    if (!analysis)
        return;
    uni_model_free(analysis->model);
    uni_release(analysis->notices.characters);
    uni_pool_free(&analysis->pool);
    uni_release(analysis);
}
