/* Running out of memory in learning, running, loading and exporting a model with a tolerance. */
#include "allocation.h"
#include "model/stepper.h"
#include "support/flows.h"

/* As the only rank, which allocates all that a single process does, and more. */
static uni_status learn_step(const void *unused)
{
    (void)unused;
    static const char text[] =
        "state a from [0.01, 2]\nstate b from 1\nspan 1\na' = -9*a*a\nb' = 9*a*a";
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_options) options = NULL;
    UNI_OWNED(uni_model) model = NULL;
    UNI_TRY(uni_system_from_text(&system, text, sizeof text - 1, NULL));
    UNI_TRY(uni_options_create(&options));
    UNI_TRY(uni_options_set_tolerance(options, 0.01, 0));
    UNI_TRY(uni_options_set_patterns(options, 200));
    UNI_TRY(uni_options_set(options, "method", "mean"));
    UNI_TRY(uni_options_set(options, "hidden", "1"));
    UNI_TRY(uni_options_set(options, "threads", "1"));
    UNI_TRY(uni_options_set(options, "effort", "2e-5"));
    UNI_TRY(uni_options_set_reduction(options, 0, 1, sum_over_one_rank, NULL));
    return uni_learn(&model, system, 0.5, options);
}

static uni_status load_and_run(const void *text)
{
    UNI_OWNED(uni_model) model = NULL;
    UNI_OWNED(uni_stepper) stepper = NULL;
    double y[] = {1, 1, 1, 1, 1}, next[5], jacobian[5 * 7];
    UNI_TRY(uni_model_from_text(&model, text, strlen(text)));
    UNI_TRY(uni_stepper_create(&stepper, model));
    UNI_TRY(uni_stepper_step_jacobian(stepper, 0, flow_dt, y, y, y, next, jacobian));
    return uni_stepper_run_batch(stepper, 0, flow_dt, 1, 1, y, 5, &(double){1}, 1, NULL);
}

START_TEST(learning_and_running_a_flow)
{
    UNI_OWNED(uni_model) model = NULL;
    char *text = NULL;
    assert_ok(flow_of_kind(&model, &flow_kinds[0]));
    assert_ok(uni_model_to_text(&text, model));
    fail_allocations(load_and_run, text);
    uni_text_free(text);
    fail_allocations(learn_step, NULL);
}
END_TEST

#ifdef WITH_EXPORT
#include "support/folder.h"

#include <uni/export.h>

static uni_status export_flow(const void *model)
{
    return uni_export_c(model, 0, "plant.c");
}

START_TEST(exporting_a_flow)
{
    UNI_OWNED(uni_model) model = NULL;
    assert_ok(flow_of_kind(&model, &flow_kinds[0]));
    enter_folder();
    fail_allocations_afresh(export_flow, model);
    leave_folder();
}
END_TEST
#endif

void add_flow_tests(TCase *tests)
{
    tcase_add_test(tests, learning_and_running_a_flow);
#ifdef WITH_EXPORT
    tcase_add_test(tests, exporting_a_flow);
#endif
}
