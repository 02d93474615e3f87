/* A round of the indirect approach, as direct fits to ever better targets (train/defects.h). */
#include "base/numbers.h"
#include "train/defects.h"
#include "train/step.h"
#include "train/trainer.h"

enum {
    MOST_CYCLES = 30
};

/* A fit need only go as far as its targets are right: to this scaled error while they are plain
 * quotients, and afterwards to this fraction of the model's. */
static const double QUOTIENT_ERROR = 1e-8, CYCLE_GAIN = 1e-4;

/* A cycle aims this far below the target, which its corrected targets' own error would else spoil.
 */
static const double MARGIN = 0.5;

/* Correction is given up where the miss stays so far above the error of the fit, and falls slowly.
 */
static const double STRAY = 10, SLOW = 0.5;

typedef struct miss {
    double scaled, mse;
} miss;

static uni_status measure(uni_trainer *trainer, const uni_examples *examples, miss *error)
{
    UNI_OWNED(uni_model) model = NULL;
    UNI_TRY(uni_trainer_model(trainer, &model));
    UNI_TRY(uni_step_validate(model, examples, trainer->session, &error->scaled, &error->mse));
    if (!isfinite(error->scaled))
        *error = (miss){INFINITY, INFINITY};
    return UNI_OK;
}

uni_status uni_trainer_correct(uni_trainer *trainer, uni_examples *examples, uni_pool *pool)
{
    if (!trainer->correcting || trainer->outcome.curve_length == 0)
        return UNI_OK;
    UNI_OWNED(uni_model) model = NULL;
    UNI_TRY(uni_trainer_model(trainer, &model));
    uni_examples corrected = *examples;
    UNI_TRY(uni_defects_attach(&corrected, pool, model, trainer->session, &trainer->correcting));
    if (trainer->correcting)
        *examples = corrected;
    return UNI_OK;
}

static uni_status fit_once(uni_trainer *trainer, uni_round round, uni_examples examples,
                           miss before)
{
    UNI_SCOPED_POOL(pool);
    UNI_TRY(uni_trainer_correct(trainer, &examples, &pool));
    const double target = trainer->session->options->target_mse;
    const double aim =
        target > 0 ? before.scaled * target / before.mse : uni_trainer_accuracy(trainer);
    round.aim = examples.subsets[UNI_TRAINING].defects
                    ? fmax(CYCLE_GAIN * before.scaled, MARGIN * aim)
                    : QUOTIENT_ERROR;
    if (trainer->scheme.dynamics->family->fitted_at_start &&
        examples.subsets[UNI_TRAINING].defects) {
        UNI_OWNED(uni_approximator) fresh = NULL;
        UNI_TRY(uni_trainer_start(trainer, &examples, 0, &fresh));
        uni_trainer_exchange(trainer, &fresh);
    }
    return uni_trainer_fit_to(trainer, round, &examples);
}

static bool on_target(const uni_trainer *trainer, miss error)
{
    const double target = trainer->session->options->target_mse;
    return target > 0 ? error.mse <= target : error.scaled <= uni_trainer_accuracy(trainer);
}

/* One fit, undone if the model misses by more than before. `*again` tells whether the targets were
 * what held it back. */
static uni_status cycle(uni_trainer *trainer, uni_round round, const uni_examples *examples,
                        miss *error, bool *again)
{
    uni_outcome *outcome = &trainer->outcome;
    UNI_OWNED(uni_approximator) start = NULL;
    UNI_TRY(uni_approximator_copy(&start, trainer->scheme.dynamics));
    const miss before = *error;
    UNI_TRY(fit_once(trainer, round, *examples, before));
    UNI_TRY(measure(trainer, examples, error));
    const bool held_back =
        outcome->stop == UNI_STOP_TARGET || error->scaled > STRAY * outcome->validation;
    const bool gained = error->scaled < SLOW * before.scaled;
    trainer->correcting &= gained || !held_back || on_target(trainer, *error);
    *again = gained && (held_back || outcome->stop == UNI_STOP_CONVERGED);
    if (error->scaled > before.scaled) {
        uni_trainer_exchange(trainer, &start);
        *error = before;
    }
    outcome->validation = error->scaled;
    outcome->validation_mse = error->mse;
    if (on_target(trainer, *error))
        outcome->stop = UNI_STOP_TARGET;
    else if (outcome->stop == UNI_STOP_TARGET)
        outcome->stop = UNI_STOP_BUDGET;
    return UNI_OK;
}

uni_status uni_trainer_fit_corrected(uni_trainer *trainer, uni_round round,
                                     const uni_examples *examples)
{
    miss error = {INFINITY, INFINITY};
    if (trainer->outcome.curve_length > 0)
        UNI_TRY(measure(trainer, examples, &error));
    bool again = true;
    for (int i = 0; again && i < MOST_CYCLES; i++) {
        UNI_TRY(cycle(trainer, round, examples, &error, &again));
        again &= trainer->correcting && !uni_trainer_is_done(trainer);
    }
    return UNI_OK;
}
