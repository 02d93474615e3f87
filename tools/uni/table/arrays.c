#include "table/arrays.h"

#include <math.h>

static void add_column(table *read, const matrix *from, size_t channel)
{
    const bool upright = from->rows >= from->columns;
    const size_t length = upright ? from->rows : from->columns;
    column added = {.name = from->name, .kind = from->kind, .length = length};
    if (!from->name)
        added.name = arena_printf(&read->memory, "column%zu", channel + 1);
    else if (from->rows > 1 && from->columns > 1)
        added.name = arena_printf(&read->memory, "%s.%zu", from->name, channel + 1);
    if (from->kind == COLUMN_DATES)
        added.spelling = DATE_WITH_DAY;
    added.values = upright ? from->entries + channel * length : TAKE(&read->memory, double, length);
    for (size_t i = 0; i < length; i++) {
        if (!upright)
            added.values[i] = from->entries[channel + i * from->rows];
        if (isinf(added.values[i]) && !added.fault)
            added.fault = arena_printf(&read->memory, "%s, column %s: the value is not finite",
                                       table_place(read, i), added.name);
    }
    APPEND(&read->memory, read->columns, read->count, added);
    if (length > read->rows)
        read->rows = length;
}

bool table_add_matrix(table *read, const matrix *added)
{
    const size_t channels = added->rows < added->columns ? added->rows : added->columns;
    REQUIRE(channels <= MOST_COLUMNS - read->count, "%s has more than the limit of %d columns",
            read->name, MOST_COLUMNS);
    read->lines.of_arrays = true;
    for (size_t i = 0; i < channels; i++)
        add_column(read, added, i);
    return true;
}
