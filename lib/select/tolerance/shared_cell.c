#include "select/tolerance/shared_cell.h"

#include "select/ranks.h"

typedef struct cell_summary {
    double loss, path_squares, work;
    bool can_be_cut, has_network, bypass;
    uni_cut cut;
    uni_family family;
    size_t shape_count, constant_count;
} cell_summary;

static cell_summary summarise(const uni_cell *cell)
{
    const uni_approximator *network = cell->leaf.network;
    cell_summary summary;
    memset(&summary, 0, sizeof summary); /* its padding is sent too */
    summary.loss = cell->loss;
    summary.path_squares = cell->path_squares;
    summary.work = cell->work;
    summary.can_be_cut = cell->can_be_cut;
    summary.cut = cell->cut;
    if (network) {
        summary.has_network = true;
        summary.bypass = network->bypass;
        summary.family = network->family->family;
        summary.shape_count = network->shape_count;
        summary.constant_count = network->constant_count;
    }
    return summary;
}

/* Gives the other ranks a leaf whose network has the same shape and constants. */
static uni_status share_form(uni_cell *cell, const cell_summary *summary, size_t task,
                             uni_session *session)
{
    const uni_flow_problem *problem = cell->reference->problem;
    UNI_SCOPED_POOL(pool);
    const uni_approximator form = {.family = uni_family_find(summary->family),
                                   .inputs = uni_flow_arguments(problem),
                                   .outputs = problem->states,
                                   .bypass = summary->bypass,
                                   .shape_count = summary->shape_count,
                                   .constant_count = summary->constant_count,
                                   .shape = UNI_TAKE(&pool, size_t, summary->shape_count),
                                   .constants = UNI_TAKE(&pool, double, summary->constant_count)};
    UNI_TRY(pool.status);
    const bool trained_here = uni_rank_has_task(session, task);
    const uni_approximator *held = trained_here ? cell->leaf.network : &form;
    const uni_array_bytes arrays[] = {{held->shape, form.shape_count * sizeof(size_t)},
                                      {held->constants, form.constant_count * sizeof(double)}};
    UNI_TRY(uni_ranks_broadcast_arrays(session, task, UNI_COUNT(arrays), arrays));
    if (trained_here)
        return UNI_OK;
    UNI_TRY(uni_leaf_init(&cell->leaf, problem));
    return uni_approximator_create(&cell->leaf.network, &form);
}

static uni_status share_values(uni_leaf *leaf, size_t task, uni_session *session)
{
    uni_approximator *network = leaf->network;
    const size_t d = network->inputs, n = network->outputs;
    const uni_array_bytes arrays[] = {
        {leaf->logarithmic, (d + n) * sizeof(bool)},
        {leaf->centre, d * sizeof(double)},
        {leaf->whitening, d * d * sizeof(double)},
        {network->parameters, network->parameter_count * sizeof(double)},
        {network->frozen, network->parameter_count * sizeof(bool)},
        {network->input_scales, d * sizeof(uni_scale)},
        {network->output_scales, n * sizeof(uni_scale)}};
    UNI_TRY(uni_ranks_broadcast_arrays(session, task, UNI_COUNT(arrays), arrays));
    uni_approximator_refresh(network);
    return UNI_OK;
}

uni_status uni_cell_share(uni_cell *cell, size_t task, uni_session *session)
{
    if (!session->shared)
        return UNI_OK;
    cell_summary summary = summarise(cell);
    UNI_TRY(uni_ranks_broadcast(session, task, &summary, sizeof summary));
    cell->loss = summary.loss;
    cell->path_squares = summary.path_squares;
    cell->work = summary.work;
    cell->can_be_cut = summary.can_be_cut;
    cell->cut = summary.cut;
    if (!summary.has_network)
        return UNI_OK;
    UNI_TRY(share_form(cell, &summary, task, session));
    return share_values(&cell->leaf, task, session);
}
