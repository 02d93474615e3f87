#ifndef UNI_DATA_RESAMPLE_H
#define UNI_DATA_RESAMPLE_H

#include "data/data.h"

/* The runs on a grid of step dt, from the first stamp of each. An input is its mean over the step,
 * as it was held between the stamps. An output is interpolated at the row nearest to each stamp,
 * and is missing elsewhere. A gap of more than `longest` steps ends a run. */
uni_status uni_data_resample(uni_data **even, const uni_data *data, double dt, size_t longest);

#endif
