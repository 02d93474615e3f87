/* The model as a controller sees it. Inputs are held, and an output is measured just before the
 * input changes, so with z = (x, the last u):
 *
 *     x' = F(t, x, u),    y = H(t, z).
 *
 * One lane serves a single point; a block of lanes linearises a whole horizon at once. */
#ifndef UNI_CONTROL_DYNAMICS_H
#define UNI_CONTROL_DYNAMICS_H

#include "base/numbers.h"
#include "interpreter/frame.h"
#include "model/model.h"

typedef struct uni_dynamics {
    size_t states, inputs, outputs, lanes;
    double dt;
    bool direct; /* the outputs are the first states, so H is never run */
    uni_frame step, output;
    double *seeds; /* the identity, as tangents of (x, u) */
    /* Blocks: entry (i, j) of a Jacobian is row i * (states + inputs) + j. */
    double *step_jacobian, *output_jacobian;
} uni_dynamics;

/* The program that starts a model from its outputs, but with any latent states at rest. */
static inline uni_role uni_resting_start(const uni_model *model)
{
    return uni_model_has_latent_states(model) ? UNI_ROLE_SEED : UNI_ROLE_START;
}

uni_status uni_dynamics_init(uni_dynamics *dynamics, uni_pool *pool, const uni_model *model,
                             size_t points);

/* Linearises F at `count` points, whose x and u are columns a distance of states + inputs apart,
 * one step after another from t. The values are left in step.results. */
uni_status uni_dynamics_linearise_step(uni_dynamics *dynamics, double t, size_t count,
                                       const double *x, const double *u);

/* The same for H, at the columns of z. With direct outputs the Jacobian is constant. */
uni_status uni_dynamics_linearise_output(uni_dynamics *dynamics, double t, size_t count,
                                         const double *z);

/* Where F has no finite slope, as at the edge of its domain, a lane takes its neighbour's Jacobian.
 */
void uni_dynamics_replace_nonfinite(uni_dynamics *dynamics);

/* For one lane: both Jacobians at z. */
static inline uni_status uni_dynamics_linearise(uni_dynamics *dynamics, double t, const double *z)
{
    UNI_TRY(uni_dynamics_linearise_step(dynamics, t, 1, z, z + dynamics->states));
    return uni_dynamics_linearise_output(dynamics, t, 1, z);
}

/* For one lane: x_next = F(t, x, u) + drift and y = H(t, z) + bias. x_next may be x. */
uni_status uni_dynamics_step(uni_dynamics *dynamics, double t, const double *x, const double *u,
                             const double *drift, double *x_next);
uni_status uni_dynamics_output(uni_dynamics *dynamics, double t, const double *z,
                               const double *bias, double *y);

#endif
