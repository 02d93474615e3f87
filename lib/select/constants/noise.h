/* The weights of the measured values, from the residuals of a fit. */
#ifndef UNI_SELECT_CONSTANTS_NOISE_H
#define UNI_SELECT_CONSTANTS_NOISE_H

#include "select/constants/outliers.h"
#include "select/constants/shooting.h"

typedef struct uni_noise_model {
    uni_shooting *shooting;
    uni_row_values series;
    double *residuals;  /* room for an output's */
    bool *proportional; /* of each output: its noise is taken to grow with its size */
} uni_noise_model;

/* The pool is for the caller to check. */
uni_noise_model uni_noise_model_make(uni_pool *pool, uni_shooting *shooting);

/* Marks the outliers anew, and weighs each value by its noise. False if that changes little. */
bool uni_reweigh(uni_noise_model *self);

/* Sets `proportional` where the residuals call for it. False if they do nowhere. */
bool uni_find_proportional_noise(uni_noise_model *self);

/* -2 log likelihood for each value in use, but for a constant. */
double uni_deviance(const uni_noise_model *self);

/* Whether the weighted residuals are no more than white noise. */
bool uni_residuals_are_white(const uni_noise_model *self);

#endif
