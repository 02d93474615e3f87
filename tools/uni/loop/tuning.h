/* A controller as the options describe it, for a loop or for an export. */
#ifndef LOOP_TUNING_H
#define LOOP_TUNING_H

#include "loop/names.h"

typedef struct tuned {
    uni_model *loaded;
    const uni_model *model; /* that the controller plans with */
    uni_controller *controller;
    size_t outputs, inputs;
    const char **names; /* of those, and then NULL */

    bool *measured;   /* for each output */
    bool selects;     /* --outputs named those, and not the plant's names for all */
    double *setpoint; /* NaN where there is none */
    double *noise;    /* a deviation for each output, or NaN */
    double *prices;   /* of each input, or NaN */
    double *input;    /* before the start; or NULL */
    /* What the user gave, without a name if nothing: for each channel, and for each output. */
    variable *limits, *zones;
} tuned;

void tuned_release(tuned *made);

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration */
#define SCOPED_TUNED(name) __attribute__((cleanup(tuned_release))) tuned name = {0}

/* From the first operand. With `own_params`, --param is for it, and not for a plant. */
bool tuned_create(tuned *made, invocation *call, uni_control structure, bool own_params);

/* A model of known equations whose outputs are their states and then their `output` lines. */
bool model_of_equations(uni_model **model, arena *memory, const equations *known, double dt,
                        size_t substeps);

extern const option_spec aim_options[], tuning_options[];

#endif
