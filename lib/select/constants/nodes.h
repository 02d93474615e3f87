/* The nodes of multiple shooting before there is a fit: a first guess, and their scales. */
#ifndef UNI_SELECT_CONSTANTS_NODES_H
#define UNI_SELECT_CONSTANTS_NODES_H

#include "base/random.h"
#include "select/constants/shooting.h"

/* A measured state starts at its measurements. Where nothing tells of a hidden one, each `attempt`
 * guesses in another way. Sets `positive` too, and makes the hidden scales unknown. */
uni_status uni_guess_nodes(uni_shooting *self, size_t attempt, uni_random *random);

/* Brings the nodes back to where they may be, from `before` if that is not NULL. */
void uni_restrain_nodes(uni_shooting *self, const double *before);

/* From the latest shots. Returns the largest factor by which a scale has changed. */
double uni_find_scales(uni_shooting *self);

#endif
