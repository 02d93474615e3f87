/* The weighted errors of a fit with their slopes, in the order of time. */
#ifndef UNI_SELECT_CONSTANTS_ERRORS_H
#define UNI_SELECT_CONSTANTS_ERRORS_H

#include "base/numbers.h"
#include "select/constants/problem.h"

typedef struct uni_errors {
    size_t outputs, unknowns, capacity;
    size_t fitted_states; /* so many first states were fitted beside the unknowns */
    size_t *counts;       /* of each output */
    size_t *rows;         /* capacity x outputs: where each is in the log */
    double *values;
} uni_errors;

/* The pool is for the caller to check. */
static inline uni_errors uni_errors_make(uni_pool *pool, const uni_constants_problem *problem)
{
    const size_t size = problem->rows * problem->outputs;
    return (uni_errors){problem->outputs,
                        problem->unknown_count,
                        problem->rows,
                        .counts = UNI_TAKE(pool, size_t, problem->outputs),
                        .rows = UNI_TAKE(pool, size_t, size),
                        .values = UNI_TAKE(pool, double, (1 + problem->unknown_count) * size)};
}

/* Column 0 has an output's errors, and column 1 + j their slopes in the coordinate of unknown j. */
static inline double *uni_errors_column(const uni_errors *errors, size_t output, size_t column)
{
    return errors->values + (output * (1 + errors->unknowns) + column) * errors->capacity;
}

/* Writes all of J'J and, unless `gradient` is NULL, J'r. Returns r'r. */
static inline double uni_errors_sum(const uni_errors *errors, double *matrix, double *gradient)
{
    const size_t p = errors->unknowns;
    double cost = 0;
    for (size_t a = 0; a <= p; a++)
        for (size_t b = 0; b <= a; b++) {
            double sum = 0;
            for (size_t k = 0; k < errors->outputs; k++)
                sum += uni_dot(errors->counts[k], uni_errors_column(errors, k, a),
                               uni_errors_column(errors, k, b));
            if (b > 0)
                matrix[(a - 1) * p + b - 1] = matrix[(b - 1) * p + a - 1] = sum;
            else if (a == 0)
                cost = sum;
            else if (gradient)
                gradient[a - 1] = sum;
        }
    return cost;
}

#endif
