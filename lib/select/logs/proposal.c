#include "select/logs/proposal.h"

#include <math.h>

uni_architecture uni_sized(uni_family family, size_t size)
{
    if (family == UNI_FAMILY_LINEAR)
        return (uni_architecture){.family = family};
    if (family == UNI_FAMILY_POLYNOMIAL)
        return (uni_architecture){.family = family, .degree = size};
    return (uni_architecture){.family = family, .layers = 1, .widths = {size}};
}

size_t uni_size_of(const uni_architecture *architecture)
{
    return architecture->layers > 0 ? architecture->widths[0] : architecture->degree;
}

uni_proposal uni_linear_states(const uni_prepared_log *log, size_t order)
{
    return (uni_proposal){.log = log,
                          .structure = {.method = UNI_METHOD_MEAN,
                                        .order = {true, order},
                                        .architecture.family = UNI_FAMILY_LINEAR,
                                        .output_map.family = UNI_FAMILY_LINEAR}};
}

bool uni_proposal_is_linear(const uni_proposal *proposal)
{
    const uni_structure *structure = &proposal->structure;
    return structure->architecture.family == UNI_FAMILY_LINEAR &&
           structure->output_map.family == UNI_FAMILY_LINEAR;
}

bool uni_proposals_equal(const uni_proposal *a, const uni_proposal *b)
{
    return a->log == b->log && a->state_affine == b->state_affine && a->season == b->season &&
           a->seasonal_lags == b->seasonal_lags && a->trend == b->trend &&
           a->short_horizon == b->short_horizon && a->whitened == b->whitened &&
           uni_structures_equal(&a->structure, &b->structure);
}

static size_t whole_period(const uni_proposal *proposal, size_t index)
{
    return (size_t)round(proposal->log->periods[index].rows);
}

/* The lags of a multiplicative seasonal model (Box and Jenkins, 1970), each with a free weight. An
 * argument's lag 0 is one step before the predicted row. */
bool uni_proposal_reads(const uni_proposal *proposal, uni_argument argument)
{
    const size_t recent = uni_common(&proposal->structure, UNI_OUTPUT_LAGS);
    const size_t age = (size_t)(argument.lag + 1);
    bool reads = proposal->seasonal_lags == 0 || age <= recent;
    for (size_t i = 0; i < proposal->seasonal_lags; i++)
        reads |= age >= whole_period(proposal, i) && age <= whole_period(proposal, i) + recent;
    return reads;
}

/* For the channels that the user has left open. */
static void set_default(uni_structure *structure, uni_channel_setting setting, size_t value)
{
    if (!structure->channels[setting].common.given)
        structure->channels[setting].common = (uni_choice){true, value};
}

uni_status uni_proposal_scheme(uni_scheme *scheme, uni_pool *pool, const uni_proposal *proposal)
{
    const uni_prepared_log *prepared = proposal->log;
    const uni_signals *signals = &prepared->data->signals;
    const uni_structure *proposed = &proposal->structure;
    const bool narmax = proposed->method == UNI_METHOD_NARMAX;
    const size_t period =
        proposal->seasonal_lags > 0 ? whole_period(proposal, proposal->seasonal_lags - 1) : 0;
    const size_t lags = narmax ? period + uni_common(proposed, UNI_OUTPUT_LAGS) : 1;
    const size_t error_lags = uni_common(proposed, UNI_ERROR_LAGS);
    uni_structure structure = prepared->options->fixed;
    structure.method = proposed->method;
    structure.order = proposed->order;
    structure.feedthrough =
        (uni_choice){true, prepared->feedthrough && (narmax || proposed->order.value > 0)};
    structure.channels[UNI_DEAD_TIME] = (uni_channel_values){0};
    set_default(&structure, UNI_OUTPUT_LAGS, lags);
    set_default(&structure, UNI_INPUT_LAGS, lags);
    set_default(&structure, UNI_ERROR_LAGS, error_lags > 0 ? period + error_lags : 0);
    UNI_TRY(uni_scheme_init(scheme, pool, signals->outputs, signals->inputs, &structure));

    /* What depends on the log. */
    for (size_t i = 0; i < signals->outputs; i++) {
        const uni_output_channel transformed =
            uni_transformed_channel(prepared, i, uni_transform_of(proposal));
        scheme->output_channels[i].transform = transformed.transform;
        scheme->output_channels[i].shift = transformed.shift;
        scheme->output_channels[i].non_negative = transformed.non_negative;
    }
    for (size_t i = 0; i < signals->inputs; i++)
        scheme->input_channels[i].lags *= prepared->inputs[i].lags;
    scheme->uses_step |= prepared->uneven && proposed->method == UNI_METHOD_MEAN;
    scheme->harmonics = proposed->harmonics;
    scheme->season = proposal->season * prepared->dt;
    scheme->uses_time |= proposal->trend;
    return uni_scheme_check(scheme);
}

/* Without latent states there are measured targets to select on. A polynomial that the user asked
 * for then selects its linear terms too, and support vector regression its own size. */
uni_architecture uni_proposal_architecture(const uni_proposal *proposal,
                                           const uni_architecture *proposed)
{
    const uni_family family = proposed->family;
    if (family == UNI_FAMILY_LINEAR)
        return *proposed;
    const bool selects = proposal->structure.order.value == 0;
    uni_architecture architecture = proposal->log->options->fixed.architecture;
    const bool sparse = selects && family == UNI_FAMILY_POLYNOMIAL && architecture.family == family;
    architecture.family = family;
    architecture.bypass = (uni_choice){true, uni_choice_or(architecture.bypass, !sparse)};
    architecture.degree = architecture.degree ? architecture.degree : proposed->degree;
    if (architecture.layers == 0 && !(selects && family == UNI_FAMILY_SVR)) {
        architecture.layers = proposed->layers;
        architecture.widths[0] = proposed->widths[0];
    }
    return architecture;
}
