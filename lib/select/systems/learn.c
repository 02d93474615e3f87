/* uni_learn() and uni_train(): their arguments, and the steps that their models take. */
#include "base/numbers.h"
#include "select/systems/candidates.h"
#include "select/systems/data_extent.h"
#include "select/systems/directions.h"
#include "select/tolerance/region.h"
#include "select/tolerance/select.h"

#include <uni/learn.h>

/* A mean derivative takes the step as an argument if more than this share of steps are uneven. */
static const double MOST_UNEVEN = 0.2;

static uni_status learn(uni_learning_task *task, uni_model **model)
{
    const uni_options *options = task->session->options;
    const uni_system *system = task->system;
    UNI_REQUIRE(system, "uni_learn: 'system' is NULL");
    UNI_REQUIRE(task->dt > 0 && isfinite(task->dt),
                "the step is %g; it must be positive and finite", task->dt);
    /* A rank without states of its own may have set nothing that asks for a tolerance. */
    double wanting = uni_wants_tolerance(options, system);
    UNI_TRY(uni_session_sum(task->session, 1, &wanting));
    if (wanting > 0) {
        UNI_TRY(uni_check_same_options(task->dt, task->session));
        return uni_select_for_tolerance(model, system, task->dt, task->session);
    }
    UNI_TRY(uni_system_check_box(system));
    UNI_TRY(uni_task_resolve(task, &options->fixed));
    if (task->scheme.uses_step) {
        task->steps = (uni_range){options->fixed.step_low, options->fixed.step_high};
        UNI_REQUIRE(uni_range_holds(task->steps, task->dt),
                    "the step %g is outside the range of steps [%g, %g]; choose one inside it",
                    task->dt, task->steps.low, task->steps.high);
    }
    return uni_select_for_system(task, model);
}

static uni_status adopt_steps(uni_learning_task *task, const uni_step_summary *summary)
{
    const uni_options *options = task->session->options;
    uni_scheme *scheme = &task->scheme;
    task->dt = summary->dt;
    task->step_count = summary->count;
    if (summary->uneven > 0)
        task->uneven_steps = summary->steps;
    UNI_REQUIRE(summary->count > 0,
                "every run has a single row, so there is no step to learn from");
    if (scheme->uses_step)
        UNI_REQUIRE(summary->uneven > 0,
                    "all steps of the data are %g, so it says nothing of a range of steps; set "
                    "none, or give steps of several lengths",
                    summary->dt);
    scheme->uses_step |= uni_scheme_has_mean_derivative(scheme) &&
                         uni_scheme_lookback(scheme) == 0 &&
                         summary->uneven > MOST_UNEVEN * summary->count;
    if (!scheme->uses_step)
        return UNI_OK;
    task->steps = summary->steps;
    if (options->fixed.step_high > 0)
        task->steps = (uni_range){fmax(task->steps.low, options->fixed.step_low),
                                  fmin(task->steps.high, options->fixed.step_high)};
    UNI_REQUIRE(task->steps.low < task->steps.high,
                "the steps of the data run from %g to %g, outside the range [%g, %g] that was set",
                summary->steps.low, summary->steps.high, options->fixed.step_low,
                options->fixed.step_high);
    task->dt = copysign(uni_clamp(fabs(task->dt), task->steps.low, task->steps.high), task->dt);
    return UNI_OK;
}

static uni_status train(uni_learning_task *task, uni_model **model)
{
    const uni_options *options = task->session->options;
    const uni_data *data = task->data;
    UNI_REQUIRE(data, "uni_train: 'data' is NULL");
    UNI_REQUIRE(data->runs > 0, "the data set is empty; add runs or patterns to it");
    UNI_TRY(uni_refuse_tolerance(options));
    uni_step_summary summary;
    UNI_TRY(uni_summarise_steps(&summary, data, options->fixed.step_high, task->session));
    UNI_TRY(uni_task_resolve(task, &options->fixed));
    if (data->kind != UNI_DATA_DERIVATIVES)
        UNI_TRY(adopt_steps(task, &summary));
    return uni_train_directions(task, model);
}

/* Every way out passes uni_session_end(), so that no other rank is left waiting. */
static uni_status run(uni_learning_task task, uni_status (*work)(uni_learning_task *, uni_model **),
                      const uni_options *options, uni_model **model)
{
    UNI_SCOPED_POOL(pool);
    UNI_OWNED(uni_model) made = NULL;
    uni_session session;
    task.session = &session;
    task.pool = &pool;
    task.steps = task.uneven_steps = UNI_NO_RANGE;
    task.to = 1;
    uni_options resolved;
    const uni_status sound = uni_options_resolve(&resolved, options);
    uni_status status = uni_session_begin(&session, &resolved);
    status = status == UNI_OK ? sound : status;
    if (status == UNI_OK) {
        uni_session_allow_interrupts(&session, true);
        status = model ? work(&task, &made) : UNI_FAIL(UNI_ERR_ARGUMENT, "'model' is NULL");
    }
    status = uni_session_end(&session, status);
    if (status == UNI_OK && model)
        *model = UNI_MOVE(made);
    return status;
}

uni_status uni_learn(uni_model **model, const uni_system *system, double dt,
                     const uni_options *options)
{
    UNI_MASK_TRAPS();
    const uni_learning_task task = {.system = system, .dt = dt};
    return UNI_KEEPING_LAST_ERROR(run(task, learn, options, model));
}

uni_status uni_train(uni_model **model, const uni_data *data, const uni_options *options)
{
    UNI_MASK_TRAPS();
    return UNI_KEEPING_LAST_ERROR(run((uni_learning_task){.data = data}, train, options, model));
}
