/* The plans that the planner's iterations start from, which decide the minimum that they find.
 *
 * The usual start is the previous plan. A loop that stalls short of a set-point which it could hold
 * may be in a local minimum, as a pendulum is that its motor cannot lift at once. The horizon is
 * then lengthened, and each of the next steps tries one more start. */
#ifndef UNI_CONTROL_CORE_SEARCH_H
#define UNI_CONTROL_CORE_SEARCH_H

#include "control/core/state.h"

typedef enum uni_outcome {
    UNI_PLANNED,
    UNI_NO_FINITE_PATH, /* under any start; the plan is as it was */
    UNI_NO_FINITE_SLOPE,
    UNI_NO_ESTIMATE
} uni_outcome;

/* Plans for the problem that has been formulated. */
UNI_CORE uni_outcome uni_mpc_plan(uni_mpc *mpc);

/* After that: judges the loop's progress, and sets the horizon of the next step. */
UNI_CORE void uni_mpc_watch_progress(uni_mpc *mpc);

#endif
