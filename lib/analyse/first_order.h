/* The first-order model with dead time that is nearest to a step response. */
#ifndef UNI_ANALYSE_FIRST_ORDER_H
#define UNI_ANALYSE_FIRST_ORDER_H

#include "analyse/responses.h"

/* Of one among the transient's `channels`. Its own delay is not in the figures. If it `grows`, so
 * does the model. With `free_gain`, K is fitted too, and is not the static gain. */
void uni_fit_first_order(const uni_transient *transient, size_t channel, size_t channels,
                         uni_asymptote asymptote, bool grows, bool free_gain,
                         double figures[UNI_FIRST_ORDER_FIGURES]);

#endif
