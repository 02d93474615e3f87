/* A larger candidate from a trained one. What is added acts on nothing yet, so nothing learnt is
 * lost. */
#include "select/logs/candidate.h"

#include "approx/polynomial/polynomial.h"
#include "base/numbers.h"

/* The error does not depend on new inner weights until their read-out has moved, so the normal
 * matrix needs some damping. */
static const double LEAST_DAMPING = 1e-7;

/* The range of a new state's discrete-time pole. The linear start has found the slow modes, so it
 * is a fast one. */
static const double FASTEST_POLE = -0.3, SLOWEST_POLE = 0.6;

/* Where the arguments and values of an approximator are in a larger one: after those before the new
 * state, each is one further on. */
static size_t moved(size_t index, size_t new_state)
{
    return index + (index >= new_state);
}

static void copy_row(const uni_approximator *from, size_t source, uni_approximator *to,
                     size_t target, size_t new_argument)
{
    for (size_t i = 0; i <= from->inputs; i++) {
        to->parameters[target + moved(i, new_argument)] = from->parameters[source + i];
        to->frozen[target + moved(i, new_argument)] = from->frozen[source + i];
    }
}

static void copy_weights(const uni_approximator *from, uni_approximator *to, size_t new_state)
{
    const size_t new_argument = to->inputs > from->inputs ? new_state : SIZE_MAX;
    const size_t new_value = to->outputs > from->outputs ? new_state : SIZE_MAX;
    for (size_t unit = 0; from->inner_count > 0 && unit < from->features; unit++)
        copy_row(from, unit * from->inner_per_feature, to, unit * to->inner_per_feature,
                 new_argument);
    for (size_t k = 0; k < from->outputs; k++) {
        const size_t source = from->inner_count + k * from->basis;
        const size_t target = to->inner_count + moved(k, new_value) * to->basis;
        uni_copy(from->features, from->parameters + source, to->parameters + target);
        copy_row(from, source + from->features, to, target + to->features, new_argument);
        to->output_scales[moved(k, new_value)] = from->output_scales[k];
    }
    for (size_t i = 0; i < from->inputs; i++)
        to->input_scales[moved(i, new_argument)] = from->input_scales[i];
    uni_approximator_refresh(to);
}

static uni_status add_units(uni_approximator **wider, const uni_approximator *network, size_t units,
                            uni_random *random)
{
    const uni_architecture architecture = {.layers = 1, .widths = {units}, .bypass = {true, true}};
    const uni_sample sizes = {.inputs = network->inputs, .outputs = network->outputs};
    UNI_TRY(uni_approximator_start(wider, &architecture, &sizes, random, NULL));
    copy_weights(network, *wider, SIZE_MAX);
    return UNI_OK;
}

/* A polynomial keeps its terms, and so is linear in the new state. */
static uni_status add_state(uni_approximator **deeper, const uni_approximator *map, size_t state,
                            bool has_rate)
{
    UNI_SCOPED_POOL(pool);
    uni_approximator form = *map;
    form.inputs++;
    form.outputs += has_rate;
    form.shape = UNI_COPY(&pool, size_t, map->shape, map->shape_count);
    UNI_TRY(pool.status);
    for (size_t e = UNI_POLYNOMIAL_TERMS;
         map->family == &uni_polynomial_family && e < map->shape_count; e++) {
        const size_t top = map->shape[UNI_POLYNOMIAL_TOP];
        form.shape[e] += map->shape[e] > uni_power_entry(top, state, 0) ? top : 0;
    }
    UNI_TRY(uni_approximator_create(deeper, &form));
    copy_weights(map, *deeper, state);
    return UNI_OK;
}

/* The new state is a lag of a random mix of the inputs, and of the state before it. */
static void connect_state(uni_approximator *dynamics, uni_candidate *child, size_t state)
{
    double *weights = uni_read_out(dynamics) + state * dynamics->basis + dynamics->features;
    const size_t inputs = child->proposal.log->inputs_in_use;
    for (size_t i = state - 1; i <= state + inputs; i++)
        weights[i] = uni_random_normal(&child->random) / sqrt((double)inputs + 1);
    weights[state] = uni_random_uniform(&child->random, FASTEST_POLE, SLOWEST_POLE) - 1;
    dynamics->output_scales[state] = (uni_scale){0, 1 / child->proposal.log->dt};
}

static bool is_plain(const uni_approximator *map)
{
    const uni_family family = map->family->family;
    return map->bypass && (family == UNI_FAMILY_LINEAR || family == UNI_FAMILY_POLYNOMIAL ||
                           (family == UNI_FAMILY_MLP && map->inner_per_feature > 0));
}

bool uni_candidate_may_grow(const uni_candidate *candidate, const uni_proposal *larger)
{
    const uni_scheme *scheme = candidate->model->members;
    const uni_architecture *asked = &candidate->proposal.log->options->fixed.architecture;
    /* The log of a plant that integrates holds few independent errors, however long it is. */
    if (candidate->proposal.structure.integrators || !is_plain(scheme->dynamics))
        return false;
    if (larger->structure.order.value > scheme->order)
        return scheme->order > 0 && is_plain(scheme->output_map) &&
               !candidate->proposal.log->uneven;
    return larger->structure.architecture.family == UNI_FAMILY_MLP &&
           uni_size_of(&larger->structure.architecture) >
               uni_size_of(&candidate->proposal.structure.architecture) &&
           asked->layers == 0 && asked->activation == UNI_ACTIVATION_TANH;
}

static uni_status inherit_track(uni_candidate *child, const uni_candidate *parent, size_t core)
{
    const size_t before = uni_scheme_core(parent->model->members);
    UNI_TRY(uni_candidate_clear_track(child, core));
    for (size_t row = 0; row < child->proposal.log->data->rows; row++)
        uni_copy(before, parent->track + row * before, child->track + row * core);
    return UNI_OK;
}

uni_status uni_candidate_grow(uni_candidate *child, const uni_candidate *parent)
{
    UNI_SCOPED_POOL(pool);
    const uni_scheme *before = parent->model->members;
    uni_scheme scheme;
    UNI_TRY(uni_proposal_scheme(&scheme, &pool, &child->proposal));
    UNI_TRY(uni_candidate_mark_linear_arguments(child, &scheme));
    UNI_OWNED(uni_approximator) dynamics = NULL;
    UNI_OWNED(uni_approximator) output_map = NULL;
    if (scheme.order > before->order) {
        UNI_TRY(add_state(&dynamics, before->dynamics, before->order, true));
        UNI_TRY(add_state(&output_map, before->output_map, before->order, false));
        connect_state(dynamics, child, before->order);
    } else {
        UNI_TRY(add_units(&dynamics, before->dynamics,
                          uni_size_of(&child->proposal.structure.architecture), &child->random));
    }
    scheme.dynamics = dynamics;
    scheme.output_map = output_map ? output_map : before->output_map;
    uni_candidate_restrict(child, &scheme);
    if (parent->track)
        UNI_TRY(inherit_track(child, parent, uni_scheme_core(&scheme)));
    UNI_TRY(uni_candidate_set_model(child, &scheme));
    child->past_linear_start = parent->past_linear_start;
    child->steps = parent->steps;
    child->iterations = parent->iterations;
    child->damping = fmax(parent->damping, LEAST_DAMPING);
    child->fit = parent->fit;
    uni_copy(UNI_WEIGHT_GROUPS, parent->precisions, child->precisions);
    uni_copy(scheme.outputs, parent->correlations, child->correlations);
    uni_copy(scheme.outputs, parent->weights, child->weights);
    return UNI_OK;
}
