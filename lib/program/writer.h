/* Writing a program as one would write the formulas. Sums stay symbolic until a call or a result
 * needs them, so scaling and tableau weights fold into one set of terms. Like a pool, a writer is
 * checked once, at the end. */
#ifndef UNI_PROGRAM_WRITER_H
#define UNI_PROGRAM_WRITER_H

#include "program/program.h"

/* A sum of terms; {0} is zero. */
typedef struct uni_value {
    size_t first_term, term_count;
} uni_value;

typedef struct uni_writer {
    uni_program program;
    uni_pool *program_pool;
    uni_pool pool;
    uni_term *terms;
    uni_instruction *instructions;
    double *constants;
    size_t term_count, term_capacity, instruction_capacity, constant_capacity;
    uni_status status;
} uni_writer;

void uni_writer_begin(uni_writer *writer, uni_pool *program_pool, size_t states, size_t inputs,
                      size_t outputs);
/* Frees the writer, whatever the status. */
uni_status uni_writer_finish(uni_writer *writer, size_t count, const uni_value *results,
                             uni_program *program);

/* The same, where the last instruction has written the results. */
uni_status uni_writer_end(uni_writer *writer, uni_program *program);

/* Zeros that last as long as the writer. NULL only if it has failed. */
uni_value *uni_values(uni_writer *writer, size_t count);
uni_value *uni_registers(uni_writer *writer, size_t first, size_t count);
uni_value uni_register(uni_writer *writer, size_t index);
uni_value uni_constant(uni_writer *writer, double constant);

/* a + weight * b, and a + weight * h * b */
uni_value uni_add(uni_writer *writer, uni_value a, double weight, uni_value b);
uni_value uni_add_step(uni_writer *writer, uni_value a, double weight, uni_value b);

/* A function of as many operands as it takes. */
uni_value uni_operate(uni_writer *writer, uni_function function, const uni_value *operands);

static inline uni_value uni_apply(uni_writer *writer, uni_function function, uni_value a)
{
    return uni_operate(writer, function, (uni_value[UNI_MAX_OPERANDS]){a});
}

static inline uni_value uni_multiply(uni_writer *writer, uni_value a, uni_value b)
{
    return uni_operate(writer, UNI_OP_MULTIPLY, (uni_value[UNI_MAX_OPERANDS]){a, b});
}

static inline uni_value uni_clip(uni_writer *writer, uni_value a, double low, double high)
{
    const uni_value least = uni_constant(writer, low), most = uni_constant(writer, high);
    return uni_operate(writer, UNI_OP_CLIP, (uni_value[]){a, least, most});
}

/* The register or the constant that holds a value, which is computed now if it has to be. */
int32_t uni_operand_of(uni_writer *writer, uni_value value);

/* Emits many operations as one instruction, and returns its first target. */
size_t uni_write_operations(uni_writer *writer, size_t count, const uni_operation *operations);

/* Computes the values now, and replaces them by their registers. */
void uni_settle(uni_writer *writer, size_t count, uni_value *values);

/* Emits an instruction on its arguments, and returns its first target. */
size_t uni_write_call(uni_writer *writer, uni_instruction call, const uni_value *arguments);

/* f = callback(t, y, u), for so many states and inputs. */
void uni_call_back(uni_writer *writer, const uni_callback *callback, size_t states, size_t inputs,
                   uni_value t, const uni_value *y, const uni_value *u, uni_value *f);

/* Writes out a program that has operations alone, on these arguments. */
void uni_write_program(uni_writer *writer, const uni_program *program, uni_value t,
                       const uni_value *x, const uni_value *u, uni_value *results);

/* Whole vectors. Each function emits at most one instruction, and keeps no symbolic terms. */

/* Entry i is r[first + i * stride]. */
typedef struct uni_slice {
    int32_t first, stride;
} uni_slice;

static inline uni_slice uni_slice_from(uni_slice slice, size_t i)
{
    return (uni_slice){(int32_t)(slice.first + (int64_t)i * slice.stride), slice.stride};
}

/* Entry i, repeated. */
static inline uni_slice uni_slice_repeat(uni_slice slice, size_t i)
{
    return (uni_slice){uni_slice_from(slice, i).first, 0};
}

uni_slice uni_slice_of_constant(uni_writer *writer, double constant);
uni_slice uni_slice_of_constants(uni_writer *writer, size_t count, const double *constants);

/* function(a_i), or function(a_i, b_i) and so on, for i < count. */
uni_slice uni_write_elementwise(uni_writer *writer, uni_function function, size_t count,
                                const uni_slice *operands);

static inline uni_slice uni_write_unary(uni_writer *writer, uni_function function, size_t count,
                                        uni_slice a)
{
    return uni_write_elementwise(writer, function, count, (uni_slice[UNI_MAX_OPERANDS]){a});
}

static inline uni_slice uni_write_binary(uni_writer *writer, uni_function function, size_t count,
                                         uni_slice a, uni_slice b)
{
    return uni_write_elementwise(writer, function, count, (uni_slice[UNI_MAX_OPERANDS]){a, b});
}

/* y_i = biases[i * ld] + sum_j weights[i * ld + j] x_j, where x lies `shift` registers further on
 * for each row. With ld = 0 and shift = 1, that is a linear combination of vectors. */
typedef struct uni_weighted_sums {
    size_t rows, columns, ld;
    const double *weights, *biases; /* no biases: NULL */
    uni_slice x;                    /* of registers, in ascending order */
    size_t shift;
} uni_weighted_sums;

/* The rows of all parts, one after another. */
uni_slice uni_write_weighted_sums(uni_writer *writer, size_t count, const uni_weighted_sums *parts);

#endif
