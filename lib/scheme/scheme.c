/* A scheme's sizes and properties, and the combinations that make sense. */
#include "base/numbers.h"
#include "program/equations.h"
#include "scheme/family.h"

enum {
    MAX_HARMONICS = 64
};

#define NO_KNOWN_PART                                                                              \
    "a known part is a derivative of measured states, which NARMAX and latent states "             \
    "do not have; choose 'rk4' or 'mean', with no order"

const uni_scheme_family *uni_family_of(const uni_scheme *scheme)
{
    static const uni_scheme_family *const families[UNI_CLASS_ADAPTIVE + 1] = {
        [UNI_CLASS_MEAN_DERIVATIVE] = &uni_mean_family,
        [UNI_CLASS_DIFFERENCE_EQUATION] = &uni_narmax_family,
        [UNI_CLASS_RUNGE_KUTTA] = &uni_runge_kutta_family,
        [UNI_CLASS_ADAMS] = &uni_adams_family};
    return scheme->flow ? &uni_flow_family : families[uni_method_class_of(scheme->method)];
}

uni_status uni_scheme_init(uni_scheme *scheme, uni_pool *pool, size_t outputs, size_t inputs,
                           const uni_structure *structure)
{
    UNI_TRY(uni_structure_check_channels(structure, outputs, inputs));
    UNI_REQUIRE(!structure->known_part.name || uni_choice_or(structure->order, 0) == 0,
                NO_KNOWN_PART);
    *scheme = (uni_scheme){.method = structure->method == UNI_METHOD_AUTO ? UNI_METHOD_MEAN
                                                                          : structure->method,
                           .tableau = structure->tableau,
                           .substeps = 1,
                           .outputs = outputs,
                           .inputs = inputs,
                           .order = uni_choice_or(structure->order, 0),
                           .output_channels = UNI_TAKE(pool, uni_output_channel, outputs),
                           .input_channels = UNI_TAKE(pool, uni_input_channel, inputs),
                           .hold = structure->hold,
                           .feedthrough = uni_choice_or(structure->feedthrough, false),
                           .uses_step = structure->step_high > 0,
                           .known_part = structure->known_part};
    scheme->latent_ranges = UNI_TAKE(pool, uni_range, scheme->order);
    UNI_TRY(pool->status);
    for (size_t i = 0; i < scheme->order; i++)
        scheme->latent_ranges[i] = (uni_range){-1, 1};
    /* A mean derivative differs from f in every state, so none of it is known in full. */
    const bool may_be_known = uni_scheme_has_derivative(scheme);
    for (size_t i = 0; i < outputs; i++)
        scheme->output_channels[i] = (uni_output_channel){
            .lags = uni_choice_or(uni_structure_channel(structure, UNI_OUTPUT_LAGS, i), 1),
            .error_lags = uni_choice_or(uni_structure_channel(structure, UNI_ERROR_LAGS, i), 0),
            .known = may_be_known && uni_structure_channel(structure, UNI_KNOWN_STATE, i).given};
    for (size_t i = 0; i < inputs; i++)
        scheme->input_channels[i] = (uni_input_channel){
            .lags = uni_choice_or(uni_structure_channel(structure, UNI_INPUT_LAGS, i), 1),
            .dead_time = uni_choice_or(uni_structure_channel(structure, UNI_DEAD_TIME, i), 0)};
    return UNI_OK;
}

static uni_status check_method(const uni_scheme *scheme)
{
    const char *name = uni_method_name(scheme->method);
    const uni_scheme_family *family = uni_family_of(scheme);
    UNI_REQUIRE(name, "%d is no method", (int)scheme->method);
    UNI_REQUIRE(!scheme->flow ||
                    (scheme->known_part.name && !scheme->dynamics &&
                     scheme->hold == UNI_HOLD_ZERO_ORDER && scheme->validity == UNI_AT_ANY_STEP &&
                     uni_scheme_lookback(scheme) == 0),
                "a model with a tolerance is its equations under held inputs, and takes no learnt "
                "remainder, hold or dead time");
    UNI_REQUIRE(family || uni_method_class_of(scheme->method) != UNI_CLASS_ADAPTIVE,
                "'%s' chooses its own substeps, so it needs a tolerance", name);
    UNI_REQUIRE(family,
                "'%s' is implicit, so it integrates but makes no model; choose its "
                "predictor-corrector, 'abm%zu'",
                name, uni_method_find(scheme->method)->order);
    if (scheme->method == UNI_METHOD_TABLEAU)
        UNI_TRY(uni_tableau_check(&scheme->tableau));
    UNI_REQUIRE(scheme->substeps >= 1 && scheme->substeps <= UNI_MAX_SUBSTEPS,
                "there are %zu substeps; there must be from 1 to %d", scheme->substeps,
                UNI_MAX_SUBSTEPS);
    UNI_REQUIRE(scheme->substeps == 1 || family == &uni_runge_kutta_family,
                "'%s' takes no substeps; choose a Runge-Kutta method", name);
    UNI_REQUIRE(scheme->validity != UNI_IN_STEP_RANGE ||
                    (family == &uni_runge_kutta_family && uni_scheme_lookback(scheme) == 0),
                "only a Runge-Kutta method without dead time holds over a range of steps");
    UNI_REQUIRE(!scheme->uses_step || family == &uni_mean_family,
                "a range of steps is for the method 'mean': %s",
                family == &uni_narmax_family ? "NARMAX counts its lags in one fixed step"
                                             : "a learnt f runs at any step as it is");
    UNI_REQUIRE(scheme->order <= UNI_MAX_CHANNELS, "the order is %zu; the limit is %d",
                scheme->order, UNI_MAX_CHANNELS);
    UNI_REQUIRE(scheme->order == 0 || !family->history,
                "'%s' has no latent states; choose 'mean' or a Runge-Kutta method, or set no order",
                name);
    UNI_REQUIRE(!scheme->known_part.name || (!scheme->output_map && family != &uni_narmax_family),
                NO_KNOWN_PART);
    return UNI_OK;
}

static uni_status check_source(const uni_scheme *scheme, const uni_source *source)
{
    const bool constant = source->input == scheme->inputs;
    UNI_REQUIRE(source->input <= scheme->inputs && isfinite(source->value) && source->delay >= 0 &&
                    source->delay <= UNI_MAX_LAGS && (!constant || source->delay == 0),
                "an input of the known part has no valid source");
    if (source->delay == 0)
        return UNI_OK;
    const size_t line = scheme->input_channels[source->input].dead_time;
    UNI_REQUIRE(line == 0 || source->delay <= (double)line,
                "a delay of %g steps is longer than its input's dead time", source->delay);
    UNI_REQUIRE(uni_scheme_takes_substeps(scheme),
                "equations with a delay need an explicit Runge-Kutta method, such as 'rk4'");
    return UNI_OK;
}

static uni_status check_known_part(const uni_scheme *scheme)
{
    const uni_callback *part = &scheme->known_part;
    const size_t states = uni_scheme_core(scheme), inputs = uni_scheme_known_inputs(scheme);
    UNI_REQUIRE(part->states == 0 || (part->states == states && part->inputs == inputs),
                "the known part has %zu states and %zu inputs, and the model %zu and %zu",
                part->states, part->inputs, states, inputs);
    UNI_REQUIRE(!scheme->sources || part->name, "only a known part has sources");
    for (size_t j = 0; scheme->sources && j < scheme->source_count; j++)
        UNI_TRY(check_source(scheme, &scheme->sources[j]));
    const size_t offered = states + uni_equations_output_count(part->equations);
    for (size_t k = 0; uni_scheme_has_known_states(scheme) && k < scheme->outputs; k++)
        UNI_REQUIRE(scheme->output_channels[k].measures < offered,
                    "output %zu is no state or output of the known part", k);
    return UNI_OK;
}

static uni_status check_channels(const uni_scheme *scheme)
{
    const bool narmax = scheme->method == UNI_METHOD_NARMAX;
    UNI_TRY(check_known_part(scheme));
    size_t longest = 0;
    for (size_t i = 0; i < scheme->outputs; i++) {
        const uni_output_channel *channel = &scheme->output_channels[i];
        longest = uni_max(longest, uni_max(channel->lags, channel->error_lags));
        UNI_REQUIRE(narmax || (channel->lags <= 1 && channel->error_lags == 0),
                    "output and error lags belong to the method 'narmax', not to '%s'",
                    uni_method_name(scheme->method));
        UNI_REQUIRE(!channel->known || (scheme->known_part.name && scheme->order == 0 &&
                                        uni_scheme_has_derivative(scheme)),
                    "state %zu is called known, but there is no known part; give one with "
                    "uni_options_set_known_part()",
                    i);
        UNI_REQUIRE((unsigned)channel->transform <= UNI_TRANSFORM_LOG && isfinite(channel->shift) &&
                        (channel->transform == UNI_TRANSFORM_NONE || !scheme->known_part.name),
                    "the transform of output %zu is invalid", i);
    }
    for (size_t i = 0; i < scheme->inputs; i++) {
        const uni_input_channel *channel = &scheme->input_channels[i];
        longest = uni_max(longest, uni_max(channel->lags, channel->dead_time));
        UNI_REQUIRE(narmax || channel->lags <= 1,
                    "input lags belong to the method 'narmax', not to '%s'",
                    uni_method_name(scheme->method));
        UNI_REQUIRE(channel->dead_time == 0 || !scheme->uses_step,
                    "dead time is counted in steps, so it needs a fixed step");
    }
    UNI_REQUIRE(longest <= UNI_MAX_LAGS, "a lag or dead time is %zu; the limit is %d", longest,
                UNI_MAX_LAGS);
    return UNI_OK;
}

static uni_status check_approximator(const uni_approximator *approximator, const char *what,
                                     size_t inputs, size_t outputs)
{
    if (!approximator)
        return UNI_OK;
    UNI_REQUIRE(approximator->inputs == inputs && approximator->outputs == outputs,
                "the %s maps %zu values to %zu, where its scheme needs %zu to %zu", what,
                approximator->inputs, approximator->outputs, inputs, outputs);
    for (size_t i = 0; i < inputs + outputs; i++) {
        const uni_scale scale =
            i < inputs ? approximator->input_scales[i] : approximator->output_scales[i - inputs];
        UNI_REQUIRE(isfinite(scale.centre) && isfinite(scale.spread) &&
                        (scale.spread > 0 || i >= inputs),
                    "scale %zu of the %s has the centre %g and the spread %g", i, what,
                    scale.centre, scale.spread);
    }
    return UNI_OK;
}

uni_status uni_scheme_check(const uni_scheme *scheme)
{
    UNI_TRY(check_method(scheme));
    UNI_TRY(check_channels(scheme));
    for (size_t i = 0; i < scheme->order; i++)
        UNI_REQUIRE(scheme->latent_ranges && uni_range_is_known(scheme->latent_ranges[i]) &&
                        isfinite(uni_range_middle(scheme->latent_ranges[i])),
                    "latent state %zu has no finite range", i);
    UNI_REQUIRE(!scheme->latent_gains ||
                    (scheme->order > 0 &&
                     uni_all_finite(2 * scheme->order * scheme->outputs, scheme->latent_gains)),
                "the gains of the latent states are invalid");
    UNI_REQUIRE(scheme->harmonics == 0 ||
                    (scheme->harmonics <= MAX_HARMONICS && scheme->season > 0),
                "a season of %g with %zu harmonics is invalid", scheme->season, scheme->harmonics);
    UNI_REQUIRE(uni_scheme_states(scheme) <= UNI_MAX_STATES,
                "the lags and dead times make a state of %zu values; the limit is %d",
                uni_scheme_states(scheme), UNI_MAX_STATES);
    UNI_REQUIRE(uni_scheme_values(scheme) > 0,
                "every state is known, so there is nothing to learn; see uni_model_from_system()");
    UNI_REQUIRE(uni_scheme_arguments(scheme) > 0,
                "every number of lags is 0, so the model would have nothing to go by");
    UNI_TRY(check_approximator(scheme->dynamics, "approximator", uni_scheme_arguments(scheme),
                               uni_scheme_values(scheme)));
    return check_approximator(scheme->output_map, "output map", uni_scheme_output_arguments(scheme),
                              scheme->outputs);
}

static size_t total_dead_time(const uni_scheme *scheme)
{
    size_t total = 0;
    for (size_t i = 0; i < scheme->inputs; i++)
        total += scheme->input_channels[i].dead_time;
    return total;
}

size_t uni_scheme_states(const uni_scheme *scheme)
{
    const uni_scheme_family *family = uni_family_of(scheme);
    return uni_scheme_core(scheme) + (family && family->history ? family->history(scheme) : 0) +
           total_dead_time(scheme);
}

void uni_scheme_list_states(const uni_scheme *scheme, uni_state_entry *entries)
{
    const uni_scheme_family *family = uni_family_of(scheme);
    for (size_t i = 0; i < uni_scheme_core(scheme); i++)
        *entries++ = (uni_state_entry){UNI_ENTRY_CORE, i};
    if (family->history) {
        family->list_history(scheme, entries);
        entries += family->history(scheme);
    }
    for (size_t i = 0; i < scheme->inputs; i++)
        for (size_t d = 0; d < scheme->input_channels[i].dead_time; d++)
            *entries++ = (uni_state_entry){UNI_ENTRY_INPUT, i};
}

static void count_argument(void *count, uni_argument argument)
{
    (void)argument;
    ++*(size_t *)count;
}

size_t uni_scheme_arguments(const uni_scheme *scheme)
{
    size_t count = 0;
    uni_visit_arguments(scheme, count_argument, &count);
    return count;
}

static void list_argument(void *next, uni_argument argument)
{
    *(*(uni_argument **)next)++ = argument;
}

void uni_scheme_list_arguments(const uni_scheme *scheme, uni_argument *arguments)
{
    uni_visit_arguments(scheme, list_argument, &arguments);
}

size_t uni_scheme_values(const uni_scheme *scheme)
{
    size_t known = 0;
    for (size_t i = 0; i < scheme->outputs; i++)
        known += scheme->output_channels[i].known;
    return uni_scheme_core(scheme) - known;
}

size_t uni_scheme_output_arguments(const uni_scheme *scheme)
{
    size_t count = uni_scheme_core(scheme);
    for (size_t i = 0; scheme->feedthrough && i < scheme->inputs; i++)
        count += scheme->input_channels[i].lags > 0;
    return count;
}

size_t uni_scheme_memory(const uni_scheme *scheme)
{
    const uni_scheme_family *family = uni_family_of(scheme);
    size_t dead_time = 0;
    for (size_t i = 0; i < scheme->inputs; i++)
        dead_time = uni_max(dead_time, scheme->input_channels[i].dead_time);
    return dead_time + (family && family->memory ? family->memory(scheme) : 0);
}

bool uni_scheme_has_derivative(const uni_scheme *scheme)
{
    return !uni_scheme_has_mean_derivative(scheme) && !uni_scheme_is_difference_equation(scheme);
}

bool uni_scheme_has_mean_derivative(const uni_scheme *scheme)
{
    return uni_family_of(scheme) == &uni_mean_family;
}

bool uni_scheme_is_difference_equation(const uni_scheme *scheme)
{
    return uni_family_of(scheme) == &uni_narmax_family;
}

bool uni_scheme_takes_substeps(const uni_scheme *scheme)
{
    return uni_family_of(scheme) == &uni_runge_kutta_family;
}

bool uni_scheme_takes_any_step(const uni_scheme *scheme)
{
    return uni_scheme_has_derivative(scheme) && scheme->validity == UNI_AT_ANY_STEP &&
           total_dead_time(scheme) == 0;
}

bool uni_scheme_takes_uneven_steps(const uni_scheme *scheme)
{
    return scheme->uses_step || scheme->validity == UNI_IN_STEP_RANGE ||
           (uni_scheme_takes_any_step(scheme) && uni_scheme_memory(scheme) == 0);
}

size_t uni_scheme_lookback(const uni_scheme *scheme)
{
    size_t oldest = 0;
    for (size_t i = 0; i < scheme->outputs; i++)
        oldest = uni_max(oldest, uni_max(scheme->output_channels[i].lags, 1) - 1);
    for (size_t i = 0; i < scheme->inputs; i++) {
        const uni_input_channel *channel = &scheme->input_channels[i];
        oldest = uni_max(oldest, channel->dead_time + uni_max(channel->lags, 1) - 1);
    }
    return oldest;
}
