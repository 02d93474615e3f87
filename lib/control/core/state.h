/* A predictive controller: its tuning, and the parts that a step goes through, which are the
 * observer, the steady-state target, the optimal control problem and its planner. */
#ifndef UNI_CONTROL_CORE_STATE_H
#define UNI_CONTROL_CORE_STATE_H

#include "control/core/disturbance_observer.h"
#include "control/core/planner.h"
#include "control/core/target.h"

/* The settings of one row of a stage. */
typedef struct uni_row_setting {
    double weight;     /* NaN: the default */
    double reference;  /* of an input; NaN: the target's */
    double price;      /* of an input */
    double end_weight; /* of an output */
    double low, high;
    bool limited;    /* by the user */
    bool unmeasured; /* an output that no sensor gives */
} uni_row_setting;

/* A step only reads it. */
typedef struct uni_tuning {
    size_t horizon;
    size_t longest_horizon; /* to which the search for a better plan may lengthen it */
    size_t rows;            /* that have settings */
    size_t bounds;          /* the most of their limits that may be finite */
    size_t iterations;
    double tolerance, terminal_multiple;
    bool has_latent_states;
    const uni_row_setting *settings;
    const bool *is_disturbance; /* for each input */
    const double *region;       /* the trained range of each output: low, high; infinite if none */
    uni_step_response response;
} uni_tuning;

/* The bits of alerts, by their number. */
enum uni_alert_kind {
    UNI_BAD_MEASUREMENT,
    UNI_SETPOINT_OUTSIDE,
    UNI_UNREACHABLE,
    UNI_STATE_OUTSIDE,
    UNI_LIMIT_BROKEN,
    UNI_UNCONVERGED,
    UNI_STEP_FAILED,
    UNI_STALLED,
    UNI_ALERT_KINDS
};

/* What an alert is about. */
typedef struct uni_alert_detail {
    size_t channel;
    double value;
} uni_alert_detail;

/* The search for a better minimum, over many steps. */
typedef struct uni_plan_search {
    double mark;   /* the plan's cost when it last changed notably */
    size_t waited; /* the steps since then */
    size_t tried;  /* the starts that have been tried since the plan stalled */
    bool active, exhausted;
} uni_plan_search;

typedef struct uni_mpc {
    const uni_tuning *tuning;
    uni_disturbance_observer estimate;
    uni_target target;
    uni_control_problem problem;
    uni_planner planner;
    uni_plan_search search;
    double effort; /* a further weight on the inputs, in scales, while the horizon is lengthened */

    double *reference;    /* outputs x horizon */
    double *disturbances; /* horizon x inputs */
    bool steady;          /* the reference is the same all along the horizon */
    double *applied;      /* the latest input */
    bool knows_input, has_plan;

    double *measured, *near, *setpoint, *prices;
    double *weights; /* of each row, with the defaults filled in */

    unsigned alerts;
    uni_alert_detail details[UNI_ALERT_KINDS];
} uni_mpc;

#endif
