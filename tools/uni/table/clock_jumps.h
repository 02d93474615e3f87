/* Jumps in the stamps that the clock made, while time went on evenly. */
#ifndef TABLE_CLOCK_JUMPS_H
#define TABLE_CLOCK_JUMPS_H

#include "table/table.h"

/* Takes midnight out of times of day, a counter's overflow out of numbers, and summer time out of
 * local dates, in the rows from `first` to before `end`. Dates are still in seconds. */
void undo_clock_jumps(table *read, column *stamps, size_t first, size_t end);

#endif
