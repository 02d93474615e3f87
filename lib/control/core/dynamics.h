/* The model as a controller sees it. Inputs are held, and an output is measured just before the
 * input changes, so with z = (x, the last u):
 *
 *     x' = F(t, x, u),    y = H(t, z).
 *
 * The owner supplies F, H and their Jacobians. Where the model fails, it gives NaN. */
#ifndef UNI_CONTROL_CORE_DYNAMICS_H
#define UNI_CONTROL_CORE_DYNAMICS_H

#include "estimate/core/kalman.h"

typedef struct uni_dynamics {
    size_t states, inputs, outputs;
    double dt;
    bool direct;         /* the outputs are the first states, so H is never run */
    const double *turns; /* of each output that is measured as a wrapped angle; else 0 */

    /* F computes only the first states. Lags, dead times and the last inputs follow them in z, and
     * z'(i) is a copy of entry sources[i] of (x, u), or a constant if there is no such entry. */
    size_t computed;
    const size_t *sources;

    /* A Jacobian has a row for each computed state, or for each output. Rows are this far apart,
     * and are zero past the entries of (x, u). */
    size_t width;

    void *context;
    void (*step)(void *context, double t, const double *x, const double *u, double *x_next);
    void (*output)(void *context, double t, const double *z, double *y);
    /* At `count` points, one step after another from t, whose x and u lie in successive z. */
    void (*linearise_step)(void *context, double t, size_t count, const double *x, const double *u,
                           double *jacobians);
    void (*linearise_output)(void *context, double t, size_t count, const double *z,
                             double *jacobians);
} uni_dynamics;

/* Of z. */
static inline size_t uni_size_of(const uni_dynamics *dynamics)
{
    return dynamics->states + dynamics->inputs;
}

/* x_next = F(t, x, u) + drift, which may be NULL. x_next may be x. */
static inline void uni_dynamics_step(const uni_dynamics *dynamics, double t, const double *x,
                                     const double *u, const double *drift, double *x_next)
{
    dynamics->step(dynamics->context, t, x, u, x_next);
    for (size_t i = 0; drift && i < dynamics->states; i++)
        x_next[i] += drift[i];
}

/* y = H(t, z) + bias, which may be NULL. */
static inline void uni_dynamics_output(const uni_dynamics *dynamics, double t, const double *z,
                                       const double *bias, double *y)
{
    if (!dynamics->direct)
        dynamics->output(dynamics->context, t, z, y);
    const double *values = dynamics->direct ? z : y;
    for (size_t i = 0; i < dynamics->outputs; i++)
        y[i] = values[i] + (bias ? bias[i] : 0);
}

/* The Jacobians of one point lie together: that of F, and then that of H unless it is direct. */
static inline size_t uni_jacobian_rows(const uni_dynamics *dynamics)
{
    return dynamics->computed + (dynamics->direct ? 0 : dynamics->outputs);
}

static inline void uni_dynamics_linearise(const uni_dynamics *dynamics, double t, const double *z,
                                          double *jacobians)
{
    dynamics->linearise_step(dynamics->context, t, 1, z, z + dynamics->states, jacobians);
    if (!dynamics->direct)
        dynamics->linearise_output(dynamics->context, t, 1, z,
                                   jacobians + dynamics->computed * dynamics->width);
}

/* From those: dF(i) / dz(j), and dH(i) / dz(j). */
static inline double uni_step_slope(const uni_dynamics *dynamics, const double *jacobians, size_t i,
                                    size_t j)
{
    return i < dynamics->computed ? jacobians[i * dynamics->width + j]
                                  : (double)(dynamics->sources[i] == j);
}

static inline double uni_output_slope(const uni_dynamics *dynamics, const double *jacobians,
                                      size_t i, size_t j)
{
    return dynamics->direct ? (double)(i == j)
                            : jacobians[(dynamics->computed + i) * dynamics->width + j];
}

#endif
