/* A model in words, in JSON and as its learning curve. */
#ifndef SHOW_DESCRIPTION_H
#define SHOW_DESCRIPTION_H

#include "cli/deliver.h"

/* The library's description, in `memory`. */
bool model_in_words(const char **words, arena *memory, const uni_model *model);

/* Says how training went, a line for each direction, and what it wants the user to know. */
void say_training(const invocation *call, const uni_model *model);

json_t *model_summary(const uni_model *model);

/* False if the model has none. */
bool learning_curve_chart(chart *plot, const uni_model *model);

#endif
