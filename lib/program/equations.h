/* Compiled equations y' = f(t, y, u), as a plain value. */
#ifndef UNI_PROGRAM_EQUATIONS_H
#define UNI_PROGRAM_EQUATIONS_H

#include "program/program.h"

/* A `param` of an equation file. */
typedef struct uni_named_constant {
    const char *name;
    double value;
    bool overridden; /* its value is not the one in the text */
} uni_named_constant;

/* Of the Jacobian [df/dy df/du]. */
typedef struct uni_nonzero {
    size_t row, column;
} uni_nonzero;

/* Both programs have operations alone, and read t, x and u. */
typedef struct uni_equations {
    const char *text; /* without its comments */
    size_t constant_count;
    const uni_named_constant *constants;
    uni_program value;    /* f */
    uni_program jacobian; /* f, then each entry; without results if it would be too long */
    size_t entry_count;
    const uni_nonzero *entries; /* those that are not zero everywhere, column by column */

    /* The `output` lines, with their values in the place of f; or NULL. */
    const struct uni_equations *outputs;
    const char *const *output_names;

    /* Above, delay(u, time) is u as it is now. These equations, if there is any delay, take each as
     * a further input, and they alone have the fields below. */
    const struct uni_equations *delayed;
    size_t delay_count;
    const size_t *delayed_inputs;
    uni_program delay_times; /* it reads only inputs that are params */
} uni_equations;

static inline size_t uni_equations_output_count(const uni_equations *equations)
{
    return equations && equations->outputs ? equations->outputs->value.result_count : 0;
}

/* The time of a delay, given the inputs; those that are no params are not read. `registers` has
 * room for those of `delay_times`, and for its constants. */
double uni_delay_time(const uni_equations *delayed, size_t delay, const double *inputs,
                      double *registers);

static inline bool uni_equations_have_jacobian(const uni_equations *equations)
{
    return equations && equations->jacobian.result_count > 0;
}

/* Whether both are there, and were read from one text with the same constants. */
bool uni_equations_are_same(const uni_equations *one, const uni_equations *other);

/* A copy that lives in the pool. NULL stays NULL. */
const uni_equations *uni_equations_copy(uni_pool *pool, const uni_equations *source);

#endif
