#include "table/cell.h"

#include "text/number.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_GROUPED = 64,
    GROUP_DIGITS = 3
};

static const char *skip_spaces(const char *text)
{
    while (*text == ' ')
        text++;
    return text;
}

static bool ends_cell(const char *end)
{
    return end && !*skip_spaces(end);
}

static bool means_missing(const char *text)
{
    static const char *const words[] = {"", "NA", "NaN", "N/A", "#N/A", "-NaN", "<NA>", "null"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if ((*text | 0x20) == (*words[i] | 0x20) && strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

/* Copies a number without `mark` between its thousands; false if that stands anywhere else. */
static bool ungroup(char plain[LONGEST_GROUPED], const char *text, const char *mark)
{
    const char *const digits = "0123456789";
    const size_t sign = *text == '-' || *text == '+', leading = strspn(text + sign, digits);
    const size_t length = strlen(mark);
    if (leading < 1 || leading > GROUP_DIGITS || text[sign] == '0' ||
        strlen(text) >= LONGEST_GROUPED)
        return false;
    plain = mempcpy(plain, text, sign + leading);
    for (text += sign + leading;
         strncmp(text, mark, length) == 0 && strspn(text + length, digits) == GROUP_DIGITS;
         text += length + GROUP_DIGITS)
        plain = mempcpy(plain, text + length, GROUP_DIGITS);
    memcpy(plain, text, strlen(text) + 1);
    return !strstr(text, mark);
}

static bool read_plain_number(cell *read, const char *text)
{
    unsigned marks = 0;
    TRY(ends_cell(number_scan(text, true, &read->value, &marks)));
    read->spelling = marks;
    return true;
}

static bool read_grouped_number(cell *read, const char *text, const char *mark)
{
    char plain[LONGEST_GROUPED];
    return ungroup(plain, text, mark) && read_plain_number(read, plain);
}

static bool read_number(cell *read, const char *text, char decimal)
{
    /* No-break, narrow no-break and thin spaces, and apostrophes: these are never decimal marks. */
    static const char *const group_marks[] = {"\u00A0", "\u202F", "\u2009", "'", "\u2019"};
    static const char minus_sign[] = "\u2212";
    const char *other_mark = decimal == ',' ? "." : ",";
    if (*text == *minus_sign && strncmp(text, minus_sign, strlen(minus_sign)) == 0) {
        text += strlen(minus_sign);
        TRY((is_digit(*text) || *text == '.') && read_number(read, text, decimal));
        read->value = -read->value;
        return true;
    }
    if (decimal && strchr(text, *other_mark))
        return read_grouped_number(read, text, other_mark);
    bool found = read_plain_number(read, text);
    for (size_t i = 0; !found && i < COUNT_OF(group_marks); i++)
        found = strstr(text, group_marks[i]) && read_grouped_number(read, text, group_marks[i]);
    return found;
}

bool cell_read_spaced_number(cell *read, const char *text)
{
    cell number = {.kind = COLUMN_NUMBERS};
    text = skip_spaces(text);
    TRY(strchr(text, ' ') && read_grouped_number(&number, text, " "));
    *read = number;
    return true;
}

bool truth_parse(const char *text, double *value)
{
    *value = strcasecmp(text, "true") == 0;
    return *value != 0 || strcasecmp(text, "false") == 0;
}

cell cell_read(const char *text, const table_options *options, date_order order)
{
    cell read = {0};
    text = skip_spaces(text);
    if (options->missing && strcmp(text, options->missing) == 0)
        read.value = NAN;
    else if (read_number(&read, text, options->decimal))
        read.kind = COLUMN_NUMBERS;
    else if (ends_cell(date_scan(text, order, &read.value, &read.spelling)))
        read.kind = COLUMN_DATES;
    else if (is_digit(*text) && ends_cell(time_scan(text, &read.value)))
        read.kind = COLUMN_TIMES;
    else
        read = (cell){.text = !means_missing(text), .value = NAN};
    return read;
}
