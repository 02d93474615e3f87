/* Which registers a program reads, and what they hold. */
#ifndef UNI_EXPORT_REGISTERS_H
#define UNI_EXPORT_REGISTERS_H

#include "program/program.h"

/* In the order in which they lie. */
typedef enum uni_register_group {
    UNI_GROUP_CONSTANT = -1,
    UNI_GROUP_ONE,
    UNI_GROUP_TIME,
    UNI_GROUP_STEP,
    UNI_GROUP_STATE,
    UNI_GROUP_INPUT,
    UNI_GROUP_NEXT_INPUT,
    UNI_GROUP_MEASURED,
    UNI_GROUP_INTERMEDIATE,
    UNI_GROUP_RESULT,
    UNI_ARGUMENT_GROUPS = UNI_GROUP_INTERMEDIATE
} uni_register_group;

/* These three do not take the constants. An argument's name is "t", "dt", "x" and so on. */
const char *uni_group_name(uni_register_group group);
size_t uni_group_first(const uni_program *program, uni_register_group group);
size_t uni_group_size(const uni_program *program, uni_register_group group);

uni_register_group uni_group_of(const uni_program *program, ptrdiff_t source);

/* The registers that target `row` of an instruction depends on: its terms, its operands, or the
 * arguments of a call. */
size_t uni_source_count(const uni_instruction *instruction, size_t row);
ptrdiff_t uni_operand(const uni_instruction *instruction, size_t row, size_t k);

/* The arguments that a row reads, as bits 1 << group. A weight may read the step. */
unsigned uni_arguments_read(const uni_program *program, const uni_instruction *instruction,
                            size_t row);
bool uni_program_reads(const uni_program *program, uni_register_group argument);

#endif
