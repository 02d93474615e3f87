/* What the defaults are made from: the model's step response in the middle of its region. */
#ifndef UNI_CONTROL_SURVEY_H
#define UNI_CONTROL_SURVEY_H

#include "control/dynamics.h"

typedef struct uni_survey {
    double t, *middle; /* a z */
    double *scales;    /* the usual size of each entry of z, and then of each output */
    size_t horizon;    /* that covers the response */
    double filter;     /* the time constant for mismatch, in steps */
    /* outputs x inputs: how far an input's step of one scale moves an output within the horizon,
     * in scales, up to 1. */
    double *authority;
} uni_survey;

uni_status uni_survey_model(uni_survey *survey, uni_pool *pool, const uni_model *model,
                            uni_dynamics *point);

#endif
