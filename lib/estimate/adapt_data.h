#ifndef UNI_ESTIMATE_ADAPT_DATA_H
#define UNI_ESTIMATE_ADAPT_DATA_H

#include "model/model.h"

/* The data as the model works on it; NULL if that changes nothing. Angles are unwrapped. And if the
 * model was fitted to uneven stamps on a grid, uneven stamps are put on that grid again. */
uni_status uni_adapt_data(uni_data **adapted, bool *resampled, const uni_model *model,
                          const uni_data *data);

#endif
