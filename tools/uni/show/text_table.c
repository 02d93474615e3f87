#include "show/text_table.h"

#include "common/input.h"

void text_table_add(text_table *table, arena *memory, const char *const *row)
{
    size_t count = table->rows++ * table->columns;
    for (size_t j = 0; j < table->columns; j++)
        APPEND(memory, table->cells, count, row[j]);
}

const char *text_table_lines(arena *memory, text_table table)
{
    const size_t count = table.rows * table.columns;
    int *lengths = TAKE(memory, int, count), *widths = TAKE(memory, int, table.columns);
    for (size_t k = 0; k < count; k++) {
        lengths[k] = (int)characters_in(span_of(table.cells[k]));
        if (lengths[k] > widths[k % table.columns])
            widths[k % table.columns] = lengths[k];
    }
    char *text = arena_printf(memory, "%s", "");
    for (size_t i = 0, k = 0; i < table.rows; i++) {
        text = arena_append(memory, text, "%s", table.cells[k]);
        int gap = widths[0] - lengths[k++];
        for (size_t j = 1; j < table.columns; j++, k++) {
            gap += 2 + widths[j] - lengths[k];
            if (lengths[k] > 0) {
                text = arena_append(memory, text, "%*s%s", gap, "", table.cells[k]);
                gap = 0;
            }
        }
        text = arena_append(memory, text, "\n");
    }
    return text;
}
