#include "table/recording.h"

#include "table/order.h"
#include "table/stamps.h"
#include "text/number.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK_ROWS = 2048
};

void recording_free(recording *log)
{
    uni_data_free(log->data);
}

static bool check_against_others(const table *read, const column *added, column *const *others,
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

static bool find_channels(column **channels, table *read, const column_choice *chosen)
{
    for (size_t i = 0; i < chosen->outputs + chosen->inputs; i++) {
        if (i < chosen->outputs && chosen->without_outputs &&
            !table_find_filled(&channels[i], read, chosen->names[i])) {
            channels[i] = unmeasured_column(read, chosen->names[i]);
            continue;
        }
        TRY(table_find_filled(&channels[i], read, chosen->names[i]));
        REQUIRE(channels[i]->kind == COLUMN_NUMBERS,
                "%s: the column %s holds dates or times, which only --time takes", read->name,
                channels[i]->name);
        TRY(check_against_others(read, channels[i], channels, i));
    }
    return true;
}

/* Bare separators are a sample with all outputs missing only where a row holds nothing else. */
static void handle_blank_rows(table *read, const column_choice *chosen)
{
    size_t filled = 0, leading = 0;
    for (size_t i = 0; i < read->count; i++)
        filled += read->columns[i].kind || read->columns[i].text_count;
    const size_t trailing = table_trailing_blanks(read);
    if (read->count == 1 && read->lines.count > 1)
        notice("%s: the line above is skipped; in a single column, write NA for a sample that is "
               "missing",
               table_place(read, read->lines.marks[1].row));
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
                            column *const *channels, const column_choice *chosen)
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

static void note_missing_inputs(table *read, column *const *channels, const column_choice *chosen)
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

/* The chosen columns of a table. */
typedef struct samples {
    size_t rows, run_count;
    size_t *ends; /* of each run */
    column **channels;
    column *runs;      /* or NULL */
    column *stamps;    /* NULL if rows are a step apart */
    double *t, *block; /* of the rows that are being moved: (outputs + inputs) x rows */
} samples;

static bool find_runs(samples *taken, table *read, const char *name)
{
    return table_find_filled(&taken->runs, read, name) &&
           table_require_complete(read, taken->runs, "run") &&
           check_against_others(read, taken->runs, taken->channels, 1) &&
           table_mark_runs(read, name);
}

static bool take_stamps(samples *taken, recording *log, table *read, const column_choice *chosen)
{
    TRY(table_find_time(&taken->stamps, read, chosen->time) &&
        check_against_others(read, taken->stamps, taken->channels,
                             chosen->outputs + chosen->inputs) &&
        table_stamps(&taken->stamps, &log->dates, log->clock_is_set, read, chosen->time));
    log->clock_is_set = true;
    return true;
}

static void keep_stamps_as_read(recording *log, arena *memory, const column *stamps)
{
    const double *t = stamps->local_times ? stamps->local_times : stamps->values;
    if (!log->stamps_read)
        log->stamps_read =
            memcpy(TAKE(memory, double, stamps->length), t, stamps->length * sizeof *t);
}

static bool even_out(const samples *taken, recording *log, arena *memory, const table *read,
                     const column_choice *chosen)
{
    double *t = taken->stamps->values, furthest = 0;
    for (size_t i = 0, first = 0; i < taken->run_count; first = taken->ends[i++]) {
        const size_t rows = taken->ends[i] - first;
        double step, moved;
        size_t gaps, uneven;
        TRY_UNI(uni_stamps_spacing(rows, t + first, &step, &gaps, &uneven));
        if (!uneven)
            continue;
        if (chosen->row_for_row)
            keep_stamps_as_read(log, memory, taken->stamps);
        TRY_UNI(uni_stamps_even_out(rows, t + first, chosen->jitter, &moved));
        furthest = fmax(furthest, moved / step);
    }
    if (furthest > 0)
        notice("%s: the stamps lie within %.2g%% of a step of even ones, and are taken as even",
               read->name, 100 * furthest);
    return true;
}

/* Releases the table's pages as they are copied, so that peak memory is one copy of the numbers. */
static void move_values(column *from, size_t first, size_t rows, double *to, size_t stride)
{
    for (size_t row = 0; row < rows; row++)
        to[row * stride] = from->values[first + row];
    arena_discard(from->values, first * sizeof *to, (first + rows) * sizeof *to);
}

static bool move_run(uni_data *data, const samples *taken, const column_choice *chosen,
                     size_t start, size_t end)
{
    const size_t count = chosen->outputs + chosen->inputs;
    const double *y = taken->block, *u = chosen->inputs ? y + chosen->outputs : NULL;
    for (size_t first = start; first < end; first += BLOCK_ROWS) {
        const size_t rows = end - first < BLOCK_ROWS ? end - first : BLOCK_ROWS;
        for (size_t i = 0; i < count; i++)
            move_values(taken->channels[i], first, rows, taken->block + i, count);
        if (taken->stamps)
            move_values(taken->stamps, first, rows, taken->t, 1);
        for (size_t row = 0; !taken->stamps && row < rows; row++)
            taken->t[row] = (double)(first - start + row) * chosen->dt;
        TRY_UNI((first == start ? uni_data_add_stamped_run
                                : uni_data_continue_run)(data, rows, taken->t, y, count, u, count));
    }
    return true;
}

static void keep_origins(recording *log, arena *memory, const table *read, const samples *taken)
{
    run_origin origin = {.file = arena_printf(memory, "%s", read->name),
                         .lines.of_arrays = read->lines.of_arrays};
    for (size_t i = 0; i < read->lines.count; i++)
        line_map_add(&origin.lines, memory, read->lines.marks[i].row, read->lines.marks[i].line);
    for (size_t i = 0; i < taken->run_count; origin.first = taken->ends[i++])
        APPEND(memory, log->origins, log->run_count, origin);
}

bool recording_add(recording *log, arena *memory, table *read, const column_choice *chosen)
{
    SCOPED_ARENA(scratch);
    const size_t count = chosen->outputs + chosen->inputs;
    samples taken = {.channels = TAKE(&scratch, column *, count)};
    handle_blank_rows(read, chosen);
    TRY(find_channels(taken.channels, read, chosen));
    TRY(!chosen->runs || find_runs(&taken, read, chosen->runs));
    TRY(!chosen->time || take_stamps(&taken, log, read, chosen));
    taken.rows = (taken.stamps ? taken.stamps : taken.channels[0])->length;
    for (size_t end = 0; end < taken.rows;) {
        end = table_run_end(read, end, taken.rows);
        APPEND(&scratch, taken.ends, taken.run_count, end);
    }
    log->stamps_read = NULL;
    if (chosen->row_for_row && taken.stamps && taken.stamps->local_times)
        keep_stamps_as_read(log, memory, taken.stamps);
    TRY(!taken.stamps || chosen->exact_stamps || even_out(&taken, log, memory, read, chosen));
    TRY(log->data || start_recording(log, memory, read, taken.channels, chosen));
    note_missing_inputs(read, taken.channels, chosen);
    for (size_t i = 0; taken.runs && i < taken.run_count; i++)
        APPEND(memory, log->labels, log->label_count, taken.runs->values[taken.ends[i] - 1]);
    keep_origins(log, memory, read, &taken);
    taken.t = TAKE(&scratch, double, BLOCK_ROWS);
    taken.block = arena_take(&scratch, BLOCK_ROWS, count * sizeof *taken.block);
    for (size_t i = 0; i < taken.run_count; i++)
        REQUIRE(move_run(log->data, &taken, chosen, i ? taken.ends[i - 1] : 0, taken.ends[i]),
                "%s: %s", read->name, failure_message());
    return true;
}

const char *recording_file(const recording *log, size_t run)
{
    return log->origins[run].file;
}

size_t recording_line(const recording *log, size_t run, size_t row)
{
    return line_map_find(&log->origins[run].lines, log->origins[run].first + row);
}
