/* Estimated constants, as a table and in JSON. */
#ifndef SHOW_ESTIMATES_H
#define SHOW_ESTIMATES_H

#include "cli/deliver.h"

#include <uni/constants.h>

/* The table of constants; and what follows it. */
void say_constants(const invocation *call, const uni_estimates *estimates);
void say_fit(const invocation *call, const uni_estimates *estimates, const uni_model *model);

/* The model's summary, with the estimates. */
json_t *estimates_summary(const uni_estimates *estimates, const uni_model *model);

#endif
