#include "select/tolerance/tree.h"

#include "select/ranks.h"
#include "select/tolerance/shared_cell.h"

enum {
    MOST_WIDTH = 48,
    MEMBERS_TO_CUT = 12, /* for each argument */
    FAR_OFF = 100,       /* a loss at which a cell is both cut and widened */
    MOST_REFINED = 6     /* cells in a round; those with a quarter of the worst one's loss */
};

/* Work for one state, in single-precision multiply-adds. */
static const double MOVE_WORK = 12,      /* of a value, from or to its column */
    LOGARITHM_WORK = 14, UNIT_WORK = 14, /* beside its weights */
    PROJECTION_WORK = 12,                /* for each state in a sum */
    SORT_WORK = 120, CUT_WORK = 2;

void uni_tree_release(uni_tree *tree)
{
    for (size_t i = 0; i < tree->count; i++)
        uni_leaf_release(&tree->cells[i].leaf);
    uni_pool_free(&tree->pool);
}

static double share_of(const uni_tree *tree, const uni_cell *cell)
{
    return (double)cell->count / (double)tree->sample.steps.count;
}

static double unit_work(const uni_tree *tree)
{
    return (double)(uni_flow_arguments(tree->reference->problem) +
                    tree->reference->problem->states) +
           UNIT_WORK;
}

static double cell_work(const uni_tree *tree, const uni_cell *cell)
{
    const uni_flow_problem *problem = tree->reference->problem;
    const uni_approximator *network = cell->leaf.network;
    if (!network)
        return tree->solver_work;
    const size_t d = network->inputs, n = network->outputs;
    double work = (double)network->parameter_count + UNIT_WORK * (double)network->features +
                  (double)(d * (d + 3)) / 2 + MOVE_WORK * (double)(d + n);
    for (size_t i = 0; i < d + n; i++)
        work += cell->leaf.logarithmic[i] ? LOGARITHM_WORK : 0;
    for (size_t i = 0; i < n * problem->invariants.sum_count; i++)
        work += problem->invariants.sums[i] != 0 ? PROJECTION_WORK : 0;
    return work;
}

static double sort_work(const uni_tree *tree)
{
    return SORT_WORK + MOVE_WORK * (double)uni_flow_arguments(tree->reference->problem);
}

double uni_tree_work(const uni_tree *tree)
{
    double work = tree->count > 1 ? sort_work(tree) + CUT_WORK * (double)tree->count : 0;
    for (size_t i = 0; i < tree->count; i++)
        work += share_of(tree, &tree->cells[i]) * cell_work(tree, &tree->cells[i]);
    return work;
}

static double contribution(const uni_tree *tree, const uni_cell *cell)
{
    return cell->leaf.network
               ? share_of(tree, cell) *
                     (cell->loss + pow(tree->sample.path_weight, 2) * cell->path_squares)
               : 0;
}

double uni_tree_loss(const uni_tree *tree)
{
    double loss = 0;
    for (size_t i = 0; i < tree->count; i++)
        loss += contribution(tree, &tree->cells[i]);
    return loss;
}

/* The cells that are being trained. */
typedef struct round_of_training {
    uni_tree *tree;
    size_t count;
    uni_cell *cells[2 * MOST_REFINED];
    size_t parent_count;
    uni_leaf parents[MOST_REFINED];

} round_of_training;

static uni_status train_cell(void *context, size_t task, size_t worker)
{
    round_of_training *round = context;
    const uni_tree *tree = round->tree;
    if (!uni_rank_has_task(tree->session, tree->trainings + task))
        return UNI_OK;
    const uni_random random =
        uni_random_stream(tree->session->options->seed, tree->trainings + task);
    return uni_cell_train(round->cells[task], &tree->architecture, random, tree->session, worker);
}

/* The ranks take the cells in turn. After an interrupt, the round's cells are left to the solver.
 */
static uni_status train_round(round_of_training *round)
{
    uni_tree *tree = round->tree;
    uni_status status = uni_team_run(tree->session->team, round->count, train_cell, NULL, round);
    for (size_t i = 0; i < round->count && status == UNI_OK; i++)
        status = uni_cell_share(round->cells[i], tree->trainings + i, tree->session);
    tree->trainings += round->count;
    for (size_t i = 0; i < round->count; i++) {
        tree->spent += round->cells[i]->work;
        round->cells[i]->work = 0;
        round->cells[i]->parent = NULL;
        if (status != UNI_OK)
            uni_leaf_release(&round->cells[i]->leaf);
    }
    for (size_t i = 0; i < round->parent_count; i++)
        uni_leaf_release(&round->parents[i]);
    return uni_session_ended(tree->session, status) ? UNI_OK : status;
}

static uni_status make_root(uni_tree *tree)
{
    const size_t d = uni_flow_arguments(tree->reference->problem), count = tree->sample.steps.count;
    tree->cells = UNI_TAKE(&tree->pool, uni_cell, tree->most_leaves);
    tree->cuts = UNI_TAKE(&tree->pool, uni_cut, tree->most_leaves);
    size_t *members = UNI_TAKE(&tree->pool, size_t, 2 * count);
    uni_range *bounds = UNI_TAKE(&tree->pool, uni_range, d * tree->most_leaves);
    UNI_TRY(tree->pool.status);
    uni_random random = uni_random_stream(0, 0);
    for (size_t p = 0; p < count; p++) { /* a random order */
        const size_t other = uni_random_below(&random, p + 1);
        members[p] = members[other];
        members[other] = p;
    }
    for (size_t i = 0; i < d; i++)
        bounds[i] = (uni_range){-INFINITY, INFINITY};
    tree->cells[tree->count++] = (uni_cell){
        tree->reference, &tree->sample, count, members, bounds, .width = tree->first_width};
    return train_round(&(round_of_training){tree, 1, .cells = {tree->cells}});
}

/* The members keep their random order. Returns the new cell. */
static uni_cell *cut(uni_tree *tree, uni_cell *cell)
{
    const size_t d = uni_flow_arguments(tree->reference->problem);
    size_t *spare = tree->cells->members + tree->sample.steps.count, below = 0, above = 0;
    for (size_t p = 0; p < cell->count; p++) {
        const size_t member = cell->members[p];
        *(uni_is_above(cell->cut, uni_member_point(cell, p)) ? &spare[above++]
                                                             : &cell->members[below++]) = member;
    }
    uni_cell *upper = &tree->cells[tree->count];
    *upper = (uni_cell){
        tree->reference,
        &tree->sample,
        above,
        memcpy(cell->members + below, spare, above * sizeof *spare),
        memcpy(tree->cells->bounds + tree->count * d, cell->bounds, d * sizeof *cell->bounds),
        .width = cell->width,
        .parent = cell->parent};
    cell->count = below;
    cell->bounds[cell->cut.argument].high = upper->bounds[cell->cut.argument].low =
        cell->cut.threshold;
    tree->cuts[tree->count - 1] =
        (uni_cut){(size_t)(cell - tree->cells), cell->cut.argument, cell->cut.threshold};
    tree->count++;
    return upper;
}

/* One network is of interest only while it costs less than sorting the states for several would. */
static size_t most_width(const uni_tree *tree)
{
    return tree->most_leaves > 1 ? MOST_WIDTH
                                 : UNI_LOCAL_WIDTH + (size_t)(sort_work(tree) / unit_work(tree));
}

/* Training a network takes the cube of its size. So past two units for each argument a cell is cut,
 * for as long as each half keeps enough members to show its shape. */
static void refine(round_of_training *round, uni_cell *cell)
{
    uni_tree *tree = round->tree;
    const size_t d = uni_flow_arguments(tree->reference->problem);
    const double share = share_of(tree, cell);
    const size_t wider =
        uni_round_up(cell->width + cell->width / 4 + 1, tree->most_leaves > 1 ? 4 : 2);
    const bool has_width = tree->architecture.layers == 0 &&
                           cell->leaf.network->family->has_units && wider <= most_width(tree);
    const bool can_be_cut = cell->can_be_cut && tree->count < tree->most_leaves &&
                            (cell->count >= MEMBERS_TO_CUT * d || !has_width);
    const double widening =
        has_width ? share * (double)(wider - cell->width) * unit_work(tree) : INFINITY;
    if (fmin(widening, can_be_cut ? CUT_WORK : INFINITY) >
        share * (tree->solver_work - cell_work(tree, cell))) {
        uni_leaf_release(&cell->leaf);
        return;
    }
    const bool widens =
        has_width && (!can_be_cut || (widening < 3 * CUT_WORK && cell->width < 2 * d));
    const bool cuts = can_be_cut && (!widens || cell->loss > FAR_OFF);
    round->parents[round->parent_count] = cell->leaf;
    cell->parent = &round->parents[round->parent_count++];
    cell->leaf = (uni_leaf){0};
    cell->width = widens ? wider : cell->width;
    if (cuts)
        round->cells[round->count++] = cut(tree, cell);
    round->cells[round->count++] = cell;
}

/* The one that adds most to the loss, of those that add less than `below`; NULL if none adds any.
 */
static uni_cell *worst_cell(const uni_tree *tree, double below)
{
    uni_cell *worst = NULL;
    double most = 0;
    for (uni_cell *cell = tree->cells; cell < tree->cells + tree->count; cell++)
        if (contribution(tree, cell) > most &&
            (contribution(tree, cell) < below || below == INFINITY))
            most = contribution(tree, worst = cell);
    return worst;
}

uni_status uni_tree_grow(uni_tree *tree, double target, double most_work)
{
    if (tree->count == 0 && tree->spent < tree->budget)
        UNI_TRY(make_root(tree));
    while (uni_tree_loss(tree) > target && uni_tree_work(tree) < most_work &&
           tree->spent < tree->budget && tree->session->interrupt == UNI_STOP_NONE) {
        uni_cell *chosen[MOST_REFINED] = {worst_cell(tree, INFINITY)};
        if (!*chosen)
            break;
        size_t count = 1;
        double excess = uni_tree_loss(tree) - target - contribution(tree, *chosen);
        for (; count < MOST_REFINED && !(excess <= 0); count++) {
            chosen[count] = worst_cell(tree, fmin(contribution(tree, chosen[count - 1]), 1e300));
            if (!chosen[count] ||
                contribution(tree, chosen[count]) < fmin(contribution(tree, *chosen) / 4, target))
                break;
            excess -= contribution(tree, chosen[count]);
        }
        round_of_training round = {.tree = tree};
        for (size_t i = 0; i < count; i++)
            refine(&round, chosen[i]);
        UNI_TRY(train_round(&round));
        UNI_TRY(uni_session_report(tree->session, fmin(tree->spent / tree->budget, 1), NAN));
    }
    return UNI_OK;
}

void uni_tree_give_up(uni_tree *tree, double target)
{
    while (uni_tree_loss(tree) > target)
        uni_leaf_release(&worst_cell(tree, INFINITY)->leaf);
}

bool uni_tree_has_network(const uni_tree *tree)
{
    bool any = false;
    for (size_t i = 0; i < tree->count; i++)
        any |= tree->cells[i].leaf.network != NULL;
    return any;
}
