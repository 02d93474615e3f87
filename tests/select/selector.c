/* Successive halving, on candidates whose score falls with their work. */
#include "select/selector.h"

#include "support/suite.h"

enum {
    COUNT = 9,
    BEST = 6
};

typedef struct candidates {
    double spent[COUNT];
    size_t finishes, last_calls, last; /* the first is a candidate, or COUNT */
} candidates;

static uni_status train(void *context, size_t candidate, double budget, bool last,
                        uni_standing *standing)
{
    candidates *self = context;
    ck_assert_double_ge(budget, self->spent[candidate]);
    self->spent[candidate] = budget;
    self->last_calls += last;
    self->last = candidate;
    *standing = (uni_standing){budget, (1 + fabs((double)candidate - BEST - 0.1)) / budget,
                               candidate == self->finishes};
    return UNI_OK;
}

static candidates select_among(size_t finishes, uni_stop interrupt)
{
    candidates all = {.finishes = finishes};
    uni_session session = {.interrupt = interrupt};
    assert_ok(uni_select(&(uni_selector){&all, COUNT, 1000, 0.06, 0.5, train}, &session));
    return all;
}

START_TEST(the_most_promising_gets_most_of_the_budget)
{
    const candidates all = select_among(COUNT, UNI_STOP_NONE);
    double total = 0;
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert_double_gt(all.spent[i], 0);
        total += all.spent[i];
    }
    assert_near(total, 1000, 1e-9);
    ck_assert(all.last == BEST && all.last_calls == 1 && all.spent[BEST] > 750);
}
END_TEST

START_TEST(one_that_has_finished_leaves_the_rest_to_the_next)
{
    const candidates all = select_among(BEST, UNI_STOP_NONE);
    ck_assert(all.last == BEST + 1 && all.spent[BEST] == all.spent[0]);
}
END_TEST

START_TEST(after_an_interrupt_only_the_likeliest_is_asked)
{
    const candidates all = select_among(COUNT, UNI_STOP_CANCELLED);
    ck_assert(all.last == 0 && all.last_calls == 1 && all.spent[BEST] == 0);
}
END_TEST

static uni_losses losses_of(double mean, double scatter, double complexity)
{
    uni_losses losses = {.blocks = UNI_MOST_BLOCKS, .complexity = complexity};
    for (size_t b = 0; b < UNI_MOST_BLOCKS; b++) /* all candidates find some blocks hard */
        losses.of_block[b] = 10 * (double)b + mean + (b % 2 ? scatter : -scatter);
    return losses;
}

/* A scatter s over eight blocks gives a standard error of s / sqrt(7). */
START_TEST(the_simplest_within_one_standard_error_is_kept)
{
    const double error = 1 / sqrt(7);
    const uni_losses all[] = {losses_of(1.01 * error, 1, 1), losses_of(0.99 * error, 1, 2),
                              losses_of(0, 0, 3), losses_of(INFINITY, 0, 0)};
    ck_assert_uint_eq(uni_simplest_good(4, all), 1);
    const uni_losses twins[] = {losses_of(0, 0, 2), losses_of(0.001, 0, 1), losses_of(0.1, 0, 0)};
    ck_assert_uint_eq(uni_simplest_good(3, twins), 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_simplest_within_one_standard_error_is_kept);
    tcase_add_test(tests, the_most_promising_gets_most_of_the_budget);
    tcase_add_test(tests, one_that_has_finished_leaves_the_rest_to_the_next);
    tcase_add_test(tests, after_an_interrupt_only_the_likeliest_is_asked);
}
