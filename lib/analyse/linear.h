/* A linear system x' = A x + B u(t - delay), y = C x + D u(t - delay), as a plain value. */
#ifndef UNI_ANALYSE_LINEAR_H
#define UNI_ANALYSE_LINEAR_H

#include "base/memory.h"

typedef struct uni_linear {
    size_t states, inputs, outputs;
    double dt;      /* 0: x' is the derivative; otherwise the next sample */
    double *matrix; /* [A B; C D] */
    size_t ld;      /* its leading dimension */
    double *delays; /* of each input, in units of time; whole steps if sampled */
} uni_linear;

static inline double *uni_linear_at(const uni_linear *system, size_t row, size_t column)
{
    return system->matrix + column * system->ld + row;
}

static inline double *uni_linear_b(const uni_linear *system)
{
    return uni_linear_at(system, 0, system->states);
}

static inline double *uni_linear_c(const uni_linear *system)
{
    return uni_linear_at(system, system->states, 0);
}

static inline double *uni_linear_d(const uni_linear *system)
{
    return uni_linear_at(system, system->states, system->states);
}

static inline size_t uni_linear_channels(const uni_linear *system)
{
    return system->outputs * system->inputs;
}

void uni_copy_block(size_t rows, size_t columns, const double *from, size_t ldfrom, double *to,
                    size_t ldto);

/* All zero, with the channels and the dt of `like`. */
uni_status uni_linear_init(uni_linear *system, uni_pool *pool, size_t states,
                           const uni_linear *like);

typedef struct uni_indices {
    size_t count;
    const size_t *indices; /* NULL: 0, 1, ... */
} uni_indices;

/* The part between some inputs and outputs, with only the states that lie on a path of nonzero
 * entries from the first to the second. */
uni_status uni_linear_between(uni_linear *part, uni_pool *pool, const uni_linear *whole,
                              uni_indices outputs, uni_indices inputs);

/* Without the states of a sampled system that are zero after one step, or that nothing reads. */
uni_status uni_linear_without_idle_states(uni_linear *kept, uni_pool *pool,
                                          const uni_linear *whole);

/* A copy whose states are scaled so that the rows and columns of A have like norms. */
uni_status uni_linear_balanced(uni_linear *copy, uni_pool *pool, const uni_linear *system);

/* The steps by which a sampled system's delays exceed `kept`, over all inputs. */
size_t uni_linear_excess_delay(const uni_linear *system, const double *kept);

/* The mean of `count` sampled systems, side by side. It has the delays `kept`, and whatever a
 * system's own exceed them by passes through a line of further states. */
uni_status uni_linear_mean(uni_linear *mean, uni_pool *pool, size_t count,
                           const uni_linear *systems, const double *kept);

#endif
