/* The plan that the planner's iterations start from, which decides the minimum that they find. */
#ifndef UNI_CONTROL_INITIAL_PLAN_H
#define UNI_CONTROL_INITIAL_PLAN_H

#include "control/planner.h"

/* Leaves in `plan` the cheapest of several guesses, the previous plan among them. If the model
 * cannot be run under any, the plan stays as it was. */
uni_status uni_find_initial_plan(uni_planner *planner);

#endif
