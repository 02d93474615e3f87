/* From the chosen entries to the model: they are calibrated on the rows that they have not seen,
 * and then trained on all. */
#include "select/logs/calibration.h"

#include "estimate/filter_pass.h"
#include "model/latent_gains.h"
#include "model/validity.h"
#include "select/logs/members.h"

#include <float.h>

enum {
    VALIDITY_ROWS = 1000,
    MOST_ENTRIES = 6 /* in an ensemble */
};

/* The share of the mean square error that an ensemble must save, to be worth its cost. */
static const double LEAST_GAIN = 0.05;

/* A mean square, in standard deviations: no gain on a smaller one is worth it. */
static const double PRECISE = 1e-4;

typedef struct point_list {
    size_t count;
    double *points;
} point_list;

static uni_status add_point(void *context, const uni_forecast *forecast)
{
    point_list *list = context;
    const uni_record *record = forecast->record;
    const size_t states = record->model->states, inputs = record->model->signals.inputs;
    double *point = list->points + list->count++ * (1 + states + inputs);
    point[0] = record->times[forecast->row];
    uni_copy(states, forecast->x, point + 1);
    uni_copy(inputs, uni_record_inputs(record, forecast->row), point + 1 + states);
    return UNI_OK;
}

/* Finds the steps at which a learnt f holds, at the filtered states along the start of the longest
 * stretch. */
static uni_status find_validity(uni_model *model, const uni_prepared_log *log)
{
    bool has_field = false;
    for (size_t m = 0; m < model->member_count; m++)
        has_field |= uni_scheme_has_derivative(&model->members[m]);
    if (!has_field)
        return UNI_OK;
    const uni_row_range rows = uni_longest_rows(log->stretches, VALIDITY_ROWS);
    const uni_data_segment longest = {rows.first, rows.rows, 1};

    UNI_SCOPED_POOL(pool);
    UNI_OWNED(uni_observer) observer = NULL;
    UNI_TRY(uni_observer_create(&observer, model));
    point_list list = {
        0, UNI_TAKE(&pool, double, (longest.rows * (1 + model->states + model->signals.inputs)))};
    UNI_TRY(pool.status);
    const uni_filter_pass pass = {.drift = observer->drift, .visit = add_point, .context = &list};
    const uni_status status = uni_filter_segment(observer, log->data, longest, &pass);
    UNI_TRY(status == UNI_ERR_DIVERGED ? UNI_OK : status);
    return uni_model_find_validity(model, list.count, list.points,
                                   log->uneven ? log->steps : UNI_NO_RANGE);
}

/* The mean of the first so many members. */
static uni_status make_model(uni_model **model, const uni_selection *search,
                             const uni_finalist *members, size_t count, const uni_model *calibrated)
{
    const uni_prepared_log *log = search->judge.log;
    UNI_OWNED(uni_model) made = NULL;
    UNI_TRY(uni_model_copy(&made, members->model));
    double *figures = made->report.figures, scaled = 0;
    figures[UNI_FIGURE_PATTERNS] = (double)log->rows;
    figures[UNI_FIGURE_ITERATIONS] = (double)members->iterations;
    for (const uni_finalist *member = members + 1; member < members + count; member++) {
        UNI_TRY(uni_model_add_member(made, member->model->members));
        figures[UNI_FIGURE_ITERATIONS] += (double)member->iterations;
    }
    UNI_TRY(uni_model_assemble(made));
    UNI_TRY(uni_model_copy_uncertainty(made, calibrated));
    UNI_TRY(find_validity(made, log));
    UNI_TRY(uni_model_find_latent_gains(made));
    UNI_TRY(uni_judge_fit(&search->judge, made, uni_scored_rows(search),
                          &figures[UNI_FIGURE_TRAINING_MSE], &scaled));
    *model = UNI_MOVE(made);
    return UNI_OK;
}

/* A linear model's pole at 1, or beyond it, is what a user wants to know; a mean of several models
 * would blur it. But an undeclared integrator is a guess, which an ensemble may hedge. */
static bool has_pole_to_keep(const uni_proposal *proposal)
{
    return uni_proposal_is_linear(proposal) &&
           (proposal->log->integrates || (proposal->log->feedback && proposal->short_horizon));
}

/* It pays if its members disagree on new inputs, or if together they clearly beat the first on
 * held-out rows. */
static bool ensemble_pays(const uni_selection *search, const uni_choice_of_entries *chosen,
                          const uni_members *members)
{
    if (search->judge.log->step_test || has_pole_to_keep(uni_proposal_of(chosen->entries[0])))
        return false;
    const double error = fmax(uni_judge_mse(&search->judge, chosen->predictions, true), PRECISE);
    const uni_losses *alone = &chosen->entries[0]->losses;
    uni_losses together;
    uni_judge_losses(&search->judge, chosen->predictions, &together);
    const bool better = error > PRECISE && uni_is_clearly_better(&together, alone) &&
                        uni_mean_loss(&together) < uni_mean_loss(alone) - LEAST_GAIN;
    return better || members->ambiguity > LEAST_GAIN * error;
}

/* The member nearest to the median, among those with the transform of the intervals. */
static const uni_finalist *most_typical(const uni_members *members,
                                        const uni_choice_of_entries *chosen)
{
    const uni_transform transform = uni_transform_of(uni_proposal_of(chosen->entries[0]));
    const uni_finalist *best = members->items;
    for (const uni_finalist *at = members->items; at < members->items + members->typical; at++)
        if (at->deviation < best->deviation &&
            uni_transform_of(uni_proposal_of(chosen->entries[at->entry])) == transform)
            best = at;
    return best;
}

/* Nested cross-validation: each block is predicted by what the other blocks would have chosen. */
static double expected_rmse(const uni_selection *search, uni_choice_of_entries *chosen)
{
    const size_t most = chosen->count;
    uni_squares all = {0};
    for (size_t block = 0; block < search->folds.blocks; block++) {
        uni_selection_choose_entries(chosen, search, most, block);
        uni_add_squares(&all, uni_judge_errors(&search->judge, chosen->predictions, block, false));
    }
    uni_selection_choose_entries(chosen, search, most, SIZE_MAX);
    return sqrt(uni_mean_square(all));
}

/* The training and held-out error of each entry that was the best so far. */
static uni_status trace_curve(uni_model *model, const uni_selection *search)
{
    uni_report *report = &model->report;
    report->curve = UNI_TAKE(&model->pool, double, 2 * search->count);
    UNI_TRY(model->pool.status);
    double least = INFINITY;
    for (size_t i = 0; i < search->count; i++) {
        const uni_entry *entry = search->entries[i];
        if (!(uni_mean_loss(&entry->losses) < least))
            continue;
        least = uni_mean_loss(&entry->losses);
        report->curve[2 * report->curve_length] = fmin(entry->candidates->fit, DBL_MAX);
        report->curve[2 * report->curve_length++ + 1] = exp(least);
    }
    return UNI_OK;
}

uni_status uni_selection_build_model(uni_model **model, uni_selection *search,
                                     uni_choice_of_entries *chosen)
{
    const size_t asked = search->judge.log->options->members;
    uni_session_stage(search->interrupt->session, "the last fit", 1);
    chosen->predictions = UNI_TAKE(&search->pool, double, uni_prediction_count(&search->judge));
    UNI_TRY(search->pool.status);
    uni_selection_choose_entries(chosen, search, asked ? asked : MOST_ENTRIES, SIZE_MAX);

    UNI_OWNED(uni_model) together = NULL;
    UNI_OWNED(uni_model) alone = NULL;
    UNI_TRY(uni_calibrate_entries(&alone, search, 1, chosen->entries));
    if (chosen->count > 1)
        UNI_TRY(uni_calibrate_entries(&together, search, chosen->count, chosen->entries));
    __attribute__((cleanup(uni_members_release))) uni_members members = {0};
    UNI_TRY(uni_members_init(&members, search, chosen));
    const size_t count = asked                                     ? uni_min(asked, members.count)
                         : ensemble_pays(search, chosen, &members) ? members.typical
                                                                   : 1;

    UNI_OWNED(uni_model) made = NULL;
    UNI_TRY(
        make_model(&made, search, members.items, count, count > 1 && together ? together : alone));
    const uni_finalist *typical = most_typical(&members, chosen);
    if (count > 1 && !asked)
        UNI_TRY(make_model(&made->representative, search, typical, 1,
                           typical->entry > 0 ? together : alone));
    chosen->count = count > 1 ? chosen->count : 1;
    const double expected = expected_rmse(search, chosen);
    made->report.figures[UNI_FIGURE_EXPECTED_RMSE] = expected;
    made->report.figures[UNI_FIGURE_VALIDATION_MSE] =
        uni_judge_mse(&search->judge, chosen->predictions, false);
    UNI_TRY(trace_curve(made, search));
    *model = UNI_MOVE(made);
    return UNI_OK;
}
