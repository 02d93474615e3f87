#include "export/code.h"

#include "base/numbers.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONG_LINE = 72
};

static uni_numeral numeral_of(double value, bool single)
{
    uni_numeral numeral;
    char *text = numeral.text;
    if (!isfinite(value)) {
        (void)snprintf(text, sizeof numeral.text, "%s%s", value < 0 ? "-" : "",
                       isnan(value) ? "NAN" : "INFINITY");
        return numeral;
    }
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(text, sizeof numeral.text, "%.*g", digits, value);
        if ((single ? strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    const size_t length = strlen(text);
    (void)snprintf(text + length, sizeof numeral.text - length, "%s%s",
                   strpbrk(text, ".e") ? "" : ".0", single ? "f" : "");
    return numeral;
}

uni_numeral uni_numeral_of(double value)
{
    return numeral_of(value, false);
}

uni_numeral uni_single_numeral_of(float value)
{
    return numeral_of(value, true);
}

void uni_code_gap(uni_text *code, int indent)
{
    const bool is_long = code->length > LONG_LINE &&
                         !memchr(code->characters + code->length - LONG_LINE, '\n', LONG_LINE);
    uni_text_append(code, is_long ? "\n%*s" : "%*s", is_long ? indent : 1, "");
}

void uni_code_fill(uni_text *code, const uni_exported_model *exported, const char *pattern)
{
    for (;; pattern++) {
        const size_t plain = strcspn(pattern, "@$");
        uni_text_append(code, "%.*s", (int)plain, pattern);
        pattern += plain;
        if (!*pattern)
            return;
        for (const char *c = exported->name; *c; c++)
            uni_text_append(code, "%c", *pattern == '$' ? toupper(*c) : *c);
    }
}

void uni_code_string(uni_text *code, const char *string)
{
    uni_text_append(code, "\"");
    /* '*' could open or close a comment, and '?' begin a trigraph. */
    for (const unsigned char *c = (const unsigned char *)string; *c; c++)
        uni_text_append(code, isprint(*c) && !strchr("\"\\*?", *c) ? "%c" : "\\%03o", *c);
    uni_text_append(code, "\"");
}

void uni_code_table(uni_text *code, size_t rows, size_t columns, const double *values,
                    size_t row_stride, size_t column_stride)
{
    uni_text_append(code, "[%zu] = {", rows * columns);
    for (size_t i = 0; i < rows; i++) {
        uni_text_append(code, "\n    ");
        for (size_t j = 0; j < columns; j++) {
            if (j > 0)
                uni_code_gap(code, 4);
            const double value = values[i * row_stride + j * column_stride];
            uni_text_append(code, "%s,", uni_numeral_of(value).text);
        }
    }
    uni_text_append(code, "\n};\n");
}

void uni_code_entry(uni_text *code, const char *entry)
{
    if (code->length > 0 && code->characters[code->length - 1] != '{')
        uni_code_gap(code, 4);
    uni_text_append(code, "%s,", entry);
}

void uni_code_numbers(uni_text *code, const char *prefix, const char *name, size_t count,
                      const double *values)
{
    uni_text_append(code, "static const double %s%s", prefix, name);
    uni_code_table(code, 1, count, values, 0, 1);
}

void uni_code_indices(uni_text *code, const char *prefix, const char *name, size_t count,
                      const size_t *values)
{
    uni_text_append(code, "static const size_t %s%s[] = {", prefix, name);
    for (size_t i = 0; i < count; i++) {
        char index[32];
        (void)snprintf(index, sizeof index, "%zu", values[i]);
        uni_code_entry(code, index);
    }
    uni_text_append(code, "};\n");
}
