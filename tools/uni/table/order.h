/* Rows in the order of their time, one for each stamp. Each run has its own time. */
#ifndef TABLE_ORDER_H
#define TABLE_ORDER_H

#include "table/table.h"

/* The row after the last of the run that starts at `first`, among `rows`. */
size_t table_run_end(const table *read, size_t first, size_t rows);

/* Turns the table upside down if these stamps mostly fall. */
void table_put_oldest_first(table *read, const column *stamps);

/* Makes one row of those that share a stamp, and refuses stamps that go back. `dates` is how a
 * message prints them. */
bool table_make_stamps_rise(table *read, const column *stamps, const calendar *dates);

#endif
