/* One linear system of low order for the mean of an ensemble, whose members each have their own
 * estimate of every pole. */
#ifndef UNI_ANALYSE_MERGE_H
#define UNI_ANALYSE_MERGE_H

#include "analyse/linear.h"

/* `scales` are the usual sizes of the inputs, and then of the outputs. */
uni_status uni_linear_merge(uni_linear *merged, uni_pool *pool, size_t count,
                            const uni_linear *members, const double *scales);

#endif
