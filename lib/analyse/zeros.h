/* The zeros of a linear system: where its matrix [A - s B; C D] loses rank. */
#ifndef UNI_ANALYSE_ZEROS_H
#define UNI_ANALYSE_ZEROS_H

#include "analyse/poles.h"

/* With one input and one output, those that cancel a pole are left out. */
uni_status uni_linear_zeros(uni_roots *zeros, uni_pool *pool, const uni_linear *system);

#endif
