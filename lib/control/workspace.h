/* The workspace of a controller: the core, and all that the library supplies to it. */
#ifndef UNI_CONTROL_WORKSPACE_H
#define UNI_CONTROL_WORKSPACE_H

#include "control/core/mpc.h"
#include "control/supervisor.h"

#include <uni/control.h>

enum {
    UNI_MAX_HORIZON = 10000
};

struct uni_controller {
    uni_pool pool;
    uni_control structure;
    const uni_model *model; /* in adaptive control, the one that the supervisor has in use */
    uni_supervisor supervisor;
    uni_loop_model loop_model;

    uni_tuning tuning;
    uni_row_setting *settings; /* the tuning's, to be written */
    bool *is_disturbance;
    bool has_aim; /* a reference, a zone or a price */

    /* In internal model control: of the model at the set-point, and room to find it. */
    double spectral_radius, *powers;

    uni_mpc mpc;
    char failure[UNI_MESSAGE_SIZE], explanation[UNI_MESSAGE_SIZE];
};

UNI_OWNABLE(uni_controller);

#endif
