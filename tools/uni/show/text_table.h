/* A table of words for people, which can be printed or put on a page. */
#ifndef SHOW_TEXT_TABLE_H
#define SHOW_TEXT_TABLE_H

#include "common/arena.h"

typedef struct text_table {
    size_t columns, rows;
    const char **cells; /* by rows; the first row and the first column are headings */
} text_table;

void text_table_add(text_table *table, arena *memory, const char *const *row);

/* A line for each row, with the columns aligned. */
const char *text_table_lines(arena *memory, text_table table);

#endif
