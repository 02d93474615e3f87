/* A small network's iterations are cheap, and what it finds is a good start for a larger one. So
 * whenever the error stops falling fast, the network is widened and its penalty is lowered. That
 * ends when it meets the target, gains nothing, or would leave too little of the budget for
 * training. In the last case it is extended: it gets many more features, which are chosen but not
 * trained. On a known system, the features that the accuracy does not need are then removed. */
#include "select/systems/growth.h"

#include "base/numbers.h"
#include "select/systems/prune.h"
#include "select/systems/stage.h"
#include "select/systems/widen.h"

enum {
    STARTING_EXAMPLES = 600,
    TABLE_EXAMPLES = 4000, /* for rule tables, and at most for support vectors */
    FIRST_WIDTH = 20,      /* units */
    FIRST_WIDTH_ON_DATA = 8,
    ITERATIONS_PER_WIDTH = 20, /* that the budget must still pay for at a new width */
    REFINING_ITERATIONS = 30,  /* that it keeps for training through the scheme */
    PENALTY_STEPS = 4          /* at most, in the search for the penalty */
};

/* The factor on the width at each step, and the most of the validation error that it may leave. */
static const double WIDENING = 1.5, WORTH_WIDENING = 0.95;

/* Without noise, the penalty's weight falls by the first factor at each step, down to the second
 * value. With noise, it is searched for in steps of the third. */
static const double PENALTY_DECAY = 0.2, LEAST_PENALTY = 1e-3, PENALTY_FACTOR = 10;

/* Measured data that are fitted to this scaled cost have too little noise to need a penalty. */
static const double NOISE_FREE = 1e-6;

/* A penalty is a prior, whose weight falls with the number of examples, and is 1 at so many. A
 * read-out of fixed terms may take much larger weights than one of trained features. */
static const double PRIOR_EXAMPLES = 500, LINEAR_PRIOR_EXAMPLES = 5;

/* An error within this factor of the default target is not worth a much larger network. */
static const double NEAR_ENOUGH = 30;

/* A first extension with features of a few arguments each leaves less than this share of the error
 * if such features suit the system. */
static const double SPARSE_GAIN = 0.05;

/* A stage that ends as soon as the error falls slowly, and one that goes on while it falls at all.
 */
static const uni_learning_stage BRIEF = {
    .iterations = 40, .patience = 5, .gain = 0.5, .thinned = true};
static const uni_learning_stage PATIENT = {.patience = 20, .gain = 0.05};
static const double GAIN_IN_NOISE =
    0.02; /* in place of their gains: noise bounds the error from below */

static bool is_noisy(const uni_learner *learner)
{
    return !learner->source->system &&
           (learner->outcome.iterations == 0 || learner->outcome.cost > NOISE_FREE);
}

/* Whether the network is one layer of units that are not local, so that a narrow one is a good
 * start for a wide one. */
static bool may_start_narrow(const uni_learning_task *task)
{
    const uni_architecture *architecture = &task->structure.architecture;
    return uni_task_family(task)->has_units && !uni_task_family(task)->local &&
           architecture->filters == 0 && architecture->layers <= 1;
}

/* Families without units choose their own terms, or have none. */
static bool size_is_open(const uni_learner *learner)
{
    const uni_architecture *architecture = &learner->task->structure.architecture;
    return uni_task_family(learner->task)->has_units && architecture->layers == 0 &&
           architecture->filters == 0 && !architecture->rule_tables;
}

static bool uses_marquardt(const uni_learner *learner, size_t parameters)
{
    const uni_optimiser optimiser = learner->session->options->optimiser;
    return optimiser != UNI_OPTIMISER_GENETIC && uni_optimiser_is_dense(optimiser, parameters);
}

static size_t examples_for(const uni_learner *learner, const uni_approximator *dynamics)
{
    const size_t wanted = uni_examples_wanted(learner, dynamics);
    const size_t present = learner->source->examples.subsets[UNI_TRAINING].total;
    return uni_source_is_open(learner->source) ? wanted : uni_min(wanted, present);
}

/* The work to be kept for what follows the training of these dynamics. */
static double reserved_work(const uni_learner *learner, const uni_approximator *dynamics)
{
    if (uni_learner_is_pretraining(learner))
        return REFINING_ITERATIONS *
               uni_learner_work(learner, dynamics, examples_for(learner, dynamics), true);
    const bool may_extend = size_is_open(learner) && dynamics->parameter_count <= UNI_DENSE_LIMIT;
    return may_extend ? fmin(uni_extension_work(dynamics), learner->budget / 2) : 0;
}

static uni_learning_stage planned(const uni_learner *learner, const uni_approximator *dynamics,
                                  uni_learning_stage stage)
{
    stage.reserve = reserved_work(learner, dynamics);
    if (is_noisy(learner))
        stage.gain = GAIN_IN_NOISE;
    return stage;
}

static uni_status fit(uni_learner *learner, uni_learning_stage stage)
{
    return uni_learner_fit(learner, planned(learner, learner->scheme.dynamics, stage));
}

static uni_status try_candidate(uni_learner *learner, uni_approximator **other,
                                uni_learning_stage stage, double threshold, bool *accepted)
{
    return uni_learner_try(learner, other, planned(learner, *other, stage),
                           (uni_mse){threshold, INFINITY}, accepted);
}

/* The validation error that a more flexible fit must beat: at most `least` of the present one, and
 * lower than that by about its standard error. */
static double significant_gain(const uni_learner *learner, double least)
{
    const size_t held_out = learner->source->examples.subsets[UNI_VALIDATION].total;
    const double residuals = (double)(held_out * learner->scheme.dynamics->outputs);
    return learner->outcome.validation * fmin(least, 1 - 1 / sqrt(residuals + 4));
}

/* Whether there was a penalty left to lower. */
static bool lower_penalty(uni_learner *learner)
{
    const bool lowered = learner->penalty_weight > LEAST_PENALTY && !is_noisy(learner) &&
                         !learner->session->options->penalty_given;
    learner->penalty_weight *= lowered ? PENALTY_DECAY : 1;
    return lowered;
}

static bool is_affordable(const uni_learner *learner, const uni_approximator *wide)
{
    const double work = uni_learner_work(learner, wide, examples_for(learner, wide), false);
    return wide->parameter_count <= UNI_DENSE_LIMIT &&
           learner->spent + ITERATIONS_PER_WIDTH * work + reserved_work(learner, wide) <=
               learner->budget;
}

static size_t next_width(const uni_learner *learner)
{
    return (size_t)ceil(WIDENING * (double)learner->scheme.dynamics->features);
}

/* `*limited` tells whether it was the budget that ended the growth. */
static uni_status choose_width(uni_learner *learner, bool *limited)
{
    for (bool accepted = true; accepted && !uni_learner_is_done(learner);) {
        UNI_OWNED(uni_approximator) wide = NULL;
        UNI_TRY(uni_learner_start(learner, &learner->source->examples, next_width(learner), &wide));
        *limited =
            wide->features <= learner->scheme.dynamics->features || !is_affordable(learner, wide);
        if (*limited)
            break;
        UNI_TRY(uni_learner_widen(learner, wide));
        lower_penalty(learner);
        const bool sure_to_gain =
            uni_source_is_open(learner->source) && wide->inner_per_feature > 0;
        const double threshold =
            sure_to_gain ? INFINITY : significant_gain(learner, WORTH_WIDENING);
        UNI_TRY(try_candidate(learner, &wide, BRIEF, threshold, &accepted));
    }
    return UNI_OK;
}

/* A width that the user has set is reached by the same steps. */
static uni_status reach_width(uni_learner *learner, size_t width)
{
    while (learner->scheme.dynamics->features < width) {
        const bool last =
            uni_learner_is_done(learner) || next_width(learner) + FIRST_WIDTH / 2 > width;
        UNI_OWNED(uni_approximator) wide = NULL;
        UNI_TRY(uni_learner_start(learner, &learner->source->examples,
                                  last ? width : next_width(learner), &wide));
        UNI_TRY(uni_learner_widen(learner, wide));
        lower_penalty(learner);
        bool accepted = false;
        UNI_TRY(try_candidate(learner, &wide, BRIEF, INFINITY, &accepted));
        if (!accepted)
            return UNI_FAIL(UNI_ERR_NUMERIC, "the validation error is not finite");
    }
    return UNI_OK;
}

static uni_status extend_once(uni_learner *learner, double least, bool *accepted)
{
    *accepted = false;
    const uni_outcome *outcome = &learner->outcome;
    const double target = learner->session->options->target_mse;
    const double excess = target > 0
                              ? outcome->validation_mse / target
                              : outcome->validation / (NEAR_ENOUGH * uni_learner_accuracy(learner));
    if (excess <= 1 || uni_learner_is_pretraining(learner) || uni_learner_is_done(learner) ||
        uni_extension_work(learner->scheme.dynamics) == 0)
        return UNI_OK;
    UNI_OWNED(uni_approximator) wide = NULL;
    UNI_TRY(uni_learner_extend(learner, outcome->cost / excess / 2, &wide));
    return wide ? try_candidate(learner, &wide, (uni_learning_stage){.read_out_only = true},
                                significant_gain(learner, least), accepted)
                : UNI_OK;
}

/* The features of one extension are the parents of the next one's candidates. The first must leave
 * at most `least` of the error, and each later one is begun if the budget pays for half of it. */
static uni_status extend(uni_learner *learner, double least)
{
    bool accepted = false;
    UNI_TRY(extend_once(learner, least, &accepted));
    while (accepted &&
           learner->spent + uni_extension_work(learner->scheme.dynamics) / 2 <= learner->budget) {
        lower_penalty(learner);
        UNI_TRY(extend_once(learner, WORTH_WIDENING, &accepted));
    }
    return UNI_OK;
}

/* Multiplies the penalty's weight by `factor` for as long as validation gains by it. */
static uni_status follow_penalty(uni_learner *learner, double factor, bool *moved)
{
    uni_learning_stage stage = BRIEF;
    stage.thinned = false;
    bool accepted = true;
    for (int step = 0; accepted && step < PENALTY_STEPS; step++) {
        if (uni_learner_is_done(learner) || learner->spent > learner->budget)
            break;
        UNI_OWNED(uni_approximator) copy = NULL;
        UNI_TRY(uni_approximator_copy(&copy, learner->scheme.dynamics));
        const double penalty_weight = learner->penalty_weight;
        learner->penalty_weight *= factor;
        const double threshold =
            factor > 1 ? learner->outcome.validation : significant_gain(learner, 1);
        UNI_TRY(try_candidate(learner, &copy, stage, threshold, &accepted));
        learner->penalty_weight = accepted ? learner->penalty_weight : penalty_weight;
        *moved |= accepted;
    }
    return UNI_OK;
}

static uni_status choose_penalty(uni_learner *learner)
{
    bool moved = false;
    UNI_TRY(follow_penalty(learner, PENALTY_FACTOR, &moved));
    return moved ? UNI_OK : follow_penalty(learner, 1 / PENALTY_FACTOR, &moved);
}

/* Support vectors and tables of rules are chosen once, and are only as good as their sample. */
static size_t starting_examples(const uni_learner *learner)
{
    const uni_architecture *architecture = &learner->task->structure.architecture;
    const size_t arguments = uni_scheme_arguments(&learner->scheme);
    if (architecture->rule_tables)
        return TABLE_EXAMPLES;
    const uni_family_operations *family = uni_task_family(learner->task);
    return family->fitted_at_start && !family->least_squares
               ? uni_min(STARTING_EXAMPLES * (arguments + 1) / 2, TABLE_EXAMPLES)
               : STARTING_EXAMPLES;
}

/* With fewer units than outputs, a network cannot give each output a nonlinear part of its own. */
static size_t first_width(const uni_learner *learner)
{
    const size_t outputs = learner->scheme.outputs;
    return learner->task->is_dense ? uni_max(FIRST_WIDTH, outputs + outputs / 4) : FIRST_WIDTH;
}

/* Starts at the structure's size, which is then known to fit in memory, or narrower, to grow.
 * `*final_width` is the width to reach, or 0 if that is open. */
static uni_status begin(uni_learner *learner, size_t *final_width)
{
    uni_approximator **dynamics = &learner->scheme.dynamics;
    UNI_TRY(uni_source_provide(learner->source, starting_examples(learner), learner->session));
    UNI_TRY(uni_learner_start(learner, &learner->source->examples, 0, dynamics));
    const bool computed = learner->source->system, open = size_is_open(learner);
    const size_t parameters = (*dynamics)->parameter_count;
    const double prior = (*dynamics)->inner_count > 0 ? PRIOR_EXAMPLES : LINEAR_PRIOR_EXAMPLES;
    const double examples = (double)learner->source->examples.subsets[UNI_TRAINING].total;
    learner->penalty_weight =
        computed && (*dynamics)->inner_count > 0 ? 1 : fmin(prior / examples, 1);
    *final_width = open ? 0 : (*dynamics)->features;
    const bool staged =
        open || (*final_width >= 2 * (size_t)FIRST_WIDTH && parameters <= UNI_DENSE_LIMIT &&
                 learner->session->options->max_iterations == 0);
    if (!staged || !may_start_narrow(learner->task) || !uses_marquardt(learner, parameters))
        return UNI_OK;
    UNI_OWNED(uni_approximator) narrow = NULL;
    UNI_TRY(uni_learner_start(learner, &learner->source->examples,
                              computed || !open ? first_width(learner) : FIRST_WIDTH_ON_DATA,
                              &narrow));
    uni_learner_exchange(learner, &narrow);
    return UNI_OK;
}

/* Brief stages on thinned examples, while the width rises and then while the penalty falls. */
static uni_status grow_in_stages(uni_learner *learner, size_t final_width, bool *limited)
{
    UNI_TRY(fit(learner, BRIEF));
    UNI_TRY(final_width == 0 ? choose_width(learner, limited) : reach_width(learner, final_width));
    while (!uni_learner_is_done(learner) && !uni_learner_is_pretraining(learner) &&
           learner->spent < learner->budget && lower_penalty(learner))
        UNI_TRY(fit(learner, BRIEF));
    return UNI_OK;
}

/* Whether the system is known, and the user has not said how to train on it. */
static bool is_by_default(const uni_learner *learner)
{
    const uni_options *options = learner->session->options;
    return learner->source->system && options->optimiser == UNI_OPTIMISER_AUTO &&
           options->max_iterations == 0;
}

static bool starts_large(const uni_learner *learner)
{
    const uni_approximator *first = learner->scheme.dynamics;
    const double work = uni_learner_work(learner, first, examples_for(learner, first), false);
    const bool worth_training =
        learner->task->is_dense && ITERATIONS_PER_WIDTH * work <= learner->budget;
    const bool slow =
        first->inputs > UNI_MANY_INPUTS && uni_extension_work(first) > 0 && !worth_training;
    return size_is_open(learner) &&
           (first->parameter_count > UNI_DENSE_LIMIT || (slow && is_by_default(learner)));
}

/* With many states even the first network is slow to train, or too large to grow by steps. It is
 * extended at once; `*finished` tells whether that has left nothing for training to gain. */
static uni_status extend_at_once(uni_learner *learner, bool trainable, bool *finished)
{
    const size_t width = learner->scheme.dynamics->features;
    UNI_TRY(uni_learner_fit(learner, (uni_learning_stage){.read_out_only = true}));
    UNI_TRY(extend(learner, trainable ? SPARSE_GAIN : WORTH_WIDENING));
    *finished = learner->scheme.dynamics->features > width && is_by_default(learner);
    return UNI_OK;
}

/* Whether a thinned stage would leave no example out. */
static bool uses_all(const uni_learner *learner)
{
    const uni_examples *all = &learner->source->examples;
    const size_t wanted = uni_examples_wanted(learner, learner->scheme.dynamics);
    return uni_examples_thinned(all, wanted).subsets[UNI_TRAINING].total ==
           all->subsets[UNI_TRAINING].total;
}

static uni_status grow(uni_learner *learner)
{
    size_t final_width = 0;
    UNI_TRY(begin(learner, &final_width));
    const uni_approximator *first = learner->scheme.dynamics;
    const bool solved = first->inner_count == 0 || first->family->fitted_at_start;
    const bool in_stages = !solved && uses_marquardt(learner, first->parameter_count);
    const bool large = !solved && starts_large(learner);
    bool limited = false, finished = false;
    if (large)
        UNI_TRY(extend_at_once(learner, in_stages, &finished));
    if (finished)
        return UNI_OK;
    if (in_stages)
        UNI_TRY(grow_in_stages(learner, final_width, &limited));
    else if (!solved && !large && !uses_all(learner))
        UNI_TRY(fit(learner, BRIEF));

    if (!in_stages || !uses_all(learner) ||
        !(uni_learner_is_done(learner) || uni_learner_is_pretraining(learner))) {
        uni_learning_stage stage =
            uni_learner_is_pretraining(learner) && in_stages ? BRIEF : PATIENT;
        stage.thinned = false;
        UNI_TRY(fit(learner, stage));
    }
    if (limited)
        return extend(learner, WORTH_WIDENING);
    const bool penalised = !learner->scheme.dynamics->family->fitted_at_start &&
                           !learner->session->options->penalty_given;
    return is_noisy(learner) && penalised ? choose_penalty(learner) : UNI_OK;
}

/* Not with a target of the user's, at which training stops, nor before training on another
 * residual, which may need the features. Few local units can stand in for each other. */
static bool may_prune(const uni_learner *learner)
{
    return size_is_open(learner) && is_by_default(learner) && may_start_narrow(learner->task) &&
           learner->session->options->target_mse == 0 &&
           learner->task->residual == UNI_RESIDUAL_DIRECT &&
           learner->scheme.dynamics->inner_per_feature > 0;
}

uni_status uni_learner_grow(uni_learner *learner)
{
    UNI_TRY(grow(learner));
    if (!may_prune(learner))
        return UNI_OK;
    learner->penalty_weight = fmin(learner->penalty_weight, LEAST_PENALTY);
    return uni_learner_prune(learner);
}
