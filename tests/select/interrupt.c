/* An interrupt of uni_fit() ends work that is under way, and still leaves a model. */
#include "select/fit_logs.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "select/logs/search.h"

typedef struct interrupted_fit {
    uni_data *data;
    uni_options *options;
    uni_session session;
    uni_interrupt interrupt;
    uni_prepared_log prepared;
    uni_selection selection;
} interrupted_fit;

static void release_fixture(interrupted_fit *self)
{
    uni_selection_release(&self->selection);
    uni_prepared_log_release(&self->prepared);
    assert_ok(uni_session_end(&self->session, UNI_OK));
    uni_options_free(self->options);
    uni_data_free(self->data);
}

#define SCOPED_FIXTURE(name) __attribute__((cleanup(release_fixture))) interrupted_fit name = {0}

static void prepare(interrupted_fit *self, plant kind, size_t threads)
{
    self->data = log_of(kind, 1);
    self->options = brief_search(0.01);
    assert_ok(uni_options_set_threads(self->options, threads));
    assert_ok(uni_session_begin(&self->session, self->options));
    self->interrupt.session = &self->session;
    assert_ok(uni_prepared_log_init(&self->prepared, self->data, self->options));
}

/* As if it had come so long ago that no grace is left. */
static void cancel(interrupted_fit *self)
{
    self->session.interrupt = UNI_STOP_CANCELLED;
    self->interrupt.time = uni_seconds() - 2;
}

START_TEST(only_the_first_proposal_is_started_and_it_makes_a_model)
{
    SCOPED_FIXTURE(it);
    prepare(&it, (plant){lag, 400, 4, .noise = 0.01}, 1 + 2 * (_i % 2));
    if (_i >= 2) {
        assert_ok(uni_options_set(it.options, "order", "2"));
        assert_ok(uni_options_set(it.options, "hidden", "3"));
    }
    cancel(&it);
    const uni_prepared_log *log = &it.prepared;
    assert_ok(uni_selection_run(&it.selection, log, 1, &log, &it.interrupt));
    ck_assert_uint_le(it.selection.count, _i >= 2 ? 3 : 1); /* one of each stage, at most */
    ck_assert_uint_eq(it.selection.entries[0]->candidates->iterations, 0);
    UNI_OWNED(uni_model) model = NULL;
    uni_choice_of_entries chosen;
    assert_ok(uni_selection_build_model(&model, &it.selection, &chosen));
    ck_assert_int_eq(uni_model_family(model), _i >= 2 ? UNI_FAMILY_MLP : UNI_FAMILY_LINEAR);
    ck_assert_double_lt(relative_error(model, it.data, 20, 0), 0.1);
    ck_assert_ptr_nonnull(model->uncertainty.widths);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_the_first_proposal_is_started_and_it_makes_a_model, 0, 4);
}
