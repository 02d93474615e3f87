/* The first-order model with dead time that is nearest to a step response. */
#ifndef UNI_ANALYSE_FIRST_ORDER_H
#define UNI_ANALYSE_FIRST_ORDER_H

#include "analyse/responses.h"

/* Of one among the transient's `channels`. Its own delay is not in the figures. With `may_grow`, an
 * unstable model is tried too. */
void uni_fit_first_order(const uni_transient *transient, size_t channel, size_t channels,
                               uni_asymptote asymptote, bool may_grow,
                               double figures[UNI_FIRST_ORDER_FIGURES]);

#endif
