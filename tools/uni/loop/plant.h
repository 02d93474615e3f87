/* What a loop controls: the true system of an equation file, or a model. */
#ifndef LOOP_PLANT_H
#define LOOP_PLANT_H

#include "loop/tuning.h"

typedef struct plant {
    /* What it shows: the states of equations and their `output` lines, or a model's outputs. */
    size_t signal_count, input_count;
    const char **signals;
    variable *inputs;

    equations known;  /* or all zero */
    uni_plant *truth; /* or NULL: the model is stepped */
    uni_model *owned;
    const uni_model *model;
    uni_stepper *stepper;
    double dt, *x;
} plant;

void plant_release(plant *opened);

/* That of --plant, or else the first operand. */
bool plant_open(plant *opened, invocation *call, const tuned *control);

/* Puts it at --from, where it has been under the inputs u, and writes its signals. */
bool plant_start(plant *opened, invocation *call, const double *u, double *signals);

/* Holds u for a step from t, and writes the signals at its end. */
uni_status plant_step(plant *opened, double t, const double *u, double *signals);

#endif
