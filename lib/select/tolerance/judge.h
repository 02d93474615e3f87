/* Whether a flow meets its tolerance on states that chose nothing. */
#ifndef UNI_SELECT_TOLERANCE_JUDGE_H
#define UNI_SELECT_TOLERANCE_JUDGE_H

#include "flow/flow.h"
#include "select/tolerance/steps.h"

typedef struct uni_flow_judge {
    const uni_reference *reference;
    uni_true_steps steps;
    size_t paths, horizon;
    uni_true_steps truth; /* along paths from the first of those */
} uni_flow_judge;

/* Errors are in tolerances. */
typedef struct uni_flow_score {
    double rms, worst_thousandth;
    double free_run;      /* the RMS along a path, that three quarters of the paths stay within */
    double fallback_work; /* for each state, in the solver */
} uni_flow_score;

uni_status uni_flow_judge_init(uni_flow_judge *judge, uni_pool *pool,
                               const uni_reference *reference, uni_session *session,
                               uni_true_steps held_out, size_t horizon);

/* `form` is as for uni_flow_create(). */
uni_status uni_judge_flow(const uni_flow_judge *judge, const uni_flow *form, uni_flow_score *score);

#endif
