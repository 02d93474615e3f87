/* A place in one line of an equation file, and the words that follow it. */
#ifndef UNI_EQUATIONS_CURSOR_H
#define UNI_EQUATIONS_CURSOR_H

#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct uni_cursor {
    const char *file; /* for messages */
    size_t line_number;
    const char *line; /* ends with a NUL, before any comment */
    const char *at;
} uni_cursor;

/* A name in the line. */
typedef struct uni_word {
    const char *start;
    int length;
} uni_word;

static inline bool uni_word_is(uni_word word, const char *text)
{
    return strncmp(word.start, text, (size_t)word.length) == 0 && !text[word.length];
}

void uni_cursor_skip_spaces(uni_cursor *place);

/* Passes `symbol` if it comes next. */
bool uni_cursor_accept(uni_cursor *place, const char *symbol);
bool uni_cursor_accept_prime(uni_cursor *place);
uni_status uni_cursor_expect(uni_cursor *place, const char *symbol);
uni_status uni_cursor_expect_end(uni_cursor *place);

/* Passes the name that comes next; it is empty if there is none. */
uni_word uni_cursor_name(uni_cursor *place);

/* Passes a finite number without a sign, if one comes next. The locale must be "C". */
bool uni_cursor_number(uni_cursor *place, double *value);

/* Puts the file, line and column before this thread's message. */
void uni_cursor_locate(const uni_cursor *place);

#define UNI_FAIL_AT(place, ...)                                                                    \
    (uni_set_message(__VA_ARGS__), uni_cursor_locate(place), UNI_ERR_FORMAT)

/* Sets the message to what was wanted and what came instead. */
void uni_cursor_explain(uni_cursor *place, const char *wanted);

#define UNI_FAIL_WANTING(place, wanted) (uni_cursor_explain((place), (wanted)), UNI_ERR_FORMAT)

#endif
