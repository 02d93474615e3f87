/* A place in one line of an equation file, and the words that follow it. */
#ifndef EQUATIONS_CURSOR_H
#define EQUATIONS_CURSOR_H

#include "common/input.h"

typedef struct cursor {
    const char *file;
    size_t line_number;
    const char *line; /* ends with a NUL, before any comment */
    const char *at;
} cursor;

void cursor_skip_spaces(cursor *place);

/* Passes `symbol` if it comes next. */
bool cursor_accept(cursor *place, const char *symbol);
bool cursor_expect(cursor *place, const char *symbol);
bool cursor_expect_end(cursor *place);

/* Passes the name that comes next; it is empty if there is none. */
span cursor_name(cursor *place);

/* Sets the failure, with the file, line and column before it. */
void cursor_blame(const cursor *place, const char *format, ...) PRINTF_LIKE(2);
#define FAIL_AT(place, ...) (cursor_blame((place), __VA_ARGS__), false)

/* Fails, saying what was wanted and what came instead. */
bool cursor_wanted(cursor *place, const char *wanted);

#endif
