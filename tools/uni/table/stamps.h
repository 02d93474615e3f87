/* The time column of a table. */
#ifndef TABLE_STAMPS_H
#define TABLE_STAMPS_H

#include "table/table.h"

/* Finds a time column and turns its dates into stamps. Unless `clock_is_set`, the clock of `dates`
 * is chosen to suit them. */
bool table_stamps(column **stamps, calendar *dates, bool clock_is_set, table *read,
                  const char *time);

/* Refuses a stamp that is repeated or goes back, in the rows from `first` to before `end`. */
bool table_check_order(table *read, const column *stamps, size_t first, size_t end,
                       const calendar *dates);

#endif
