#include "equations/cursor.h"

#include "text/number.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum {
    QUOTED_BYTES = 24
};

void cursor_skip_spaces(cursor *place)
{
    for (;; place->at += 2) {
        place->at += strspn(place->at, " \t\f\v");
        if (strncmp(place->at, "\u00A0", 2) != 0) /* a no-break space */
            return;
    }
}

bool cursor_accept(cursor *place, const char *symbol)
{
    cursor_skip_spaces(place);
    const size_t length = strlen(symbol);
    if (strncmp(place->at, symbol, length) != 0)
        return false;
    place->at += length;
    return true;
}

bool cursor_expect(cursor *place, const char *symbol)
{
    SCOPED_ARENA(memory);
    return cursor_accept(place, symbol) ||
           cursor_wanted(place, arena_printf(&memory, "'%s'", symbol));
}

bool cursor_expect_end(cursor *place)
{
    cursor_accept(place, ";");
    cursor_skip_spaces(place);
    if (*place->at == ',' && is_digit(place->at[1]))
        return FAIL_AT(place, "write decimals with a point, not a comma");
    return !*place->at || cursor_wanted(place, "an operator, such as '*', or the end of the line");
}

/* Letters of any script count, but not the blocks of UTF-8 that hold spaces, quotes and signs. */
static bool starts_letter(const char *text)
{
    const unsigned char byte = (unsigned char)*text;
    if (byte == 0xC2)
        return strncmp(text, "\u00B5", 2) == 0; /* micro */
    if (byte == 0xE2)
        return text[1] == '\x82'; /* subscripts */
    return isalpha(byte) || byte == '_' || byte >= 0x80;
}

span cursor_name(cursor *place)
{
    cursor_skip_spaces(place);
    const char *start = place->at;
    while (starts_letter(place->at) || (place->at > start && is_digit(*place->at)))
        place->at++;
    return (span){start, (size_t)(place->at - start)};
}

void cursor_blame(const cursor *place, const char *format, ...)
{
    char cause[BUFSIZ];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const size_t column = 1 + characters_in((span){place->line, (size_t)(place->at - place->line)});
    failure_set("%s, line %zu, column %zu: %s", place->file, place->line_number, column, cause);
}

bool cursor_wanted(cursor *place, const char *wanted)
{
    cursor_skip_spaces(place);
    if (!*place->at)
        return FAIL_AT(place, "expected %s, but the line ends", wanted);
    const span found = span_shortened(span_of(place->at), QUOTED_BYTES);
    return FAIL_AT(place, "expected %s, but found '%.*s'", wanted, (int)found.length, found.start);
}
