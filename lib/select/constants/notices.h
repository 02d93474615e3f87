/* What an estimation found, in words. */
#ifndef UNI_SELECT_CONSTANTS_NOTICES_H
#define UNI_SELECT_CONSTANTS_NOTICES_H

#include "select/constants/estimates.h"

/* The free directions, the bounds, the outliers and any rival fit. */
uni_status uni_write_notices(uni_estimates *estimates, const uni_estimation *estimation);

#endif
