/* A free run under inputs that the log did not hold, to see whether a model stays tame between and
 * beyond the data. The inputs are the log's, somewhat larger, and then the same in reverse. */
#ifndef UNI_SELECT_LOGS_STRESS_H
#define UNI_SELECT_LOGS_STRESS_H

#include "select/logs/prepared_log.h"

/* Its outputs are the log's own, which only set the first state and a scale. */
uni_status uni_make_stress_log(uni_data **stressed, const uni_prepared_log *log, size_t warmup);

/* A free run or, with `ahead`, forecasts. `outputs` (outputs x rows), unless NULL, gets them in
 * standard deviations from the means. */
uni_status uni_run_stressed(const uni_model *model, const uni_prepared_log *log,
                            const uni_data *stressed, size_t warmup, size_t ahead, double *outputs,
                            double *mean_square);

#endif
