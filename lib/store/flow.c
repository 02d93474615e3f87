#include "store/flow.h"

#include "store/approximator.h"

static void require(const uni_place *at, bool condition, const char *message)
{
    if (uni_place_is_loading(at) && !condition)
        uni_place_refuse(at, "%s", message);
}

static void serialise_problem(const uni_place *in, uni_flow_problem *problem)
{
    const size_t n = problem->states;
    uni_invariants *invariants = &problem->invariants;
    uni_serialise_flag(in, "timed", &problem->timed);
    uni_serialise_real(in, "relative", &problem->relative);
    require(in, problem->relative > 0 && problem->relative < 1,
            "'relative' must be between 0 and 1");
    const uni_place states = uni_serialise_list_of(in, "states", n);
    uni_serialise_room(in, &problem->absolute, n, sizeof(double));
    uni_serialise_room(in, &invariants->positive, n, sizeof(bool));
    for (size_t i = 0; i < n && uni_place_is_sound(in); i++) {
        const uni_place at = uni_serialise_item(&states, i);
        uni_serialise_real(&at, "absolute", &problem->absolute[i]);
        uni_serialise_flag(&at, "positive", &invariants->positive[i]);
        require(&at, problem->absolute[i] > 0 && isfinite(problem->absolute[i]),
                "'absolute' must be positive and finite");
    }
    const uni_place sums = uni_serialise_list(in, "conserved", &invariants->sum_count, n);
    uni_serialise_room(in, &invariants->sums, invariants->sum_count * n, sizeof(double));
    for (size_t k = 0; k < invariants->sum_count && uni_place_is_sound(in); k++) {
        const uni_place at = uni_serialise_item(&sums, k);
        uni_serialise_reals(&at, "coefficients", invariants->sums + k * n, n);
        require(&at, uni_all_finite(n, invariants->sums + k * n), "they must be finite");
    }
}

static void serialise_solver(const uni_place *in, uni_solver_settings *settings)
{
    const uni_place at = uni_serialise_object(in, "solver");
    UNI_SERIALISE_NAME(&at, "method", &settings->method, uni_method_namer);
    uni_serialise_flag(&at, "single", &settings->single);
    uni_serialise_real(&at, "tolerance", &settings->tolerance);
    uni_serialise_real(&at, "first_step", &settings->first_step);
    require(&at,
            settings->tolerance > 0 && isfinite(settings->tolerance) && settings->first_step > 0 &&
                settings->first_step <= 1,
            "its tolerance must be positive, and its first step a share of the whole");
}

static void serialise_coordinates(const uni_place *in, const uni_flow_problem *problem,
                                  bool *logarithmic)
{
    const size_t entries = uni_flow_arguments(problem) + problem->states;
    size_t count = 0, *numbers = UNI_TAKE(in->pool, size_t, entries);
    for (size_t i = 0; numbers && i < entries; i++)
        if (logarithmic[i])
            numbers[count++] = i;
    uni_place_check(in, in->pool->status);
    uni_serialise_count_list(in, "logarithmic", &numbers, &count);
    for (size_t k = 0; k < count && uni_place_is_loading(in); k++) {
        require(in,
                numbers[k] < entries && uni_state_of_entry(problem, numbers[k]) < problem->states,
                "only a state can be logarithmic");
        if (uni_place_is_sound(in))
            logarithmic[numbers[k]] = true;
    }
}

static void serialise_leaf(const uni_place *at, const uni_flow_problem *problem, uni_leaf *leaf)
{
    const size_t d = uni_flow_arguments(problem);
    uni_serialise_approximator(at, "network", &leaf->network);
    if (!leaf->network)
        return;
    require(at,
            leaf->network->inputs == d && leaf->network->outputs == problem->states &&
                !leaf->network->custom,
            "its network does not fit the system");
    if (!uni_serialise_room(at, &leaf->logarithmic, d + problem->states, sizeof(bool)) ||
        !uni_serialise_room(at, &leaf->centre, d, sizeof(double)) ||
        !uni_serialise_room(at, &leaf->whitening, d * d, sizeof(double)))
        return;
    serialise_coordinates(at, problem, leaf->logarithmic);
    uni_serialise_reals(at, "centre", leaf->centre, d);
    uni_serialise_reals(at, "whitening", leaf->whitening, d * d);
}

static void serialise_tree(const uni_place *in, uni_flow *flow)
{
    const uni_place leaves = uni_serialise_list(in, "leaves", &flow->leaf_count, UNI_MAX_LEAVES);
    uni_serialise_room(in, &flow->leaves, flow->leaf_count, sizeof *flow->leaves);
    uni_serialise_room(in, &flow->cuts, flow->leaf_count, sizeof *flow->cuts);
    for (size_t k = 0; k < flow->leaf_count && uni_place_is_sound(in); k++) {
        const uni_place at = uni_serialise_item(&leaves, k);
        if (k > 0) {
            uni_serialise_count(&at, "cut_from", &flow->cuts[k - 1].leaf, k - 1);
            uni_serialise_count(&at, "argument", &flow->cuts[k - 1].argument,
                                uni_flow_arguments(&flow->problem) - 1);
            uni_serialise_real(&at, "above", &flow->cuts[k - 1].threshold);
        }
        serialise_leaf(&at, &flow->problem, &flow->leaves[k]);
    }
}

void uni_serialise_flow(const uni_place *in, uni_scheme *scheme)
{
    if (!uni_serialise_if(in, "tolerance", scheme->flow != NULL))
        return;
    const uni_place at = uni_serialise_object(in, "tolerance");
    const uni_callback *rhs = &scheme->known_part;
    const size_t states = uni_scheme_core(scheme), inputs = uni_scheme_known_inputs(scheme);
    uni_flow form =
        scheme->flow ? *scheme->flow : (uni_flow){.problem = {states, inputs, .rhs = rhs}};
    require(&at, rhs->name && (!rhs->equations || (rhs->states == states && rhs->inputs == inputs)),
            "it needs equations or a known part of the model's size");
    uni_serialise_real(&at, "dt", &form.dt);
    require(&at, form.dt > 0 && isfinite(form.dt), "'dt' must be positive and finite");
    uni_serialise_flag(&at, "extrapolates", &form.extrapolates);
    serialise_problem(&at, &form.problem);
    serialise_solver(&at, &form.settings);
    serialise_tree(&at, &form);
    if (uni_place_is_loading(&at))
        uni_place_check(&at, uni_flow_create(&scheme->flow, &form));
    for (size_t k = 0; at.archive->loading && form.leaves && k < form.leaf_count; k++)
        uni_approximator_free(form.leaves[k].network);
}
