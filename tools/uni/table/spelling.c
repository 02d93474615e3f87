#include "table/spelling.h"

#include "table/cell.h"
#include "table/words.h"
#include "text/number.h"

#include <math.h>
#include <string.h>

enum {
    QUOTED_BYTES = 40,
    DATE_ORDERS = DATE_DAY_FIRST | DATE_MONTH_FIRST,
    UNSURE_MARKS = MARK_UNSURE_POINT | MARK_UNSURE_COMMA
};

/* "log.csv, line 12, column 3 (flow): 'text'" */
static const char *quote_cell(table *read, const column *within, const char *text)
{
    const span shown = span_shortened(span_of(text), QUOTED_BYTES);
    return arena_printf(&read->memory, "%s, column %td (%s): '%.*s'", table_place(read, read->rows),
                        within - read->columns + 1, within->name, (int)shown.length, shown.start);
}

static void set_spelling_fault(table *read, column *within, const char *cell_quoted,
                               const char *cause)
{
    if (!within->spelling_fault)
        within->spelling_fault = arena_printf(&read->memory, "%s %s", cell_quoted, cause);
    if (!within->fault)
        within->fault = within->spelling_fault;
}

/* (1.5) or 1.5-. In a table of measurements, brackets may also mark an uncertain value. */
static bool is_accounting_negative(const char *text)
{
    double value;
    unsigned marks = 0;
    const char *end = number_scan(text + (*text == '('), true, &value, &marks);
    return end && strcmp(end, *text == '(' ? ")" : "-") == 0;
}

const char *spelling_cause(const column *within, const char *text)
{
    if (within->kind == COLUMN_DATES)
        return "is not a date in the calendar; write dates as 2024-01-31 or 2024-01-31T12:00:00";
    if (within->kind == COLUMN_TIMES)
        return "is not a time of day, such as 12:00:00";
    if (is_digit(text[*text == '-']) && strchr(text, ',') && strchr(text, '.'))
        return "has both a comma and a point; name the decimal mark with --decimal";
    if (is_accounting_negative(text))
        return "is not a number; write a negative one with a minus sign in front";
    if (within->kind == COLUMN_EMPTY)
        return "is not a finite number, nor a date such as 2024-01-31; correct it, or if it marks "
               "a missing value say so with --missing";
    return "is not a finite number; correct it, or if it marks a missing value say so with "
           "--missing";
}

/* The dates so far were read day first, and all could be read the other way. */
static void swap_days_and_months(column *dates, size_t rows)
{
    for (size_t i = 0; i < rows; i++) {
        if (isnan(dates->values[i]))
            continue;
        const civil_date read = date_of(dates->values[i]);
        const civil_date meant = {read.year, read.day % (MONTHS_PER_YEAR + 1), read.month};
        dates->values[i] += seconds_of(meant) - seconds_of(read);
    }
}

static const char *take_date_form(column *dates, size_t rows, unsigned form,
                                  const table_options *options)
{
    const unsigned said = options->dates == ORDER_DAY_FIRST     ? DATE_DAY_FIRST
                          : options->dates == ORDER_MONTH_FIRST ? DATE_MONTH_FIRST
                                                                : 0;
    const unsigned all = dates->spelling | form;
    if (((all | said) & DATE_ORDERS) == DATE_ORDERS)
        return said ? "has its day and month in another order than --dates says"
                    : "has its day and month in another order than the dates above it";
    if ((all & DATE_ONE_WAY) && (all & DATE_EITHER_WAY))
        return "is spelt otherwise than the dates above it; write them all in one way";
    if ((all & DATE_WITH_ZONE) && (all & DATE_LOCAL_TIME))
        return "and the times above it do not all name their zone; give it to all or to none";
    if (!said && (form & ~dates->spelling & DATE_MONTH_FIRST))
        swap_days_and_months(dates, rows);
    return NULL;
}

/* A cell that is spelt in a way that is new to its column. */
static void take_spelling(table *read, column *into, const char *text, unsigned spelling,
                          const table_options *options)
{
    const unsigned all = into->spelling | spelling;
    const bool dates = into->kind == COLUMN_DATES;
    const char *cause = dates ? take_date_form(into, read->rows, spelling, options) : NULL;
    if (!dates && (all & MARKS_OF_POINT) && (all & MARKS_OF_COMMA))
        cause = "has another mark than the numbers above it; if one of them groups thousands, "
                "name the decimal mark with --decimal";
    if (cause)
        set_spelling_fault(read, into, quote_cell(read, into, text), cause);
    if (!into->ambiguous_cell &&
        spelling & (dates ? DATE_EITHER_WAY | DATE_SHORT_YEAR : UNSURE_MARKS))
        into->ambiguous_cell = quote_cell(read, into, text);
    into->spelling = all;
}

static date_order date_order_of(const column *dates, const table_options *options)
{
    if (options->dates)
        return options->dates;
    return dates->spelling & DATE_MONTH_FIRST ? ORDER_MONTH_FIRST : ORDER_UNKNOWN;
}

/* Words are values where they label runs, and where they are true or false. */
static cell read_in_column(table *read, column *into, const char *text,
                           const table_options *options)
{
    cell found = cell_read(text, options, date_order_of(into, options));
    const bool marks_runs = table_marks_runs(read, into);
    if (found.text && !marks_runs && cell_read_spaced_number(&found, text))
        return found;
    const bool first_label = marks_runs && into->kind == COLUMN_EMPTY && found.text;
    if (first_label || (into->label && (found.text || found.kind))) {
        if (first_label || strcmp(text, into->label) != 0) {
            into->label = arena_printf(&read->memory, "%s", text);
            into->label_count++;
        }
        return (cell){COLUMN_LABELS, .value = (double)into->label_count};
    }
    double truth;
    const bool is_truth = found.text && !into->text_count && truth_parse(text, &truth);
    return is_truth ? (cell){COLUMN_NUMBERS, .value = truth} : found;
}

void spelling_store(table *read, column *into, const char *text, const table_options *options)
{
    const cell found = read_in_column(read, into, text, options);
    if (into->kind == COLUMN_EMPTY)
        into->kind = found.kind;
    into->values[read->rows] = found.kind == into->kind ? found.value : NAN;
    if (found.text || (found.kind && found.kind != into->kind)) {
        words_add(read, into, text);
        if (into->text_count++ > 0)
            return;
        into->first_text_row = read->rows;
        if (!into->fault)
            into->fault = arena_printf(&read->memory, "%s %s", quote_cell(read, into, text),
                                       spelling_cause(into, text));
    } else if (found.spelling & ~into->spelling) {
        take_spelling(read, into, text, found.spelling, options);
    }
}

/* `marks` are those of the whole file. Without other evidence, a mark is decimal if it is the usual
 * one for the separator: a comma between semicolons, and otherwise a point. But whole numbers below
 * a thousand among those with three digits after the mark suggest that it groups thousands. */
static bool is_mark_ambiguous(const table *read, const column *numbers, unsigned marks)
{
    const unsigned own = numbers->spelling & (MARKS_OF_POINT | MARKS_OF_COMMA);
    const bool among_whole = numbers->spelling & MARK_BELOW_THOUSAND;
    if (own == MARK_UNSURE_POINT)
        return (marks & MARK_COMMA) || (!(marks & MARK_POINT) && read->separator != ',' &&
                                        (read->separator == ';' || among_whole));
    if (own != MARK_UNSURE_COMMA)
        return false;
    return (marks & MARKS_OF_POINT) ||
           (!(marks & MARK_COMMA) && (read->separator != ';' || among_whole));
}

/* How far a column of dates moves in all, and how often against its main direction. */
typedef struct date_path {
    double last, length;
    size_t rises, falls;
} date_path;

static void extend_path(date_path *path, double seconds)
{
    path->length += isnan(path->last) ? 0 : fabs(seconds - path->last);
    path->rises += seconds > path->last;
    path->falls += seconds < path->last;
    path->last = seconds;
}

static size_t turns_of(const date_path *path)
{
    return path->rises < path->falls ? path->rises : path->falls;
}

/* 23/03/14, 23/03/15 and so on read as a year apart. They may have the year first if they are then
 * closer together, and in no worse order. */
static bool may_have_year_first(const column *dates)
{
    const bool month_first = dates->spelling & DATE_MONTH_FIRST;
    date_path as_read = {.last = NAN}, other = {.last = NAN};
    for (size_t row = 0; row < dates->length; row++) {
        if (isnan(dates->values[row]))
            continue;
        const civil_date read = date_of(dates->values[row]);
        const civil_date meant = {year_of_two_digits(month_first ? read.month : read.day),
                                  month_first ? read.day : read.month, (int)(read.year % 100)};
        TRY(date_exists(meant));
        extend_path(&as_read, dates->values[row]);
        extend_path(&other, seconds_of(meant) + time_of_day(dates->values[row]));
    }
    return other.length < as_read.length && turns_of(&other) <= turns_of(&as_read);
}

static void check_date_order(table *read, column *dates)
{
    const bool short_year = dates->spelling & DATE_SHORT_YEAR;
    if (dates->spelling & DATE_EITHER_WAY && !(dates->spelling & DATE_ORDERS))
        set_spelling_fault(read, dates, dates->ambiguous_cell,
                           short_year ? "is ambiguous, and no date in the column settles it; say "
                                        "--dates day-first, month-first or year-first"
                                      : "is ambiguous, and no date in the column settles it; say "
                                        "--dates day-first or --dates month-first");
    else if (short_year && !(dates->spelling & DATE_ONE_WAY) && may_have_year_first(dates))
        set_spelling_fault(read, dates, dates->ambiguous_cell,
                           "is ambiguous, as its year may come first or last; say --dates "
                           "year-first, day-first or month-first");
}

void spelling_check_ambiguity(table *read, const table_options *options)
{
    unsigned marks = 0;
    for (size_t i = 0; i < read->count; i++)
        if (read->columns[i].kind == COLUMN_NUMBERS && !read->columns[i].text_count)
            marks |= read->columns[i].spelling;
    read->decimal_comma = marks & MARKS_OF_COMMA;
    for (column *each = read->columns; each < read->columns + read->count; each++) {
        if (each->kind == COLUMN_DATES && !options->dates)
            check_date_order(read, each);
        if (each->kind == COLUMN_NUMBERS && !options->decimal &&
            is_mark_ambiguous(read, each, marks))
            set_spelling_fault(
                read, each, each->ambiguous_cell,
                "is ambiguous, as its mark may be decimal or group thousands; say --decimal "
                "comma or --decimal point");
    }
}
