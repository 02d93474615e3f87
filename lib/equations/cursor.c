#include "equations/cursor.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    QUOTED_BYTES = 24,
    LONGEST_NUMBER = 1024
};

void uni_cursor_skip_spaces(uni_cursor *place)
{
    for (;; place->at += 2) {
        place->at += strspn(place->at, " \t\f\v");
        if (strncmp(place->at, "\u00A0", 2) != 0) /* a no-break space */
            return;
    }
}

bool uni_cursor_accept(uni_cursor *place, const char *symbol)
{
    uni_cursor_skip_spaces(place);
    const size_t length = strlen(symbol);
    if (strncmp(place->at, symbol, length) != 0)
        return false;
    place->at += length;
    return true;
}

uni_status uni_cursor_expect(uni_cursor *place, const char *symbol)
{
    if (uni_cursor_accept(place, symbol))
        return UNI_OK;
    char quoted[QUOTED_BYTES];
    (void)snprintf(quoted, sizeof quoted, "'%s'", symbol);
    return UNI_FAIL_WANTING(place, quoted);
}

uni_status uni_cursor_expect_end(uni_cursor *place)
{
    uni_cursor_accept(place, ";");
    uni_cursor_skip_spaces(place);
    if (*place->at == ',' && isdigit((unsigned char)place->at[1]))
        return UNI_FAIL_AT(place, "write decimals with a point, not a comma");
    return *place->at ? UNI_FAIL_WANTING(place, "an operator, such as '*', or the end of the line")
                      : UNI_OK;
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

uni_word uni_cursor_name(uni_cursor *place)
{
    uni_cursor_skip_spaces(place);
    const char *start = place->at;
    while (starts_letter(place->at) || (place->at > start && isdigit((unsigned char)*place->at)))
        place->at++;
    return (uni_word){start, (int)(place->at - start)};
}

/* The copy keeps strtod() from hexadecimals, and spells Fortran's exponent D as E. */
bool uni_cursor_number(uni_cursor *place, double *value)
{
    char copy[LONGEST_NUMBER], *end = NULL;
    size_t length = 0;
    for (const char *c = place->at; *c && length + 1 < sizeof copy; c++) {
        const bool after_exponent = length > 0 && copy[length - 1] == 'e';
        if (!strchr(after_exponent ? "0123456789+-" : "0123456789.eEdD", *c))
            break;
        copy[length++] = (char)(isalpha(*c) ? 'e' : *c);
    }
    copy[length] = '\0';
    *value = strtod(copy, &end);
    if (end == copy || !isfinite(*value))
        return false;
    place->at += end - copy;
    return true;
}

static bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

void uni_cursor_locate(const uni_cursor *place)
{
    size_t column = 1;
    for (const char *c = place->line; c < place->at; c++)
        column += !continues_character(*c);
    uni_set_message("%s, line %zu, column %zu: %s", place->file, place->line_number, column,
                    uni_last_error());
}

void uni_cursor_explain(uni_cursor *place, const char *wanted)
{
    uni_cursor_skip_spaces(place);
    int length = (int)strnlen(place->at, QUOTED_BYTES);
    while (length > 0 && continues_character(place->at[length]))
        length--;
    if (*place->at)
        uni_set_message("expected %s, but found '%.*s'", wanted, length, place->at);
    else
        uni_set_message("expected %s, but the line ends", wanted);
    uni_cursor_locate(place);
}

/* Word processors turn the apostrophe into a closing quote or a true prime. */
bool uni_cursor_accept_prime(uni_cursor *place)
{
    return uni_cursor_accept(place, "'") || uni_cursor_accept(place, "\u2019") ||
           uni_cursor_accept(place, "\u2032");
}
