/* Failures and notices. A function that can fail returns false and leaves a message, which only
 * main() prints. */
#ifndef COMMON_FAILURE_H
#define COMMON_FAILURE_H

#include <stdbool.h>
#include <stdio.h>
#include <uni/status.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* The arguments may include failure_message(), to add context. */
void failure_set(const char *format, ...) PRINTF_LIKE(1) __attribute__((cold));
const char *failure_message(void);

/* Prints the message on standard error. */
void failure_print(void);

#define FAIL(...) (failure_set(__VA_ARGS__), false)

#define TRY(call)                                                                                  \
    do {                                                                                           \
        if (!(call))                                                                               \
            return false;                                                                          \
    } while (0)

#define REQUIRE(condition, ...) TRY((condition) || FAIL(__VA_ARGS__))

/* Passes up a failure of the library. */
#define TRY_UNI(call) REQUIRE((call) == UNI_OK, "%s", uni_last_error())

/* The ending of a noun for so many. */
static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Tells the user, on standard error, of something that does not stop the command. */
void notice(const char *format, ...) PRINTF_LIKE(1);
void notices_silence(void);

/* Writes text that came from a file, with '?' for the bytes that would command a terminal. */
void print_safely(FILE *stream, const char *text);

#endif
