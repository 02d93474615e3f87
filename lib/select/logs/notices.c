/* The notices of uni_fit(). */
#include "select/logs/notices.h"

#include "select/logs/excitation.h"
#include "select/logs/screen.h"

enum {
    MOST_NAMED_ROWS = 6,
    FEW_LEVELS = 2,
    MOST_COMPARED_INPUTS = 64
};

/* Inputs with a higher correlation leave their separate gains five times as uncertain. */
static const double COLLINEAR = 0.98;

static const double DIVERGED = 10; /* standard deviations */

static void describe_map(uni_text *text, const uni_approximator *map)
{
    const uni_family family = map->family->family;
    uni_text_append(text, "%s", uni_family_name(family));
    if (family != UNI_FAMILY_LINEAR)
        uni_text_append(text, " with %zu %s%s", map->features,
                        map->family->sparse ? "nonlinear term" : "unit",
                        map->features == 1 ? "" : "s");
}

static void describe_best(uni_text *text, const uni_scheme *scheme, const uni_proposal *proposal)
{
    uni_text_append(text, "chosen: method %s, ", uni_method_name(scheme->method));
    if (scheme->order > 0)
        uni_text_append(text, "order %zu%s, ", scheme->order,
                        proposal->structure.integrators ? " with integration" : "");
    else if (uni_scheme_is_difference_equation(scheme))
        uni_text_append(text, "output lags %zu, error lags %zu, ", scheme->output_channels->lags,
                        scheme->output_channels->error_lags);
    else
        uni_text_append(text, "the outputs as its state, ");
    uni_text_append(text, "dynamics ");
    describe_map(text, scheme->dynamics);
    if (scheme->output_map) {
        uni_text_append(text, ", output map ");
        describe_map(text, scheme->output_map);
    }
    if (scheme->feedthrough)
        uni_text_append(text, ", feed-through");
    if (scheme->harmonics > 0)
        uni_text_append(text, ", a season of %.4g steps up to harmonic %zu", proposal->season,
                        scheme->harmonics);
    for (size_t i = 0; i < proposal->seasonal_lags; i++)
        uni_text_append(text, ", seasonal lag %.0f", proposal->log->periods[i].rows);
    if (proposal->trend)
        uni_text_append(text, ", a trend");
    if (uni_transform_of(proposal) != UNI_TRANSFORM_NONE)
        uni_text_append(text, ", on the %s of skewed outputs",
                        uni_transform_of(proposal) == UNI_TRANSFORM_LOG ? "logarithm"
                                                                        : "square root");
}

static uni_status note_log(uni_model *model, const uni_prepared_log *prepared)
{
    const uni_signals *signals = &model->signals;
    for (size_t i = 0; i < signals->outputs; i++)
        if (prepared->constant[i])
            UNI_TRY(uni_report_notice(&model->report,
                                      (uni_notice){UNI_NOTICE_CONSTANT_OUTPUT, .channel = i},
                                      "the output '%s' never varies", signals->names[i]));
    for (size_t i = signals->outputs; i < signals->outputs + signals->inputs; i++)
        if (prepared->constant[i])
            UNI_TRY(uni_report_notice(
                &model->report, (uni_notice){UNI_NOTICE_CONSTANT_INPUT, .channel = i},
                "the input '%s' never varies, so it was left out", signals->names[i]));
    if (prepared->block_stride == 1)
        return UNI_OK;
    const uni_notice notice = {UNI_NOTICE_LONG_LOG,
                               .values = {UNI_BLOCK_ROWS, (double)prepared->block_stride}};
    return uni_report_notice(&model->report, notice,
                             "the log is long: one block of %d rows in every %zu was used",
                             UNI_BLOCK_ROWS, prepared->block_stride);
}

/* Frees the text. */
static uni_status note_text(uni_model *model, uni_notice notice, uni_text *text)
{
    const uni_status status =
        text->status == UNI_OK
            ? uni_report_notice_line(&model->report, notice, text->characters, text->length)
            : text->status;
    uni_release(text->characters);
    return status;
}

static uni_status note_fault(uni_model *model, size_t channel, uni_fault fault, bool several_runs)
{
    static const char *const causes[] = {[UNI_FAULT_SPIKE] = "spikes",
                                         [UNI_FAULT_SENTINEL] = "a value far from all others",
                                         [UNI_FAULT_FROZEN] = "a frozen reading",
                                         [UNI_FAULT_HELD] = "the repeats of a held reading"};
    const uni_report *report = &model->report;
    uni_text text = {0};
    size_t ranges = 0, rows = 0;
    for (const uni_faulty_rows *at = report->faults; at < report->faults + report->fault_count;
         at++) {
        if (at->channel != channel || at->fault != fault)
            continue;
        rows += at->rows;
        if (ranges++ == 0)
            uni_text_append(&text, "set aside in '%s', as %s: data rows",
                            model->signals.names[channel], causes[fault]);
        if (ranges > MOST_NAMED_ROWS)
            continue;
        uni_text_append(&text, "%s %zu", ranges > 1 ? "," : "", at->first + 1);
        if (at->rows > 1)
            uni_text_append(&text, " to %zu", at->first + at->rows);
        if (several_runs)
            uni_text_append(&text, " of run %zu", at->run + 1);
    }
    if (ranges > MOST_NAMED_ROWS)
        uni_text_append(&text, " and %s%zu more places",
                        report->fault_count >= UNI_MOST_LISTED_FAULTS ? "at least " : "",
                        ranges - MOST_NAMED_ROWS);
    const uni_notice notice = {UNI_NOTICE_SET_ASIDE, channel, .values = {fault, (double)rows}};
    return ranges > 0 ? note_text(model, notice, &text) : UNI_OK;
}

static uni_status note_screening(uni_model *model)
{
    const uni_signals *signals = &model->signals;
    bool several_runs = false;
    for (size_t i = 0; i < model->report.fault_count; i++)
        several_runs |= model->report.faults[i].run > 0;
    for (size_t i = 0; i < signals->outputs + signals->inputs; i++) {
        const double turn = i < signals->outputs ? uni_turn_of(signals, i) : 0;
        for (uni_fault fault = UNI_FAULT_SPIKE; uni_fault_name(fault); fault++)
            UNI_TRY(note_fault(model, i, fault, several_runs));
        if (turn > 0)
            UNI_TRY(uni_report_notice(
                &model->report, (uni_notice){UNI_NOTICE_ANGLE, i, .values = {turn}},
                "the output '%s' is an angle that wraps after %.4g", signals->names[i], turn));
    }
    return UNI_OK;
}

/* What the log could not show of one input. */
static uni_status note_input(uni_model *model, const uni_prepared_log *log, size_t input)
{
    const size_t outputs = model->signals.outputs, channel = outputs + input;
    const char *const *names = model->signals.names;
    const uni_input_activity seen = uni_input_activity_of(log, input);
    if (log->step_test || seen.levels <= FEW_LEVELS)
        UNI_TRY(uni_report_notice(
            &model->report,
            (uni_notice){UNI_NOTICE_FEW_LEVELS, channel,
                         .values = {(double)seen.levels, (double)seen.moves}},
            "the input '%s' makes %zu move%s among %zu level%s, so the log cannot show a "
            "nonlinearity at other levels, and the expected error holds only at these",
            names[channel], seen.moves, seen.moves == 1 ? "" : "s", seen.levels,
            seen.levels == 1 ? "" : "s"));
    for (size_t other = 0; other < uni_min(input, MOST_COMPARED_INPUTS); other++) {
        const double correlation =
            log->inputs[other].lags > 0 ? uni_input_correlation(log, other, input) : 0;
        if (fabs(correlation) > COLLINEAR)
            return uni_report_notice(
                &model->report,
                (uni_notice){UNI_NOTICE_COLLINEAR_INPUTS, channel,
                             .values = {(double)(outputs + other), correlation}},
                "the inputs '%s' and '%s' move together, with a correlation of %.4f, so their "
                "effects cannot be told apart; the model holds only while they do",
                names[outputs + other], names[channel], correlation);
    }
    return UNI_OK;
}

static uni_status note_excitation(uni_model *model, const uni_prepared_log *log,
                                  uni_findings findings)
{
    uni_report *report = &model->report;
    for (size_t i = 0; i < model->signals.inputs; i++)
        if (log->inputs[i].lags > 0)
            UNI_TRY(note_input(model, log, i));
    if (log->feedback || log->may_be_controller)
        UNI_TRY(uni_report_notice(
            report, (uni_notice){UNI_NOTICE_FEEDBACK, .channel = 0}, "%s",
            log->feedback ? "the log was taken under feedback, so models were judged mainly by "
                            "their one-step errors"
                          : "the input follows the output as a controller's does at a fixed "
                            "set-point; if the loop was closed, this is a model of the controller, "
                            "and the plant needs a log in which the set-point moves"));
    if (findings.may_be_unstable)
        UNI_TRY(uni_report_notice(
            report, (uni_notice){UNI_NOTICE_MAY_BE_UNSTABLE, .channel = 0},
            "the log seems to be of an unstable plant under feedback; this stable model follows "
            "such logs, but for the plant alone, declare the loop closed"));
    if (uni_retraces_path(log))
        UNI_TRY(
            uni_report_notice(report, (uni_notice){UNI_NOTICE_ONE_PATH, .channel = 0},
                              "the log retraces one path, so it cannot show the error on others"));
    if (findings.resampled)
        return uni_report_notice(report, (uni_notice){UNI_NOTICE_RESAMPLED, .values = {log->dt}},
                                 "the stamps are uneven, and were put on a grid of step %g for "
                                 "the sake of a dead time",
                                 log->dt);
    if (!log->uneven)
        return UNI_OK;
    return uni_report_notice(
        report, (uni_notice){UNI_NOTICE_UNEVEN_STAMPS, .values = {log->steps.low, log->steps.high}},
        "the stamps are uneven, with steps from %g to %g", log->steps.low, log->steps.high);
}

static uni_status note_structure(uni_model *model, const uni_proposal *proposal)
{
    const uni_signals *signals = &model->signals;
    uni_report *report = &model->report;
    uni_text text = {0};
    describe_best(&text, model->members, proposal);
    const double integrators = (double)proposal->structure.integrators;
    UNI_TRY(note_text(model, (uni_notice){UNI_NOTICE_CHOSEN, .values = {integrators}}, &text));
    const size_t components = proposal->log->data->signals.outputs;
    if (proposal->log->loadings)
        UNI_TRY(uni_report_notice(
            report, (uni_notice){UNI_NOTICE_PRINCIPAL_COMPONENTS, .values = {(double)components}},
            "the outputs were modelled through %zu of their principal components", components));
    if (model->member_count > 1)
        UNI_TRY(uni_report_notice(
            report, (uni_notice){UNI_NOTICE_ENSEMBLE, .values = {(double)model->member_count}},
            "the model is the mean of %zu members, of this and like structures%s",
            model->member_count,
            model->representative ? "; the most typical stands for them in control and export"
                                  : ""));
    for (size_t i = 0; i < signals->inputs; i++) {
        const size_t channel = signals->outputs + i, steps = proposal->log->inputs[i].dead_time;
        if (steps > 0)
            UNI_TRY(uni_report_notice(
                report, (uni_notice){UNI_NOTICE_DEAD_TIME, channel, .values = {(double)steps}},
                "the input '%s' has dead time %zu, in steps", signals->names[channel], steps));
    }
    return UNI_OK;
}

static uni_status note_search(uni_model *model, const uni_selection *search,
                              const uni_choice_of_entries *chosen)
{
    const size_t ahead = search->judge.log->options->ahead;
    const uni_entry *baseline = uni_selection_choose(search, UNI_LINEAR_ENTRIES, false, SIZE_MAX);
    const double best = sqrt(uni_judge_mse(&search->judge, chosen->predictions, true));
    const double linear =
        baseline ? sqrt(uni_judge_mse(&search->judge, baseline->predictions, true)) : NAN;
    uni_text text = {0};
    uni_text_append(&text, "%zu structures were tried; on held-out rows, ", search->count);
    if (!(best < DIVERGED))
        uni_text_append(&text, "the model's free runs leave the log, as an unstable plant's do");
    else if (ahead > 0)
        uni_text_append(&text, "the model's %zu-step", ahead);
    else
        uni_text_append(&text, "the model's free-run");
    if (best < DIVERGED)
        uni_text_append(&text, " error is %.3g%% of the outputs' standard deviation", 100 * best);
    if (!uni_proposal_is_linear(uni_proposal_of(chosen->entries[0])) && linear < DIVERGED)
        uni_text_append(&text, ", and the best linear one's %.3g%%", 100 * linear);
    const uni_notice notice = {UNI_NOTICE_SEARCH,
                               .values = {(double)search->count, best, linear, (double)ahead}};
    return note_text(model, notice, &text);
}

uni_status uni_add_fit_notices(uni_model *model, const uni_selection *search,
                               const uni_choice_of_entries *chosen, uni_findings findings)
{
    UNI_TRY(note_screening(model));
    UNI_TRY(note_log(model, search->judge.log));
    UNI_TRY(note_excitation(model, search->judge.log, findings));
    UNI_TRY(note_structure(model, uni_proposal_of(chosen->entries[0])));
    return note_search(model, search, chosen);
}
