#include "data/system.h"
#include "model/model.h"
#include "support/suite.h"
#include "support/systems.h"

#include <uni/compare.h>

static double times_closer(uni_method method, double dt)
{
    UNI_OWNED(uni_system) system = driven_pendulum_system();
    UNI_OWNED(uni_options) options = NULL;
    UNI_OWNED(uni_model) model = NULL;
    assert_ok(uni_options_create(&options));
    assert_ok(uni_options_set_method(options, method));
    assert_ok(uni_model_from_system(&model, system, fabs(dt), 1, options));
    double model_error, euler_error;
    assert_ok(uni_compare_with_euler(model, system, dt, 1, &model_error, &euler_error));
    return euler_error / model_error;
}

START_TEST(euler_is_as_close_as_itself)
{
    assert_near(times_closer(UNI_METHOD_EULER, 0.1), 1, 1e-12);
    assert_near(times_closer(UNI_METHOD_EULER, -0.1), 1, 1e-12);
}
END_TEST

START_TEST(the_lead_of_rk4_grows_with_the_third_power_of_the_rate)
{
    assert_near(log2(times_closer(UNI_METHOD_RK4, 0.01) / times_closer(UNI_METHOD_RK4, 0.02)), 3,
                0.2);
}
END_TEST

START_TEST(a_model_of_another_system_is_refused)
{
    UNI_OWNED(uni_system) free_system = pendulum_system();
    UNI_OWNED(uni_system) driven = driven_pendulum_system();
    UNI_OWNED(uni_model) model = NULL;
    assert_ok(uni_model_from_system(&model, free_system, 0.1, 1, NULL));
    double error;
    assert_fails(uni_compare_with_euler(model, driven, 0.1, 1, &error, &error), UNI_ERR_ARGUMENT,
                 "2 states and 1 inputs");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, euler_is_as_close_as_itself);
    tcase_add_test(tests, the_lead_of_rk4_grows_with_the_third_power_of_the_rate);
    tcase_add_test(tests, a_model_of_another_system_is_refused);
}
