/* A run from a start under a constant input, by whichever part of the library suits the model. */
#ifndef CLI_INITIAL_VALUE_H
#define CLI_INITIAL_VALUE_H

#include "cli/deliver.h"

typedef struct initial_value_problem {
    size_t steps;
    double dt;
    const double *times; /* steps + 1, as are the columns of `values` and the flags */
    double *start, *input, *values;
    unsigned char *outside;
} initial_value_problem;

/* Whether the options ask for an adaptive or an implicit integrator, and not a model's own steps.
 */
bool initial_value_needs_integrator(const invocation *call);

/* Fills in the values and the flags. */
bool initial_value_solve(const initial_value_problem *run, const invocation *call,
                         const uni_model *model);

/* If the model's equations have `output` lines, adds their values to the solved run, and writes a
 * model that has those outputs after the states. */
bool initial_value_add_outputs(uni_model **shown, initial_value_problem *run, invocation *call,
                               const uni_model *model);

#endif
