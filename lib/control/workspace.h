/* The workspace of a controller: the user's settings, and the parts that a step goes through: the
 * observer, the steady-state target, the optimal control problem and its planner. */
#ifndef UNI_CONTROL_WORKSPACE_H
#define UNI_CONTROL_WORKSPACE_H

#include "control/planner.h"
#include "control/supervisor.h"
#include "control/target.h"

#include <uni/control.h>

enum {
    UNI_MAX_HORIZON = 10000,
    UNI_ALERT_COUNT = 7
};

/* The settings of one row of a stage: an input, its move, an output or a state. */
typedef struct uni_row_setting {
    double weight;     /* NaN: the default */
    double reference;  /* of an input; NaN: the target's */
    double end_weight; /* of an output */
    double low, high;
    bool limited;   /* by the user */
    double penalty; /* on an excess, beside 1 for a tracking error of the same size */
} uni_row_setting;

/* What an alert is about. */
typedef struct uni_alert_detail {
    size_t channel;
    double value;
} uni_alert_detail;

struct uni_controller {
    uni_pool pool;
    uni_control structure;
    const uni_model *model; /* in adaptive control, the one that the supervisor has in use */
    uni_supervisor supervisor;

    uni_row_setting *settings;
    double *reference;          /* outputs x horizon */
    double *disturbances;       /* horizon x inputs */
    bool has_reference, steady; /* steady: the same all along the horizon */
    double terminal_multiple;
    double spectral_radius; /* of the model at the set-point, in internal model control */

    uni_dynamics point; /* of one lane, shared by the parts below */
    uni_step_response response;
    uni_disturbance_observer estimate;
    uni_target target;
    uni_control_problem problem;
    uni_planner planner;

    double *applied; /* the latest input */
    bool knows_input, has_plan;
    double *measured, *start, *near, *setpoint;
    double *weights; /* of each row, with the defaults filled in */

    unsigned alerts;
    uni_alert_detail details[UNI_ALERT_COUNT];
    char failure[UNI_MESSAGE_SIZE], explanation[UNI_MESSAGE_SIZE];
};
UNI_OWNABLE(uni_controller);

#endif
