#include "table/table.h"

#include "table/words.h"
#include "text/number.h"

#include <math.h>
#include <string.h>

void table_free(table *read)
{
    for (size_t i = 0; i < read->count; i++)
        words_free(&read->columns[i]);
    arena_free(&read->memory);
}

size_t column_present(const column *values)
{
    size_t count = 0;
    for (size_t i = 0; i < values->length; i++)
        count += !isnan(values->values[i]);
    return count;
}

static span without_unit(const char *name)
{
    span bare = {name, strcspn(name, "([")};
    while (bare.length && name[bare.length - 1] == ' ')
        bare.length--;
    return bare;
}

span column_bare_name(const column *values)
{
    return without_unit(values->name);
}

bool name_answers_to(const char *name, const char *asked)
{
    SCOPED_ARENA(memory);
    const span bare = without_unit(name);
    return same_but_for_case(name, asked) ||
           (*asked && name[bare.length] &&
            same_but_for_case(arena_text(&memory, name, bare.length), asked));
}

/* The ways in which a name may match, the surest first. */
typedef enum name_match {
    SAME_NAME,
    SAME_NUMBER,
    SAME_BUT_FOR_UNIT,
    SAME_BUT_FOR_CASE,
    SAME_BUT_FOR_BOTH,
    SAME_ALIAS,
    NAME_MATCH_COUNT
} name_match;

static bool matches(const table *read, size_t index, const char *name, name_match how)
{
    const column *candidate = &read->columns[index];
    double number;
    switch (how) {
    case SAME_NAME:
        return strcmp(candidate->name, name) == 0 ||
               (candidate->marked_name && strcmp(candidate->marked_name, name) == 0);
    case SAME_NUMBER:
        return number_parse(name, &number) && number == (double)(index + 1);
    case SAME_BUT_FOR_CASE:
        return same_but_for_case(candidate->name, name);
    case SAME_BUT_FOR_UNIT:
        return *name && span_is(column_bare_name(candidate), name);
    case SAME_BUT_FOR_BOTH:
        return name_answers_to(candidate->name, name);
    default:
        return candidate->alias && same_but_for_case(candidate->alias, name);
    }
}

static bool no_such_column(const table *read, const char *name)
{
    SCOPED_ARENA(memory);
    REQUIRE(read->header_line || !read->separator,
            "%s has no column '%s', as no line names its %zu columns; pick them by number, from 1",
            read->name, name, read->count);
    const char **names = TAKE(&memory, const char *, read->count);
    for (size_t i = 0; i < read->count; i++)
        names[i] = read->columns[i].name;
    const char *line =
        read->header_line ? arena_printf(&memory, ", line %zu", read->header_line) : "";
    return FAIL("%s%s: there is no column '%s'; the names on offer are %s%s", read->name, line,
                name, arena_join(&memory, names, read->count), table_tags_on_offer(read, &memory));
}

bool table_find(column **found, const table *read, const char *name)
{
    *found = NULL;
    for (name_match how = SAME_NAME; how < NAME_MATCH_COUNT && !*found; how++)
        for (size_t i = 0; i < read->count; i++) {
            if (!matches(read, i, name, how))
                continue;
            REQUIRE(!*found, "%s: columns %td and %zu are both called '%s'; pick one by number",
                    read->name, *found - read->columns + 1, i + 1, name);
            *found = &read->columns[i];
        }
    return *found || no_such_column(read, name);
}

bool table_has(const table *read, const char *name)
{
    for (name_match how = SAME_NAME; how < NAME_MATCH_COUNT; how++)
        for (size_t i = 0; i < read->count; i++)
            if (matches(read, i, name, how))
                return true;
    return false;
}

bool table_mark_runs(table *read, const char *name)
{
    column *runs;
    TRY(table_find(&runs, read, name));
    read->runs = (size_t)(runs - read->columns) + 1;
    return true;
}

bool table_find_sound(column **found, const table *read, const char *name)
{
    TRY(table_find(found, read, name));
    REQUIRE(!(*found)->fault, "%s", (*found)->fault);
    return true;
}

bool table_find_filled(column **found, const table *read, const char *name)
{
    TRY(table_find_sound(found, read, name));
    REQUIRE(column_present(*found), "%s: the column %s has no numbers", read->name, (*found)->name);
    return true;
}

bool table_require_complete(table *read, const column *values, const char *what)
{
    for (size_t row = 0; row < values->length; row++)
        REQUIRE(!isnan(values->values[row]),
                "%s, column %s: the %s is missing; every row needs one", table_place(read, row),
                values->name, what);
    return true;
}

const char *table_place(table *read, size_t row)
{
    return line_map_place(&read->lines, &read->memory, read->name, row);
}

size_t table_trailing_blanks(const table *read)
{
    size_t count = 0;
    while (count < read->blank_count &&
           read->blanks[read->blank_count - 1 - count] == read->rows - 1 - count)
        count++;
    return count;
}

static void gather(double *values, const size_t *kept, size_t count, double *scratch)
{
    for (size_t row = 0; row < count; row++)
        scratch[row] = values[kept[row]];
    memcpy(values, scratch, count * sizeof *values);
}

void table_keep_rows(table *read, size_t length, const size_t *kept, size_t count)
{
    SCOPED_ARENA(memory);
    double *scratch = TAKE(&memory, double, count);
    read->rows = 0;
    for (column *each = read->columns; each < read->columns + read->count; each++) {
        if (each->length == length) {
            gather(each->values, kept, count, scratch);
            if (each->local_times)
                gather(each->local_times, kept, count, scratch);
            each->length = count;
        }
        if (each->length > read->rows)
            read->rows = each->length;
    }
    line_map lines = {.of_arrays = read->lines.of_arrays};
    for (size_t row = 0; row < count; row++)
        line_map_add(&lines, &read->memory, row, line_map_find(&read->lines, kept[row]));
    read->lines = lines;
    read->blank_count = 0;
}

void table_drop_blank_rows(table *read)
{
    if (!read->blank_count)
        return;
    SCOPED_ARENA(memory);
    size_t *kept = TAKE(&memory, size_t, read->rows), count = 0;
    for (size_t row = 0, blank = 0; row < read->rows; row++)
        if (blank < read->blank_count && read->blanks[blank] == row)
            blank++;
        else
            kept[count++] = row;
    table_keep_rows(read, read->rows, kept, count);
}
