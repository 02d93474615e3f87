/* A model as every exporter sees it: programs, and the subroutines that they call. */
#ifndef UNI_EXPORT_EXPORTED_MODEL_H
#define UNI_EXPORT_EXPORTED_MODEL_H

#include "export/registers.h"
#include "flow/solver/substep.h"
#include "model/model.h"
#include "program/equations.h"

#include <uni/control.h>
#include <uni/observer.h>

/* An approximator or equations, as a program without calls. */
typedef struct uni_subroutine {
    const uni_approximator *approximator; /* one of these two is NULL */
    const uni_equations *equations;
    uni_program program;
} uni_subroutine;

typedef struct uni_exported_model {
    uni_pool pool;
    const uni_model *model; /* the backward one, if that takes the step */
    uni_model *copy;        /* or NULL: `model`, if that had to be given latent gains */
    double dt;
    const char *name; /* a C identifier, from the name of the file */
    size_t subroutine_count;
    uni_subroutine *subroutines;
    const char *known_part;     /* its name, if there is one that is the user's C function */
    const uni_flow *flow;       /* if the model has a tolerance */
    const uni_substep *substep; /* of its solver */

    /* Of C alone. */
    uni_observer *observer;           /* of `model`, for its tables; or NULL */
    const uni_controller *controller; /* or NULL */
    bool single;
} uni_exported_model;

uni_status uni_exported_model_init(uni_exported_model *exported, const uni_model *model, double dt,
                                   const char *path);
void uni_exported_model_free(uni_exported_model *exported);
/* Adds the observer of a model with latent states, unless it runs backward or calls a C function.
 */
uni_status uni_exported_model_add_observer(uni_exported_model *exported);

/* In place of uni_exported_model_init(): a controller, with its model and its observer. */
uni_status uni_exported_controller_init(uni_exported_model *exported,
                                        const uni_controller *controller, const char *path);

/* Whether any of its programs or its equations depends on t. */
bool uni_exported_model_reads_time(const uni_exported_model *exported);

#define UNI_SCOPED_EXPORTED_MODEL(name)                                                            \
    __attribute__((cleanup(uni_exported_model_free))) uni_exported_model name = {0}

/* For formats that have no place for the user's own code. */
uni_status uni_exported_model_refuse_known_part(const uni_exported_model *exported);

/* The number of the subroutine that is called; their count for the user's C function. */
size_t uni_subroutine_number(const uni_exported_model *exported, const uni_instruction *call);

/* A channel's name as valid UTF-8 without control characters; "" if memory has run out. */
const char *uni_exported_model_label(uni_exported_model *exported, const char *name);

/* Whether the model takes uneven steps only within its range of them. */
bool uni_exported_model_has_step_range(const uni_exported_model *exported);

typedef struct uni_calendar_unit {
    const char *symbol, *meaning;
    double seconds; /* for months, their mean */
} uni_calendar_unit;

/* What the model's time counts; NULL if that is the user's own unit. */
const uni_calendar_unit *uni_calendar_unit_of(const uni_model *model);

#endif
