/* Where a controller's arrays lie in the two blocks of memory that its owner supplies. */
#ifndef UNI_CONTROL_CORE_LAYOUT_H
#define UNI_CONTROL_CORE_LAYOUT_H

#include "control/core/state.h"

/* The counts are of what has been taken. Without blocks, it only counts. */
typedef struct uni_arena {
    double *numbers;
    unsigned char *bytes;
    size_t alignment; /* of each array of numbers, in numbers */
    size_t number_count, byte_count;
} uni_arena;

/* What the owner supplies beside the arena. */
typedef struct uni_mpc_host {
    const uni_dynamics *dynamics;
    const uni_tuning *tuning;
    uni_limit *limits; /* room for each row's; they need not last from one step to the next */
    void (*sweep)(uni_riccati *problem);
    const double *(*filter)(const uni_disturbance_observer *estimate, double t, const double *y,
                            const double *applied);
} uni_mpc_host;

/* Sets all pointers, and nothing else, so a controller may be moved along with its arena. */
UNI_CORE void uni_mpc_lay_out(uni_mpc *mpc, const uni_mpc_host *host, uni_arena *arena);

/* The same for an estimate by itself. */
UNI_CORE void uni_disturbance_observer_lay_out(uni_disturbance_observer *estimate,
                                               const uni_dynamics *dynamics, uni_arena *arena);

#endif
