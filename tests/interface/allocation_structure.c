/* Running out of memory in options, in uni_fit() and in its notices. */
#include "allocation.h"

#include "select/logs/candidate.h"

static uni_status fit(const void *method)
{
    UNI_OWNED(uni_options) options = NULL;
    UNI_OWNED(uni_data) data = NULL;
    UNI_OWNED(uni_model) model = NULL;
    UNI_TRY(uni_options_create(&options));
    UNI_TRY(uni_options_set(options, "effort", "1e-3"));
    UNI_TRY(uni_options_set(options, "target-mse", "1e9")); /* the first model will do */
    UNI_TRY(uni_options_set(options, "members", "2"));
    if (method)
        UNI_TRY(uni_options_set(options, "method", method));
    UNI_TRY(uni_options_set(options, "order", method ? "0" : "1"));
    UNI_TRY(record_run(&data, 1, 1, 0.1));
    return uni_fit(&model, data, options);
}

static uni_status set_channels(const void *unused)
{
    (void)unused;
    UNI_OWNED(uni_options) options = NULL;
    UNI_TRY(uni_options_create(&options));
    return uni_options_set(options, "dead-time", "1,2");
}

/* Only the best model of a long log grows, which is too slow a way to it. */
static uni_status grow(const void *unused)
{
    (void)unused;
    UNI_OWNED(uni_data) data = NULL;
    __attribute__((cleanup(uni_prepared_log_release))) uni_prepared_log prepared = {0};
    UNI_TRY(record_run(&data, 1, 1, 0.1));
    UNI_TRY(uni_prepared_log_init(&prepared, data, uni_options_or_defaults(NULL)));
    const uni_fold whole = {.training = prepared.stretches};
    __attribute__((cleanup(uni_candidate_release)))
    uni_candidate parent = {.fold = &whole, .proposal = uni_linear_states(&prepared, 1)};
    __attribute__((cleanup(uni_candidate_release))) uni_candidate child = parent;
    child.proposal = uni_linear_states(&prepared, 2);
    parent.random = child.random = uni_random_stream(1, 0);
    UNI_TRY(
        uni_candidate_start(&parent, &(uni_candidate_budget){.work = INFINITY, .rows = SIZE_MAX}));
    return uni_candidate_grow(&child, &parent);
}

START_TEST(fitting)
{
    fail_allocations(set_channels, NULL);
    fail_allocations(fit, NULL);
    fail_allocations(fit, "euler");
    fail_allocations(grow, NULL);
}
END_TEST

void add_structure_tests(TCase *tests)
{
    tcase_add_test(tests, fitting);
}
