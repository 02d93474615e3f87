#ifndef UNI_SELECT_LOGS_CALIBRATION_H
#define UNI_SELECT_LOGS_CALIBRATION_H

#include "select/logs/search.h"

/* A model whose uncertainty is that of the mean of these entries: from each fold's candidates on
 * that fold's rows, pooled. Call it before they are trained on all rows. */
uni_status uni_calibrate_entries(uni_model **calibrated, const uni_selection *search, size_t count,
                                 uni_entry *const *entries);

#endif
