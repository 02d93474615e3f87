#include "select/tolerance/region.h"

#include "base/limits.h"
#include "flow/invariants/invariants.h"
#include "select/tolerance/paths.h"
#include "truth/autonomy.h"
#include "truth/sequence.h"

enum {
    FEWEST_POINTS = 100,
    DRAWN_POINTS = 20000,
    HELD_OUT_EVERY = 6
};

static const double DEFAULT_RELATIVE = 1e-3;

/* By default, a state's error is relative down to this share of its largest size. */
static const double DEFAULT_FLOOR = 1e-3;

bool uni_wants_tolerance(const uni_options *options, const uni_system *system)
{
    return system && (uni_tolerance_is_given(options) || system->span > 0);
}

static uni_status take_points(uni_region *region, uni_pool *pool, size_t count)
{
    const size_t width = uni_flow_arguments(&region->problem);
    UNI_TRY(uni_check_memory((double)(width * sizeof(double)) * (double)count, "the region"));
    region->count = count;
    region->points = UNI_TAKE(pool, double, width *count);
    return pool->status;
}

static uni_status copy_states(uni_region *region, uni_pool *pool,
                              const uni_tolerance_options *given)
{
    const uni_flow_problem *problem = &region->problem;
    UNI_REQUIRE(given->count > 0, "the table of states is empty; give some, or no table");
    UNI_REQUIRE(given->states == problem->states && given->inputs == problem->inputs,
                "the region has %zu states and %zu inputs, but the system has %zu and %zu",
                given->states, given->inputs, problem->states, problem->inputs);
    UNI_REQUIRE(given->timed || !problem->timed,
                "the system depends on t; give the time of each state of the region");
    const size_t width = uni_flow_arguments(problem);
    const size_t given_width = given->states + given->inputs + given->timed;
    UNI_TRY(take_points(region, pool, given->count));
    for (size_t k = 0; k < region->count; k++)
        uni_copy(width, given->points + k * given_width, region->points + k * width);
    return UNI_OK;
}

/* That of y, u or t. */
static uni_range *range_of(uni_signals *signals, size_t argument)
{
    return argument < signals->outputs + signals->inputs ? &signals->ranges[argument]
                                                         : &signals->time;
}

static void fill_box(uni_region *region, const uni_options *options)
{
    const size_t width = uni_flow_arguments(&region->problem);
    const uni_sequence sequence = uni_sequence_make(options->sampling, width, options->seed);
    for (size_t k = 0; k < region->count; k++) {
        uni_draw draw = uni_sequence_point(&sequence, k, 0);
        for (size_t i = 0; i < width; i++)
            region->points[k * width + i] = uni_draw_next(&draw, *range_of(&region->signals, i));
    }
}

/* Fisher and Yates. */
static void shuffle(uni_region *region, uint64_t seed)
{
    const size_t width = uni_flow_arguments(&region->problem);
    uni_random random = uni_random_stream(seed, 0);
    for (size_t k = region->count; k > 1; k--) {
        double *last = region->points + (k - 1) * width;
        double *other = region->points + uni_random_below(&random, k) * width;
        for (size_t i = 0; i < width; i++) {
            const double value = last[i];
            last[i] = other[i];
            other[i] = value;
        }
    }
}

static uni_range extent_of(const uni_region *region, size_t argument)
{
    const size_t width = uni_flow_arguments(&region->problem);
    uni_range extent = UNI_NO_RANGE;
    for (size_t k = 0; k < region->count; k++)
        uni_range_include(&extent, region->points[k * width + argument]);
    return extent;
}

static uni_status find_state(const uni_signals *signals, const uni_absolute_tolerance *given,
                             size_t *state)
{
    if (!given->name)
        return uni_signals_find(signals, false, given->state, state);
    for (*state = 0; *state < signals->outputs; ++*state)
        if (strcmp(signals->names[*state], given->name) == 0)
            return UNI_OK;
    uni_set_message("'%.40s' is not a state; the states are", given->name);
    for (size_t i = 0; i < signals->outputs; i++)
        uni_set_message("%s%s %s", uni_last_error(), i > 0 ? "," : "", signals->names[i]);
    return UNI_ERR_ARGUMENT;
}

uni_status uni_apply_absolute_tolerances(double *absolute, const uni_signals *signals,
                                         const uni_options *options)
{
    const uni_tolerance_options *given = uni_tolerance_of(options);
    bool set[UNI_MAX_CHANNELS] = {0};
    if (given->absolute > 0)
        uni_fill(signals->outputs, given->absolute, absolute);
    for (const uni_absolute_tolerance *own = given->absolutes; own; own = own->earlier) {
        size_t state = 0;
        if (find_state(signals, own, &state) != UNI_OK)
            return UNI_FAIL(UNI_ERR_ARGUMENT, "atol: %s", uni_last_error());
        absolute[state] = set[state] ? absolute[state] : own->value;
        set[state] = true;
    }
    return UNI_OK;
}

/* A state that is zero throughout is taken to be as small as the smallest of the others. */
static void set_default_tolerances(uni_region *region)
{
    const uni_flow_problem *problem = &region->problem;
    double *sizes = problem->absolute, smallest = 1;
    for (size_t i = 0; i < problem->states; i++) {
        const uni_range extent = extent_of(region, i);
        sizes[i] = fmax(-extent.low, extent.high);
        smallest = sizes[i] > 0 ? fmin(smallest, sizes[i]) : smallest;
    }
    for (size_t i = 0; i < problem->states; i++)
        sizes[i] = DEFAULT_FLOOR * problem->relative * (sizes[i] > 0 ? sizes[i] : smallest);
}

/* A host's solver leaves values that are negative by less than their tolerance. */
static void clip_negative_values(uni_region *region)
{
    const uni_flow_problem *problem = &region->problem;
    for (size_t k = 0; k < region->count; k++) {
        double *y = region->points + k * uni_flow_arguments(problem);
        for (size_t i = 0; i < problem->states; i++)
            y[i] = problem->invariants.positive[i] ? fmax(y[i], 0) : y[i];
    }
}

static uni_status find_points(uni_region *region, uni_pool *pool, const uni_system *system,
                              double dt, const uni_options *options)
{
    if (options->tolerance.states > 0) {
        UNI_REQUIRE(options->patterns == 0 && !options->sampling_given,
                    "the states are given, so none are drawn; set no patterns and no sampling");
        return copy_states(region, pool, &options->tolerance);
    }
    UNI_TRY(take_points(region, pool, options->patterns > 0 ? options->patterns : DRAWN_POINTS));
    if (system->span > 0)
        return uni_sample_paths(system, dt, options, &region->count, region->points);
    if (uni_system_check_box(system) != UNI_OK)
        return UNI_FAIL(UNI_ERR_ARGUMENT, "%s; or give a table of states, or starts and a span",
                        uni_last_error());
    fill_box(region, options);
    return UNI_OK;
}

/* Equations cannot use t without declaring it, but a C function can. */
static uni_status check_autonomous(const uni_region *region, const uni_system *system, double dt)
{
    uni_system boxed = *system;
    boxed.signals = region->signals;
    UNI_OWNED(uni_plant) plant = NULL;
    const uni_status status = system->rhs.equations ? UNI_OK : uni_plant_create(&plant, &boxed);
    UNI_TRY(status == UNI_ERR_UNSUPPORTED ? UNI_OK : status);
    return plant ? uni_check_autonomous(plant, dt) : UNI_OK;
}

uni_status uni_region_find(uni_region *region, uni_pool *pool, const uni_system *system, double dt,
                           const uni_options *options)
{
    options = uni_options_or_defaults(options);
    const uni_tolerance_options *given = uni_tolerance_of(options);
    const size_t states = system->signals.outputs;
    UNI_REQUIRE(dt > 0 && isfinite(dt), "the step is %g; it must be positive and finite", dt);
    UNI_TRY(uni_system_refuse_delays(system));
    *region = (uni_region){
        .problem = {.states = states,
                    .inputs = system->signals.inputs,
                    .timed = uni_range_is_known(system->signals.time),
                    .rhs = &system->rhs,
                    .relative = given->relative > 0 ? given->relative : DEFAULT_RELATIVE,
                    .absolute = UNI_TAKE(pool, double, states)}};
    UNI_TRY(uni_signals_copy(&region->signals, pool, &system->signals));

    UNI_TRY(find_points(region, pool, system, dt, options));
    region->held_out = region->count / HELD_OUT_EVERY;
    region->span_steps = uni_steps_in_span(system, dt);
    shuffle(region, options->seed);
    set_default_tolerances(region);
    UNI_TRY(uni_apply_absolute_tolerances(region->problem.absolute, &region->signals, options));
    UNI_TRY(uni_find_invariants(&region->problem, pool, region->count, region->points));
    clip_negative_values(region);
    for (size_t i = 0; i < states + region->problem.inputs; i++)
        if (!uni_range_is_known(region->signals.ranges[i]))
            region->signals.ranges[i] = extent_of(region, i);
    return check_autonomous(region, system, dt);
}

uni_status uni_region_init(uni_region *region, uni_pool *pool, const uni_system *system, double dt,
                           const uni_options *options)
{
    UNI_TRY(uni_region_find(region, pool, system, dt, options));
    UNI_REQUIRE(region->count >= FEWEST_POINTS,
                "%zu states cannot describe a region; give at least %d, and thousands if you can",
                region->count, FEWEST_POINTS);
    return UNI_OK;
}
