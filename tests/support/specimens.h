/* Untrained models that between them use every feature of every scheme. Each has two outputs in
 * [0.5, 2], two inputs in [-1, 1], the step 0.1 and a small perceptron with random weights. */
#ifndef TESTS_SUPPORT_SPECIMENS_H
#define TESTS_SUPPORT_SPECIMENS_H

#include "model/model.h"

enum {
    SPECIMEN_MEAN,
    SPECIMEN_MEAN_VARIABLE, /* steps of 0.025 to 0.2, time, a season, a linear hold */
    SPECIMEN_RK4,
    SPECIMEN_RK_KNOWN, /* Kutta's third order, a known part, a linear hold */
    SPECIMEN_AB3,
    SPECIMEN_ABM4_LINEAR,
    SPECIMEN_NARMAX, /* lags, errors, dead time, feed-through, transforms, clipping */
    SPECIMEN_LATENT, /* midpoint, three states, dead time, feed-through, clipping */
    SPECIMEN_ENSEMBLE,
    SPECIMEN_COUNT
};

uni_model *make_specimen(int kind);

#endif
