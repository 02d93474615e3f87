#include "select/systems/candidates.h"

#include "model/assess.h"
#include "select/systems/directions.h"
#include "select/systems/path_errors.h"

#include <uni/simulate.h>

/* The error after a few steps, over the states' ranges, of a model that has lost the path. */
static const double LOST_PATH = 0.25;

/* With more states and inputs than this, a perceptron takes long and often misses its aim. */
enum {
    FEW_VARIABLES = 5
};

typedef struct scored_model {
    uni_model *model;
    uni_path_errors errors;
} scored_model;

static void release(scored_model *candidate)
{
    uni_model_free(candidate->model);
}

#define SCOPED_CANDIDATE(name) __attribute__((cleanup(release))) scored_model name = {0}

/* Whether the user has said nothing that is about a particular approximator or its training. */
static bool family_is_open(const uni_options *options)
{
    const uni_architecture *architecture = &options->fixed.architecture;
    return architecture->family == UNI_FAMILY_AUTO && architecture->layers == 0 &&
           !architecture->bypass.given && options->optimiser == UNI_OPTIMISER_AUTO &&
           options->max_iterations == 0 && options->horizon <= 1;
}

static bool method_is_open(const uni_options *options)
{
    return options->fixed.method == UNI_METHOD_AUTO && options->approach == UNI_APPROACH_AUTO &&
           options->fixed.step_high == 0 && !options->fixed.known_part.name;
}

/* Takes the candidate if it is the first, or clearly closer than the best so far. */
static void keep_closer(scored_model *best, scored_model *candidate)
{
    if (!candidate->model ||
        (best->model && !uni_clearly_closer(&candidate->errors, &best->errors)))
        return;
    uni_model_free(best->model);
    *best = (scored_model){UNI_MOVE(candidate->model), candidate->errors};
}

/* A rival of the default network. If the method is open, it is fitted to f. A rival that
 * diverges or runs out of time is dropped. If it comes `first`, it leaves the network at least half
 * of the time. It takes this `share` of the progress that is left. */
static uni_status try_rival(uni_learning_task *rest, uni_family family, bool first, double share,
                            scored_model *best)
{
    uni_session *session = rest->session;
    const bool on_f = method_is_open(session->options);
    uni_structure structure = session->options->fixed;
    structure.architecture.family = family;
    structure.method = on_f ? UNI_METHOD_RK45 : structure.method;
    uni_learning_task task = *rest;
    task.to = rest->from += share * (rest->to - rest->from);
    task.is_dense = family == UNI_FAMILY_MLP;
    UNI_TRY(uni_task_resolve(&task, &structure));

    const double deadline = session->deadline;
    if (deadline > 0 && first)
        session->deadline -= session->options->time_limit / 2;
    SCOPED_CANDIDATE(rival);
    const uni_status status = uni_train_directions(&task, &rival.model);
    session->deadline = deadline;
    const bool failed =
        uni_session_ended(session, status) || (status == UNI_ERR_DIVERGED && !session->abandoned);
    if (session->interrupt == UNI_STOP_BUDGET)
        session->interrupt = UNI_STOP_NONE;
    if (failed)
        return UNI_OK;
    UNI_TRY(status);
    session->has_result &= !best->model; /* the comparison may pass the deadline a little */
    UNI_TRY(on_f ? uni_choose_substeps(&rival.errors, rival.model, task.system, session->team)
                 : uni_measure_path_errors(&rival.errors, rival.model, task.system, session->team));
    keep_closer(best, &rival);
    return UNI_OK;
}

static bool meets_target(const uni_session *session, const uni_model *model)
{
    const double target = session->options->target_mse;
    return target > 0 && model->report.figures[UNI_FIGURE_VALIDATION_MSE] <= target;
}

static bool needs_no_network(const uni_session *session, const scored_model *rival,
                             bool (*meets_aim)(const uni_path_errors *))
{
    if (!rival->model)
        return false;
    if (session->interrupt == UNI_STOP_CANCELLED)
        return true;
    return meets_aim(&rival->errors) &&
           (session->options->target_mse == 0 || meets_target(session, rival->model));
}

static bool falls_short(const scored_model *best)
{
    return !best->model || !uni_centre_meets_aim(&best->errors);
}

/* The default network has the cheapest step, so a rival must be clearly closer. */
static uni_status try_network(uni_learning_task *task, scored_model *best)
{
    uni_session *session = task->session;
    SCOPED_CANDIDATE(rival);
    rival = *best;
    *best = (scored_model){0};
    const uni_status status = uni_train_directions(task, &best->model);
    task->from = task->to;
    if (rival.model && uni_session_ended(session, status)) {
        rival.model->report.stop = session->interrupt;
        uni_model_free(UNI_MOVE(best->model));
    } else {
        UNI_TRY(status);
        session->has_result &= !rival.model; /* the comparison may pass the deadline a little */
        UNI_TRY(uni_measure_path_errors(&best->errors, best->model, task->system, session->team));
        if (meets_target(session, best->model))
            return UNI_OK;
    }
    keep_closer(best, &rival);
    return UNI_OK;
}

static bool may_go_on(const uni_session *session, const scored_model *best)
{
    return session->interrupt == UNI_STOP_NONE && falls_short(best) &&
           !meets_target(session, best->model);
}

/* The polynomial is tried only if the network falls short. */
static uni_status choose_for_few(uni_learning_task task, scored_model *best)
{
    UNI_TRY(try_network(&task, best));
    return may_go_on(task.session, best) ? try_rival(&task, UNI_FAMILY_POLYNOMIAL, false, 0, best)
                                         : UNI_OK;
}

/* The polynomial is quick, and comes first. A perceptron for f comes before the default network
 * where that would have too many inputs to be trained well, and otherwise after it. */
static uni_status choose_for_many(uni_learning_task task, size_t variables, scored_model *best)
{
    const uni_session *session = task.session;
    const bool on_f = method_is_open(session->options), f_first = variables > UNI_MANY_INPUTS;
    UNI_TRY(try_rival(&task, UNI_FAMILY_POLYNOMIAL, true, 0, best));
    if (needs_no_network(session, best, uni_box_meets_aim))
        return UNI_OK;
    if (on_f && f_first && falls_short(best) && session->interrupt == UNI_STOP_NONE) {
        UNI_TRY(try_rival(&task, UNI_FAMILY_MLP, true, 1.0 / 3, best));
        if (needs_no_network(session, best, uni_centre_meets_aim))
            return UNI_OK;
    }
    UNI_TRY(try_network(&task, best));
    return on_f && !f_first && may_go_on(session, best)
               ? try_rival(&task, UNI_FAMILY_MLP, false, 0, best)
               : UNI_OK;
}

/* Where nothing that was learnt meets the aim and the equations in RK45 do, they are the model. A
 * C function is not taken, for a model file cannot hold it. */
static uni_status try_equations(const uni_learning_task *task, scored_model *best)
{
    uni_session *session = task->session;
    if (!task->system->rhs.equations || !method_is_open(session->options) || !falls_short(best) ||
        session->options->target_mse > 0 || session->interrupt == UNI_STOP_CANCELLED)
        return UNI_OK;
    session->has_result = false;
    uni_options integrator = *session->options;
    integrator.fixed.method = UNI_METHOD_RK45;
    SCOPED_CANDIDATE(equations);
    const uni_status status =
        uni_model_from_system(&equations.model, task->system, task->dt, 1, &integrator);
    if (status != UNI_OK) /* the step would be too long a program */
        return status == UNI_ERR_MEMORY ? status : UNI_OK;
    UNI_TRY(uni_choose_substeps(&equations.errors, equations.model, task->system, session->team));
    if (falls_short(&equations))
        return UNI_OK;
    const double closer = best->errors.centre_euler / best->errors.centre;
    UNI_TRY(uni_report_notice(
        &equations.model->report, (uni_notice){.kind = UNI_NOTICE_OTHER},
        "The best learnt model was only %.3g times as close as plain Euler, so the model is the "
        "equations themselves. For a learnt one, name an approximator.",
        closer));
    keep_closer(best, &equations);
    return UNI_OK;
}

static uni_status choose(const uni_learning_task *task, scored_model *best)
{
    const size_t variables = task->system->signals.outputs + task->system->signals.inputs;
    if (variables <= FEW_VARIABLES)
        return choose_for_few(*task, best);
    UNI_TRY(choose_for_many(*task, variables, best));
    return try_equations(task, best);
}

/* Even the true f is of no use in an integrator that is unstable at the step. */
static uni_status note_if_useless(const scored_model *chosen)
{
    uni_model *model = chosen->model;
    uni_report *report = &model->report;
    const uni_scheme *scheme = &model->members[0];
    if (uni_scheme_has_derivative(scheme) && chosen->errors.centre > LOST_PATH)
        return uni_report_notice(report,
                                 (uni_notice){UNI_NOTICE_UNSTABLE_METHOD, .values = {model->dt}},
                                 "At a step of %g, '%s' does not follow this system; take a "
                                 "smaller step, or learn it with the method 'mean'.",
                                 model->dt, uni_method_name(scheme->method));
    if (isnan(report->figures[UNI_FIGURE_WORST_ERROR]))
        return uni_report_notice(report, (uni_notice){.kind = UNI_NOTICE_OTHER},
                                 "No true step was completed to check the model against, so its "
                                 "error is not known; allow more time.");
    if (uni_model_is_usable(model))
        return UNI_OK;
    const double worst = report->figures[UNI_FIGURE_WORST_ERROR];
    const double typical =
        report->figures[UNI_FIGURE_TYPICAL_ERROR] / report->figures[UNI_FIGURE_TYPICAL_CHANGE];
    return uni_report_notice(report, (uni_notice){UNI_NOTICE_UNUSABLE, .values = {worst, typical}},
                             "The model is of no use over this region: a step errs by up to %.2g%% "
                             "of a range, and typically by %.2g%% of the true change. Narrow the "
                             "ranges, shorten the step, or allow more time.",
                             100 * worst, 100 * typical);
}

uni_status uni_select_for_system(const uni_learning_task *task, uni_model **model)
{
    uni_session *session = task->session;
    SCOPED_CANDIDATE(best);
    const bool open = family_is_open(session->options);
    if (open) {
        UNI_TRY(choose(task, &best));
    } else {
        UNI_TRY(uni_train_directions(task, &best.model));
        if (uni_scheme_has_derivative(&task->scheme))
            UNI_TRY(uni_measure_path_errors(&best.errors, best.model, task->system, session->team));
    }

    session->has_result = true;
    UNI_TRY(uni_model_assess(best.model, task->system, session->options->seed, session->team));
    if (session->interrupt == UNI_STOP_CANCELLED)
        best.model->report.stop = UNI_STOP_CANCELLED;
    UNI_TRY(note_if_useless(&best));
    if (open && uni_euler_is_closer(&best.errors))
        UNI_TRY(uni_report_notice(
            &best.model->report, (uni_notice){.kind = UNI_NOTICE_WORSE_THAN_EULER},
            "The model is less accurate than plain Euler on the equations themselves; narrow the "
            "ranges, take a longer step, or allow more time."));
    *model = UNI_MOVE(best.model);
    return UNI_OK;
}
