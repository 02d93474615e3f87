#include "table/stamps.h"

#include "table/clock_jumps.h"
#include "table/order.h"

#include <math.h>
#include <string.h>

bool table_find_time(column **found, table *read, const char *name)
{
    const char *comma = strchr(name, ',');
    if (!comma || table_find(found, read, name))
        return table_find_filled(found, read, name);
    column *times;
    TRY(table_find_filled(found, read, arena_text(&read->memory, name, (size_t)(comma - name))) &&
        table_find_filled(&times, read, comma + 1));
    REQUIRE((*found)->kind == COLUMN_DATES && times->kind == COLUMN_TIMES &&
                times->length == (*found)->length,
            "%s: two time columns must be a date and a time of day, in that order", read->name);
    for (size_t row = 0; !(*found)->has_times_added && row < times->length; row++)
        (*found)->values[row] += times->values[row];
    (*found)->has_times_added = true;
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

/* Turns dates in seconds into stamps. */
static bool put_on_clock(table *read, column *stamps, calendar *dates, bool clock_is_set)
{
    const bool dated = stamps->kind == COLUMN_DATES;
    calendar own =
        dated ? calendar_of(stamps->values, stamps->length, stamps->spelling) : (calendar){0};
    if (clock_is_set) {
        REQUIRE(dated == (dates->clock != UNI_CLOCK_PLAIN),
                "%s: the column %s holds %s, but the model or the file before it has %s",
                read->name, stamps->name, dated ? "dates" : "numbers", dated ? "numbers" : "dates");
        /* Rows of one month would otherwise be taken for repeats. */
        for (size_t row = 1; dates->clock == UNI_CLOCK_MONTHS && row < stamps->length; row++)
            REQUIRE(stamps->values[row] == stamps->values[row - 1] ||
                        calendar_stamp(dates->clock, stamps->values[row]) !=
                            calendar_stamp(dates->clock, stamps->values[row - 1]),
                    "%s, column %s: this is a second date in its month, but the model or the file "
                    "before it counts months",
                    table_place(read, row), stamps->name);
        if (own.clock != UNI_CLOCK_MONTHS && dated && (stamps->spelling & DATE_WITH_DAY))
            own.day = date_of(stamps->values[0]).day;
        own.clock = dates->clock;
    }
    *dates = own;
    for (size_t row = 0; dated && row < stamps->length; row++) {
        REQUIRE(calendar_counts(own.clock, stamps->values[row]),
                "%s, column %s: this is a weekend, but the model or the file before it counts "
                "working days; remove the row, or fit a log that has weekends and name it first",
                table_place(read, row), stamps->name);
        stamps->values[row] = calendar_stamp(own.clock, stamps->values[row]);
        if (stamps->local_times)
            stamps->local_times[row] = calendar_stamp(own.clock, stamps->local_times[row]);
    }
    return true;
}

bool table_stamps(column **stamps, calendar *dates, bool clock_is_set, table *read,
                  const char *time)
{
    column *found;
    TRY(table_find_time(&found, read, time) && table_require_complete(read, found, "time"));
    REQUIRE(!read->runs || read->columns[read->runs - 1].length == found->length,
            "%s: %s and %s are not equally long", read->name, found->name,
            read->columns[read->runs - 1].name);
    if (found->kind == COLUMN_NUMBERS && (!clock_is_set || dates->clock))
        take_compact_dates(found);
    if (found->kind != COLUMN_DATES && same_but_for_case(found->name, "date"))
        notice("%s: the column %s holds plain numbers, which give a model no season; write dates "
               "as 2024-01-31",
               read->name, found->name);
    table_put_oldest_first(read, found);
    for (size_t first = 0, end; first < found->length; first = end) {
        end = table_run_end(read, first, found->length);
        undo_clock_jumps(read, found, first, end);
    }
    *stamps = found;
    return put_on_clock(read, found, dates, clock_is_set) &&
           table_make_stamps_rise(read, found, dates);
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
