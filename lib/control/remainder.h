/* Known equations have nothing that could adapt, until they are given a remainder. */
#ifndef UNI_CONTROL_REMAINDER_H
#define UNI_CONTROL_REMAINDER_H

#include "model/model.h"

/* Adds to f a linear map of the outputs and inputs, which is zero at first. */
uni_status uni_add_remainder(uni_model *model);

#endif
