/* Whether a log was taken under feedback. Its inputs then answer the disturbances, and free runs
 * give biased estimates. */
#ifndef UNI_SELECT_CONSTANTS_FEEDBACK_H
#define UNI_SELECT_CONSTANTS_FEEDBACK_H

#include "select/constants/shooting.h"

/* `*input` is the first that the residuals of the fit help to predict, or else their number. */
uni_status uni_find_feedback(const uni_shooting *shooting, size_t *input);

#endif
