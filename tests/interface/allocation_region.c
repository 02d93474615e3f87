/* Running out of memory in the options of a tolerance, in its region and in an assessment. */
#include "allocation.h"

#include "analyse/step_errors.h"
#include "select/tolerance/shared_region.h"

static uni_status read_reaction(uni_system **system)
{
    static const char text[] = "param k in [1, 2]\nstate a from [1, 2]\nstate b from 0\nspan 0.4\n"
                               "a' = -k*a\nb' = pi*k*a";
    return uni_system_from_text(system, text, sizeof text - 1, NULL);
}

static uni_status follow_paths(const void *unused)
{
    (void)unused;
    UNI_SCOPED_POOL(pool);
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_options) options = NULL;
    UNI_TRY(read_reaction(&system));
    UNI_TRY(uni_options_create(&options));
    UNI_TRY(uni_options_set(options, "atol", "b=1e-6"));
    UNI_TRY(uni_options_set_patterns(options, 100));
    uni_region region;
    return uni_region_init(&region, &pool, system, 0.1, options);
}

static uni_status gather_states(const void *unused)
{
    (void)unused;
    UNI_SCOPED_POOL(pool);
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_options) options = NULL;
    double y[2 * 100], k[100];
    uni_fill(UNI_COUNT(y), 1, y);
    uni_fill(UNI_COUNT(k), 1, k);
    UNI_TRY(read_reaction(&system));
    UNI_TRY(uni_options_create(&options));
    UNI_TRY(uni_options_set_states(options, 2, 1, UNI_COUNT(k), NULL, y, k));
    UNI_TRY(uni_options_set_reduction(options, 0, 1, sum_over_one_rank, NULL));
    uni_region region;
    return uni_region_share(&region, &pool, system, 0.1,
                            &(uni_session){.options = options, .shared = true});
}

static uni_status assess(const void *unused)
{
    (void)unused;
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_options) options = NULL;
    UNI_OWNED(uni_model) model = NULL;
    UNI_OWNED(uni_assessment) assessment = NULL;
    UNI_TRY(read_reaction(&system));
    UNI_TRY(uni_model_from_system(&model, system, 0.1, 1, NULL));
    UNI_TRY(uni_options_create(&options));
    UNI_TRY(uni_options_set_horizon(options, 1));
    UNI_TRY(uni_options_set_states(options, 2, 1, 1, NULL, (double[]){1, 1}, &(double){1}));
    return uni_assess(&assessment, model, NULL, options);
}

START_TEST(regions_and_assessments)
{
    fail_allocations(follow_paths, NULL);
    fail_allocations(gather_states, NULL);
    fail_allocations(assess, NULL);
}
END_TEST

void add_region_tests(TCase *tests)
{
    tcase_add_test(tests, regions_and_assessments);
}
