#include "equations/rewrite.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/plain_locale.h"
#include "equations/cursor.h"

#include <stdio.h>

#define ERROR_MARK "+/- "

static const char *after_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

static int without_last_spaces(const char *text)
{
    size_t length = strlen(text);
    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t'))
        length--;
    return (int)length;
}

static void write_param(uni_text *result, const uni_equation_edit *edit, const char *rest,
                        const char *comment)
{
    char numeral[32];
    (void)snprintf(numeral, sizeof numeral, "%.10g", edit->value);
    if (edit->exact && strtod(numeral, NULL) != edit->value)
        (void)snprintf(numeral, sizeof numeral, "%.17g", edit->value);
    uni_text_append(result, "param %s = %s", edit->name, numeral);
    const char *range = edit->guess ? strchr(rest, '[') : NULL;
    if (range)
        uni_text_append(result, " in %.*s", without_last_spaces(range), range);
    comment = comment ? after_spaces(comment) : "";
    if (strncmp(comment, ERROR_MARK, strlen(ERROR_MARK)) == 0) { /* of an earlier fit */
        comment += strcspn(comment, ";");
        comment = after_spaces(comment + (*comment == ';'));
    }
    if (!isnan(edit->standard_error))
        uni_text_append(result, "  # " ERROR_MARK "%.2g%s%s", edit->standard_error,
                        *comment ? "; " : "", comment);
    else if (*comment)
        uni_text_append(result, "  # %s", comment);
}

/* A comparison binds more loosely than the sum. */
static void write_derivative(uni_text *result, const uni_equation_edit *edit, const char *rest,
                             const char *comment)
{
    const char *body = after_spaces(strchr(rest, '=') + 1);
    const bool compares = strpbrk(body, "<>=");
    uni_text_append(result, "%s' = %s%.*s%s + %s%s%s", edit->name, compares ? "(" : "",
                    without_last_spaces(body), body, compares ? ")" : "", edit->term,
                    comment ? "  #" : "", comment ? comment : "");
}

static void write_line(uni_text *result, char *line, size_t count, const uni_equation_edit *edits)
{
    char *comment = strchr(line, '#');
    if (comment)
        *comment++ = '\0';
    uni_cursor place = {"", 0, line, line};
    uni_word name = uni_cursor_name(&place);
    const bool derivative = name.length > 0 && uni_cursor_accept_prime(&place);
    const bool param = !derivative && uni_word_is(name, "param");
    if (param)
        name = uni_cursor_name(&place);
    for (const uni_equation_edit *edit = edits; edit < edits + count; edit++)
        if ((edit->term ? derivative : param) && uni_word_is(name, edit->name)) {
            (param ? write_param : write_derivative)(result, edit, place.at, comment);
            return;
        }
    uni_text_append(result, "%s%s%s", line, comment ? "#" : "", comment ? comment : "");
}

uni_status uni_rewrite_equations(uni_text *result, const char *text, size_t count,
                                 const uni_equation_edit *edits)
{
    UNI_SCOPED_PLAIN_LOCALE(locale);
    UNI_SCOPED_POOL(pool);
    char *line = uni_pool_string(&pool, text + (strncmp(text, "\uFEFF", 3) == 0 ? 3 : 0));
    UNI_TRY(pool.status);
    while (*line) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (*end != '\0') + (strncmp(end, "\r\n", 2) == 0);
        const char *ending = next - end == 2 ? "\r\n" : "\n";
        *end = '\0';
        write_line(result, line, count, edits);
        uni_text_append(result, "%s", ending);
        line = next;
    }
    return result->status;
}
