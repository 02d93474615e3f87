/* The fast path of the reader: a row whose cells are spelt like those above them. */
#ifndef TABLE_PLAIN_ROW_H
#define TABLE_PLAIN_ROW_H

#include "table/table.h"

/* Fills the row that is being added from the line at `text`, and returns the line's end. NULL
 * leaves the line to libcsv, and the table as it was. */
const char *plain_row_scan(table *read, const char *text, const table_options *options);

#endif
