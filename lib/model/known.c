#include "model/known.h"

#include "model/latent_gains.h"
#include "model/stepper.h"

/* A delay this near a whole number of steps is that number. */
static const double WHOLE_STEPS = 1e-9;

static uni_status add_delays(uni_scheme *scheme, const uni_system *system, double dt)
{
    const uni_equations *delayed = scheme->known_part.equations;
    for (size_t k = 0; k < delayed->delay_count; k++) {
        double time = NAN;
        const char *name = uni_system_delay(system, k, &time);
        UNI_REQUIRE(!isnan(time), "the delay of '%s' depends on a param that has no value", name);
        const double steps =
            fabs(time / dt - round(time / dt)) < WHOLE_STEPS ? round(time / dt) : time / dt;
        UNI_REQUIRE(steps <= UNI_MAX_LAGS, "the delay of '%s' is %g steps; the limit is %d", name,
                    steps, UNI_MAX_LAGS);
        const size_t input = scheme->sources[delayed->delayed_inputs[k]].input;
        scheme->sources[system->signals.inputs + k] = (uni_source){input, .delay = steps};
        size_t *line = &scheme->input_channels[input].dead_time;
        *line = uni_max(*line, (size_t)ceil(steps));
    }
    return UNI_OK;
}

uni_status uni_scheme_set_system(uni_scheme *scheme, uni_pool *pool, const uni_system *system,
                                 const uni_source *sources, double dt)
{
    const uni_equations *delayed = system->rhs.equations ? system->rhs.equations->delayed : NULL;
    const size_t inputs = system->signals.inputs;
    scheme->known_part = system->rhs;
    bool plain = !delayed && inputs == scheme->inputs;
    for (size_t j = 0; sources && j < inputs; j++)
        plain &= sources[j].input == j;
    if (plain)
        return UNI_OK;
    for (size_t i = 0; i < scheme->inputs; i++)
        UNI_REQUIRE(scheme->input_channels[i].dead_time == 0,
                    "the equations have their own delays; set no dead time");
    scheme->source_count = inputs + (delayed ? delayed->delay_count : 0);
    scheme->sources = UNI_TAKE(pool, uni_source, scheme->source_count);
    UNI_TRY(pool->status);
    for (size_t j = 0; j < inputs; j++)
        scheme->sources[j] = sources ? sources[j] : (uni_source){.input = j};
    if (!delayed)
        return UNI_OK;
    scheme->known_part.equations = delayed;
    scheme->known_part.inputs = scheme->source_count;
    return add_delays(scheme, system, dt);
}

uni_status uni_scheme_set_measured(uni_scheme *scheme, uni_pool *pool, const size_t *measures,
                                   const uni_range *state_ranges)
{
    const size_t states = scheme->known_part.states;
    bool plain = scheme->outputs == states;
    for (size_t k = 0; k < scheme->outputs; k++)
        plain &= measures[k] == k;
    if (plain)
        return UNI_OK;
    scheme->order = states;
    scheme->latent_ranges = UNI_TAKE(pool, uni_range, states);
    UNI_TRY(pool->status);
    for (size_t i = 0; i < states; i++) {
        const double middle = uni_middle_of(state_ranges[i]);
        scheme->latent_ranges[i] = uni_range_has_width(state_ranges[i])
                                       ? state_ranges[i]
                                       : (uni_range){middle - 1, middle + 1};
    }
    for (size_t k = 0; k < scheme->outputs; k++) {
        scheme->output_channels[k].measures = measures[k];
        scheme->feedthrough |= measures[k] >= states && scheme->inputs > 0;
    }
    return UNI_OK;
}

static uni_status measured_signals(uni_signals *signals, uni_pool *pool, const uni_model *source,
                                   size_t count, const char *const *names, size_t *measures)
{
    const uni_signals *own = &source->signals;
    *signals = *own;
    signals->outputs = count;
    signals->names = UNI_TAKE(pool, const char *, count + own->inputs);
    signals->ranges = UNI_TAKE(pool, uni_range, count + own->inputs);
    UNI_TRY(pool->status);
    for (size_t k = 0; k < count; k++) {
        UNI_REQUIRE(names[k], "name %zu is NULL", k);
        UNI_TRY(
            uni_find_measured(own, source->members->known_part.equations, names[k], &measures[k]));
        signals->names[k] = names[k];
        signals->ranges[k] = measures[k] < own->outputs ? own->ranges[measures[k]] : UNI_NO_RANGE;
    }
    for (size_t j = 0; j < own->inputs; j++) {
        signals->names[count + j] = own->names[own->outputs + j];
        signals->ranges[count + j] = own->ranges[own->outputs + j];
    }
    return UNI_OK;
}

/* An `output` line takes the range that it spans over the middles of the faces of the box. */
static uni_status find_output_ranges(uni_model *model, uni_pool *pool)
{
    const uni_scheme *scheme = model->members;
    uni_signals *signals = &model->signals;
    UNI_OWNED(uni_stepper) stepper = NULL;
    UNI_TRY(uni_stepper_create(&stepper, model));
    double *x = UNI_TAKE(pool, double, model->states + signals->outputs + signals->inputs);
    UNI_TRY(pool->status);
    double *y = x + model->states, *u = y + signals->outputs;
    for (size_t face = 0; face < 2 * (scheme->order + signals->inputs); face++) {
        const double t = uni_signals_middle(signals, y, u), side = face % 2 ? 1 : -1;
        const size_t moved = face / 2;
        if (moved >= scheme->order)
            u[moved - scheme->order] +=
                side * uni_scale_of(signals->ranges[signals->outputs + moved - scheme->order]);
        UNI_TRY(uni_stepper_start(stepper, t, model->dt, y, u, x));
        if (moved < scheme->order)
            x[moved] += side * uni_scale_of(scheme->latent_ranges[moved]);
        if (uni_stepper_output(stepper, t, x, u, y) != UNI_OK)
            continue;
        for (size_t k = 0; k < signals->outputs; k++)
            if (scheme->output_channels[k].measures >= scheme->order && isfinite(y[k]))
                uni_range_include(&signals->ranges[k], y[k]);
    }
    return UNI_OK;
}

uni_status uni_model_with_outputs(uni_model **model, const uni_model *source, size_t count,
                                  const char *const *names)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE_GIVEN(source);
    UNI_REQUIRE(names && count > 0 && count <= UNI_MAX_CHANNELS,
                "a model has from 1 to %d outputs, and each needs its name", UNI_MAX_CHANNELS);
    uni_scheme scheme = source->members[0];
    UNI_REQUIRE(source->member_count == 1 && !scheme.dynamics && scheme.order == 0,
                "only a model of a known system, whose outputs are its states, takes other "
                "outputs; see uni_model_from_system()");
    UNI_SCOPED_POOL(pool);
    size_t *measures = UNI_TAKE(&pool, size_t, count);
    scheme.outputs = count;
    scheme.output_channels = UNI_TAKE(&pool, uni_output_channel, count);
    UNI_TRY(pool.status);
    uni_signals signals;
    UNI_TRY(measured_signals(&signals, &pool, source, count, names, measures));
    scheme.known_part.states = source->signals.outputs;
    scheme.known_part.inputs = uni_scheme_known_inputs(&scheme);
    UNI_TRY(uni_scheme_set_measured(&scheme, &pool, measures, source->signals.ranges));

    UNI_OWNED(uni_model) made = NULL;
    UNI_TRY(uni_model_create(&made, &signals, source->dt));
    UNI_TRY(uni_model_add_member(made, &scheme));
    UNI_TRY(uni_model_assemble(made));
    if (!uni_scheme_measures_only_states(&scheme))
        UNI_TRY(UNI_KEEPING_LAST_ERROR(find_output_ranges(made, &pool)));
    UNI_TRY(uni_model_find_latent_gains(made));
    *model = UNI_MOVE(made);
    return UNI_OK;
}
