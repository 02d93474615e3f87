/* The prediction-error method, or the filter-error method of flight testing: the errors are the
 * innovations of an extended Kalman filter. They are independent of past inputs even under
 * feedback, and stay small where a disturbed or unstable plant leaves every free run behind. */
#ifndef UNI_SELECT_CONSTANTS_FILTER_ERROR_H
#define UNI_SELECT_CONSTANTS_FILTER_ERROR_H

#include "select/constants/shooting.h"

/* Goes on from the shooting's point, and moves its z. Writes the whitened errors, and each output's
 * RMS error. `*found` is false if the filter diverges. */
uni_status uni_fit_prediction_errors(uni_shooting *shooting, uni_errors *errors, double *rmse,
                                     bool *found);

#endif
