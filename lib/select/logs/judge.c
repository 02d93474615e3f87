#include "select/logs/judge.h"

#include "select/logs/stress.h"

enum {
    LONGEST_RUN = 8192 /* rows: at most, before a continued run's first block */
};

/* Nominal seconds for each row, and for each row and parameter. */
static const double ROW_WORK = 200e-9, PARAMETER_WORK = 1e-9;

/* Mean squares in standard deviations. Smaller ones are rounding, and a model with a larger one
 * has failed, by however much. */
static const double NEGLIGIBLE = 1e-12, FAILED = 10;

/* Under stress, a run has blown up past these. An integrator is right to run far off. */
static const double BLOWN_UP = 50, INTEGRATOR_BLOWN_UP = 1e6;

/* Under feedback, the inputs carry the disturbances, and a wrong model can run best by following
 * them. Only one-step errors are free of that (Forssell and Ljung, 1999), so that free runs keep
 * just this weight. */
static const double FREE_RUN_WEIGHT = 0.02;

static size_t outputs_of(const uni_judge *judge)
{
    return judge->log->data->signals.outputs;
}

static size_t place_of(const uni_judge *judge, const uni_held_out_piece *piece, uni_trial trial)
{
    return (trial * judge->folds->rows + piece->offset) * outputs_of(judge);
}

static bool is_in_use(const uni_judge *judge, uni_trial trial)
{
    return trial == UNI_TRIAL_RESTARTED || (judge->log->options->ahead == 0 &&
                                            (trial == UNI_TRIAL_CONTINUED || judge->log->feedback));
}

size_t uni_judge_warmup(const uni_judge *judge, const uni_model *model)
{
    size_t memory = 0;
    for (size_t m = 0; m < model->member_count; m++)
        memory = uni_max(memory, uni_scheme_memory(&model->members[m]));
    return uni_max(judge->folds->warmup, memory + 1) + uni_model_dead_time(model);
}

/* A run that diverges or cannot start leaves the predictor with fewer rows. */
static uni_status run(uni_predictor *predictor, const uni_data *data, uni_data_segment segment,
                      size_t ahead)
{
    UNI_TRY(uni_predictor_set_ahead(predictor, ahead));
    const uni_status status = uni_predictor_run_segment(predictor, data, segment);
    return status == UNI_ERR_MEMORY ? status : UNI_OK;
}

static void keep(const uni_judge *judge, const uni_predictor *predictor, size_t first,
                 const uni_held_out_piece *piece, double *to)
{
    const size_t outputs = outputs_of(judge), skipped = piece->first - first;
    const size_t reached = uni_predictor_rows(predictor);
    uni_fill(piece->rows * outputs, INFINITY, to);
    if (reached > skipped)
        uni_copy(uni_min(reached - skipped, piece->rows) * outputs,
                 uni_predictor_outputs(predictor) + skipped * outputs, to);
}

/* One run serves the fold's pieces from `piece` to `last`, which lie in one stretch. */
static uni_data_segment segment_for(const uni_judge *judge, const uni_model *model, uni_trial trial,
                                    const uni_held_out_piece *piece, const uni_held_out_piece *last)
{
    const size_t warmup =
        uni_judge_warmup(judge, model) + uni_max(judge->log->options->ahead, 1) - 1;
    const size_t before =
        uni_min(piece->before, warmup + (trial == UNI_TRIAL_CONTINUED ? LONGEST_RUN : 0));
    uni_data_segment segment = {piece->first - before,
                                before + last->first + last->rows - piece->first,
                                uni_min(warmup, before)};
    /* A warm-up without a measurement is lengthened, as a user would have to. */
    while (segment.warmup < segment.rows &&
           !uni_any_measured(judge->log->data, segment.first, segment.warmup))
        segment.warmup++;
    return segment;
}

/* The last of the fold's pieces that follow this one in its stretch. */
static const uni_held_out_piece *last_of_run(const uni_folds *folds,
                                             const uni_held_out_piece *piece)
{
    const uni_held_out_piece *last = piece;
    while (last + 1 < folds->pieces + folds->piece_count &&
           last[1].first == last->first + last->rows && last[1].before > last->before &&
           uni_fold_of(folds, last + 1) == uni_fold_of(folds, piece))
        last++;
    return last;
}

uni_status uni_judge_predict(const uni_judge *judge, const uni_model *model, size_t fold,
                             double *predictions, double *work)
{
    const uni_folds *folds = judge->folds;
    const uni_held_out_piece *end = folds->pieces + folds->piece_count;
    UNI_OWNED(uni_predictor) predictor = NULL;
    UNI_TRY(uni_predictor_create(&predictor, model));
    for (uni_trial trial = 0; trial < UNI_TRIALS; trial++) {
        const size_t ahead = trial == UNI_TRIAL_ONE_STEP ? !uni_model_has_latent_states(model)
                                                         : judge->log->options->ahead;
        uni_data_segment segment = {0};
        for (const uni_held_out_piece *at = folds->pieces; is_in_use(judge, trial) && at < end;
             at++) {
            if (uni_fold_of(folds, at) != fold)
                continue;
            if (at->first >= segment.first + segment.rows) {
                segment = segment_for(judge, model, trial, at, last_of_run(folds, at));
                UNI_TRY(run(predictor, judge->log->data, segment, ahead));
                *work += (double)(segment.rows * uni_max(ahead / 4, 1)) *
                         (ROW_WORK + PARAMETER_WORK * (double)model->parameter_count);
            }
            keep(judge, predictor, segment.first, at, predictions + place_of(judge, at, trial));
        }
    }
    return UNI_OK;
}

/* Sums over one output's errors e on one block, in standard deviations, for the regression of each
 * on the two before it. */
typedef struct block_sums {
    double count, squares;
    double lagged[3][3]; /* of e(k - i) e(k - j) */
} block_sums;

static block_sums sum_errors(const uni_judge *judge, const double *predictions, uni_trial trial,
                             size_t block, size_t output)
{
    const uni_folds *folds = judge->folds;
    block_sums sums = {0};
    for (const uni_held_out_piece *at = folds->pieces; at < folds->pieces + folds->piece_count;
         at++) {
        const double *y = predictions + place_of(judge, at, trial) + output;
        double e[3] = {0};
        for (size_t k = 0, seen = 0; at->block == block && k < at->rows; k++) {
            const double measured = uni_row_outputs(judge->log->data, at->first + k)[output];
            if (isnan(measured))
                continue;
            e[2] = e[1], e[1] = e[0];
            e[0] = (y[k * outputs_of(judge)] - measured) / judge->log->scales[output].spread;
            sums.count++;
            sums.squares += e[0] * e[0];
            for (size_t i = 0; ++seen > 2 && trial == UNI_TRIAL_ONE_STEP && i < 9; i++)
                sums.lagged[i / 3][i % 3] += e[i / 3] * e[i % 3];
        }
    }
    return sums;
}

/* What is left of the errors' squares after that regression: any model may have a noise model. */
static double whitened_squares(const block_sums *sums)
{
    const double(*s)[3] = sums->lagged;
    if (!(s[1][1] > 0))
        return sums->squares;
    const double own = s[2][2] - s[1][2] * s[1][2] / s[1][1];
    const double shared = s[0][2] - s[0][1] * s[1][2] / s[1][1];
    return s[0][0] - s[0][1] * s[0][1] / s[1][1] - (own > 0 ? shared * shared / own : 0);
}

static double log_of_mean(double squares, double count)
{
    const double mean = squares / count;
    return log(mean < FAILED ? fmax(mean, NEGLIGIBLE) : FAILED);
}

/* The restarted and the continued runs count alike. */
static uni_squares user_errors(const uni_judge *judge, const double *predictions, size_t block,
                               size_t output)
{
    uni_squares all = {0};
    for (uni_trial trial = 0; trial < UNI_TRIAL_ONE_STEP && is_in_use(judge, trial); trial++) {
        const block_sums sums = sum_errors(judge, predictions, trial, block, output);
        uni_add_squares(&all, (uni_squares){sums.squares, sums.count});
    }
    return all;
}

void uni_judge_losses(const uni_judge *judge, const double *predictions, uni_losses *losses)
{
    losses->blocks = judge->folds->blocks;
    for (size_t block = 0; block < losses->blocks; block++) {
        double sum = 0, outputs = 0;
        for (size_t i = 0; i < outputs_of(judge); i++) {
            const uni_squares errors = user_errors(judge, predictions, block, i);
            if (errors.count == 0 || judge->log->constant[i])
                continue;
            double loss = log_of_mean(errors.sum, errors.count);
            if (is_in_use(judge, UNI_TRIAL_ONE_STEP)) {
                const block_sums sums =
                    sum_errors(judge, predictions, UNI_TRIAL_ONE_STEP, block, i);
                loss = FREE_RUN_WEIGHT * loss + log_of_mean(whitened_squares(&sums), sums.count);
            }
            sum += loss;
            outputs++;
        }
        losses->of_block[block] = sum / fmax(outputs, 1);
    }
}

uni_squares uni_judge_errors(const uni_judge *judge, const double *predictions, size_t block,
                             bool scaled)
{
    uni_squares all = {0};
    for (size_t i = 0; i < outputs_of(judge); i++) {
        const uni_squares errors = user_errors(judge, predictions, block, i);
        all.sum += errors.sum * (scaled ? 1 : pow(judge->log->scales[i].spread, 2));
        all.count += errors.count;
    }
    return all;
}

double uni_judge_mse(const uni_judge *judge, const double *predictions, bool scaled)
{
    uni_squares all = {0};
    for (size_t block = 0; block < judge->folds->blocks; block++)
        uni_add_squares(&all, uni_judge_errors(judge, predictions, block, scaled));
    return uni_mean_square(all);
}

static void add_errors(const uni_judge *judge, const uni_predictor *predictor,
                       uni_data_segment segment, uni_squares errors[2])
{
    const size_t outputs = outputs_of(judge);
    for (size_t at = segment.warmup * outputs; at < segment.rows * outputs; at++) {
        const double measured =
            uni_row_outputs(judge->log->data, segment.first + at / outputs)[at % outputs];
        const double spread = judge->log->scales[at % outputs].spread;
        const double y = at / outputs < uni_predictor_rows(predictor)
                             ? uni_predictor_outputs(predictor)[at]
                             : INFINITY;
        uni_add_square(&errors[0], measured, y);
        uni_add_square(&errors[1], measured / spread, y / spread);
    }
}

uni_status uni_judge_tameness(const uni_judge *judge, const uni_model *model,
                              const uni_proposal *proposal, double *outputs, bool *tame)
{
    const size_t ahead = judge->log->options->ahead, warmup = uni_judge_warmup(judge, model);
    const bool linear = uni_proposal_is_linear(proposal);
    double size = 0;
    if (outputs)
        UNI_TRY(
            uni_run_stressed(model, judge->log, judge->stressed, warmup, ahead, outputs, &size));
    if (!linear && (!outputs || ahead > 0))
        UNI_TRY(uni_run_stressed(model, judge->log, judge->stressed, warmup, 0, NULL, &size));
    *tame = linear || size < (proposal->structure.integrators ? INTEGRATOR_BLOWN_UP : BLOWN_UP);
    return UNI_OK;
}

uni_status uni_judge_fit(const uni_judge *judge, const uni_model *model, size_t most_rows,
                         double *unscaled, double *scaled)
{
    const uni_prepared_log *log = judge->log;
    const size_t ahead = log->options->ahead;
    const size_t warmup = uni_judge_warmup(judge, model) + uni_max(ahead, 1) - 1;
    UNI_OWNED(uni_predictor) predictor = NULL;
    UNI_TRY(uni_predictor_create(&predictor, model));
    uni_squares errors[2] = {{0}};
    for (size_t s = 0; s < log->stretches.count && most_rows > 0; s++) {
        const uni_row_range stretch = log->stretches.items[s];
        const uni_data_segment segment = {stretch.first, uni_min(stretch.rows, warmup + most_rows),
                                          warmup};
        if (stretch.rows <= warmup || !uni_any_measured(log->data, stretch.first, warmup))
            continue;
        most_rows -= segment.rows - warmup;
        UNI_TRY(run(predictor, log->data, segment, ahead));
        add_errors(judge, predictor, segment, errors);
    }
    *unscaled = uni_mean_square(errors[0]);
    *scaled = uni_mean_square(errors[1]);
    return UNI_OK;
}
