/* The format of a column, which no single cell decides: the order of day and month in 01/02, and
 * whether the comma in 1,234 is decimal. */
#ifndef TABLE_SPELLING_H
#define TABLE_SPELLING_H

#include "table/table.h"

/* Reads a cell into the row that is being added. A bad one becomes the column's fault. */
void spelling_store(table *read, column *into, const char *text, const table_options *options);

/* Why a cell of words does not belong in its column, and the remedy. */
const char *spelling_cause(const column *within, const char *text);

/* After the last row, gives a fault to each column that could still be read in two ways. */
void spelling_check_ambiguity(table *read, const table_options *options);

#endif
