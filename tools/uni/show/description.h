/* A model in words, in JSON and as its learning curve. */
#ifndef SHOW_DESCRIPTION_H
#define SHOW_DESCRIPTION_H

#include "cli/deliver.h"

/* An output or an input, with its trained range. */
typedef struct channel {
    const char *name;
    double low, high;
} channel;

/* The inputs are counted after the outputs. */
channel channel_of(const uni_model *model, size_t index);

/* Such as "0.1" or "1 month". */
const char *step_in_words(arena *memory, double dt, uni_clock clock);

/* The structure, the step and the trained region, a line each. */
bool model_in_words(const char **words, arena *memory, const uni_model *model);

/* Says how training went, a line for each direction, and what it wants the user to know. */
void say_training(const invocation *call, const uni_model *model);

json_t *model_summary(const uni_model *model);

/* False if the model has none. */
bool learning_curve_chart(chart *plot, const uni_model *model);

#endif
