#include "program/equations.h"

static void copy_arrays(uni_pool *pool, uni_program *program)
{
    uni_instruction *instructions =
        UNI_COPY(pool, uni_instruction, program->instructions, program->instruction_count);
    for (size_t i = 0; instructions && i < program->instruction_count; i++)
        instructions[i].operations =
            UNI_COPY(pool, uni_operation, instructions[i].operations, instructions[i].target_count);
    program->instructions = instructions;
    program->constants = UNI_COPY(pool, double, program->constants, program->constant_count);
}

bool uni_equations_are_same(const uni_equations *one, const uni_equations *other)
{
    if (!one || !other || !one->text || !other->text || strcmp(one->text, other->text) != 0 ||
        one->constant_count != other->constant_count || one->delay_count != other->delay_count)
        return false;
    for (size_t i = 0; i < one->constant_count; i++)
        if (strcmp(one->constants[i].name, other->constants[i].name) != 0 ||
            one->constants[i].value != other->constants[i].value ||
            one->constants[i].overridden != other->constants[i].overridden)
            return false;
    return true;
}

const uni_equations *uni_equations_copy(uni_pool *pool, const uni_equations *source)
{
    uni_equations *copy = source ? UNI_COPY(pool, uni_equations, source, 1) : NULL;
    if (!copy)
        return NULL;
    uni_named_constant *constants =
        UNI_COPY(pool, uni_named_constant, source->constants, source->constant_count);
    for (size_t i = 0; constants && i < source->constant_count; i++)
        constants[i].name = uni_pool_string(pool, constants[i].name);
    copy->constants = constants;
    copy->text = uni_pool_string(pool, source->text);
    copy->entries = UNI_COPY(pool, uni_nonzero, source->entries, source->entry_count);
    copy_arrays(pool, &copy->value);
    copy_arrays(pool, &copy->jacobian);

    const size_t outputs = uni_equations_output_count(source);
    const char **names = UNI_TAKE(pool, const char *, outputs);
    for (size_t k = 0; names && k < outputs; k++)
        names[k] = uni_pool_string(pool, source->output_names[k]);
    copy->output_names = names;
    copy->outputs = uni_equations_copy(pool, source->outputs);
    copy->delayed = uni_equations_copy(pool, source->delayed);
    copy->delayed_inputs = UNI_COPY(pool, size_t, source->delayed_inputs, source->delay_count);
    copy_arrays(pool, &copy->delay_times);
    return copy;
}

double uni_delay_time(const uni_equations *delayed, size_t delay, const double *inputs,
                      double *registers)
{
    const uni_program *program = &delayed->delay_times;
    double *r = registers + program->constant_count;
    uni_program_load_constants(program, 1, r);
    uni_copy(program->inputs, inputs, r + program->input_register);
    for (size_t i = 0; i < program->instruction_count; i++)
        for (size_t j = 0; j < program->instructions[i].target_count; j++) {
            const uni_operation *next = &program->instructions[i].operations[j];
            r[program->instructions[i].target + j] = uni_function_value(
                next->function, r[next->operands[0]], r[next->operands[1]], r[next->operands[2]]);
        }
    return r[program->result_register + delay];
}
