/* Minimising the cost of multiple shooting from one start: loosely first, and then ever tighter. */
#ifndef UNI_SELECT_CONSTANTS_MINIMISE_H
#define UNI_SELECT_CONSTANTS_MINIMISE_H

#include "select/constants/noise.h"

/* All leave the shots and their condensing at the point that they end on. */

/* At a tightness of 1, from z and the nodes as they are. `*found` is false if that leads nowhere.
 * It ends early once it is near the point `known`, unless that is NULL. */
uni_status uni_fit_loosely(uni_shooting *self, const double *known, bool *found);

/* Whether z is near that point. */
bool uni_is_near(const uni_shooting *self, const double *known);

/* Goes on to UNI_TIGHT, or as far as the segments can be joined. */
uni_status uni_tighten(uni_shooting *self);

/* Shoots and condenses again, after the point or the cost was set from outside. */
uni_status uni_resume(uni_shooting *self, bool *finite);

/* Fits again until the weights and the tolerance agree with the residuals. */
uni_status uni_polish(uni_noise_model *noise);

/* Whether the segments have joined into free runs that tell something of the log. */
bool uni_follows_log(const uni_shooting *self, double loose_cost);

#endif
