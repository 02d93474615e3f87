#include "support/suite.h"
#include "support/systems.h"

#include <uni/truth.h>

START_TEST(truth_is_unsupported)
{
    uni_system *system = pendulum_system();
    uni_data *data = NULL;
    uni_plant *plant = NULL;
    assert_fails(uni_data_from_system(&data, system, 0.1, 1, NULL), UNI_ERR_UNSUPPORTED,
                 "without GSL");
    assert_fails(uni_plant_create(&plant, system), UNI_ERR_UNSUPPORTED, "-Dgsl=enabled");
    ck_assert(!data && !plant);
    uni_system_free(system);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, truth_is_unsupported);
}
