/* Outputs that are wrapped angles. */
#ifndef UNI_DATA_ANGLES_H
#define UNI_DATA_ANGLES_H

#include "data/data.h"

/* Adds whole turns to one output, so that no step is longer than half a turn, and each run starts
 * within half a turn of `middle`. */
void uni_unwrap(uni_data *data, size_t output, double turn, double middle);

/* A copy of the data with the angles of these signals unwrapped; NULL if they have none. */
uni_status uni_data_unwrapped(uni_data **copy, const uni_data *data, const uni_signals *signals);

/* What to add to an unwrapped value of the output, to bring it into its circle; 0 if it has none.
 */
double uni_wrapping(const uni_signals *signals, size_t output, double value);

#endif
