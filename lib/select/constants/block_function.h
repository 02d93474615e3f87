/* f or the outputs, with their slopes, on a block of lanes (kernel/isa.h). The arguments are
 * written and the results read where the interpreter has them. */
#ifndef UNI_SELECT_CONSTANTS_BLOCK_FUNCTION_H
#define UNI_SELECT_CONSTANTS_BLOCK_FUNCTION_H

#include "interpreter/evaluator.h"

/* The slope of a result in an argument: a state or, after those, an input. */
typedef struct uni_block_slope {
    size_t result, argument;
    const double *values;
} uni_block_slope;

typedef struct uni_block_function {
    size_t lanes, result_count;
    double *time, *state, *input;
    const double **results;
    size_t slope_count;
    uni_block_slope *slopes; /* by rising argument */

    const uni_program *program; /* NULL: the evaluator finds the slopes */
    double *registers;
    uni_evaluator evaluator;
    double *values;
} uni_block_function;

/* The callback must outlive it. `magnitudes` are those of uni_evaluator. */
uni_status uni_block_function_init(uni_block_function *function, uni_pool *pool,
                                   const uni_callback *callback, size_t lanes,
                                   const double *magnitudes);

/* Fails only if a C function does. */
uni_status uni_block_function_run(uni_block_function *function);

#endif
