/* What a model tells of itself. */
#include "support/specimens.h"
#include "support/suite.h"

START_TEST(a_model_tells_its_sizes_and_its_scheme)
{
    UNI_OWNED(uni_model) model = make_specimen(SPECIMEN_ABM4_LINEAR);
    ck_assert(uni_model_output_count(model) == 2 && uni_model_input_count(model) == 2);
    ck_assert(uni_model_state_count(model) > 2 && uni_model_order(model) == 0);
    ck_assert_int_eq(uni_model_method(model), UNI_METHOD_ABM4);
    ck_assert_int_eq(uni_model_hold(model), UNI_HOLD_LINEAR);
    ck_assert_str_eq(uni_model_output_name(model, 1), "y2");
    ck_assert_str_eq(uni_model_input_name(model, 0), "u1");
    ck_assert(!uni_model_output_name(model, 2) && !uni_model_input_name(model, 2));
}
END_TEST

/* As after a load that failed. */
START_TEST(no_model_has_nothing_to_tell)
{
    size_t iterations = 1;
    ck_assert(!uni_model_output_count(NULL) && !uni_model_input_count(NULL));
    ck_assert(!uni_model_state_count(NULL) && !uni_model_order(NULL));
    ck_assert(!uni_model_member_count(NULL) && !uni_model_parameter_count(NULL));
    ck_assert(!uni_model_method(NULL) && !uni_model_family(NULL) && !uni_model_hold(NULL));
    ck_assert(!uni_model_output_name(NULL, 0) && !uni_model_input_name(NULL, 0));
    ck_assert(!uni_model_clock(NULL) && !uni_model_time_name(NULL) && !uni_model_backward(NULL));
    ck_assert(isnan(uni_model_dt(NULL)) && isnan(uni_model_figure(NULL, UNI_FIGURE_TEST_MSE)));
    ck_assert(!uni_model_learning_curve(NULL, &iterations) && iterations == 0);
    ck_assert(!uni_model_stop_reason(NULL) && !*uni_model_notices(NULL));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_model_tells_its_sizes_and_its_scheme);
    tcase_add_test(tests, no_model_has_nothing_to_tell);
}
