/* Choosing the size and the penalty of the dynamics.
 *
 * A small network's iterations are cheap, and what it finds is a good start for a larger one. So
 * the network is widened whenever its error stops falling fast, until it meets the target, gains
 * nothing by it, or would leave too little of the budget for training. */
#include "train/trainer.h"

#include "base/numbers.h"
#include "train/direct.h"

enum {
    STARTING_EXAMPLES = 600,
    PENALTY_STEPS = 4
};
static const double WIDENING = 1.5;
static const double WORTH_WIDENING = 0.95, PENALTY_FACTOR = 10;

static bool is_measured(const uni_trainer *trainer)
{
    return !trainer->supply->system;
}

/* The other families choose their own terms, or have none. */
static bool may_grow(const uni_blueprint *blueprint)
{
    const uni_family family = blueprint->family;
    return blueprint->layers == 0 && blueprint->filters == 0 &&
           (family == UNI_FAMILY_AUTO || family == UNI_FAMILY_MLP || family == UNI_FAMILY_RBF ||
            family == UNI_FAMILY_WAVELET || family == UNI_FAMILY_FUZZY);
}

/* Of this width, or of the blueprint's own size if that is 0. */
static uni_status start(const uni_trainer *trainer, size_t width, uni_approximator **dynamics)
{
    uni_blueprint blueprint = trainer->recipe->blueprint;
    if (width > 0) {
        blueprint.layers = 1;
        blueprint.widths[0] = width;
    }
    uni_random random = uni_random_stream(trainer->session->options->seed, width);
    return uni_direct_start(dynamics, &trainer->scheme, &trainer->supply->examples, &blueprint,
                            &random, trainer->session);
}

/* Puts the narrow network into the wide one, whose other features then have no weight. */
static void inherit(uni_approximator *wide, const uni_approximator *narrow)
{
    memcpy(wide->input_scales, narrow->input_scales, narrow->inputs * sizeof(uni_scale));
    memcpy(wide->output_scales, narrow->output_scales, narrow->outputs * sizeof(uni_scale));
    uni_copy(narrow->inner_count, narrow->parameters, wide->parameters);
    for (size_t k = 0; k < narrow->outputs; k++) {
        const double *from = uni_read_out(narrow) + k * narrow->basis;
        double *to = uni_read_out(wide) + k * wide->basis;
        uni_fill(wide->basis, 0, to);
        uni_copy(narrow->features, from, to);
        uni_copy(narrow->basis - narrow->features, from + narrow->features, to + wide->features);
    }
    uni_approximator_refresh(wide);
}

static size_t examples_for(const uni_trainer *trainer, const uni_approximator *dynamics)
{
    const size_t wanted = uni_examples_wanted(dynamics);
    const size_t present = trainer->supply->examples.subsets[UNI_TRAINING].total;
    return uni_supply_is_open(trainer->supply) ? wanted : uni_min(wanted, present);
}

/* The work to be kept for training these dynamics through the scheme. */
static double reserve_for(const uni_trainer *trainer, const uni_approximator *dynamics)
{
    if (trainer->recipe->refinement == UNI_REFINE_NOTHING)
        return 0;
    return 30 * uni_trainer_work(trainer, dynamics, examples_for(trainer, dynamics), true);
}

static bool is_affordable(const uni_trainer *trainer, const uni_approximator *wide)
{
    const double work = uni_trainer_work(trainer, wide, examples_for(trainer, wide), false);
    return wide->parameter_count <= UNI_DENSE_LIMIT &&
           trainer->spent + 20 * work + reserve_for(trainer, wide) <= trainer->budget;
}

/* Leaves `*wide` NULL if there is no wider network to be had. */
static uni_status widen(const uni_trainer *trainer, uni_approximator **wide)
{
    const uni_approximator *narrow = trainer->scheme.dynamics;
    UNI_OWNED(uni_approximator) made = NULL;
    UNI_TRY(start(trainer, (size_t)ceil(WIDENING * (double)narrow->features), &made));
    if (made->features <= narrow->features || !is_affordable(trainer, made))
        return UNI_OK;
    if (made->inner_per_feature > 0)
        inherit(made, narrow);
    *wide = UNI_MOVE(made);
    return UNI_OK;
}

static uni_round round_for(const uni_trainer *trainer, bool last)
{
    const uni_approximator *dynamics = trainer->scheme.dynamics;
    uni_round round = {.reserve = reserve_for(trainer, dynamics),
                       .preliminary = trainer->recipe->refinement != UNI_REFINE_NOTHING};
    const bool brief = !last || round.preliminary;
    round.iterations = brief ? 40 : 0;
    round.patience = brief ? 5 : 20;
    round.gain = brief && !is_measured(trainer) ? .3 : 0.02;
    return round;
}

/* Fits `*other` in place of the dynamics. They change back unless it validates below `bar`. */
static uni_status challenge(uni_trainer *trainer, uni_approximator **other, double bar,
                            bool thinned, bool *won)
{
    const uni_outcome before = trainer->outcome;
    uni_approximator *holder = trainer->scheme.dynamics;
    trainer->scheme.dynamics = *other;
    *other = holder;
    UNI_TRY(uni_trainer_fit(trainer, round_for(trainer, false), thinned));
    *won = trainer->outcome.validation < bar || trainer->outcome.stop == UNI_STOP_TARGET;
    if (!*won) {
        *other = trainer->scheme.dynamics;
        trainer->scheme.dynamics = holder;
        trainer->outcome.cost = before.cost;
        trainer->outcome.validation = before.validation;
        trainer->outcome.validation_mse = before.validation_mse;
    }
    return UNI_OK;
}

static uni_status choose_width(uni_trainer *trainer)
{
    for (bool won = true; won && !uni_trainer_is_done(trainer);) {
        UNI_OWNED(uni_approximator) wide = NULL;
        UNI_TRY(widen(trainer, &wide));
        if (!wide)
            break;
        const double bar =
            is_measured(trainer) ? WORTH_WIDENING * trainer->outcome.validation : INFINITY;
        UNI_TRY(challenge(trainer, &wide, bar, true, &won));
    }
    return UNI_OK;
}

/* Multiplies the penalties' strength by `factor` for as long as validation gains by it. */
static uni_status follow_penalty(uni_trainer *trainer, double factor, bool *moved)
{
    bool won = true;
    for (int step = 0; won && step < PENALTY_STEPS && !uni_trainer_is_done(trainer) &&
                       trainer->spent < trainer->budget;
         step++) {
        UNI_OWNED(uni_approximator) copy = NULL;
        UNI_TRY(uni_approximator_copy(&copy, trainer->scheme.dynamics));
        const double strength = trainer->strength;
        trainer->strength *= factor;
        UNI_TRY(challenge(trainer, &copy, trainer->outcome.validation, false, &won));
        trainer->strength = won ? trainer->strength : strength;
        *moved |= won;
    }
    return UNI_OK;
}

static uni_status choose_penalty(uni_trainer *trainer)
{
    bool moved = false;
    UNI_TRY(follow_penalty(trainer, PENALTY_FACTOR, &moved));
    return moved ? UNI_OK : follow_penalty(trainer, 1 / PENALTY_FACTOR, &moved);
}

static size_t first_width(const uni_trainer *trainer)
{
    const uni_blueprint *blueprint = &trainer->recipe->blueprint;
    const bool perceptron =
        blueprint->family == UNI_FAMILY_AUTO || blueprint->family == UNI_FAMILY_MLP;
    if (!may_grow(blueprint) || !perceptron)
        return 0;
    return is_measured(trainer) ? 8 : 20;
}

uni_status uni_trainer_grow(uni_trainer *trainer)
{
    const uni_options *options = trainer->session->options;
    trainer->strength = 1;
    UNI_TRY(uni_supply_provide(trainer->supply, STARTING_EXAMPLES, trainer->session));
    UNI_TRY(start(trainer, first_width(trainer), &trainer->scheme.dynamics));
    const uni_examples *examples = &trainer->supply->examples;
    const bool plentiful =
        examples->subsets[UNI_TRAINING].total >= 4 * uni_examples_wanted(trainer->scheme.dynamics);
    const bool grows = may_grow(&trainer->recipe->blueprint);
    if (grows || plentiful)
        UNI_TRY(uni_trainer_fit(trainer, round_for(trainer, false), true));
    if (grows)
        UNI_TRY(choose_width(trainer));
    UNI_TRY(uni_trainer_fit(trainer, round_for(trainer, true), false));
    if (is_measured(trainer) && !options->penalty_given)
        UNI_TRY(choose_penalty(trainer));
    return UNI_OK;
}
