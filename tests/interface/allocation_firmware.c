/* Controllers of each structure, their baseline, and their exports. */
#include "allocation.h"

#ifdef WITH_EXPORT
#include "support/folder.h"

#include <uni/export.h>
#endif

static uni_status create_and_tune(const void *model)
{
    uni_controller *controller = NULL;
    uni_pid *pid = NULL;
    UNI_TRY(uni_controller_create(&controller, model, UNI_CONTROL_INTERNAL_MODEL, 3));
    uni_status status = uni_controller_set_setpoint(controller, (double[]){0.5});
    if (status == UNI_OK)
        status = uni_pid_create(&pid, controller);
    uni_pid_free(pid);
    uni_controller_free(controller);
    return status;
}

static uni_model *lag_model(void)
{
    static const char text[] = "state x in [-1, 1]\ninput u in [-2, 2]\nx' = u - x - x^3\n";
    uni_system *system = NULL;
    uni_model *model = NULL;
    assert_ok(uni_system_from_text(&system, text, strlen(text), "lag"));
    assert_ok(uni_model_from_system(&model, system, 0.1, 1, NULL));
    uni_system_free(system);
    return model;
}

START_TEST(tuning_a_baseline)
{
    UNI_OWNED(uni_model) model = lag_model();
    fail_allocations(create_and_tune, model);
}
END_TEST

#ifdef WITH_EXPORT
static uni_status export_controller(const void *controller)
{
    UNI_TRY(uni_export_controller_c(controller, UNI_PRECISION_SINGLE, "loop.c", NULL));
    return uni_export_controller_fmu(controller, "loop.fmu", "", NULL);
}

START_TEST(exporting_a_controller)
{
    UNI_OWNED(uni_model) model = lag_model();
    uni_controller *controller = NULL;
    assert_ok(uni_controller_create(&controller, model, UNI_CONTROL_PREDICTIVE, 3));
    assert_ok(uni_controller_set_setpoint(controller, (double[]){0.5}));
    enter_folder();
    fail_allocations(export_controller, controller);
    leave_folder();
    uni_controller_free(controller);
}
END_TEST
#endif

void add_firmware_tests(TCase *tests)
{
    tcase_add_test(tests, tuning_a_baseline);
#ifdef WITH_EXPORT
    tcase_add_test(tests, exporting_a_controller);
#endif
}
