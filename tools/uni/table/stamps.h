/* The time column of a table. */
#ifndef TABLE_STAMPS_H
#define TABLE_STAMPS_H

#include "table/table.h"

/* A column, or for "date,time" the first of two, to which the second is added. */
bool table_find_time(column **found, table *read, const char *name);

/* Finds a time column and turns its dates into stamps, which rise within each run. That may move
 * and merge rows. Unless `clock_is_set`, the clock of `dates` is chosen to suit them. */
bool table_stamps(column **stamps, calendar *dates, bool clock_is_set, table *read,
                  const char *time);

/* The name of the first column of dates or times, or of one called t, time or the like; or NULL. */
const char *table_guess_time(const table *read);

/* That column's usual step, in days or months where dates count those. 0 if there is no such
 * column, or if it does not nearly always rise. */
double table_usual_step(const table *read);

#endif
