/* A team merges in task order, and reports the first failure, on any number of threads. */
#include "base/team.h"
#include "base/random.h"
#include "support/suite.h"

typedef struct tally {
    double parts[4], total;
    size_t failing_from;
} tally;

static uni_status work(void *context, size_t task, size_t worker)
{
    tally *self = context;
    uni_random random = uni_random_stream(1, task);
    self->parts[worker] = exp(10 * uni_random_normal(&random));
    return task < self->failing_from ? UNI_OK : UNI_FAIL(UNI_ERR_NUMERIC, "task %zu.", task);
}

static uni_status merge(void *context, size_t task, size_t worker)
{
    tally *self = context;
    self->total += task % 2 ? self->parts[worker] : -self->parts[worker];
    return UNI_OK;
}

START_TEST(sums_and_failures_do_not_depend_on_the_threads)
{
    tally alone = {.failing_from = SIZE_MAX};
    assert_ok(uni_team_run(NULL, 300, work, merge, &alone));
    UNI_OWNED(uni_team) team = NULL;
    assert_ok(uni_team_create(&team, (size_t)_i));
    tally failing = {.failing_from = 17}, together = {.failing_from = SIZE_MAX};
    assert_fails(uni_team_run(team, 300, work, merge, &failing), UNI_ERR_NUMERIC, "task 17.");
    assert_ok(uni_team_run(team, 300, work, merge, &together));
    ck_assert_double_eq(together.total, alone.total);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sums_and_failures_do_not_depend_on_the_threads, 1, 5);
}
