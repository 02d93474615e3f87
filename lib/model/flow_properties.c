/* What a model with a tolerance is made of. */
#include "model/model.h"

#include <uni/tolerance.h>

static const uni_flow *flow_of(const uni_model *model)
{
    return model ? uni_model_plain_flow(model) : NULL;
}

/* Leaves that cover nothing do not count. */
static const uni_leaf *leaf_at(const uni_model *model, size_t index)
{
    const uni_flow *flow = flow_of(model);
    for (size_t i = 0; flow && i < flow->leaf_count; i++)
        if (flow->leaves[i].network && index-- == 0)
            return &flow->leaves[i];
    return NULL;
}

uni_method uni_model_classical_method(const uni_model *model, int *single)
{
    const uni_flow *flow = flow_of(model);
    if (single)
        *single = flow && flow->settings.single;
    return flow ? flow->settings.method : UNI_METHOD_AUTO;
}

int uni_model_falls_back(const uni_model *model)
{
    return flow_of(model) && !flow_of(model)->extrapolates;
}

size_t uni_model_local_count(const uni_model *model)
{
    const uni_flow *flow = flow_of(model);
    size_t count = 0;
    for (size_t i = 0; flow && i < flow->leaf_count; i++)
        count += flow->leaves[i].network != NULL;
    return count;
}

size_t uni_model_local_size(const uni_model *model, size_t index)
{
    const uni_leaf *leaf = leaf_at(model, index);
    return leaf ? leaf->network->features : 0;
}

int uni_model_local_is_single(const uni_model *model, size_t index)
{
    const uni_leaf *leaf = leaf_at(model, index);
    return leaf && leaf->weights.units > 0;
}

int uni_model_local_is_logarithmic(const uni_model *model, size_t index, size_t state)
{
    const uni_leaf *leaf = leaf_at(model, index);
    return leaf && state < model->signals.outputs &&
           (leaf->logarithmic[state] ||
            leaf->logarithmic[uni_flow_arguments(&flow_of(model)->problem) + state]);
}

int uni_model_keeps_positive(const uni_model *model, size_t state)
{
    const uni_flow *flow = flow_of(model);
    return flow && state < flow->problem.states && flow->problem.invariants.positive[state];
}

const double *uni_model_conserved_sum(const uni_model *model, size_t index)
{
    const uni_flow *flow = flow_of(model);
    return flow && index < flow->problem.invariants.sum_count
               ? flow->problem.invariants.sums + index * flow->problem.states
               : NULL;
}
