/* Long tables, which have a row for each time, tag and value. */
#ifndef TABLE_WIDEN_H
#define TABLE_WIDEN_H

#include "table/table.h"

/* If wanted names are tags rather than columns, adds a column for each and leaves a row for each
 * time at which one of them has a value. The rows must be as they were read. */
bool table_widen(table *read, const table_options *options);

#endif
