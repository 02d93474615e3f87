/* The optimal control problem of one step. With z = (x, the last u), it minimises
 *
 *     sum (weight (row - reference)^2 / 2 + price u) + (z - centre)' terminal (z - centre) / 2
 *
 * at the last z, within limits. All that has a cost or a limit is a "row" of a stage. Stage k
 * chooses u(k), which takes z(k) to z(k+1), and in order its rows are
 *
 *     the inputs u(k), their moves u(k) - u(k-1), the outputs y(k+1),
 *     and perhaps the outputs again, for their zones, and the states x(k+1).
 *
 * A row that passes a limit by e costs penalty e^2 / 2. The hard limits, on inputs and moves, have
 * so large a penalty that only rounding is left of e. */
#ifndef UNI_CONTROL_CORE_PROBLEM_H
#define UNI_CONTROL_CORE_PROBLEM_H

#include "control/core/dynamics.h"

typedef struct uni_limit {
    double low, high, penalty;
    double scale;  /* the row's usual size: half its trained range */
    size_t stages; /* the first so many have the limit */
} uni_limit;

typedef struct uni_control_problem {
    const uni_dynamics *dynamics;
    size_t horizon, rows;
    double t;
    double *start;              /* z(0) */
    const double *drift, *bias; /* added to each step and to each output */
    const bool *is_disturbance; /* for each input: it is not chosen, and equals its reference */
    uni_limit *limits;          /* for each row */
    double *references;         /* rows x horizon; NaN: the row has no cost there */
    double *weights;        /* of each row: in the first stage, in those between, and in the last */
    const double *prices;   /* of each input */
    const double *terminal; /* or NULL for none */
    const double *centre;
    double unit; /* of cost: the largest of a row that is off by its scale */
    size_t iterations;
    double tolerance; /* on the change of an input, in scales */
    bool real_time;   /* each part of the step has a fixed, small budget */
} uni_control_problem;

static inline size_t uni_first_output_row(const uni_dynamics *dynamics)
{
    return 2 * dynamics->inputs;
}

static inline size_t uni_first_zone_row(const uni_dynamics *dynamics)
{
    return uni_first_output_row(dynamics) + dynamics->outputs;
}

static inline size_t uni_first_state_row(const uni_dynamics *dynamics)
{
    return uni_first_zone_row(dynamics) + dynamics->outputs;
}

static inline size_t uni_most_rows(const uni_dynamics *dynamics)
{
    return uni_first_state_row(dynamics) + dynamics->states;
}

static inline double *uni_stage_weights(const uni_control_problem *problem, size_t k)
{
    return problem->weights + (k == 0 ? 0 : k + 1 < problem->horizon ? 1U : 2U) * problem->rows;
}

/* A row less its reference, if it has one. */
static inline double uni_error_of(const uni_control_problem *problem, const double *values,
                                  size_t cell)
{
    return isnan(problem->references[cell]) ? 0 : values[cell] - problem->references[cell];
}

/* Completes the rows of a stage, or their changes, from its outputs' rows and its next state. */
static inline void uni_repeat_rows(const uni_dynamics *dynamics, size_t rows, const double *x,
                                   double *stage)
{
    const size_t zones = uni_first_zone_row(dynamics), states = uni_first_state_row(dynamics);
    for (size_t row = zones; row < rows; row++)
        stage[row] = row < states ? stage[row - dynamics->outputs] : x[row - states];
}

static inline double uni_within(const uni_limit *limit, double value)
{
    return uni_clamp(value, limit->low, limit->high);
}

/* How far a value lies beyond its limits, with its sign. */
static inline double uni_excess(const uni_limit *limit, double value)
{
    return value - uni_within(limit, value);
}

/* The nearest that input j can come to `wanted` in one step. Its range wins over its rate. */
static inline double uni_clip_input(const uni_control_problem *problem, size_t j, double last,
                                    double wanted)
{
    const uni_limit *move = &problem->limits[problem->dynamics->inputs + j];
    return uni_within(&problem->limits[j], uni_clamp(wanted, last + move->low, last + move->high));
}

#endif
