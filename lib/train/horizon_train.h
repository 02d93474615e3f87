/* Training on the error over many steps, for any scheme. */
#ifndef UNI_TRAIN_HORIZON_TRAIN_H
#define UNI_TRAIN_HORIZON_TRAIN_H

#include "model/model.h"

/* Refines an assembled model of one member on runs (or patterns of several rows), and fills its
 * report. With options->horizon above 1 it minimises the error of free runs of that many steps;
 * otherwise the prediction error, each row being corrected by its measurement, which is what
 * trains moving-average terms. The last tenth of the rows validates. It heeds the options'
 * penalty, iterations, target, time limit and progress. */
uni_status uni_train_over_horizon(uni_model *model, const uni_data *data,
                                  const uni_options *options, uni_team *team);

#endif
