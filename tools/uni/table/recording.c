#include "table/recording.h"

#include "text/number.h"

#include <math.h>
#include <string.h>

void recording_free(recording *log)
{
    uni_data_free(log->data);
}

static bool find_sound(column **found, table *read, const char *name)
{
    TRY(table_find(found, read, name));
    REQUIRE(!(*found)->fault, "%s", (*found)->fault);
    REQUIRE(column_present(*found), "%s: the column %s has no numbers", read->name, (*found)->name);
    return true;
}

static bool require_complete(table *read, const column *values, const char *what)
{
    for (size_t row = 0; row < values->length; row++)
        REQUIRE(!isnan(values->values[row]),
                "%s, column %s: the %s is missing; every row needs one", table_place(read, row),
                values->name, what);
    return true;
}

/* A date and a time of day in two columns are added up in the first. */
static bool find_time(column **found, table *read, const char *name)
{
    const char *comma = strchr(name, ',');
    if (!comma || table_find(found, read, name))
        return find_sound(found, read, name);
    column *times;
    TRY(find_sound(found, read, arena_text(&read->memory, name, (size_t)(comma - name))) &&
        find_sound(&times, read, comma + 1));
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

bool table_stamps(column **stamps, calendar *dates, bool clock_is_set, table *read,
                  const char *time)
{
    column *found;
    TRY(find_time(&found, read, time) && require_complete(read, found, "time"));
    if (found->kind == COLUMN_NUMBERS && (!clock_is_set || dates->clock))
        take_compact_dates(found);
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
    for (size_t row = 0; dated && row < found->length; row++)
        found->values[row] = calendar_stamp(own.clock, found->values[row]);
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

static bool check_beside(const table *read, const column *added, column *const *others,
                         size_t count)
{
    for (size_t i = 0; i < count; i++) {
        REQUIRE(others[i] != added, "%s: the column %s is named twice", read->name, added->name);
        REQUIRE(others[i]->length == added->length, "%s: %s has %zu rows, but %s has %zu",
                read->name, added->name, added->length, others[i]->name, others[i]->length);
    }
    return true;
}

static column *unmeasured_column(table *read, const char *name)
{
    column *added = TAKE(&read->memory, column, 1);
    *added =
        (column){name, .values = TAKE(&read->memory, double, read->rows), .length = read->rows};
    for (size_t row = 0; row < read->rows; row++)
        added->values[row] = NAN;
    return added;
}

static bool find_channels(column **channels, table *read, const selection *chosen)
{
    for (size_t i = 0; i < chosen->outputs + chosen->inputs; i++) {
        if (i < chosen->outputs && chosen->without_outputs &&
            !find_sound(&channels[i], read, chosen->names[i])) {
            channels[i] = unmeasured_column(read, chosen->names[i]);
            continue;
        }
        TRY(find_sound(&channels[i], read, chosen->names[i]));
        REQUIRE(channels[i]->kind == COLUMN_NUMBERS,
                "%s: the column %s holds dates or times, which only --time takes", read->name,
                channels[i]->name);
        TRY(check_beside(read, channels[i], channels, i));
    }
    return true;
}

/* Bare separators are a sample with all outputs missing only where a row holds nothing else. */
static void settle_blank_rows(table *read, const selection *chosen)
{
    size_t filled = 0, leading = 0;
    for (size_t i = 0; i < read->count; i++)
        filled += read->columns[i].kind || read->columns[i].text_count;
    const size_t trailing = table_trailing_blanks(read);
    if (read->count == 1 && read->mark_count > 1)
        notice("%s: the line above is skipped; in a single column, write NA for a sample that is "
               "missing",
               table_place(read, read->marks[1].row));
    if (!chosen->time && filled <= chosen->outputs) {
        for (size_t i = 0; i < read->count && !chosen->row_for_row; i++)
            read->columns[i].length -= trailing;
        return;
    }
    while (leading < read->blank_count && read->blanks[leading] == leading)
        leading++;
    if (!chosen->time && leading + trailing < read->blank_count)
        notice("%s: empty rows, from here on, are skipped; write NA for a sample that is missing",
               table_place(read, read->blanks[leading]));
    table_drop_blank_rows(read);
}

/* A channel keeps the name that it was asked for by, unless that is its number. */
static const char *name_for(arena *memory, const column *found, const char *asked)
{
    double number;
    return arena_printf(memory, "%s", number_parse(asked, &number) ? found->name : asked);
}

static const char *unit_for(arena *memory, const column *found, const char *name)
{
    const char *bracket = strpbrk(found->name, "([");
    if (!found->unit && bracket && !strpbrk(name, "(["))
        return arena_text(memory, bracket + 1, strcspn(bracket + 1, ")]"));
    return found->unit ? arena_printf(memory, "%s", found->unit) : NULL;
}

static bool start_recording(recording *log, arena *memory, const table *read,
                            column *const *channels, const selection *chosen)
{
    const size_t count = chosen->outputs + chosen->inputs;
    TRY_UNI(uni_data_create(&log->data, chosen->outputs, chosen->inputs));
    log->names = TAKE(memory, const char *, count);
    log->units = TAKE(memory, const char *, count);
    for (size_t i = 0; i < count; i++) {
        log->names[i] = name_for(memory, channels[i], chosen->names[i]);
        log->units[i] = unit_for(memory, channels[i], log->names[i]);
        TRY_UNI(i < chosen->outputs
                    ? uni_data_set_output_name(log->data, i, log->names[i])
                    : uni_data_set_input_name(log->data, i - chosen->outputs, log->names[i]));
    }
    column *time;
    log->time_name = chosen->time;
    if (chosen->time && table_find(&time, read, chosen->time)) {
        log->time_name = name_for(memory, time, chosen->time);
        log->time_unit = unit_for(memory, time, log->time_name);
    }
    TRY_UNI(uni_data_set_clock(log->data, log->dates.clock, log->time_name));
    return true;
}

static void tell_of_missing_inputs(table *read, column *const *channels, const selection *chosen)
{
    for (size_t i = chosen->outputs; i < chosen->outputs + chosen->inputs; i++) {
        const size_t missing = channels[i]->length - column_present(channels[i]);
        size_t first = 0;
        while (missing && !isnan(channels[i]->values[first]))
            first++;
        if (missing)
            notice("%s: the input %s is missing here (%zu time%s in all), and keeps its last value",
                   table_place(read, first), channels[i]->name, missing, plural(missing));
    }
}

/* The chosen values of a table, which outlive it. */
typedef struct samples {
    size_t rows, run_count;
    size_t *ends;       /* of each run */
    double *t, *values; /* values are (outputs + inputs) x rows */
} samples;

static bool divide_into_runs(samples *taken, arena *memory, table *read, column *const *channels,
                             const char *name)
{
    column *runs = NULL;
    TRY(!name || (find_sound(&runs, read, name) && require_complete(read, runs, "run") &&
                  check_beside(read, runs, channels, 1)));
    for (size_t row = 1; row <= taken->rows; row++)
        if (row == taken->rows || (runs && runs->values[row] != runs->values[row - 1]))
            APPEND(memory, taken->ends, taken->run_count, row);
    return true;
}

static bool take_stamps(samples *taken, arena *memory, recording *log, table *read,
                        column *const *channels, const selection *chosen)
{
    column *stamps;
    TRY(table_stamps(&stamps, &log->dates, log->clock_is_set, read, chosen->time) &&
        check_beside(read, stamps, channels, chosen->outputs + chosen->inputs));
    log->clock_is_set = true;
    for (size_t i = 0; i < taken->run_count; i++)
        TRY(table_check_order(read, stamps, i ? taken->ends[i - 1] : 0, taken->ends[i],
                              &log->dates));
    taken->t = TAKE(memory, double, taken->rows);
    memcpy(taken->t, stamps->values, taken->rows * sizeof *taken->t);
    return true;
}

static bool add_runs(uni_data *data, const samples *taken, const selection *chosen)
{
    const size_t count = chosen->outputs + chosen->inputs;
    for (size_t i = 0, start = 0; i < taken->run_count; start = taken->ends[i++]) {
        const size_t rows = taken->ends[i] - start;
        const double *y = taken->values + start * count;
        const double *u = chosen->inputs ? y + chosen->outputs : NULL;
        TRY_UNI(taken->t
                    ? uni_data_add_stamped_run(data, rows, taken->t + start, y, count, u, count)
                    : uni_data_add_run(data, rows, chosen->dt, y, count, u, count));
    }
    return true;
}

bool recording_add(recording *log, arena *memory, table *read, const selection *chosen)
{
    SCOPED_ARENA(scratch);
    const size_t count = chosen->outputs + chosen->inputs;
    column **channels = TAKE(&scratch, column *, count);
    settle_blank_rows(read, chosen);
    TRY(find_channels(channels, read, chosen));
    samples taken = {.rows = channels[0]->length};
    TRY(divide_into_runs(&taken, &scratch, read, channels, chosen->runs));
    TRY(!chosen->time || take_stamps(&taken, &scratch, log, read, channels, chosen));
    TRY(log->data || start_recording(log, memory, read, channels, chosen));
    tell_of_missing_inputs(read, channels, chosen);
    taken.values = TAKE(&scratch, double, taken.rows *count);
    for (size_t row = 0; row < taken.rows; row++)
        for (size_t i = 0; i < count; i++)
            taken.values[row * count + i] = channels[i]->values[row];
    table_free(read);
    return add_runs(log->data, &taken, chosen) || FAIL("%s: %s", read->name, failure_message());
}
