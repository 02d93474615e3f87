/* Files with more than one table, or with notes below the table. */
#include "table/layout.h"

#include "text/number.h"

#include <string.h>

static size_t names_in(const record *line, const table_options *options)
{
    SCOPED_ARENA(memory);
    size_t count = 0;
    for (size_t k = 0; line && k < options->wanted_count; k++) {
        const char *name = options->wanted[k];
        bool held = name_answers_to(record_whole_cell(&memory, line, 0), name);
        for (size_t i = 0; i < line->filled && !held; i++)
            held = name_answers_to(line->cells[i], name);
        count += held;
    }
    return count;
}

size_t layout_names_held(const layout *found, const table_options *options)
{
    const size_t names = names_in(found->names, options),
                 aliases = names_in(found->aliases, options);
    return names > aliases ? names : aliases;
}

static bool has_values(const record *line, const table_options *options)
{
    for (size_t i = 0; i < line->filled; i++)
        if (cell_read(line->cells[i], options, ORDER_UNKNOWN).kind)
            return true;
    return false;
}

/* A line of names counts if a row of its width follows, and none stands directly above it. */
size_t layout_search_names(size_t *most, lines ahead, char separator, const table_options *options)
{
    SCOPED_SPLITTER(split);
    splitter_start(&split, separator, &ahead);
    size_t best = 0, held = 0;
    record names = {0}, row = {0}; /* their cells are not kept */
    for (record next; splitter_next(&split, &ahead, &next) && next.count;) {
        if (next.comment || (!is_digit(*next.cells[0]) && !has_values(&next, options))) {
            const size_t count = names_in(&next, options);
            if (count > *most && count >= held &&
                (row.line + 1 != next.line || row.count != next.count)) {
                names = next;
                held = count;
            }
            continue;
        }
        if (held > *most && next.filled <= names.count && next.count >= names.filled) {
            best = names.line;
            *most = held;
        }
        held = 0;
        row = next;
    }
    return best;
}

/* As [Data]. */
static bool is_title(const record *line)
{
    const char *last = line->cells[line->filled - 1];
    return *line->cells[0] == '[' && last[strlen(last) - 1] == ']';
}

bool layout_interrupts(const record *line, size_t last_line, const table_options *options)
{
    return !line->comment && line->filled && (line->line > last_line + 1 || is_title(line)) &&
           !has_values(line, options);
}

bool layout_ends_at(const layout *found, const record *line, size_t last_line,
                    const table_options *options)
{
    TRY(last_line && layout_interrupts(line, last_line, options));
    const cell *row = found->seen.cells[found->first_row];
    bool displaces_value = line->count < found->least_cells;
    for (size_t i = 0; i < line->filled && i < found->seen.records[found->first_row].count; i++)
        displaces_value |= row[i].kind && cell_read(line->cells[i], options, ORDER_UNKNOWN).text;
    return displaces_value;
}

static bool same_cells(const record *one, const record *other)
{
    TRY(other && one->filled == other->filled);
    for (size_t i = 0; i < one->filled; i++)
        TRY(strcmp(one->cells[i], other->cells[i]) == 0);
    return true;
}

/* Rows of the table's shape are another table only under a title and other names. */
bool layout_pass_rest(const layout *found, splitter *split, lines *source, record next,
                      const table_options *options)
{
    const size_t first = next.line;
    size_t other_header = 0;
    bool titled = false, foreign = false;
    while (next.count) {
        REQUIRE(!same_cells(&next, found->names),
                "%s, line %zu: a second table has the same names; give each run a file of its own, "
                "or start this line and any title with #",
                source->name, next.line);
        if (!next.comment && next.filled && !has_values(&next, options)) {
            const bool title = is_title(&next) && !(foreign && next.filled > 1);
            foreign = !title && (foreign || (titled && next.filled > 1));
            titled |= title;
            if (!other_header && !title && next.filled > 1)
                other_header = next.line;
        }
        REQUIRE(foreign || next.comment || !layout_has_shape_of_row(found, &next, 0, options),
                "%s, line %zu: words interrupt the rows, which go on at line %zu; start the line "
                "with # if it is no data, or give each table a file of its own",
                source->name, first, next.line);
        TRY(splitter_next(split, source, &next));
    }
    SCOPED_ARENA(memory);
    notice("%s: the table ends above line %zu, and the rest is not read%s", source->name, first,
           other_header ? arena_printf(&memory, "; --header %zu picks the next", other_header)
                        : "");
    return true;
}
