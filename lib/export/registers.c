#include "export/registers.h"

const char *uni_group_name(uni_register_group group)
{
    static const char *const names[] = {"1.0", "t", "dt", "x", "u", "u_next", "y", "r", "result"};
    return names[group];
}

size_t uni_group_first(const uni_program *program, uni_register_group group)
{
    const size_t firsts[] = {
        UNI_REGISTER_ONE,           UNI_REGISTER_TIME,       UNI_REGISTER_STEP,
        UNI_REGISTER_STATE,         program->input_register, program->next_input_register,
        program->measured_register, program->argument_count, program->result_register};
    return firsts[group];
}

size_t uni_group_size(const uni_program *program, uni_register_group group)
{
    return group == UNI_GROUP_RESULT
               ? program->result_count
               : uni_group_first(program, group + 1) - uni_group_first(program, group);
}

uni_register_group uni_group_of(const uni_program *program, ptrdiff_t source)
{
    uni_register_group group = UNI_GROUP_RESULT;
    while (group > UNI_GROUP_CONSTANT && source < (ptrdiff_t)uni_group_first(program, group))
        group--;
    return group;
}

size_t uni_source_count(const uni_instruction *instruction, size_t row)
{
    if (instruction->kind == UNI_SUMS)
        return instruction->bounds[row + 1] - instruction->bounds[row];
    if (instruction->kind == UNI_OPERATIONS)
        return uni_functions[instruction->operations[row].function].arity;
    return instruction->source_count;
}

ptrdiff_t uni_operand(const uni_instruction *instruction, size_t row, size_t k)
{
    if (instruction->kind == UNI_SUMS)
        return (ptrdiff_t)instruction->terms[instruction->bounds[row] + k].source;
    if (instruction->kind == UNI_OPERATIONS)
        return instruction->operations[row].operands[k];
    return (ptrdiff_t)(instruction->source + k);
}

unsigned uni_arguments_read(const uni_program *program, const uni_instruction *instruction,
                            size_t row)
{
    unsigned groups = 0;
    for (size_t k = 0; k < uni_source_count(instruction, row); k++) {
        const ptrdiff_t source = uni_operand(instruction, row, k);
        if (source >= 0 && source < (ptrdiff_t)program->argument_count)
            groups |= 1U << uni_group_of(program, source);
        if (instruction->kind == UNI_SUMS &&
            instruction->terms[instruction->bounds[row] + k].step_weight != 0)
            groups |= 1U << UNI_GROUP_STEP;
    }
    return groups;
}

bool uni_program_reads(const uni_program *program, uni_register_group argument)
{
    for (size_t n = 0; n < program->instruction_count; n++) {
        const uni_instruction *instruction = &program->instructions[n];
        const bool is_call = instruction->approximator || instruction->callback;
        for (size_t row = 0; row < (is_call ? 1 : instruction->target_count); row++)
            if (uni_arguments_read(program, instruction, row) & 1U << argument)
                return true;
    }
    return false;
}
