/* The optimal control problem of one step. With z = (x, the last u), it minimises
 *
 *     sum weight (row - reference)^2 / 2 + (z - centre)' terminal (z - centre) / 2 at the last z,
 *
 * within limits. The rows of each stage are its inputs, their moves, its outputs and perhaps its
 * states. A row's scale is its usual size: half its trained range. */
#ifndef UNI_CONTROL_PROBLEM_H
#define UNI_CONTROL_PROBLEM_H

#include "control/qp.h"

typedef struct uni_control_problem {
    size_t horizon, rows;
    double t;
    const double *start;          /* z(0) */
    const double *drift, *bias;   /* added to each step and to each output */
    bool *is_disturbance;         /* for each input: it is not chosen, and equals its reference */
    uni_limit *limits;            /* for each row */
    double *weights, *references; /* rows x horizon */
    const double *terminal, *centre;
    double unit; /* of cost: the largest of a row that is off by its scale */
    size_t iterations;
    double tolerance; /* on the change of an input, in scales */
} uni_control_problem;

/* The nearest that input j can come to `wanted` in one step. Its range wins over its rate. */
static inline double uni_clip_input(const uni_control_problem *problem, size_t inputs, size_t j,
                                    double last, double wanted)
{
    const uni_limit *range = &problem->limits[j], *move = &problem->limits[inputs + j];
    return uni_clamp(uni_clamp(wanted, last + move->low, last + move->high), range->low,
                     range->high);
}

#endif
