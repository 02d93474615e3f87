/* The rows of a table in text. */
#include "table/layout.h"

#include "table/spelling.h"

#include <errno.h>
#include <string.h>

enum {
    MOST_ABSENT_CELLS = 64 /* of a row, so that memory stays in step with the size of the file */
};

typedef struct table_reader {
    table *read;
    const table_options *options;
    const layout *found;
    lines source;
    size_t capacity;
    size_t skipped, first_skipped; /* comments that look like rows, and the line of the first */
} table_reader;

static void make_room(table_reader *in)
{
    table *read = in->read;
    if (read->rows < in->capacity)
        return;
    in->capacity = in->capacity ? 2 * in->capacity : 1;
    for (column *each = read->columns; each < read->columns + read->count; each++)
        each->values = arena_resize(&read->memory, each->values, in->capacity, sizeof(double));
}

static bool check_length(table_reader *in, const record *row)
{
    const table *read = in->read;
    const bool short_row =
        row->count < in->found->least_cells || row->count + MOST_ABSENT_CELLS < read->count;
    REQUIRE(!short_row,
            "%s, line %zu: it has %zu of the %zu cells of a row, starting with '%.40s'; keep a "
            "cell for each missing value, or start the line with # if it is no data",
            read->name, row->line, row->count, read->count, row->cells[0]);
    REQUIRE(row->filled <= read->count,
            "%s, line %zu, column %zu: '%.40s' is beyond the table's %zu columns%s", read->name,
            row->line, row->filled, row->cells[row->filled - 1], read->count,
            read->separator == ',' ? "; a cell that holds a comma needs quotes" : "");
    return true;
}

static bool read_record(table_reader *in, const record *row)
{
    SCOPED_ARENA(memory);
    table *read = in->read;
    if (!row->filled && row->count + MOST_ABSENT_CELLS < read->count)
        return true;
    TRY(!row->filled || check_length(in, row));
    make_room(in);
    line_map_add(&read->lines, &read->memory, read->rows, row->line);
    if (!row->filled)
        APPEND(&read->memory, read->blanks, read->blank_count, read->rows);
    for (size_t i = 0; i < read->count; i++)
        spelling_store(read, &read->columns[i],
                       i < row->count ? record_whole_cell(&memory, row, i) : "", in->options);
    read->rows++;
    return true;
}

static bool read_rows(table_reader *in)
{
    SCOPED_SPLITTER(split);
    splitter_start(&split, in->read->separator, &in->source);
    size_t last_line = 0; /* that had a filled cell, from the first row on */
    for (record next;;) {
        TRY(splitter_next(&split, &in->source, &next));
        if (!next.count)
            break;
        if (layout_ends_at(in->found, &next, last_line, in->options)) {
            TRY(layout_pass_rest(in->found, &split, &in->source, next, in->options));
            break;
        }
        const line_kind kind = layout_kind_of_line(in->found, &next, in->options);
        if (kind == LINE_ROW)
            TRY(read_record(in, &next));
        else if (kind == LINE_ROW_COMMENTED_OUT && in->skipped++ == 0)
            in->first_skipped = next.line;
        if (next.filled && in->read->rows)
            last_line = in->source.number;
    }
    if (in->skipped)
        notice("%s: %zu row%s, from line %zu, %s commented out and not read", in->read->name,
               in->skipped, plural(in->skipped), in->first_skipped,
               in->skipped == 1 ? "is" : "are");
    return true;
}

/* Words under the values of the first column head a row of totals, which is not a sample. */
static bool check_for_totals(table *read)
{
    const column *first = read->columns;
    const size_t rows = read->rows - table_trailing_blanks(read);
    REQUIRE(!first->text_count || first->text_count >= first->first_text_row ||
                first->first_text_row + first->text_count < rows,
            "%s; if the last row is a total or a note, remove it or start it with #", first->fault);
    return true;
}

bool table_read_text(table *read, FILE *stream, size_t most_bytes, const table_options *options)
{
    SCOPED_ARENA(memory);
    layout found;
    table_reader in = {.read = read, .options = options, .found = &found};
    TRY(lines_open(&in.source, &memory, stream, read->name, most_bytes));
    TRY(layout_find(&found, &memory, &in.source, options) &&
        layout_check_start(&found, read->name, options) && layout_name_columns(read, &found));

    TRY(!options->runs || !table_has(read, options->runs) || table_mark_runs(read, options->runs));
    TRY(read_rows(&in));
    for (size_t i = 0; i < read->count; i++)
        read->columns[i].length = read->rows;
    TRY(check_for_totals(read));
    spelling_check_ambiguity(read, options);
    return true;
}

static bool open_text(FILE **stream, const char *name, span text)
{
    REQUIRE(text.length, "%s is empty", name);
    *stream = fmemopen((void *)text.start, text.length, "r");
    return *stream || FAIL("cannot read %s: %s", name, strerror(errno));
}

bool table_parse(table *read, const char *name, span text, const table_options *options)
{
    read->name = name;
    SCOPED_INPUT(stream);
    return open_text(&stream, name, text) && table_read_text(read, stream, text.length, options);
}

bool table_probe(size_t *names_held, span text, const table_options *options)
{
    SCOPED_ARENA(memory);
    SCOPED_INPUT(stream);
    lines source;
    layout found;
    TRY(open_text(&stream, "", text) && lines_open(&source, &memory, stream, "", text.length) &&
        layout_find(&found, &memory, &source, options));
    *names_held = layout_names_held(&found, options);
    return found.first_row < found.seen.count;
}
