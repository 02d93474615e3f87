/* The regularity of a program, for printing it as C: its loops, matrix products and arrays.
 *
 * Successive loops of one length are fused where each needs only the same entry of those before
 * it, and such values get no array. A radial basis is then one loop, without a table of distances.
 */
#ifndef UNI_EXPORT_CODE_BLOCKS_H
#define UNI_EXPORT_CODE_BLOCKS_H

#include "export/registers.h"

typedef enum uni_code_form {
    UNI_FORM_SINGLE, /* one sum or one operation */
    UNI_FORM_LOOP,   /* one function, or one set of weights, for many sources */
    UNI_FORM_MATRIX, /* sums over the same adjacent registers */
    UNI_FORM_CALL
} uni_code_form;

/* Successive targets of one instruction. */
typedef struct uni_code_block {
    const uni_instruction *instruction;
    uni_code_form form;
    size_t row, count;       /* among the instruction's targets */
    size_t first;            /* register */
    size_t loop;             /* the first register of the blocks that are fused with it */
    bool needed;             /* the results depend on it */
    size_t array, array_end; /* the registers of the array that holds it; no array: 0 */
} uni_code_block;

typedef struct uni_code_blocks {
    const uni_program *program;
    size_t count;
    uni_code_block *list;
    uni_code_block **owners; /* of each register; NULL for an argument */
    unsigned arguments;      /* those that are needed, as bits 1 << group */
} uni_code_blocks;

typedef enum uni_looping {
    UNI_NO_LOOPS,       /* each operation is a block of its own */
    UNI_SEPARATE_LOOPS, /* every value is kept */
    UNI_FUSED_LOOPS
} uni_looping;

uni_status uni_code_blocks_init(uni_code_blocks *blocks, uni_pool *pool, const uni_program *program,
                                uni_looping looping);

/* Source k of the block's i-th target. */
static inline ptrdiff_t uni_block_source(const uni_code_block *block, size_t i, size_t k)
{
    return uni_operand(block->instruction, block->row + i, k);
}

/* Whether source k moves by the same stride from each target of a loop to the next. */
bool uni_block_is_strided(const uni_code_block *block, size_t k);

/* The terms of a matrix's row that come before its columns: 1 if it has a bias, or else 0. */
static inline size_t uni_block_biases(const uni_code_block *block)
{
    return uni_block_source(block, 0, 0) == UNI_REGISTER_ONE;
}

#endif
