/* What every Check suite uses. A suite defines add_tests(); main() is shared. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>
#include <math.h>
#include <string.h>
#include <uni/status.h>

void add_tests(TCase *tests);

#define assert_ok(call) ck_assert_msg((call) == UNI_OK, "%s: %s", #call, uni_last_error())

/* The call fails with this status, and its message holds these words. */
#define assert_fails(call, status, words)                                                          \
    do {                                                                                           \
        ck_assert_int_eq((call), (status));                                                        \
        ck_assert_msg(strstr(uni_last_error(), (words)), "'%s' is not in: %s", (words),            \
                      uni_last_error());                                                           \
    } while (0)

#define assert_same_bits(a, b, bytes)                                                              \
    ck_assert_msg(memcmp((const char *)(a), (const char *)(b), (bytes)) == 0,                      \
                  "%s differs from %s", #a, #b)

#define assert_near(value, expected, tolerance)                                                    \
    ck_assert_msg(fabs((value) - (expected)) <= (tolerance), "%s is %.17g, not %.17g within %g",   \
                  #value, (double)(value), (double)(expected), (double)(tolerance))

#endif
