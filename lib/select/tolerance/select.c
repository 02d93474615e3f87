#include "select/tolerance/select.h"

#include "base/clock.h"
#include "flow/solver/tune.h"
#include "select/ranks.h"
#include "select/selector.h"
#include "select/tolerance/judge.h"
#include "select/tolerance/shared_region.h"
#include "select/tolerance/tree.h"
#include "select/tolerance/tree_sample.h"

enum {
    MOST_TUNED_ON = 4000,
    USUAL_HORIZON = 100,
    MOST_HORIZON = 400,
    MOST_TIGHTENINGS = 8
};

/* Errors in tolerances: that to which the solver is tuned, and what held-out states may show so
 * that other states stay within 1 and 10. A free run may also drift as far as the solver's does. */
static const double SOLVER_RMS = 0.75, MOST_RMS = 0.85, MOST_TAIL = 8, MOST_DRIFT = 8;

/* A tree's loss is first brought to this, and lowered by this factor while held-out states ask for
 * more. A drift first doubles the weight of paths, up to this. */
static const double FIRST_LOSS = 0.7, TIGHTENING = 0.6, MOST_PATH_WEIGHT = 32;

/* The states that fall back are far from those that the solver was tuned on, and few. So its
 * substeps get only this share of their tolerance, and never more than the user's. */
static const double FALLBACK_SHARE = 0.3;

/* The counted work of training at an effort of 1: about a minute and a half of one core. */
static const double BUDGET = 4.5e12;

/* Shares of it for the selector's rungs: most is left to bring one candidate to the tolerance. */
static const double FIRST_RUNG = 0.06, ALL_RUNGS = 0.5;

/* The learnt candidates: each of these shapes, with each use of logarithms. Those suit mass action,
 * and only add work where the equations are nearly linear. */
static const struct shape {
    size_t most_leaves, first_width;
} shapes[] = {{UNI_MAX_LEAVES, UNI_LOCAL_WIDTH}, {UNI_MAX_LEAVES, UNI_LOCAL_WIDTH / 2}, {1, 2}};

enum {
    SHAPES = UNI_COUNT(shapes),
    CANDIDATES = SHAPES * (UNI_NO_LOGARITHMS + 1)
};

typedef struct tolerance_selection {
    uni_pool pool;
    uni_session *session;
    uni_region region;
    uni_reference reference;
    uni_true_steps own; /* the region's, less those held out */
    uni_flow_judge judge;
    uni_flow classical;
    double classical_work, most_drift;
    uni_tree trees[CANDIDATES];
    double targets[CANDIDATES];
    uni_flow *best;
    double least_work;
} selection;

static void release(selection *self)
{
    for (size_t i = 0; i < CANDIDATES; i++)
        uni_tree_release(&self->trees[i]);
    uni_flow_free(self->best);
    uni_pool_free(&self->pool);
}

static bool asks_for_learning(const uni_structure *fixed)
{
    return fixed->method == UNI_METHOD_MEAN || fixed->architecture.family != UNI_FAMILY_AUTO ||
           fixed->architecture.layers > 0;
}

static bool asks_for_solver(const uni_structure *fixed)
{
    return fixed->method != UNI_METHOD_AUTO && fixed->method != UNI_METHOD_MEAN;
}

static uni_status check_options(const uni_options *options)
{
    const uni_structure *fixed = &options->fixed;
    bool per_channel = false;
    for (uni_channel_setting setting = 0; setting < UNI_CHANNEL_SETTING_COUNT; setting++)
        per_channel |= uni_structure_any_channel(fixed, setting);
    const struct {
        bool given;
        const char *name;
    } others[] = {{per_channel, "a lag or a dead time"},
                  {fixed->order.value > 0, "an order"},
                  {fixed->feedthrough.value > 0, "feed-through"},
                  {fixed->hold != UNI_HOLD_ZERO_ORDER, "a linear hold"},
                  {fixed->step_high > 0, "a range of steps"},
                  {fixed->known_part.name != NULL, "a known part"},
                  {fixed->architecture.custom != NULL, "a custom approximator"},
                  {fixed->architecture.filters > 0, "a convolution"},
                  {options->approach == UNI_APPROACH_INDIRECT, "the indirect approach"},
                  {options->optimiser != UNI_OPTIMISER_AUTO, "an optimiser"},
                  {options->target_mse > 0, "a target MSE"},
                  {options->max_iterations > 0, "a limit on iterations"},
                  {options->penalty_given, "a penalty"},
                  {options->horizon > 1 || options->ahead > 0, "a horizon"},
                  {options->members > 1, "an ensemble"}};
    UNI_TRY(uni_refuse_log_options(options));
    for (size_t i = 0; i < UNI_COUNT(others); i++)
        UNI_REQUIRE(!others[i].given,
                    "%s does not apply to a step with a tolerance; leave out one or the other",
                    others[i].name);
    UNI_REQUIRE(!asks_for_solver(fixed) || !asks_for_learning(fixed),
                "with a tolerance, '%s' integrates the equations themselves and has no "
                "approximator; choose the method 'mean', or no approximator",
                uni_method_name(fixed->method));
    return UNI_OK;
}

/* True steps from the region's points, of which some are held out. */
static uni_status prepare(selection *self, const uni_system *system, double dt)
{
    uni_session *session = self->session;
    uni_region *region = &self->region;
    uni_session_stage(session, "true steps", 0.05);
    UNI_TRY(uni_region_share(region, &self->pool, system, dt, session));
    const uni_true_steps all = {
        region->count, region->points,
        UNI_TAKE(&self->pool, double, region->count * region->problem.states)};
    UNI_TRY(uni_reference_init(&self->reference, &self->pool, &region->problem, dt,
                               uni_team_size(session->team)));
    uni_true_steps held_out = uni_true_steps_part(&region->problem, all, 0, region->held_out);
    self->own =
        uni_true_steps_part(&region->problem, all, held_out.count, all.count - held_out.count);
    UNI_TRY(uni_reference_solve_all(&self->reference, session, &held_out));
    UNI_TRY(uni_reference_solve_all(&self->reference, session, &self->own));
    if (held_out.count == 0 || self->own.count < (all.count - region->held_out) / 2)
        return UNI_FAIL(UNI_ERR_DIVERGED,
                        "a step of %g can be taken from only %zu of the %zu states: the others "
                        "blow up, or leave the domain of f. Narrow the region, or shorten the step",
                        dt, held_out.count + self->own.count, all.count);
    return uni_flow_judge_init(&self->judge, &self->pool, &self->reference, session, held_out,
                               region->span_steps ? uni_min(region->span_steps, MOST_HORIZON)
                                                  : USUAL_HORIZON);
}

/* Ranks are not polled, so they ask between stages. */
static uni_status check_cancellation(uni_session *session)
{
    if (!session->shared)
        return UNI_OK;
    UNI_TRY(uni_session_report(session, 1, NAN));
    return session->interrupt == UNI_STOP_CANCELLED
               ? UNI_FAIL(UNI_ERR_CANCELLED, "cancelled before there was a model")
               : UNI_OK;
}

static bool is_accurate(uni_flow_score score)
{
    return score.rms <= MOST_RMS && score.worst_thousandth <= MOST_TAIL;
}

/* One rank judges, and one tunes, for all. Processors that round differently would otherwise come
 * to different decisions. */
static uni_status judge(selection *self, const uni_flow *form, uni_flow_score *score)
{
    *score = (uni_flow_score){0};
    if (uni_rank_has_task(self->session, 0))
        UNI_TRY(uni_judge_flow(&self->judge, form, score));
    return uni_ranks_broadcast(self->session, 0, score, sizeof *score);
}

static uni_status tune(selection *self, const uni_tuning_task *task, uni_solver_tuning *tuning)
{
    *tuning = (uni_solver_tuning){0};
    if (uni_rank_has_task(self->session, 0))
        UNI_TRY(uni_tune_solver(tuning, &self->pool, task));
    const uni_array_bytes found[] = {{&tuning->met, sizeof tuning->met},
                                     {&tuning->best.settings, sizeof tuning->best.settings}};
    return uni_ranks_broadcast_arrays(self->session, 0, UNI_COUNT(found), found);
}

static uni_status choose_solver(selection *self)
{
    const uni_flow_problem *problem = &self->region.problem;
    const uni_structure *fixed = &self->session->options->fixed;
    uni_session_stage(self->session, "classical methods", 0.1);
    const uni_tuning_task task = {problem,
                                  self->reference.dt,
                                  uni_points_in(problem, self->own.points),
                                  uni_min(self->own.count, MOST_TUNED_ON),
                                  self->own.ends,
                                  problem->states,
                                  .level = SOLVER_RMS,
                                  .method =
                                      asks_for_solver(fixed) ? fixed->method : UNI_METHOD_AUTO,
                                  .team = self->session->team};
    uni_solver_tuning tuning;
    UNI_TRY(tune(self, &task, &tuning));
    self->classical =
        (uni_flow){.problem = *problem, .dt = task.h, .settings = tuning.best.settings};
    uni_flow_score score;
    UNI_TRY(judge(self, &self->classical, &score));
    for (int k = 0; k < MOST_TIGHTENINGS && tuning.met && !is_accurate(score); k++) {
        self->classical.settings.tolerance *= TIGHTENING;
        UNI_TRY(judge(self, &self->classical, &score));
    }
    self->classical_work = score.fallback_work;
    self->most_drift = fmax(MOST_DRIFT, score.free_run);
    self->least_work =
        asks_for_learning(fixed) || !is_accurate(score) ? INFINITY : self->classical_work;
    return uni_flow_create(&self->best, &self->classical);
}

/* Keeps the tree if it is accurate on the held-out states and is the cheapest so far. If it is not
 * accurate, it is asked for more. */
static uni_status judge_tree(selection *self, uni_tree *tree, double *target, bool *accurate)
{
    UNI_SCOPED_POOL(pool);
    uni_flow form = self->classical;
    form.settings.tolerance = fmin(FALLBACK_SHARE * form.settings.tolerance, 1);
    form.cuts = tree->cuts;
    form.leaves = UNI_TAKE(&pool, uni_leaf, tree->count);
    UNI_TRY(pool.status);
    for (; form.leaf_count < tree->count; form.leaf_count++)
        form.leaves[form.leaf_count] = tree->cells[form.leaf_count].leaf;
    uni_flow_score score;
    UNI_TRY(judge(self, &form, &score));

    const bool drifts = !(score.free_run <= self->most_drift);
    if (!is_accurate(score) || (drifts && tree->sample.path_weight > MOST_PATH_WEIGHT))
        *target = TIGHTENING * fmin(*target, uni_tree_loss(tree));
    else if (drifts)
        tree->sample.path_weight *= 2;
    *accurate = is_accurate(score) && !drifts;
    const double work = uni_tree_work(tree) + score.fallback_work;
    if (!*accurate || work >= self->least_work)
        return UNI_OK;
    self->least_work = work;
    uni_flow_free(UNI_MOVE(self->best));
    return uni_flow_create(&self->best, &form);
}

/* A tree that gets no more training meets its target by leaving cells to the solver. */
static uni_status train(void *context, size_t candidate, double budget, bool last,
                        uni_standing *standing)
{
    selection *self = context;
    uni_tree *tree = &self->trees[candidate];
    double *target = &self->targets[candidate];
    tree->budget = budget;
    const double from = self->session->to;
    uni_session_stage(self->session, tree->most_leaves > 1 ? "local networks" : "one network",
                      last ? 1 : from + (1 - from) * fmax(budget - tree->spent, 0) / BUDGET);
    for (bool accurate = false; !accurate;) {
        UNI_TRY(uni_tree_grow(tree, *target, self->least_work));
        if (last)
            uni_tree_give_up(tree, *target);
        const bool hopeless =
            !uni_tree_has_network(tree) || uni_tree_work(tree) >= self->least_work;
        *standing = (uni_standing){tree->spent, uni_tree_loss(tree) / *target, hopeless};
        if (hopeless || standing->score > 1)
            return UNI_OK;
        UNI_TRY(judge_tree(self, tree, target, &accurate));
    }
    standing->finished = true;
    return UNI_OK;
}

static uni_status try_learning(selection *self)
{
    const uni_options *options = self->session->options;
    const uni_flow_problem *problem = &self->region.problem;
    uni_tree_sample sample;
    const uni_status sampled =
        uni_tree_sample_init(&sample, &self->pool, &self->reference, self->session, self->own,
                             self->judge.horizon, self->region.signals.time);
    if (sampled != UNI_OK)
        return uni_session_ended(self->session, sampled) ? UNI_OK : sampled;
    uni_architecture architecture = options->fixed.architecture;
    architecture.family =
        architecture.family == UNI_FAMILY_AUTO ? UNI_FAMILY_MLP : architecture.family;
    architecture.bypass = (uni_choice){true, uni_choice_or(architecture.bypass, true)};

    const size_t count =
        memchr(problem->invariants.positive, true, problem->states) ? CANDIDATES : SHAPES;
    for (size_t i = 0; i < count; i++) {
        sample.logarithms = (uni_logarithms)(i / SHAPES);
        self->targets[i] = FIRST_LOSS;
        self->trees[i] =
            (uni_tree){.reference = &self->reference,
                       .sample = sample,
                       .session = self->session,
                       .architecture = architecture,
                       .first_width = architecture.layers > 0 ? architecture.widths[0]
                                                              : shapes[i % SHAPES].first_width,
                       .most_leaves = shapes[i % SHAPES].most_leaves,
                       .solver_work = self->classical_work};
    }
    return uni_select(&(uni_selector){self, count,
                                      BUDGET * (options->effort > 0 ? options->effort : 1),
                                      FIRST_RUNG, ALL_RUNGS, train},
                      self->session);
}

static uni_status make_model(uni_model **model, selection *self)
{
    const uni_signals *signals = &self->region.signals;
    uni_scheme scheme;
    UNI_TRY(uni_scheme_init(&scheme, &self->pool, signals->outputs, signals->inputs,
                            &(uni_structure){0}));
    scheme.method = self->best->leaf_count > 0 ? UNI_METHOD_MEAN : self->best->settings.method;
    scheme.known_part = *self->region.problem.rhs;
    scheme.flow = self->best;
    scheme.flow->extrapolates = uni_tolerance_of(self->session->options)->no_fallback;
    UNI_OWNED(uni_model) made = NULL;
    UNI_TRY(uni_model_create(&made, signals, self->best->dt));
    UNI_TRY(uni_model_add_member(made, &scheme));
    UNI_TRY(uni_model_assemble(made));
    made->report.stop =
        self->session->interrupt != UNI_STOP_NONE ? self->session->interrupt : UNI_STOP_TARGET;
    made->report.figures[UNI_FIGURE_PATTERNS] = (double)self->own.count;
    *model = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_select_for_tolerance(uni_model **model, const uni_system *system, double dt,
                                    uni_session *session)
{
    const double began = uni_seconds();
    __attribute__((cleanup(release))) selection self = {.session = session};
    UNI_TRY(check_options(session->options));
    UNI_TRY(prepare(&self, system, dt));
    UNI_TRY(check_cancellation(session));
    UNI_TRY(choose_solver(&self));
    session->has_result = true;
    if (!asks_for_solver(&session->options->fixed))
        UNI_TRY(try_learning(&self));
    UNI_TRY(make_model(model, &self));
    double *seconds = &(*model)->report.figures[UNI_FIGURE_SECONDS];
    *seconds = uni_seconds() - began;
    return uni_ranks_broadcast(session, 0, seconds, sizeof *seconds);
}
