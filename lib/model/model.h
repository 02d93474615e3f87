/* A model: one scheme, or an ensemble whose states are stacked and whose outputs are averaged. */
#ifndef UNI_MODEL_MODEL_H
#define UNI_MODEL_MODEL_H

#include "model/report.h"
#include "scheme/scheme.h"

#include <uni/model.h>

enum {
    UNI_INTERVAL_LEVELS = 6
};

/* What calibration found; all zero before it. Arrays are from the model's pool. Sizes of errors are
 * those of the outputs as the first member transforms them. */
typedef struct uni_uncertainty {
    double *noise;            /* for each output, as a share of the half-width of its range */
    double drift, free_drift; /* process over measurement noise: for tracking, and for a warm-up */
    size_t octaves;           /* of the horizon: 1, 2, 3 to 4, 5 to 8, ... steps */
    double *widths; /* UNI_INTERVAL_LEVELS x octaves x outputs: quantiles of the errors' size */
} uni_uncertainty;

struct uni_model {
    uni_pool pool;

    /* What the model file holds. */
    uni_signals signals; /* their ranges are the trained region */
    double dt;           /* negative in a backward model */
    uni_range steps;     /* of |h|, where the step is an input */
    size_t member_count;
    uni_scheme *members; /* they own their approximators */
    uni_model *backward;
    uni_model *representative; /* one model that stands for the ensemble; or NULL */
    const char *why_forward_only;
    uni_report report;
    uni_uncertainty uncertainty;

    /* Derived by uni_model_assemble(). */
    uni_pool program_pool;
    size_t states, parameter_count;
    uni_range *state_ranges; /* the region: x, then u, then t; infinite where none applies */
    bool outputs_lead_state; /* y is the first entries of x */
    uni_program programs[UNI_ROLE_COUNT];
};
UNI_OWNABLE(uni_model);

/* A model without members, with a copy of the signals. */
uni_status uni_model_create(uni_model **model, const uni_signals *signals, double dt);

/* Appends a copy of the scheme and of its approximators. */
uni_status uni_model_add_member(uni_model *model, const uni_scheme *scheme);

/* Gives the model the calibration of another with the same outputs and transforms. */
uni_status uni_model_copy_uncertainty(uni_model *model, const uni_model *source);

/* Checks the members and writes the programs. Call it after any change but to parameter values;
 * frames of the earlier programs end with it. */
uni_status uni_model_assemble(uni_model *model);

/* All members' parameters as one vector, in the order of the programs' parameter offsets. */
void uni_model_gather_parameters(const uni_model *model, double *parameters);
void uni_model_get_frozen(const uni_model *model, bool *frozen);
void uni_model_scatter_parameters(uni_model *model, const double *parameters);

/* Its flow, if that alone takes the model's outputs and inputs to the next outputs; or NULL. */
static inline const uni_flow *uni_model_plain_flow(const uni_model *model)
{
    return model->members->order == 0 && !model->members->sources ? model->members->flow : NULL;
}

/* Whether the state and input lie in the trained region. */
static inline bool uni_model_covers(const uni_model *model, double t, const double *x,
                                    const double *u)
{
    if (uni_model_plain_flow(model))
        return uni_flow_covers(model->members->flow, t, x, u);
    const uni_range *range = model->state_ranges;
    bool inside = true;
    for (size_t i = 0; i < model->states; i++)
        inside &= uni_range_holds(*range++, x[i]);
    for (size_t i = 0; i < model->signals.inputs; i++)
        inside &= uni_range_holds(*range++, u[i]);
    return inside && uni_range_holds(*range, t);
}

static inline bool uni_model_has_latent_states(const uni_model *model)
{
    bool any = false;
    for (size_t i = 0; i < model->member_count; i++)
        any |= model->members[i].order > 0;
    return any;
}

/* The next of the models that one file holds: none has both a backward half and a representative.
 */
static inline uni_model *uni_model_next_part(const uni_model *model)
{
    return model->backward ? model->backward : model->representative;
}

/* The longest of any member and input, in steps. */
size_t uni_model_dead_time(const uni_model *model);

/* Refuses, with the remedy, a member whose f holds only where it was trained. */
uni_status uni_check_true_field(const uni_model *model, const uni_scheme *member);

/* How an advance by dt is taken: `count` steps of `h`, by this model or by its backward one. */
typedef struct uni_step_plan {
    const uni_model *model;
    double h;
    size_t count;
} uni_step_plan;

UNI_COMPANION_API uni_status uni_model_plan_steps(const uni_model *model, double dt,
                                                  uni_step_plan *plan);

/* The same from one stamp of a log to the next, forgiving the rounding of printed stamps.
 * A gap is crossed in steps of the trained length. */
uni_status uni_model_plan_steps_between(const uni_model *model, double from, double to,
                                        uni_step_plan *plan);

#endif
