/* Assertions on the command's own functions, which fail with failure_message(). */
#ifndef TESTS_COMMAND_COMMAND_H
#define TESTS_COMMAND_COMMAND_H

#include "common/input.h"
#include "support/suite.h"

#define assert_works(call) ck_assert_msg((call), "%s: %s", #call, failure_message())

#define assert_refused(call, words)                                                                \
    do {                                                                                           \
        ck_assert_msg(!(call), "nothing was refused, where '%s' was expected", (words));           \
        ck_assert_msg(strstr(failure_message(), (words)), "'%s' is not in: %s", (words),           \
                      failure_message());                                                          \
    } while (0)

#define add_each(tests, test, cases) tcase_add_loop_test((tests), test, 0, (int)COUNT_OF(cases))

#endif
