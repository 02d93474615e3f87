/* Training one network, in rounds that share one budget of work. */
#ifndef UNI_TRAIN_TRAINER_H
#define UNI_TRAIN_TRAINER_H

#include "model/model.h"
#include "train/minimise.h"
#include "train/recipe.h"
#include "train/supply.h"

typedef struct uni_trainer {
    const uni_recipe *recipe;
    uni_supply *supply;
    uni_session *session;
    const char *stage;
    double from, to;      /* its share of the whole call */
    double budget, spent; /* in floating-point operations */

    uni_scheme scheme; /* the recipe's, with the dynamics so far, which the trainer owns */
    double strength;   /* of the relative penalties */
    uni_outcome outcome;
    size_t thinned_iterations; /* those of the outcome that left patterns out */
} uni_trainer;

/* How far one round may go. */
typedef struct uni_round {
    size_t iterations; /* at most; 0: as many as its work pays for */
    double reserve;    /* the work that it leaves to later rounds */
    size_t patience;
    double gain;
    bool thinned; /* takes no more examples than are wanted */
    bool read_out_only;
    bool preliminary; /* a refinement follows, to which the user's target applies */
} uni_round;

/* The operations of one iteration on so many examples: direct, or through the scheme. */
double uni_trainer_work(const uni_trainer *trainer, const uni_approximator *dynamics,
                        size_t examples, bool through_scheme);

/* How many training examples are enough for these dynamics, if they are exact. */
size_t uni_examples_wanted(const uni_approximator *dynamics);

/* About so many training examples, drawn or thinned to that if the supply allows. */
uni_status uni_trainer_examples(uni_trainer *trainer, size_t wanted, uni_examples *examples);

/* The scaled validation error that is aimed at by default. */
double uni_trainer_accuracy(const uni_trainer *trainer);

/* A round of the direct fit. */
uni_status uni_trainer_fit(uni_trainer *trainer, uni_round round);

/* A round through the scheme, of a model made from the trainer's. Gives the test error. */
uni_status uni_trainer_refine(uni_trainer *trainer, uni_model *model, double *test_mse);

/* Whether the target is met, or the user has ended training. */
bool uni_trainer_is_done(const uni_trainer *trainer);

/* Starts the dynamics and fits them directly. Their size and penalty are chosen on the way, unless
 * the options give them. */
uni_status uni_trainer_grow(uni_trainer *trainer);

/* The trained and assembled model over these signals, with its report. A `dt` of 0, for samples of
 * f, is replaced by a step that suits the dynamics. */
uni_status uni_trainer_run(uni_trainer *trainer, const uni_signals *signals, double dt,
                           uni_range steps, uni_model **model);

void uni_trainer_release(uni_trainer *trainer);
#define UNI_SCOPED_TRAINER(name) __attribute__((cleanup(uni_trainer_release))) uni_trainer name

#endif
