/* The judge of uni_fit(): a model predicts held-out rows just as it would for a user, and its loss
 * on a block is minus the log-likelihood of the errors there, each output with its own variance. */
#ifndef UNI_SELECT_LOGS_JUDGE_H
#define UNI_SELECT_LOGS_JUDGE_H

#include "analyse/test_set.h"
#include "select/logs/folds.h"

/* The ways in which held-out rows are predicted. */
typedef enum uni_trial {
    UNI_TRIAL_RESTARTED, /* from a warm-up just before the fold's; or as forecasts, if those are
                            asked */
    UNI_TRIAL_CONTINUED, /* by a free run from the start of their stretch */
    UNI_TRIAL_ONE_STEP,  /* under feedback only */
    UNI_TRIALS
} uni_trial;

typedef struct uni_judge {
    const uni_prepared_log *log; /* the user's: not delayed or reduced */
    const uni_folds *folds;
    uni_data *stressed; /* see stress.h */
} uni_judge;

/* Predictions are outputs x held-out rows x UNI_TRIALS. */
static inline size_t uni_prediction_count(const uni_judge *judge)
{
    return judge->log->data->signals.outputs * judge->folds->rows * UNI_TRIALS;
}

/* The rows that set this model's state. */
size_t uni_judge_warmup(const uni_judge *judge, const uni_model *model);

/* Writes the model's predictions of one fold's rows, and adds the work that they take. */
uni_status uni_judge_predict(const uni_judge *judge, const uni_model *model, size_t fold,
                             double *predictions, double *work);

/* Of the predictions of all folds; the complexity is left as it is. */
void uni_judge_losses(const uni_judge *judge, const double *predictions, uni_losses *losses);

/* The errors on a block that a user would see: in their units, or else in standard deviations. */
uni_squares uni_judge_errors(const uni_judge *judge, const double *predictions, size_t block,
                             bool scaled);

/* Their mean square over all blocks. */
double uni_judge_mse(const uni_judge *judge, const double *predictions, bool scaled);

static inline size_t uni_stress_size(const uni_judge *judge)
{
    return judge->stressed->rows * judge->stressed->signals.outputs;
}

/* As uni_run_stressed(), for a model of this proposal. A linear one counts as tame, since the log
 * itself shows what it does. */
uni_status uni_judge_tameness(const uni_judge *judge, const uni_model *model,
                              const uni_proposal *proposal, double *outputs, bool *tame);

/* The mean square error along the log itself, or along its first so many rows: in the user's units,
 * and in standard deviations. */
uni_status uni_judge_fit(const uni_judge *judge, const uni_model *model, size_t most_rows,
                         double *unscaled, double *scaled);

#endif
