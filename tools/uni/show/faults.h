/* What uni_fit() set aside, by the lines of the files and in charts. */
#ifndef SHOW_FAULTS_H
#define SHOW_FAULTS_H

#include "show/prediction.h"

/* A list with the fault, the column, the file and the first and last line of each. */
json_t *faults_summary(const uni_model *model, const recording *log);

/* One run of the log, without the values that were set aside. */
bool run_without_faults(uni_data **cleaned, arena *memory, const uni_model *model,
                        const recording *log, size_t run);

/* Shades, in the chart of a channel, the rows of that run that were set aside. */
void chart_add_faults(chart *plot, arena *memory, const uni_model *model, size_t run,
                      size_t channel, const path *measured);

#endif
