#include "export/code_blocks.h"

/* Anything smaller is shorter, and no slower, as single statements. */
enum {
    LEAST_LOOP = 4,
    LEAST_INDEXED_LOOP = 32,
    LEAST_MATRIX = 8 /* terms */
};

/* Finding the blocks */

bool uni_block_is_strided(const uni_code_block *block, size_t k)
{
    const ptrdiff_t first = uni_block_source(block, 0, k),
                    stride = uni_block_source(block, 1, k) - first;
    for (size_t i = 2; i < block->count; i++)
        if (uni_block_source(block, i, k) != first + (ptrdiff_t)i * stride)
            return false;
    return true;
}

static const uni_term *terms_of(const uni_code_block *block, size_t i)
{
    return block->instruction->terms + block->instruction->bounds[block->row + i];
}

static size_t source_count(const uni_code_block *block)
{
    return uni_source_count(block->instruction, block->row);
}

/* Whether the instruction has a next row, and one that reads the same groups as the block does. */
static bool next_row_is_alike(const uni_program *program, const uni_code_block *block)
{
    const size_t next = block->row + block->count;
    if (next == block->instruction->target_count ||
        uni_source_count(block->instruction, next) != source_count(block))
        return false;
    for (size_t k = 0; k < source_count(block); k++)
        if (uni_group_of(program, uni_block_source(block, block->count, k)) !=
            uni_group_of(program, uni_block_source(block, 0, k)))
            return false;
    return true;
}

static bool is_matrix_row(const uni_program *program, const uni_code_block *block, size_t i)
{
    const size_t count = source_count(block), biases = count > 0 ? uni_block_biases(block) : 0;
    const uni_term *terms = terms_of(block, i);
    for (size_t k = 0; k < count; k++)
        if (terms[k].step_weight != 0 ||
            (k >= biases && terms[k].source != terms_of(block, 0)[biases].source + k - biases))
            return false;
    if (count == biases)
        return false;
    const uni_register_group group = uni_group_of(program, (ptrdiff_t)terms[biases].source);
    return group >= UNI_GROUP_STATE &&
           group == uni_group_of(program, (ptrdiff_t)terms[count - 1].source);
}

/* Whether the next sum is the first, moved along by the stride between the first two. */
static bool continues_sums(const uni_code_block *block)
{
    const uni_term *first = terms_of(block, 0), *second = terms_of(block, 1),
                   *next = terms_of(block, block->count);
    for (size_t k = 0; k < source_count(block); k++)
        if (next[k].weight != first[k].weight || next[k].step_weight != first[k].step_weight ||
            next[k].source != first[k].source + block->count * (second[k].source - first[k].source))
            return false;
    return true;
}

static uni_code_block block_of_sums(const uni_program *program, uni_code_block single)
{
    uni_code_block loop = single, matrix = single;
    loop.form = UNI_FORM_LOOP;
    while (next_row_is_alike(program, &loop) && continues_sums(&loop))
        loop.count++;
    if (loop.count >= LEAST_LOOP)
        return loop;
    if (!is_matrix_row(program, &matrix, 0))
        return single;
    matrix.form = UNI_FORM_MATRIX;
    while (next_row_is_alike(program, &matrix) && is_matrix_row(program, &matrix, matrix.count))
        matrix.count++;
    return matrix.count * source_count(&matrix) >= LEAST_MATRIX ? matrix : single;
}

/* The loop whose first entry a register is, or NULL. */
static const uni_code_block *loop_from(const uni_code_blocks *blocks, ptrdiff_t source)
{
    const uni_code_block *owner = source > 0 ? blocks->owners[source] : NULL;
    return owner && owner->form == UNI_FORM_LOOP && (ptrdiff_t)owner->first == source ? owner
                                                                                      : NULL;
}

/* An instruction that runs through the values of several loops is cut where each of them ends, so
 * that its parts can be fused with them. */
static bool continues_operations(const uni_code_blocks *blocks, const uni_code_block *block)
{
    const uni_operation *first = block->instruction->operations + block->row,
                        *next = first + block->count;
    const uni_operation *last =
        block->instruction->operations + block->instruction->target_count - 1;
    for (size_t k = 0; k < source_count(block); k++) {
        const uni_code_block *read = loop_from(blocks, first->operands[k]);
        const bool runs_through =
            next->operands[k] - (ptrdiff_t)first->operands[k] == next - first &&
            last->operands[k] - (ptrdiff_t)first->operands[k] == last - first;
        if (next->operands[k] >= (ptrdiff_t)block->first ||
            (runs_through && read && read->count == block->count))
            return false;
    }
    return next->function == first->function;
}

static uni_code_block block_of_operations(const uni_code_blocks *blocks, uni_code_block single)
{
    uni_code_block loop = single;
    loop.form = UNI_FORM_LOOP;
    while (next_row_is_alike(blocks->program, &loop) && continues_operations(blocks, &loop))
        loop.count++;
    bool strided = loop.count >= LEAST_LOOP;
    for (size_t k = 0; strided && k < source_count(&loop); k++)
        strided = uni_block_is_strided(&loop, k);
    return strided || loop.count >= LEAST_INDEXED_LOOP ? loop : single;
}

/* Fusing them */

/* A call of libm would keep the whole loop from being vectorised. The tanh is our own. */
static bool is_vectorisable(const uni_code_block *block)
{
    if (block->form != UNI_FORM_LOOP || block->instruction->kind == UNI_SUMS)
        return block->form == UNI_FORM_LOOP;
    const uni_function function = block->instruction->operations[block->row].function;
    return function >= UNI_OP_MIN || function == UNI_OP_ABS || function == UNI_OP_SIGN ||
           function == UNI_OP_TANH;
}

static bool fuses(const uni_code_blocks *blocks, const uni_code_block *before,
                  const uni_code_block *block)
{
    if (before->count != block->count || !is_vectorisable(before) || !is_vectorisable(block))
        return false;
    for (size_t k = 0; k < source_count(block); k++) {
        const ptrdiff_t first = uni_block_source(block, 0, k);
        for (size_t i = 0; i < block->count; i++) {
            const ptrdiff_t source = uni_block_source(block, i, k);
            const bool in_loop =
                source >= (ptrdiff_t)before->loop || first >= (ptrdiff_t)before->loop;
            if (in_loop && !(loop_from(blocks, first) && source == first + (ptrdiff_t)i))
                return false;
        }
    }
    return true;
}

static void add_blocks(uni_code_blocks *blocks, const uni_instruction *instruction,
                       uni_looping looping)
{
    for (size_t row = 0; row < instruction->target_count;) {
        uni_code_block *block = &blocks->list[blocks->count++];
        *block = (uni_code_block){
            .instruction = instruction, .row = row, .count = 1, .first = instruction->target + row};
        if (instruction->kind == UNI_SUMS) {
            *block = block_of_sums(blocks->program, *block);
        } else if (instruction->kind == UNI_OPERATIONS) {
            *block = looping != UNI_NO_LOOPS ? block_of_operations(blocks, *block) : *block;
        } else {
            block->form = UNI_FORM_CALL;
            block->count = instruction->target_count;
        }
        block->loop =
            looping != UNI_SEPARATE_LOOPS && blocks->count > 1 && fuses(blocks, block - 1, block)
                ? block[-1].loop
                : block->first;
        for (size_t i = 0; i < block->count; i++)
            blocks->owners[block->first + i] = block;
        row += block->count;
    }
}

/* Choosing the arrays */

/* Puts the blocks of two intermediate registers, and all between them, into one array. */
static void store_together(const uni_code_blocks *blocks, ptrdiff_t low, ptrdiff_t high)
{
    if (uni_group_of(blocks->program, low) != UNI_GROUP_INTERMEDIATE ||
        uni_group_of(blocks->program, high) != UNI_GROUP_INTERMEDIATE)
        return;
    uni_code_block *first = blocks->owners[low];
    const uni_code_block *last = blocks->owners[high];
    first->array_end = uni_max(first->array_end, last->first + last->count);
}

static void mark_sources(uni_code_blocks *blocks, const uni_code_block *block)
{
    const size_t count = source_count(block),
                 rows = block->form == UNI_FORM_LOOP ? block->count : 1;
    blocks->arguments |= uni_arguments_read(blocks->program, block->instruction, block->row);
    for (size_t k = 0; k < count; k++) {
        ptrdiff_t low = PTRDIFF_MAX, high = PTRDIFF_MIN;
        for (size_t i = 0; i < rows; i++) {
            const ptrdiff_t source = uni_block_source(block, i, k);
            low = source < low ? source : low;
            high = source > high ? source : high;
            if (source > 0 && blocks->owners[source])
                blocks->owners[source]->needed = true;
        }
        const uni_code_block *read = low > 0 ? blocks->owners[low] : NULL;
        if (read && read->loop != block->loop && (low < high || read->form != UNI_FORM_SINGLE))
            store_together(blocks, low, high);
    }
    if (block->form == UNI_FORM_MATRIX || (block->form == UNI_FORM_CALL && count > 0))
        store_together(blocks,
                       uni_block_source(
                           block, 0, block->form == UNI_FORM_MATRIX ? uni_block_biases(block) : 0),
                       uni_block_source(block, 0, count - 1));
}

/* Ranges that overlap become one array. Its first block learns its end. */
static void merge_arrays(const uni_code_blocks *blocks)
{
    uni_code_block *head = NULL;
    for (uni_code_block *block = blocks->list; block < blocks->list + blocks->count; block++) {
        if (!head || block->first >= head->array_end)
            head = block->array_end > 0 ? block : NULL;
        if (head) {
            head->array_end = uni_max(head->array_end, block->array_end);
            block->array = head->first;
        }
    }
}

uni_status uni_code_blocks_init(uni_code_blocks *blocks, uni_pool *pool, const uni_program *program,
                                uni_looping looping)
{
    *blocks = (uni_code_blocks){.program = program};
    blocks->list = UNI_TAKE(pool, uni_code_block, program->register_count);
    blocks->owners = UNI_TAKE(pool, uni_code_block *, program->register_count);
    UNI_TRY(pool->status);
    for (size_t n = 0; n < program->instruction_count; n++)
        add_blocks(blocks, &program->instructions[n], looping);
    for (size_t n = blocks->count; n-- > 0;) {
        uni_code_block *block = &blocks->list[n];
        block->needed |= block->first >= program->result_register;
        if (block->needed)
            mark_sources(blocks, block);
    }
    merge_arrays(blocks);
    return UNI_OK;
}
