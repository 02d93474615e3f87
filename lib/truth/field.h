/* A system's right-hand side over one step, in the time tau that runs from 0 to 1:
 *
 *     dy/dtau = dt f(t + tau dt, y, u(tau))
 *
 * Integrators then only ever run forward over the same interval, whatever the sign and size of dt
 * and however large t is. */
#ifndef UNI_TRUTH_FIELD_H
#define UNI_TRUTH_FIELD_H

#include "data/system.h"
#include "interpreter/evaluator.h"

/* The latest point at which f failed or was not finite. */
typedef struct uni_rhs_fault {
    bool seen;
    int code;     /* the callback's, if not 0 */
    size_t state; /* otherwise: whose derivative was not finite */
    double t, slope;
    double *point; /* y, then u */
} uni_rhs_fault;

typedef struct uni_field {
    const uni_system *system;
    size_t states;
    double *scales; /* the width of each state's range, or 1 */
    double t, dt;
    const double *u, *u_next; /* the latter is NULL if the input is held */
    uni_rhs_fault fault;
    uni_evaluator evaluator;
    double *input, *perturbed;
} uni_field;

void uni_field_init(uni_field *field, uni_pool *pool, const uni_system *system);

/* False, with the fault recorded, if f fails or is not finite. */
bool uni_field_evaluate(uni_field *field, double tau, const double *y, double *slope);

/* The Jacobian: the system's own, or else by one-sided differences from the slope at y. */
bool uni_field_jacobian(uni_field *field, double tau, const double *y, const double *slope,
                        double *jacobian);

/* The largest entry of a change of state, in scales. */
double uni_field_norm(const uni_field *field, const double *change);

/* Fails with the fault in words. */
uni_status uni_field_explain(const uni_field *field);

/* Writes "theta = 0.5, omega = 1, torque = 0" as the message, for the caller to quote. */
const char *uni_field_name_point(const uni_field *field, const double *y, const double *u);

enum {
    UNI_RHS_STOP = 9 /* GSL_EBADFUNC: no shorter step is to be tried */
};

static inline bool uni_field_is_stopped(const uni_field *field)
{
    return field->fault.seen && field->fault.code == UNI_RHS_STOP;
}

#endif
