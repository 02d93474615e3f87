#include "table/plain_row.h"

#include "table/cell.h"
#include "table/spelling.h"
#include "text/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
    LONGEST_MISSING = 4 /* "null"; all such words start with an n */
};

/* Stands for a word until its row is known to be plain. No cell reads as this. */
static const double word_mark = INFINITY;

static inline const char *skip_blanks(const char *text, char separator)
{
    while (*text == ' ' || (*text == '\t' && separator != '\t'))
        text++;
    return text;
}

/* In a column that has held nothing but words. */
static const char *scan_words(const char *text, char closing, double *value)
{
    const char *end = text;
    while ((unsigned char)*end >= ' ' && *end != closing && *end != '"')
        end++;
    const char *last = end;
    while (last > text && last[-1] == ' ')
        last--;
    *value = word_mark;
    const bool may_be_missing = (*text | 0x20) == 'n' && last - text <= LONGEST_MISSING;
    return isalpha((unsigned char)*text) && !may_be_missing ? end : NULL;
}

/* A new spelling raises questions, so it is not taken here. `closing` ends the cell. */
static inline const char *scan_value(const column *into, const char *text, char closing,
                                     const table_options *options, double *value)
{
    unsigned spelling = into->spelling;
    const char *end = NULL;
    if (into->kind == COLUMN_NUMBERS) {
        end = number_scan_padded(text, closing != ',', value, &spelling);
        end = end ? end : truth_scan(text, value);
    } else if (into->kind == COLUMN_DATES) {
        end = date_scan(text, date_order_of(into, options), value, &spelling);
    } else if (into->kind == COLUMN_TIMES) {
        end = time_scan(text, value);
    } else if (into->kind == COLUMN_LABELS) {
        const size_t length = strcspn(into->label, "\r\n");
        end = strncmp(text, into->label, length) == 0 ? text + length : NULL;
        *value = (double)into->label_count;
    } else if (into->text_count) {
        end = scan_words(text, closing, value);
    }
    return spelling == into->spelling ? end : NULL;
}

static void count_words(table *read)
{
    for (column *each = read->columns; each < read->columns + read->count; each++)
        if (each->values[read->rows] == word_mark) {
            each->values[read->rows] = NAN;
            each->text_count++;
        }
}

const char *plain_row_scan(table *read, const char *text, const table_options *options)
{
    const char separator = read->separator;
    const bool spaced = separator == SEPARATOR_SPACES;
    bool any = false, words = false;
    for (size_t i = 0; i < read->count; i++) {
        if (i > 0 && *text != separator && !(spaced && *text == '\t'))
            return NULL;
        text += i > 0;
        const column *into = &read->columns[i];
        double *value = &into->values[read->rows];
        text = skip_blanks(text, separator);
        const bool quoted = *text == '"';
        const char *end =
            scan_value(into, text + quoted, (char)(quoted ? '"' : separator), options, value);
        if (!end && !spaced) {
            *value = NAN; /* anything but an empty cell fails at the next separator */
            continue;
        }
        if (!end || (quoted && *end++ != '"'))
            return NULL;
        any = true;
        words |= into->kind == COLUMN_EMPTY;
        text = spaced ? end : skip_blanks(end, separator);
    }
    text = skip_blanks(text + (*text == separator), separator);
    if (!any || (*text != '\n' && *text != '\r'))
        return NULL;
    if (words)
        count_words(read);
    return text;
}
