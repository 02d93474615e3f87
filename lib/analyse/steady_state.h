/* Finding z = (x, u) at which a member's residual is zero. Each call starts from z, and sets
 * `found`; z then holds the answer, and the member its values. Otherwise z is wherever the search
 * ended. */
#ifndef UNI_ANALYSE_STEADY_STATE_H
#define UNI_ANALYSE_STEADY_STATE_H

#include "analyse/member.h"

typedef enum uni_settling {
    UNI_SETTLE_NEAREST, /* as Newton's method would, also on a saddle */
    UNI_SETTLE_FORWARD, /* as time would: away from a saddle */
    UNI_SETTLE_DRIFTING /* the nearest, but states on which no other depends stay as they are */
} uni_settling;

/* Under the inputs in z. Sums that the member conserves keep their values. */
uni_status uni_settle_member(uni_member *member, uni_settling how, double *z, bool *found);

/* Also moves the inputs that are `movable`, by as little as it can, and makes the outputs meet
 * those `targets` that are not NaN. */
uni_status uni_trim_member(uni_member *member, const bool *movable, const double *targets,
                           double *z, bool *found);

#endif
