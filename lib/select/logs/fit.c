/* uni_fit(): screens and prepares the log, searches for a structure, and completes its model. */
#include <uni/fit.h>

#include "base/clock.h"
#include "data/resample.h"
#include "select/logs/check_options.h"
#include "select/logs/components.h"
#include "select/logs/dead_time.h"
#include "select/logs/excitation.h"
#include "select/logs/notices.h"
#include "select/logs/screen.h"

/* Looking for dead time is this share of the progress. */
static const double SCAN_END = 0.01;

/* The forms of one log. */
typedef struct log_forms {
    uni_pool pool;
    uni_prepared_log own, reduced, delayed[UNI_DEAD_TIME_GUESSES];
    size_t variant_count;
    const uni_prepared_log *variants[UNI_DEAD_TIME_GUESSES]; /* what candidates train on */
    size_t *dead_times;
    bool has_dead_time;
} log_forms;

static void release_forms(log_forms *self)
{
    for (size_t i = 0; i < UNI_DEAD_TIME_GUESSES; i++)
        uni_prepared_log_release(&self->delayed[i]);
    uni_prepared_log_release(&self->reduced);
    uni_prepared_log_release(&self->own);
    uni_pool_free(&self->pool);
    *self = (log_forms){0};
}

static uni_prepared_log *modelled_log(log_forms *self)
{
    return self->reduced.data ? &self->reduced : &self->own;
}

static uni_status describe_log(uni_prepared_log *log, const uni_data *data,
                               const uni_options *options)
{
    UNI_TRY(uni_prepared_log_init(log, data, options));
    const bool step_test = uni_is_step_test(log);
    UNI_OWNED(uni_data) padded = NULL;
    if (step_test)
        UNI_TRY(uni_prepend_rest(&padded, log));
    if (padded) {
        uni_prepared_log_release(log);
        UNI_TRY(uni_prepared_log_init(log, padded, options));
    }
    log->step_test = step_test;
    uni_find_periods(log);
    return UNI_OK;
}

/* After an interrupt, the dead times are those found so far. */
static uni_status scan_dead_times(void *context, size_t task, uni_poller *poller)
{
    (void)task;
    log_forms *self = context;
    const uni_status status =
        uni_guess_dead_times(modelled_log(self), poller->team, self->dead_times);
    return status == UNI_ERR_CANCELLED ? UNI_OK : status;
}

static uni_status add_variants(log_forms *self)
{
    const size_t inputs = self->own.data->signals.inputs;
    for (size_t guess = 0; guess < UNI_DEAD_TIME_GUESSES; guess++) {
        const size_t *steps = self->dead_times + guess * inputs;
        if (guess > 0 && memcmp(steps, steps - inputs, inputs * sizeof *steps) == 0)
            continue;
        bool delays = false;
        for (size_t i = 0; i < inputs; i++)
            delays |= steps[i] > 0;
        uni_prepared_log *variant = delays ? &self->delayed[guess] : modelled_log(self);
        if (delays)
            UNI_TRY(uni_prepared_log_delay(variant, modelled_log(self), steps));
        UNI_TRY(uni_detect_feedthrough(variant));
        self->variants[self->variant_count++] = variant;
        self->has_dead_time |= delays;
    }
    return UNI_OK;
}

static uni_status prepare(log_forms *self, const uni_data *data, uni_interrupt *interrupt)
{
    UNI_TRY(describe_log(&self->own, data, interrupt->session->options));
    UNI_TRY(uni_reduce_outputs(&self->reduced, &self->own));
    UNI_TRY(uni_detect_feedback(modelled_log(self)));
    self->own.feedback = modelled_log(self)->feedback;
    self->own.may_be_controller = modelled_log(self)->may_be_controller;
    self->dead_times =
        UNI_TAKE(&self->pool, size_t, (UNI_DEAD_TIME_GUESSES * data->signals.inputs));
    UNI_TRY(self->pool.status);
    UNI_TRY(uni_run_polled(interrupt, (uni_polled_job){1, scan_dead_times, self, 0, true}));
    return add_variants(self);
}

/* Dead time is counted in steps. So uneven stamps are put on a grid if that shows one, unless the
 * user has asked for a model of uneven steps. */
static uni_status try_grid(log_forms *on_grid, const log_forms *forms, const uni_data *data,
                           uni_interrupt *interrupt)
{
    const uni_structure *fixed = &forms->own.options->fixed;
    if (!forms->own.uneven || forms->own.inputs_in_use == 0 || fixed->step_high > 0 ||
        (fixed->method != UNI_METHOD_AUTO && !uni_structure_any_channel(fixed, UNI_DEAD_TIME)))
        return UNI_OK;
    UNI_OWNED(uni_data) even = NULL;
    UNI_TRY(uni_data_resample(&even, data, forms->own.dt, UNI_LONGEST_BRIDGE));
    const uni_status status = prepare(on_grid, even, interrupt);
    return status == UNI_ERR_MEMORY ? status : UNI_OK;
}

static uni_status take_as_open_loop(log_forms *self)
{
    self->own.feedback = self->reduced.feedback = false;
    for (size_t i = 0; i < UNI_DEAD_TIME_GUESSES; i++) {
        self->delayed[i].feedback = false;
        if (self->delayed[i].data)
            UNI_TRY(uni_detect_feedthrough(&self->delayed[i]));
    }
    return uni_detect_feedthrough(modelled_log(self));
}

static uni_stop reason_to_stop(const uni_model *model, const uni_selection *search)
{
    const uni_session *session = search->interrupt->session;
    if (session->interrupt != UNI_STOP_NONE)
        return session->interrupt;
    if (model->report.figures[UNI_FIGURE_VALIDATION_MSE] <= session->options->target_mse)
        return UNI_STOP_TARGET;
    return uni_selection_spent(search) < 0.5 ? UNI_STOP_VALIDATION : UNI_STOP_BUDGET;
}

static uni_status fit(uni_model **model, const uni_data *data, uni_session *session)
{
    __attribute__((cleanup(uni_screening_release))) uni_screening screened = {0};
    __attribute__((cleanup(release_forms))) log_forms as_given = {0};
    __attribute__((cleanup(release_forms))) log_forms on_grid = {0};
    __attribute__((cleanup(uni_selection_release))) uni_selection search = {0};
    uni_interrupt interrupt = {.session = session};
    UNI_REQUIRE(data->kind != UNI_DATA_DERIVATIVES,
                "samples of a right-hand side are no log; learn them with uni_train()");
    uni_session_stage(session, "dead time", SCAN_END);
    UNI_TRY(uni_screen(&screened, data, session->options));
    UNI_TRY(prepare(&as_given, screened.data, &interrupt));
    UNI_TRY(try_grid(&on_grid, &as_given, screened.data, &interrupt));
    log_forms *forms = on_grid.has_dead_time ? &on_grid : &as_given;
    UNI_TRY(uni_check_fit_options(&forms->own));
    UNI_TRY(
        uni_selection_run(&search, &forms->own, forms->variant_count, forms->variants, &interrupt));
    const uni_findings findings = {.resampled = forms == &on_grid,
                                   .may_be_unstable = search.misled};
    if (search.misled) {
        uni_selection_release(&search);
        UNI_TRY(take_as_open_loop(forms));
        UNI_TRY(uni_selection_run(&search, &forms->own, forms->variant_count, forms->variants,
                                  &interrupt));
    }

    UNI_OWNED(uni_model) made = NULL;
    uni_choice_of_entries chosen;
    UNI_TRY(uni_selection_build_model(&made, &search, &chosen));
    made->report.fault_count = screened.fault_count;
    made->report.faults =
        UNI_COPY(&made->pool, uni_faulty_rows, screened.faults, screened.fault_count);
    UNI_TRY(made->pool.status);
    UNI_TRY(uni_add_fit_notices(made, &search, &chosen, findings));
    made->report.stop = reason_to_stop(made, &search);
    *model = UNI_MOVE(made);
    return UNI_OK;
}

static uni_status fit_in_session(uni_model **model, const uni_data *data,
                                 const uni_options *options)
{
    uni_options resolved;
    UNI_TRY(uni_options_resolve(&resolved, options));
    options = &resolved;
    if (options->reduction)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                        "uni_fit() does not search across processes; use threads, or uni_train()");
    UNI_TRY(
        uni_structure_check_channels(&options->fixed, data->signals.outputs, data->signals.inputs));
    const double began = uni_seconds();
    uni_session session;
    uni_model *made = NULL;
    uni_status status = uni_session_begin(&session, options);
    if (status == UNI_OK)
        status = fit(&made, data, &session);
    status = uni_session_end(&session, status);
    if (!made)
        return status;
    made->report.figures[UNI_FIGURE_SECONDS] = uni_seconds() - began;
    *model = made;
    return UNI_OK;
}

uni_status uni_fit(uni_model **model, const uni_data *data, const uni_options *options)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE_GIVEN(data);
    return UNI_KEEPING_LAST_ERROR(fit_in_session(model, data, options));
}
