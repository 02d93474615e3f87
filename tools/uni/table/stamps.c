#include "table/stamps.h"

#include <math.h>
#include <string.h>

/* A date and a time of day in two columns are added up in the first. */
static bool find_time(column **found, table *read, const char *name)
{
    const char *comma = strchr(name, ',');
    if (!comma || table_find(found, read, name))
        return table_find_filled(found, read, name);
    column *times;
    TRY(table_find_filled(found, read, arena_text(&read->memory, name, (size_t)(comma - name))) &&
        table_find_filled(&times, read, comma + 1));
    REQUIRE((*found)->kind == COLUMN_DATES && times->kind == COLUMN_TIMES,
            "%s: two time columns must be a date and a time of day, in that order", read->name);
    for (size_t row = 0; row < times->length; row++)
        (*found)->values[row] += times->values[row];
    return true;
}

/* 20240131 or 202401 as seconds, or NaN. */
static double compact_date(double number, bool with_day)
{
    const double first_year = 1600, last_year = 2200, places = with_day ? 1e4 : 1e2;
    if (number != floor(number) || number < first_year * places || number > last_year * places)
        return NAN;
    const long digits = with_day ? (long)number : 100 * (long)number + 1;
    const civil_date date = {digits / 10000, (int)(digits / 100 % 100), (int)(digits % 100)};
    return date_exists(date) ? seconds_of(date) : NAN;
}

/* As plain numbers, such dates would leap at the end of each month or year. */
static void take_compact_dates(column *stamps)
{
    const bool with_day = !isnan(compact_date(stamps->values[0], true));
    for (size_t row = 0; row < stamps->length; row++)
        if (isnan(compact_date(stamps->values[row], with_day)))
            return;
    for (size_t row = 0; row < stamps->length; row++)
        stamps->values[row] = compact_date(stamps->values[row], with_day);
    stamps->kind = COLUMN_DATES;
    stamps->spelling = with_day ? DATE_WITH_DAY : 0;
}

/* A time of day that falls by over half a day has passed midnight. */
static void count_days(table *read, column *times)
{
    double days = 0, before = times->values[0];
    for (size_t row = 1; row < times->length; row++) {
        const double time = times->values[row];
        if (before < SECONDS_PER_DAY && 2 * (before - time) > SECONDS_PER_DAY && days++ == 0)
            notice("%s: the clock passes midnight, and counts on into the next day",
                   table_place(read, row));
        before = time;
        times->values[row] += days * SECONDS_PER_DAY;
    }
}

bool table_stamps(column **stamps, calendar *dates, bool clock_is_set, table *read,
                  const char *time)
{
    column *found;
    TRY(find_time(&found, read, time) && table_require_complete(read, found, "time"));
    if (found->kind == COLUMN_NUMBERS && (!clock_is_set || dates->clock))
        take_compact_dates(found);
    if (found->kind == COLUMN_TIMES)
        count_days(read, found);
    const bool dated = found->kind == COLUMN_DATES;
    calendar own =
        dated ? calendar_of(found->values, found->length, found->spelling) : (calendar){0};
    if (clock_is_set) {
        REQUIRE(dated == (dates->clock != UNI_CLOCK_PLAIN),
                "%s: the column %s holds %s, but the model or the file before it has %s",
                read->name, found->name, dated ? "dates" : "numbers", dated ? "numbers" : "dates");
        if (own.clock != UNI_CLOCK_MONTHS && dated && (found->spelling & DATE_WITH_DAY))
            own.day = date_of(found->values[0]).day;
        own.clock = dates->clock;
    }
    if (!dated && same_but_for_case(found->name, "date"))
        notice("%s: the column %s holds plain numbers, which give a model no season; write dates "
               "as 2024-01-31",
               read->name, found->name);
    *dates = own;
    *stamps = found;
    for (size_t row = 0; dated && row < found->length; row++) {
        REQUIRE(calendar_counts(own.clock, found->values[row]),
                "%s, column %s: this is a weekend, but the model or the file before it counts "
                "working days; remove the row, or fit a log that has weekends and name it first",
                table_place(read, row), found->name);
        found->values[row] = calendar_stamp(own.clock, found->values[row]);
    }
    return true;
}

bool table_check_order(table *read, const column *stamps, size_t first, size_t end,
                       const calendar *dates)
{
    const double *t = stamps->values;
    for (size_t row = first + 1; row < end; row++) {
        if (t[row] > t[row - 1])
            continue;
        char stamp[DATE_ROOM];
        *calendar_format(stamp, dates, t[row]) = '\0';
        return FAIL("%s, column %s: the time %s %s; stamps must increase, so sort the rows, or "
                    "mark separate runs with files of their own or with --runs COLUMN",
                    table_place(read, row), stamps->name, stamp,
                    t[row] == t[row - 1] ? "is repeated" : "goes back");
    }
    return true;
}

const char *table_guess_time(const table *read)
{
    static const char *const names[] = {"t", "time", "timestamp", "year"};
    for (size_t i = 0; i < read->count; i++)
        if (read->columns[i].kind == COLUMN_DATES || read->columns[i].kind == COLUMN_TIMES)
            return read->columns[i].name;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        column *found;
        if (table_find(&found, read, names[i]))
            return found->name;
    }
    return NULL;
}

double table_usual_step(const table *read)
{
    const size_t most_rows = 4096;
    const double rising_share = 0.8;
    SCOPED_ARENA(memory);
    const char *name = table_guess_time(read);
    column *found;
    if (!name || !table_find_filled(&found, read, name))
        return 0;
    const size_t rows = found->length < most_rows ? found->length : most_rows;
    double *values = TAKE(&memory, double, rows), *t = TAKE(&memory, double, rows);
    size_t present = 0, count = 1;
    for (size_t row = 0; row < rows; row++)
        if (!isnan(found->values[row]))
            values[present++] = found->values[row];
    const uni_clock clock = found->kind == COLUMN_DATES
                                ? calendar_of(values, present, found->spelling).clock
                                : UNI_CLOCK_PLAIN;
    for (size_t i = 0; clock && i < present; i++)
        values[i] = calendar_stamp(clock, values[i]);

    /* Where a new run sets the time back, the steps go on from the last. */
    for (size_t i = 1; i < present; i++)
        if (values[i] > values[i - 1]) {
            t[count] = t[count - 1] + (values[i] - values[i - 1]);
            count++;
        }
    double step = 0;
    size_t gaps, uneven;
    const bool rises = (double)count >= rising_share * (double)present;
    return rises && uni_stamps_spacing(count, t, &step, &gaps, &uneven) == UNI_OK ? step : 0;
}
