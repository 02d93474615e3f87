/* C in double precision, respelt in single: its types, its literals and its calls of libm. */
#include "export/code.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>

static const char libm[] =
    " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf "
    "erfc exp expm1 fabs floor fmax fmin hypot log log10 log1p log2 pow round "
    "sin sinh sqrt tan tanh ";

/* The list has a space before and after each word. */
static bool is_among(const char *list, const char *word, size_t length)
{
    for (const char *name = list; name[1]; name = strchr(name + 1, ' '))
        if (strncmp(name + 1, word, length) == 0 && name[1 + length] == ' ')
            return true;
    return false;
}

static size_t write_word(uni_text *single, const char *word)
{
    size_t length = 1;
    while (isalnum((unsigned char)word[length]) || word[length] == '_')
        length++;
    const size_t prefix = strlen("DBL");
    if (is_among(" double ", word, length))
        uni_text_append(single, "float");
    else if (is_among(" DBL_DIG DBL_EPSILON DBL_MIN ", word, length))
        uni_text_append(single, "FLT%.*s", (int)(length - prefix), word + prefix);
    else
        uni_text_append(single, "%.*s%s", (int)length, word,
                        word[length] == '(' && is_among(libm, word, length) ? "f" : "");
    return length;
}

/* A number too small for a float stays above zero. */
static uni_status write_number(uni_text *single, const char *number, size_t *length)
{
    char *end;
    const double value = strtod(number, &end);
    *length = (size_t)(end - number);
    if (strspn(number, "0123456789") == *length) {
        uni_text_append(single, "%.*s", (int)*length, number);
        return UNI_OK;
    }
    if (value > FLT_MAX)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                        "the number %g is too large for single precision; change its unit, or "
                        "export in double precision",
                        value);
    const float rounded = value > 0 && value < FLT_MIN ? FLT_MIN : (float)value;
    uni_text_append(single, "%s", uni_single_numeral_of(rounded).text);
    return UNI_OK;
}

/* Of a comment or a string, or else of the characters up to the next token that may change. */
static size_t unchanged_length(const char *code)
{
    if (code[0] == '/' && code[1] == '*')
        return (size_t)(strstr(code + 2, "*/") + 2 - code);
    if (code[0] == '"') /* quotes within are written in octal */
        return (size_t)(strchr(code + 1, '"') + 1 - code);
    return 1 + strspn(code + 1, " \n,;()[]{}*+-=<>");
}

uni_status uni_code_make_single(uni_text *code)
{
    UNI_SCOPED_TEXT(wide);
    wide = *code;
    *code = (uni_text){0};
    size_t length;
    for (const char *next = wide.characters; *next; next += length) {
        if (isalpha((unsigned char)*next) || *next == '_') {
            length = write_word(code, next);
        } else if (isdigit((unsigned char)*next)) {
            UNI_TRY(write_number(code, next, &length));
        } else {
            length = unchanged_length(next);
            uni_text_append(code, "%.*s", (int)length, next);
        }
    }
    return code->status;
}
