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

typedef struct uni_block_input {
    bool constant; /* it changes only before UNI_RUN_CONSTANTS */
    bool sloped;   /* the slopes in it are wanted */
} uni_block_input;

/* The parts of a function, of which each needs those before it. */
typedef enum uni_block_part {
    UNI_RUN_CONSTANTS,
    UNI_RUN_VALUES,
    UNI_RUN_SLOPES,
    UNI_BLOCK_PARTS
} uni_block_part;

typedef struct uni_block_function {
    size_t lanes, result_count;
    double *time, *state, *input;
    const double **results;
    size_t slope_count;
    uni_block_slope *slopes; /* by rising argument */

    double *registers; /* NULL: the evaluator finds the slopes */
    uni_instruction runs[UNI_BLOCK_PARTS];
    uni_evaluator evaluator;
    double *values;
} uni_block_function;

/* The callback must outlive it. `magnitudes` are those of uni_evaluator. */
uni_status uni_block_function_init(uni_block_function *function, uni_pool *pool,
                                   const uni_callback *callback, size_t lanes,
                                   const uni_block_input *inputs, const double *magnitudes);

/* The slopes come with the values. Fails only if a C function does. */
uni_status uni_block_function_run(uni_block_function *function, uni_block_part part);

#endif
