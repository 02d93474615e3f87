/* The restrictions of a structure, as frozen weights: arguments that enter only linearly or
 * not at all, and integrators. */
#include "select/logs/candidate.h"

#include "scheme/family.h"

static bool is_linear_only(const uni_candidate *candidate, uni_argument argument)
{
    const uni_proposal *proposal = &candidate->proposal;
    const size_t integrators = candidate->proposal.structure.integrators;
    if (argument.kind == UNI_ARGUMENT_CORE)
        return proposal->state_affine || argument.channel < integrators ||
               (proposal->structure.nonlinear_states > 0 &&
                argument.channel >= integrators + proposal->structure.nonlinear_states);
    return (argument.kind == UNI_ARGUMENT_INPUT && proposal->structure.input_affine) ||
           (argument.kind == UNI_ARGUMENT_ERROR && proposal->short_horizon);
}

uni_status uni_candidate_mark_linear_arguments(uni_candidate *candidate, const uni_scheme *scheme)
{
    const size_t count = uni_scheme_arguments(scheme);
    uni_argument *arguments = UNI_TAKE(&candidate->pool, uni_argument, count);
    candidate->linear_only = UNI_TAKE(&candidate->pool, bool, count);
    UNI_TRY(candidate->pool.status);
    uni_scheme_list_arguments(scheme, arguments);
    for (size_t i = 0; i < count; i++)
        candidate->linear_only[i] = is_linear_only(candidate, arguments[i]);
    return UNI_OK;
}

static void leave_out(uni_approximator *map, size_t parameter)
{
    map->parameters[parameter] = 0;
    map->frozen[parameter] = true;
}

static size_t weight_of(const uni_approximator *map, size_t value, size_t row)
{
    return map->inner_count + value * map->basis + row;
}

/* Only a network needs this: a polynomial is started without such terms. */
static void disconnect_arguments(const uni_candidate *candidate, uni_approximator *network)
{
    const size_t stride = network->inner_per_feature;
    for (size_t unit = 0; stride > 0 && unit < network->features; unit++)
        for (size_t i = 0; i < network->inputs; i++)
            if (candidate->linear_only[i])
                leave_out(network, unit * stride + i);
}

/* An integrator keeps the unit of its output, and its rate stays the same sum of the other states,
 * which are then speeds in known units. In an input-affine model that sum is all of the rate: were
 * it a curve of those states, the input would act through the slope of the curve. */
static void pin_integrator(const uni_candidate *candidate, const uni_scheme *scheme, size_t state,
                           size_t output)
{
    uni_approximator *dynamics = scheme->dynamics, *output_map = scheme->output_map;
    output_map->frozen[weight_of(output_map, output, state)] = true;
    for (size_t i = 0; dynamics->bypass && i < scheme->order; i++)
        dynamics->frozen[weight_of(dynamics, state, dynamics->features + i)] = true;
    for (size_t unit = 0; candidate->proposal.structure.input_affine && unit < dynamics->features;
         unit++)
        leave_out(dynamics, weight_of(dynamics, state, unit));
}

typedef struct bypass_cursor {
    const uni_proposal *proposal;
    uni_approximator *map;
    size_t row; /* of the read-out */
} bypass_cursor;

static void skip_unread(void *context, uni_argument argument)
{
    bypass_cursor *at = context;
    for (size_t k = 0; !uni_proposal_reads(at->proposal, argument) && k < at->map->outputs; k++)
        leave_out(at->map, weight_of(at->map, k, at->row));
    at->row++;
}

void uni_candidate_restrict(const uni_candidate *candidate, const uni_scheme *scheme)
{
    if (scheme->dynamics->family->family == UNI_FAMILY_MLP && scheme->dynamics->bypass)
        disconnect_arguments(candidate, scheme->dynamics);
    for (size_t i = 0, state = 0; candidate->proposal.structure.integrators && i < scheme->outputs;
         i++)
        if (candidate->proposal.log->traits[i].drifting)
            pin_integrator(candidate, scheme, state++, i);
    if (scheme->dynamics->bypass)
        uni_visit_arguments(
            scheme, skip_unread,
            &(bypass_cursor){&candidate->proposal, scheme->dynamics, scheme->dynamics->features});
    uni_approximator_refresh(scheme->dynamics);
}
