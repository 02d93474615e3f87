/* A custom approximator: bumps 1 / (1 + s^2), each along a direction of its own, s = w . z + b.
 * A `user` that is not NULL points to a factor that makes its derivatives wrong. */
#ifndef TESTS_SUPPORT_BUMPS_H
#define TESTS_SUPPORT_BUMPS_H

#include "base/numbers.h"

#include <uni/custom.h>

static inline int bumps_measure(uni_custom_shape *shape, void *user)
{
    (void)user;
    shape->features = shape->features ? shape->features : 3;
    shape->parameters = (shape->inputs + 1) * shape->features;
    return 0;
}

static inline void bumps_features(const uni_custom_shape *shape, size_t count, const double *z,
                                  const double *a, double *phi, void *user)
{
    (void)user;
    const size_t n = shape->inputs;
    for (size_t e = 0; e < count * shape->features; e++) {
        const double *w = a + e % shape->features * (n + 1);
        const double s = uni_dot(n, w, z + e / shape->features * n) + w[n];
        phi[e] = 1 / (1 + s * s);
    }
}

static inline void bumps_derivatives(const uni_custom_shape *shape, size_t count, const double *z,
                                     const double *a, const double *phi_bar, double *z_bar,
                                     double *a_bar, void *user)
{
    const size_t n = shape->inputs;
    const double fault = user ? *(const double *)user : 1;
    for (size_t e = 0; e < count * shape->features; e++) {
        const size_t first = e / shape->features * n;
        const double *w = a + e % shape->features * (n + 1);
        const double s = uni_dot(n, w, z + first) + w[n];
        const double s_bar = -2 * s * phi_bar[e] / ((1 + s * s) * (1 + s * s));
        for (size_t i = 0; i < n; i++) {
            z_bar[first + i] += s_bar * w[i];
            a_bar[e * (n + 1) + i] += s_bar * z[first + i];
        }
        a_bar[e * (n + 1) + n] += fault * s_bar;
    }
}

static const uni_custom bumps = {.size = sizeof bumps,
                                 .name = "bumps",
                                 .measure = bumps_measure,
                                 .features = bumps_features,
                                 .derivatives = bumps_derivatives};

#endif
