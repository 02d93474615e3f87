#include "show/contents.h"

#include "show/description.h"
#include "show/paths.h"
#include "table/stamps.h"

#include <math.h>
#include <string.h>

enum {
    WIDEST_NAME = 32,
    COLUMN_HEIGHT = 190
};

typedef struct time_axis {
    const char *name; /* NULL if the table has no time */
    size_t rows;
    double *stamps;
    calendar dates;
    double dt;
    size_t gaps, uneven;
} time_axis;

static bool read_time(time_axis *time, table *read, const char *name)
{
    column *found;
    TRY(table_stamps(&found, &time->dates, false, read, name));
    time->rows = found->length;
    time->stamps = found->values;
    TRY_UNI(uni_stamps_spacing(time->rows, time->stamps, &time->dt, &time->gaps, &time->uneven));
    time->name = name;
    return true;
}

static const char *value_text(arena *memory, const column *values, double value)
{
    if (values->kind != COLUMN_DATES)
        return isnan(value) ? "" : arena_printf(memory, "%.6g", value);
    char text[DATE_ROOM];
    const calendar dates = calendar_of(values->values, values->length, values->spelling);
    const char *end = calendar_format(text, &dates, calendar_stamp(dates.clock, value));
    return arena_text(memory, text, (size_t)(end - text));
}

static const char *kind_of(const column *values)
{
    static const char *const kinds[] = {"empty", "numbers", "dates", "times"};
    return values->text_count && !values->kind ? "text" : kinds[values->kind];
}

static int padding(const char *text, size_t width)
{
    const size_t length = characters_in(span_of(text));
    return length < width ? (int)(width - length) : 0;
}

static const char *label_of(arena *memory, const column *values)
{
    return values->unit ? arena_printf(memory, "%s (%s)", values->name, values->unit)
                        : values->name;
}

static json_t *show_column(invocation *call, const table *read, size_t index, size_t width)
{
    arena *memory = &call->memory;
    const column *values = &read->columns[index];
    double low = INFINITY, high = -INFINITY, sum = 0;
    size_t present = 0;
    for (size_t row = 0; row < values->length; row++) {
        const double value = values->values[row];
        low = value < low ? value : low;
        high = value > high ? value : high;
        sum += isnan(value) ? 0 : value;
        present += !isnan(value);
    }
    if (!present)
        low = high = NAN;
    const size_t missing = values->length - present - values->text_count;
    const char *label = label_of(memory, values), *first = value_text(memory, values, low),
               *last = value_text(memory, values, high);
    const bool dated = values->kind == COLUMN_DATES;
    const double mean = dated ? NAN : sum / (double)present;
    say(call, "%3zu  %s%*s  %-7s %9zu %8zu  %12s  %12s  %12s\n", index + 1, label,
        padding(label, width), "", kind_of(values), present, missing, first, last,
        dated ? "" : value_text(memory, values, mean));
    return json_pack(
        "{s:o, s:o, s:s, s:I, s:I, s:o, s:o, s:o}", "name", summary_text(values->name), "unit",
        summary_text(values->unit), "kind", kind_of(values), "values", (json_int_t)present,
        "missing", (json_int_t)missing, "low", dated ? json_string(first) : summary_number(low),
        "high", dated ? json_string(last) : summary_number(high), "mean", summary_number(mean));
}

static json_t *show_columns(invocation *call, const table *read)
{
    size_t width = strlen("column");
    for (size_t i = 0; i < read->count; i++) {
        const size_t length = characters_in(span_of(label_of(&call->memory, &read->columns[i])));
        if (length > width && length <= WIDEST_NAME)
            width = length;
    }
    say(call, "\n     %-*s  %-7s %9s %8s  %12s  %12s  %12s\n", (int)width, "column", "holds",
        "values", "missing", "lowest", "highest", "mean");
    json_t *columns = json_array();
    for (size_t i = 0; i < read->count; i++)
        json_array_append_new(columns, show_column(call, read, i, width));
    return columns;
}

static void say_layout(const invocation *call, const table *read)
{
    static const char separators[] = ",;\t| ";
    static const char *const names[] = {"commas", "semicolons", "tabs", "bars", "spaces", NULL};
    const char *separator = names[strchr(separators, read->separator) - separators];
    say(call, "%s: %zu row%s, %zu column%s", read->name, read->rows, plural(read->rows),
        read->count, plural(read->count));
    if (separator && read->count > 1)
        say(call, ", separated by %s", separator);
    if (read->decimal_comma)
        say(call, ", with decimal commas");
    if (read->header_line)
        say(call, "; names on line %zu", read->header_line);
    say(call, "%s\n", separator && !read->header_line ? "; no header" : "");
}

static json_t *show_time(invocation *call, const time_axis *time)
{
    if (!time->name) {
        say(call,
            "\nNo time column is in use: name one with --time, or give fit the step with --dt.\n");
        return json_null();
    }
    const char *unit = clock_unit(time->dates.clock);
    say(call, "\nTime is %s: a step of %s, %zu gap%s, %zu uneven step%s.\n", time->name,
        step_in_words(&call->memory, time->dt, time->dates.clock), time->gaps, plural(time->gaps),
        time->uneven, plural(time->uneven));
    return json_pack("{s:o, s:o, s:s?, s:I, s:I}", "column", summary_text(time->name), "step",
                     summary_number(time->dt), "unit", *unit ? unit : NULL, "gaps",
                     (json_int_t)time->gaps, "uneven_steps", (json_int_t)time->uneven);
}

static bool plot_columns(invocation *call, const table *read, const time_axis *time)
{
    figure page = {0};
    for (const column *each = read->columns; each < read->columns + read->count; each++) {
        const bool timed = time->name && each->length == time->rows;
        if (each->kind != COLUMN_NUMBERS || each->values == time->stamps ||
            page.count == MOST_SHOWN_CHANNELS)
            continue;
        chart plot = {.x = timed ? (axis){time->name, .clock = time->dates.clock}
                                 : (axis){.label = "row"},
                      .y.label = label_of(&call->memory, each),
                      .height = COLUMN_HEIGHT};
        chart_add(&plot, (series){.count = each->length,
                                  .x = {timed ? time->stamps : NULL, 1},
                                  .y = {each->values, 1}});
        APPEND(&call->memory, page.charts, page.count, plot);
    }
    REQUIRE(page.count, "%s has no column of numbers to plot", read->name);
    return deliver_plot(call, page.charts, page.count);
}

/* A column of words is no fault in itself. One that is partly numbers cannot be trusted. */
static bool check_columns(const table *read)
{
    for (const column *each = read->columns; each < read->columns + read->count; each++) {
        REQUIRE(!each->fault || each->text_count > column_present(each), "%s", each->fault);
        if (each->fault && column_present(each))
            notice("%s", each->fault);
    }
    return true;
}

bool show_contents(invocation *call, table *read)
{
    table_drop_blank_rows(read);
    const char *named = option_text(call, "time"), *name = named ? named : table_guess_time(read);
    say_layout(call, read);
    json_t *summary = json_pack("{s:I, s:o}", "rows", (json_int_t)read->rows, "columns",
                                show_columns(call, read));
    time_axis time = {0};
    bool sound = check_columns(read);
    if (sound && name && !read_time(&time, read, name)) {
        sound = !named;
        if (sound)
            notice("%s", failure_message());
    }
    if (!sound || (option_given(call, "plot") && !plot_columns(call, read, &time))) {
        json_decref(summary);
        return false;
    }
    json_object_set_new(summary, "time", show_time(call, &time));
    summary_finish(call, summary);
    return true;
}
