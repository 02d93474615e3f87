/* One member of a model at a frozen time and without its dead times, as two functions of z = (x,
 * u): a residual r, which is zero in a steady state, and the outputs y. r is f where that holds at
 * any step, and otherwise the change of x in one step. It serves one thread. */
#ifndef UNI_ANALYSE_MEMBER_H
#define UNI_ANALYSE_MEMBER_H

#include "analyse/linear.h"
#include "interpreter/frame.h"
#include "model/model.h"

enum {
    UNI_MOST_ANALYSED_STATES = 2048
};

typedef struct uni_member {
    const uni_model *model;
    uni_scheme scheme;
    size_t states, inputs, outputs;
    double dt; /* 0 if r is f */
    double t;
    const uni_range *core_ranges;
    double *delays; /* of each input, in units of time */
    double *scales; /* the usual size of each entry of z, and then of y */

    double *values;   /* r, then y */
    double *jacobian; /* theirs: (states + outputs) x (states + inputs) */

    uni_program program, start;
    uni_frame frame;
    double *identity, *tangents;
} uni_member;

/* The member must not move afterwards. */
uni_status uni_member_init(uni_member *member, uni_pool *pool, const uni_model *model, size_t index,
                           double t);

/* Sets x in z from the outputs y, as after a constant past under the inputs in z. */
uni_status uni_member_start(uni_member *member, const double *y, double *z);

/* Sets the values; or those and the Jacobian. They need not be finite. */
uni_status uni_member_evaluate(uni_member *member, const double *z);
uni_status uni_member_differentiate(uni_member *member, const double *z);

bool uni_member_is_finite(const uni_member *member);

/* With its dead times. */
uni_status uni_member_linearise(uni_linear *system, uni_pool *pool, uni_member *member,
                                const double *z);

#endif
