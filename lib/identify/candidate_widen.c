/* More hidden units for a trained perceptron. Their read-out is zero, so nothing learnt is lost. */
#include "identify/candidate.h"

#include "base/numbers.h"

/* The new units' slopes are zero until their read-out has moved. */
static const double LEAST_DAMPING = 1e-7;

static uni_status widen(uni_approximator **wider, const uni_approximator *network, size_t units,
                        uni_random *random)
{
    const uni_blueprint blueprint = {.layers = 1, .widths = {units}, .bypass = {true, true}};
    const uni_sample sizes = {.inputs = network->inputs, .outputs = network->outputs};
    UNI_TRY(uni_approximator_start(wider, &blueprint, &sizes, random, NULL));
    uni_approximator *made = *wider;
    uni_copy(network->inner_count, network->parameters, made->parameters);
    for (size_t k = 0; k < network->outputs; k++) {
        const double *from = uni_read_out(network) + k * network->basis;
        double *to = uni_read_out(made) + k * made->basis;
        uni_copy(network->features, from, to);
        uni_copy(network->inputs + 1, from + network->features, to + units);
    }
    memcpy(made->input_scales, network->input_scales, network->inputs * sizeof(uni_scale));
    memcpy(made->output_scales, network->output_scales, network->outputs * sizeof(uni_scale));
    uni_approximator_refresh(made);
    return UNI_OK;
}

bool uni_candidate_may_widen(const uni_candidate *candidate)
{
    const uni_blueprint *asked = &candidate->study->options->blueprint;
    /* An integrating log holds few independent errors, however long it is. */
    return candidate->recipe.dynamics == UNI_FAMILY_MLP && !candidate->recipe.integrating &&
           asked->layers == 0 && asked->filters == 0 && asked->activation == UNI_ACTIVATION_TANH &&
           candidate->model->members->dynamics->bypass;
}

uni_status uni_candidate_widen(uni_candidate *candidate)
{
    const uni_candidate before = *candidate;
    const size_t units = before.recipe.units + uni_divide_up(before.recipe.units, 2);
    uni_scheme scheme = candidate->model->members[0];
    UNI_OWNED(uni_approximator) wider = NULL;
    UNI_TRY(widen(&wider, scheme.dynamics, units, &candidate->random));
    uni_candidate_hide_inputs(candidate, wider);
    scheme.dynamics = wider;
    UNI_TRY(uni_candidate_adopt(candidate, &scheme));
    uni_model_get_parameters(candidate->model, candidate->kept_parameters);
    candidate->recipe.units = units;
    candidate->steps = before.steps;
    candidate->iterations = before.iterations;
    candidate->damping = fmax(before.damping, LEAST_DAMPING);
    candidate->fit = before.fit;
    candidate->error = before.error;
    candidate->whole_error = before.whole_error;
    return UNI_OK;
}
