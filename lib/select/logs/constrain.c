/* Constraining a proposal to the log and to what the user has fixed. */
#include "select/logs/proposal.h"

#include "approx/polynomial/monomials.h"
#include "base/numbers.h"
#include <uni/model.h>

enum {
    HIGHEST_ORDER = 24,
    MOST_UNITS = 48,
    MOST_HARMONICS = 32,
    HIGHEST_DEGREE = 5,
    MOST_TERMS = 512, /* over all states of a polynomial with latent states */
    LONG_LOG = 8192   /* rows: enough for larger networks */
};

/* A linear model has no hidden units, and is nothing but a bypass. */
uni_family uni_asked_family(const uni_options *options)
{
    const uni_architecture *architecture = &options->fixed.architecture;
    if (architecture->family != UNI_FAMILY_AUTO)
        return architecture->family;
    const bool nonlinear = architecture->layers > 0 || !uni_choice_or(architecture->bypass, true);
    return nonlinear ? UNI_FAMILY_MLP : UNI_FAMILY_AUTO;
}

static uni_method asked_method(const uni_structure *fixed)
{
    const bool lagged = uni_structure_any_channel(fixed, UNI_OUTPUT_LAGS) ||
                        uni_structure_any_channel(fixed, UNI_ERROR_LAGS) ||
                        uni_structure_any_channel(fixed, UNI_INPUT_LAGS) ||
                        fixed->architecture.filters > 0;
    if (fixed->method != UNI_METHOD_AUTO)
        return fixed->method;
    return lagged                   ? UNI_METHOD_NARMAX
           : fixed->step_high > 0   ? UNI_METHOD_MEAN
           : fixed->known_part.name ? UNI_METHOD_RK4
                                    : UNI_METHOD_AUTO;
}

static bool may_have_latent_states(uni_method method, const uni_options *options)
{
    const uni_method_class kind = uni_method_class_of(method);
    return kind != UNI_CLASS_DIFFERENCE_EQUATION && kind != UNI_CLASS_ADAMS &&
           !options->fixed.known_part.name && options->approach != UNI_APPROACH_DIRECT;
}

static uni_method constrain_method(uni_method proposed, const uni_prepared_log *prepared)
{
    const uni_options *options = prepared->options;
    const uni_structure *fixed = &options->fixed;
    const uni_method asked = asked_method(fixed);
    if (asked != UNI_METHOD_AUTO)
        return asked;
    if (prepared->uneven)
        return UNI_METHOD_RK4;
    if (uni_choice_or(fixed->order, 0) > 0 || fixed->hold == UNI_HOLD_LINEAR ||
        prepared->loadings || prepared->integrates)
        return UNI_METHOD_MEAN;
    /* Where the outputs must be the state, only NARMAX has feed-through. */
    const bool measured = fixed->order.given || !may_have_latent_states(UNI_METHOD_MEAN, options);
    return fixed->feedthrough.value && measured ? UNI_METHOD_NARMAX : proposed;
}

/* Between NARMAX and latent states, n lags of each of p outputs stand for n p states. */
static void constrain_scheme(uni_structure *structure, const uni_prepared_log *prepared,
                             size_t most_lags)
{
    const uni_options *options = prepared->options;
    const size_t outputs = prepared->data->signals.outputs;
    const uni_method method = constrain_method(structure->method, prepared);
    const bool narmax = method == UNI_METHOD_NARMAX;
    size_t order = structure->order.value, lags = uni_common(structure, UNI_OUTPUT_LAGS);
    if (narmax && structure->method != method)
        lags = uni_divide_up(order, outputs);
    if (lags > 1)
        order = lags * outputs;
    if (order == 0 && (options->fixed.feedthrough.value || prepared->loadings))
        order = outputs;
    if (prepared->integrates)
        order = uni_max(order, prepared->drifting);
    order = may_have_latent_states(method, options) ? uni_min(order, HIGHEST_ORDER) : 0;
    structure->method = method;
    structure->order.value = uni_choice_or(options->fixed.order, order);
    uni_set_common(structure, UNI_OUTPUT_LAGS, narmax ? uni_max(uni_min(lags, most_lags), 1) : 0);
}

/* Error lags help only a model that is trained on its prediction errors. */
static void constrain_lags(uni_proposal *proposal, size_t most_lags)
{
    const uni_options *options = proposal->log->options;
    uni_structure *structure = &proposal->structure;
    const bool narmax = structure->method == UNI_METHOD_NARMAX;
    if (!narmax || uni_structure_any_channel(&options->fixed, UNI_OUTPUT_LAGS))
        proposal->seasonal_lags = 0;
    /* Under feedback, only a model of the disturbance gives an unbiased fit. */
    const bool feedback = proposal->log->feedback;
    proposal->whitened = (proposal->whitened || (feedback && !proposal->short_horizon)) &&
                         options->ahead == 0 &&
                         uni_method_class_of(structure->method) != UNI_CLASS_ADAMS && !narmax &&
                         options->approach != UNI_APPROACH_DIRECT;
    proposal->short_horizon |= feedback && narmax;
    proposal->short_horizon &=
        options->ahead != 1 && options->horizon == 0 && options->approach != UNI_APPROACH_DIRECT;
    const bool forecasts = narmax && (options->ahead > 0 || proposal->short_horizon);
    uni_set_common(structure, UNI_ERROR_LAGS,
                   uni_min(uni_common(structure, UNI_ERROR_LAGS), forecasts ? most_lags / 2 : 0));
}

/* Integrators, a transform and a season need outputs that drift, are skewed or have a period. */
static void constrain_to_log(uni_proposal *proposal)
{
    const uni_prepared_log *log = proposal->log;
    uni_structure *structure = &proposal->structure;
    const bool integrates =
        log->integrates || (structure->integrators > 0 && log->inputs_in_use > 0);
    structure->integrators =
        integrates && structure->order.value >= log->drifting ? log->drifting : 0;
    if (structure->integrators > 0 || log->options->fixed.known_part.name || log->skewed == 0)
        uni_set_common(structure, UNI_OUTPUT_TRANSFORM, UNI_TRANSFORM_NONE);
    const size_t below_nyquist = (size_t)(fmax(proposal->season - 1, 0) / 2);
    structure->harmonics = uni_min(uni_min(structure->harmonics, MOST_HARMONICS), below_nyquist);
    if (structure->harmonics == 0)
        proposal->season = 0;
}

size_t uni_usual_units(const uni_prepared_log *log, size_t order)
{
    return log->rows >= LONG_LOG ? 4 + order : 6;
}

static void constrain_map(uni_architecture *map, const uni_prepared_log *prepared, size_t order)
{
    const uni_family asked = uni_asked_family(prepared->options);
    if (map->family != UNI_FAMILY_LINEAR && asked != UNI_FAMILY_AUTO && asked != map->family)
        *map = uni_sized(asked, asked == UNI_FAMILY_POLYNOMIAL ? UNI_USUAL_DEGREE
                                                               : uni_usual_units(prepared, order));
    const size_t size = uni_size_of(map);
    *map = uni_sized(map->family, map->family == UNI_FAMILY_POLYNOMIAL
                                      ? uni_max(uni_min(size, HIGHEST_DEGREE), 2)
                                      : uni_max(uni_min(size, MOST_UNITS), 1));
}

/* With latent states a polynomial has all its terms; otherwise it selects among them. */
static bool has_too_many_terms(const uni_structure *structure, const uni_prepared_log *prepared)
{
    if (structure->architecture.family != UNI_FAMILY_POLYNOMIAL)
        return false;
    const size_t order = structure->order.value;
    const size_t arguments = (structure->nonlinear_states ? structure->nonlinear_states : order) +
                             (structure->input_affine ? 0 : prepared->inputs_in_use) +
                             2 * structure->harmonics;
    return (double)order * uni_monomial_count(arguments, structure->architecture.degree) >
           (prepared->rows >= LONG_LOG ? MOST_TERMS : MOST_TERMS / 2.0);
}

static void constrain_maps(uni_structure *structure, const uni_prepared_log *prepared)
{
    uni_architecture *dynamics = &structure->architecture, *output_map = &structure->output_map;
    const size_t order = structure->order.value;
    /* A family that the user names is that of the dynamics. */
    const bool named = uni_asked_family(prepared->options) != UNI_FAMILY_AUTO;
    const bool outputs_are_states = order == 0 || structure->integrators > 0;
    if (dynamics->family == UNI_FAMILY_LINEAR && (named || outputs_are_states))
        *dynamics = *output_map;
    if (outputs_are_states)
        *output_map = uni_sized(UNI_FAMILY_LINEAR, 0);
    constrain_map(dynamics, prepared, order);
    constrain_map(output_map, prepared, order);

    const bool restrictable =
        (dynamics->family == UNI_FAMILY_MLP || dynamics->family == UNI_FAMILY_POLYNOMIAL) &&
        order > 0 && uni_choice_or(prepared->options->fixed.architecture.bypass, true);
    structure->input_affine &= restrictable && prepared->inputs_in_use > 0;
    if (!restrictable || structure->nonlinear_states >= order)
        structure->nonlinear_states = 0;
    while (dynamics->degree > 2 && has_too_many_terms(structure, prepared))
        dynamics->degree--;
    if (!named && has_too_many_terms(structure, prepared))
        *dynamics = uni_sized(UNI_FAMILY_MLP, uni_usual_units(prepared, order) / 2);
    if (!named && output_map->family == UNI_FAMILY_POLYNOMIAL &&
        dynamics->family != UNI_FAMILY_POLYNOMIAL)
        *output_map = uni_sized(UNI_FAMILY_LINEAR, 0);
}

uni_proposal uni_proposal_constrain(uni_proposal proposal, size_t most_lags)
{
    constrain_scheme(&proposal.structure, proposal.log, most_lags);
    constrain_lags(&proposal, most_lags);
    constrain_to_log(&proposal);
    constrain_maps(&proposal.structure, proposal.log);
    proposal.state_affine &= proposal.log->inputs_in_use > 0 &&
                             proposal.structure.order.value > 0 &&
                             proposal.structure.architecture.family == UNI_FAMILY_MLP;
    return proposal;
}

uni_proposal uni_proposal_enlarge(uni_proposal proposal, bool deeper)
{
    uni_structure *structure = &proposal.structure;
    uni_architecture *dynamics = &structure->architecture;
    const size_t order = structure->order.value;
    if (!deeper && dynamics->family == UNI_FAMILY_MLP)
        dynamics->widths[0] = uni_min(uni_divide_up(3 * dynamics->widths[0], 2), MOST_UNITS);
    if (!deeper || proposal.log->options->fixed.order.given || order == HIGHEST_ORDER)
        return proposal;
    if (dynamics->family == UNI_FAMILY_POLYNOMIAL && structure->nonlinear_states == 0)
        structure->nonlinear_states = order;
    structure->order.value += order > 0;
    return proposal;
}
