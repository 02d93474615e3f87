#include "data/system.h"

#include "interpreter/evaluator.h"
#include "kernel/block.h"

uni_status uni_system_create_from(uni_system **system, size_t states, size_t inputs,
                                  uni_callback rhs)
{
    UNI_REQUIRE_GIVEN(system);
    UNI_REQUIRE(rhs.free_rhs || rhs.driven_rhs || rhs.batch_rhs || rhs.equations,
                "the right-hand side is NULL");
    UNI_OWNED(uni_system) made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    UNI_TRY(uni_signals_init(&made->signals, &made->pool, states, inputs));
    made->rhs = rhs;
    made->rhs.name = "system";
    made->rhs.states = states;
    made->rhs.inputs = inputs;
    made->rhs.equations = uni_equations_copy(&made->pool, rhs.equations);
    made->starts = UNI_COPY(&made->pool, uni_range, made->signals.ranges, states);
    made->parameters = UNI_TAKE(&made->pool, bool, inputs);
    made->guesses = UNI_TAKE(&made->pool, double, inputs);
    UNI_TRY(made->pool.status);
    uni_fill(inputs, NAN, made->guesses);
    *system = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_system_copy(uni_system **system, const uni_system *source)
{
    UNI_OWNED(uni_system) made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    uni_pool *pool = &made->pool;
    UNI_TRY(uni_signals_copy(&made->signals, pool, &source->signals));
    made->rhs = source->rhs;
    made->rhs.equations = uni_equations_copy(pool, source->rhs.equations);
    made->starts = UNI_COPY(pool, uni_range, source->starts, source->signals.outputs);
    made->span = source->span;
    made->parameters = UNI_COPY(pool, bool, source->parameters, source->signals.inputs);
    made->guesses = UNI_COPY(pool, double, source->guesses, source->signals.inputs);
    made->text = uni_pool_string(pool, source->text);
    if (source->delays)
        made->delays =
            UNI_COPY(pool, double, source->delays, source->rhs.equations->delayed->delay_count);
    UNI_TRY(pool->status);
    *system = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_system_create(uni_system **system, size_t states, uni_rhs rhs, void *user)
{
    return uni_system_create_from(system, states, 0, (uni_callback){.free_rhs = rhs, .user = user});
}

uni_status uni_system_create_driven(uni_system **system, size_t states, size_t inputs,
                                    uni_driven_rhs rhs, void *user)
{
    return uni_system_create_from(system, states, inputs,
                                  (uni_callback){.driven_rhs = rhs, .user = user});
}

uni_status uni_system_create_batched(uni_system **system, size_t states, size_t inputs,
                                     uni_batch_rhs rhs, void *user)
{
    return uni_system_create_from(system, states, inputs,
                                  (uni_callback){.batch_rhs = rhs, .user = user});
}

void uni_system_free(uni_system *system)
{
    if (system)
        uni_pool_free(&system->pool);
    uni_release(system);
}

static uni_status check_range(const char *name, uni_range range)
{
    UNI_REQUIRE(isfinite(range.high - range.low), "the range [%g, %g] of '%s' is not finite",
                range.low, range.high, name);
    UNI_REQUIRE(range.low < range.high, "the range [%g, %g] of '%s' is %s; give [low, high]",
                range.low, range.high, name, range.low == range.high ? "empty" : "reversed");
    return UNI_OK;
}

static uni_status set_channel(uni_system *system, bool input, size_t index, const char *name,
                              uni_range range)
{
    UNI_REQUIRE_GIVEN(system);
    size_t channel = 0;
    UNI_TRY(uni_signals_find(&system->signals, input, index, &channel));
    UNI_TRY(check_range(name ? name : system->signals.names[channel], range));
    if (name)
        UNI_TRY(uni_signals_set_name(&system->signals, &system->pool, channel, name));
    system->signals.ranges[channel] = range;
    return UNI_OK;
}

uni_status uni_system_set_state(uni_system *system, size_t index, const char *name, double low,
                                double high)
{
    UNI_MASK_TRAPS();
    return set_channel(system, false, index, name, (uni_range){low, high});
}

uni_status uni_system_set_input(uni_system *system, size_t index, const char *name, double low,
                                double high)
{
    UNI_MASK_TRAPS();
    return set_channel(system, true, index, name, (uni_range){low, high});
}

uni_status uni_system_set_time(uni_system *system, double low, double high)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(system);
    UNI_TRY(check_range("time", (uni_range){low, high}));
    system->signals.time = (uni_range){low, high};
    return UNI_OK;
}

uni_status uni_system_set_name(uni_system *system, size_t channel, const char *name)
{
    UNI_REQUIRE_GIVEN(system);
    const size_t channels = system->signals.outputs + system->signals.inputs;
    UNI_REQUIRE(channel < channels,
                "the index %zu is out of range: there are %zu states and inputs, counted from 0",
                channel, channels);
    return uni_signals_set_name(&system->signals, &system->pool, channel, name);
}

uni_status uni_system_set_start(uni_system *system, size_t index, double low, double high)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(system);
    UNI_TRY(uni_signals_find(&system->signals, false, index, &index));
    if (low != high || !isfinite(low))
        UNI_TRY(check_range(system->signals.names[index], (uni_range){low, high}));
    system->starts[index] = (uni_range){low, high};
    return UNI_OK;
}

uni_status uni_system_set_span(uni_system *system, double span)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(system);
    UNI_REQUIRE(span > 0 && isfinite(span), "the span is %g; it must be positive and finite", span);
    system->span = span;
    return UNI_OK;
}

uni_status uni_system_set_parameter(uni_system *system, size_t index, const char *name, double low,
                                    double high)
{
    UNI_TRY(uni_system_set_input(system, index, name, low, high));
    system->parameters[index] = true;
    return UNI_OK;
}

uni_status uni_system_check_box(const uni_system *system)
{
    UNI_REQUIRE_GIVEN(system);
    const uni_signals *signals = &system->signals;
    for (size_t i = 0; i < signals->outputs + signals->inputs; i++) {
        const char *name = signals->names[i], *kind = i < signals->outputs ? "state" : "input";
        if (uni_range_is_known(signals->ranges[i]))
            continue;
        UNI_REQUIRE(
            i >= signals->outputs || !uni_range_is_known(system->starts[i]) || system->span > 0,
            "'%s' has a start but no range; give it a range, or give the paths a span", name);
        UNI_REQUIRE(!system->rhs.equations,
                    "'%s' has no range; declare it as '%s %s in [LOW, HIGH]'", name, kind, name);
        return UNI_FAIL(UNI_ERR_ARGUMENT, "'%s' has no range; give it one with uni_system_set_%s()",
                        name, kind);
    }
    return UNI_OK;
}

uni_status uni_system_set_jacobian(uni_system *system, uni_rhs_jacobian jacobian)
{
    UNI_REQUIRE_GIVEN(system);
    UNI_REQUIRE(!system->rhs.equations, "equations have their own exact Jacobian; set none");
    system->rhs.jacobian = jacobian;
    return UNI_OK;
}

size_t uni_system_state_count(const uni_system *system)
{
    return system ? system->signals.outputs : 0;
}

size_t uni_system_input_count(const uni_system *system)
{
    return system ? system->signals.inputs : 0;
}

static const char *describe(const char *name, uni_range range, double *low, double *high)
{
    if (low)
        *low = uni_range_is_known(range) ? range.low : -INFINITY;
    if (high)
        *high = uni_range_is_known(range) ? range.high : INFINITY;
    return name;
}

const char *uni_system_state(const uni_system *system, size_t index, double *low, double *high)
{
    if (index >= uni_system_state_count(system))
        return NULL;
    return describe(system->signals.names[index], system->signals.ranges[index], low, high);
}

const char *uni_system_input(const uni_system *system, size_t index, double *low, double *high)
{
    if (index >= uni_system_input_count(system))
        return NULL;
    index += system->signals.outputs;
    return describe(system->signals.names[index], system->signals.ranges[index], low, high);
}

const char *uni_system_time(const uni_system *system, double *low, double *high)
{
    if (!system || !uni_range_is_known(system->signals.time))
        return NULL;
    return describe("t", system->signals.time, low, high);
}

const char *uni_system_start(const uni_system *system, size_t index, double *low, double *high)
{
    if (index >= uni_system_state_count(system) || !uni_range_is_known(system->starts[index]))
        return NULL;
    return describe(system->signals.names[index], system->starts[index], low, high);
}

double uni_system_span(const uni_system *system)
{
    return system ? system->span : 0;
}

const char *uni_system_parameter(const uni_system *system, size_t index, double *guess)
{
    if (index >= uni_system_input_count(system) || !system->parameters[index])
        return NULL;
    if (guess)
        *guess = system->guesses[index];
    return uni_system_input(system, index, NULL, NULL);
}

const char *uni_system_delay(const uni_system *system, size_t index, double *time)
{
    const uni_equations *delayed = system && system->delays ? system->rhs.equations->delayed : NULL;
    if (!delayed || index >= delayed->delay_count)
        return NULL;
    if (time)
        *time = system->delays[index];
    return uni_system_input(system, delayed->delayed_inputs[index], NULL, NULL);
}

uni_status uni_system_refuse_delays(const uni_system *system)
{
    if (!system->delays)
        return UNI_OK;
    return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                    "the equations delay '%s', so their state alone does not tell the next one; "
                    "they can be fitted to a log, or run as they are",
                    uni_system_delay(system, 0, NULL));
}

uni_status uni_system_evaluate(const uni_system *system, size_t count, const double *t,
                               const double *y, const double *u, double *dydt, double *jacobians)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE(system && y && dydt, "the system, 'y' or 'dydt' is NULL");
    const size_t n = system->signals.outputs, m = system->signals.inputs, size = n * (n + m);
    UNI_REQUIRE(u || m == 0, "the system has %zu inputs, but 'u' is NULL", m);
    const size_t lanes = count < UNI_LANE_GROUP || jacobians ? 1 : 4 * UNI_LANE_GROUP;
    UNI_SCOPED_POOL(pool);
    uni_evaluator evaluator;
    uni_evaluator_init(&evaluator, &pool, &system->rhs, n, m, lanes, jacobians != NULL);
    double *f = UNI_TAKE(&pool, double, (1 + 2 * n + m) * lanes + (jacobians ? n + size : 0));
    UNI_TRY(pool.status);
    double *arguments = f + n * lanes, *slopes = arguments + (1 + n + m) * lanes;
    for (size_t first = 0; first < count; first += lanes) {
        const size_t taken = uni_min(lanes, count - first);
        if (t)
            uni_columns_to_block(1, taken, t + first, 1, lanes, arguments);
        uni_columns_to_block(n, taken, y + first * n, n, lanes, arguments + lanes);
        if (m > 0)
            uni_columns_to_block(m, taken, u + first * m, m, lanes, arguments + (1 + n) * lanes);
        UNI_TRY(uni_evaluator_run(&evaluator, lanes, arguments, f, jacobians ? slopes : NULL));
        uni_block_to_columns(n, taken, f, lanes, dydt + first * n, n);
        if (jacobians)
            uni_copy(size, slopes + n, jacobians + first * size);
    }
    return UNI_OK;
}

uni_status uni_options_set_known_system(uni_options *options, const uni_system *system)
{
    UNI_REQUIRE_GIVEN(options);
    UNI_REQUIRE_GIVEN(system);
    UNI_TRY(uni_system_refuse_delays(system));
    uni_callback part = system->rhs;
    part.equations = uni_equations_copy(&options->pool, part.equations);
    UNI_TRY(uni_pool_recover(&options->pool));
    options->fixed.known_part = part;
    return UNI_OK;
}
