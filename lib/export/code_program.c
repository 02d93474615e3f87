/* A program as a C function, after its tables. Variables and arrays are named after their first
 * register, and tables after the block that reads them.
 *
 * Its Jacobian comes by forward differentiation: the values once more, and then for each direction
 * the same statements on tangents, whose names begin with d. */
#include "export/code.h"
#include "export/code_blocks.h"

#include <ctype.h>
#include <stdio.h>

typedef enum printing {
    VALUES,
    KEPT_VALUES, /* with the Jacobian of each call; the tables of numbers are there already */
    TANGENTS
} printing;

typedef struct printer {
    printing what;
    uni_code *code;
    const char *name;            /* of the function of values */
    char type[sizeof "doubles"]; /* of a register */
    const uni_program *program;
    uni_code_blocks blocks;
    uni_pool *pool;
    uni_text *tables, *body;
    const uni_code_block *matrix; /* the latest whose tables were printed */
} printer;

/* Registers */

/* Writes the name of what holds a register. Returns its index there, or -1 for a scalar. */
static ptrdiff_t write_variable(const printer *p, size_t index)
{
    const uni_register_group group = uni_group_of(p->program, (ptrdiff_t)index);
    if (p->what != TANGENTS)
        uni_text_append(p->body, "%s", uni_group_name(group));
    else
        uni_text_append(p->body, group < UNI_GROUP_STATE ? "0.0" : "d%s",
                        uni_group_name(group == UNI_GROUP_NEXT_INPUT ? UNI_GROUP_INPUT : group));
    if (group != UNI_GROUP_INTERMEDIATE)
        return group < UNI_GROUP_STATE ? -1
                                       : (ptrdiff_t)(index - uni_group_first(p->program, group));
    const uni_code_block *owner = p->blocks.owners[index];
    uni_text_append(p->body, "%zu", owner->array ? owner->array : owner->first);
    return owner->array ? (ptrdiff_t)(index - owner->array) : -1;
}

/* r[first + stride * i] */
static void write_register(const printer *p, size_t first, ptrdiff_t stride)
{
    const ptrdiff_t offset = write_variable(p, first);
    if (p->code->interleaved && first >= UNI_REGISTER_STATE) {
        uni_text_append(p->body, offset < 0 ? "[v]" : "[%td * WAYS + v]", offset);
        return;
    }
    if (offset < 0)
        return;
    if (stride == 0) {
        uni_text_append(p->body, "[%td]", offset);
        return;
    }
    uni_text_append(p->body, offset > 0 ? "[%td + " : "[", offset);
    uni_text_append(p->body, stride == 1 ? "i]" : "%td * i]", stride);
}

/* A pointer to successive registers, which are copied only if they are not in one array. */
static void write_pointer(const printer *p, size_t first, size_t count)
{
    if (count == 0) {
        uni_text_append(p->body, "0");
        return;
    }
    const uni_register_group group = uni_group_of(p->program, (ptrdiff_t)first);
    if (group >= UNI_GROUP_STATE &&
        group == uni_group_of(p->program, (ptrdiff_t)(first + count - 1))) {
        const ptrdiff_t offset = write_variable(p, first);
        if (offset > 0)
            uni_text_append(p->body, " + %td", offset);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uni_text_append(p->body, i == 0 ? "(const double[]){" : ", ");
        write_register(p, first + i, 0);
    }
    uni_text_append(p->body, "}");
}

/* Sources. Where one of a loop's needs a table, the first mention of it prints that. */

static void write_constants(const printer *p, const uni_code_block *block, size_t k,
                            bool first_mention)
{
    double *values = UNI_TAKE(p->pool, double, block->count);
    if (!values)
        return;
    bool equal = true;
    for (size_t i = 0; i < block->count; i++) {
        values[i] = p->program->constants[-1 - uni_block_source(block, i, k)];
        equal &= values[i] == values[0] && !signbit(values[i]) == !signbit(values[0]);
    }
    if (equal) {
        uni_text_append(p->body, signbit(values[0]) ? "(%s)" : "%s",
                        uni_numeral_of(values[0]).text);
        return;
    }
    uni_text_append(p->body, "%s_values%zu_%zu[i]", p->name, block->first, k);
    if (first_mention && p->what == VALUES) {
        uni_text_append(p->tables, "TABLE double %s_values%zu_%zu", p->name, block->first, k);
        uni_code_table(p->tables, 1, block->count, values, 0, 1);
    }
}

static void write_indexed(const printer *p, const uni_code_block *block, size_t k,
                          bool first_mention)
{
    const ptrdiff_t first = uni_block_source(block, 0, k);
    const ptrdiff_t array = first - write_variable(p, (size_t)first);
    const char *kind = p->what != VALUES ? "kept_indices" : "indices"; /* the arrays differ */
    uni_text_append(p->body, "[%s_%s%zu_%zu[i]]", p->name, kind, block->first, k);
    if (!first_mention || p->what == TANGENTS)
        return;
    uni_text_append(p->tables, "TABLE unsigned %s_%s%zu_%zu[%zu] = {\n   ", p->name, kind,
                    block->first, k, block->count);
    for (size_t i = 0; i < block->count; i++) {
        uni_code_gap(p->tables, 4);
        uni_text_append(p->tables, "%td,", uni_block_source(block, i, k) - array);
    }
    uni_text_append(p->tables, "\n};\n");
}

static void write_source(const printer *p, const uni_code_block *block, size_t k,
                         bool first_mention)
{
    const ptrdiff_t first = uni_block_source(block, 0, k);
    if (first < 0)
        write_constants(p, block, k, first_mention);
    else if (block->form == UNI_FORM_SINGLE)
        write_register(p, (size_t)first, 0);
    else if (uni_block_is_strided(block, k))
        write_register(p, (size_t)first, uni_block_source(block, 1, k) - first);
    else
        write_indexed(p, block, k, first_mention);
}

/* Statements */

/* Adds term k, with its weight or its weight for dt, to a sum that may be `empty` so far. */
static void write_product(const printer *p, const uni_code_block *block, size_t k, bool with_step,
                          bool *empty)
{
    const uni_term *term = block->instruction->terms + block->instruction->bounds[block->row] + k;
    const double weight = with_step ? term->step_weight : term->weight;
    const bool with_source = term->source != UNI_REGISTER_ONE, alone = !with_step && !with_source;
    if (p->what == TANGENTS && term->source < UNI_REGISTER_STATE)
        return;
    /* A term that is wholly zero is printed, so that no variable goes unused. */
    if (weight == 0 && (with_step || !with_source || term->step_weight != 0))
        return;
    if (!*empty)
        uni_code_gap(p->body, 12);
    uni_text_append(p->body, "%s", weight < 0 ? (*empty ? "-" : "- ") : (*empty ? "" : "+ "));
    *empty = false;
    if (fabs(weight) != 1 || alone)
        uni_text_append(p->body, alone ? "%s" : "%s * ", uni_numeral_of(fabs(weight)).text);
    if (with_step)
        uni_text_append(p->body, with_source ? "dt * " : "dt");
    if (with_source)
        write_source(p, block, k, true);
}

static void write_sum(const printer *p, const uni_code_block *block)
{
    bool empty = true;
    for (size_t k = 0; k < uni_source_count(block->instruction, block->row); k++) {
        write_product(p, block, k, false, &empty);
        write_product(p, block, k, true, &empty);
    }
    if (empty)
        uni_text_append(p->body, "0.0");
}

/* On vectors, a constant is spread over the lanes. */
static void write_operand(const printer *p, const uni_code_block *block, size_t k,
                          bool first_mention)
{
    const bool spread = p->code->lanes && uni_block_source(block, 0, k) <= UNI_REGISTER_ONE;
    if (spread)
        uni_text_append(p->body, "%ss_of(", p->code->lanes);
    write_source(p, block, k, first_mention);
    if (spread)
        uni_text_append(p->body, ")");
}

static void write_vector_function(const printer *p, const uni_code_block *block,
                                  uni_function function)
{
    uni_text_append(p->body, "%s_%s(", uni_functions[function].name, p->code->lanes);
    for (size_t k = 0; k < uni_functions[function].arity; k++) {
        uni_text_append(p->body, "%s", k > 0 ? ", " : "");
        write_operand(p, block, k, true);
    }
    uni_text_append(p->body, ")");
}

/* A formula of program/functions.h, with the sources in place of a, b and c, and the target in that
 * of v. */
static void write_formula(const printer *p, const uni_code_block *block, const char *word,
                          bool first_mention)
{
    bool mentioned[UNI_MAX_OPERANDS] = {!first_mention, !first_mention, !first_mention};
    for (size_t length; *word; word += length) {
        for (length = 1; isalnum((unsigned char)*word) && isalnum((unsigned char)word[length]);)
            length++;
        if (length == 1 && strchr("abc", *word)) {
            const size_t k = (size_t)(*word - 'a');
            write_operand(p, block, k, !mentioned[k]);
            mentioned[k] = true;
        } else if (length == 1 && *word == 'v') {
            write_register(p, block->first, block->form == UNI_FORM_LOOP);
        } else if (strncmp(word, "tanh(", strlen("tanh(")) == 0) {
            p->code->calls_tanh = true;
            uni_text_append(p->body, "hyperbolic_tangent");
        } else {
            p->code->calls_regular |= strncmp(word, "regular(", strlen("regular(")) == 0;
            uni_text_append(p->body, "%.*s", (int)length, word);
        }
    }
}

/* The chain rule, over the operands that can move. */
static void write_tangent(const printer *p, const uni_code_block *block, uni_function function)
{
    printer values = *p;
    values.what = KEPT_VALUES;
    const char *sign = "";
    for (size_t k = 0; k < uni_functions[function].arity; k++) {
        if (uni_block_source(block, 0, k) < UNI_REGISTER_STATE)
            continue;
        uni_text_append(p->body, "%s(double)(", sign);
        write_formula(&values, block, uni_functions[function].slopes[k], false);
        uni_text_append(p->body, ") * ");
        write_source(p, block, k, false);
        sign = " + ";
    }
    uni_text_append(p->body, "%s", *sign ? "" : "0.0");
}

static void write_operation(const printer *p, const uni_code_block *block)
{
    const uni_function function = block->instruction->operations[block->row].function;
    if (p->what == TANGENTS)
        write_tangent(p, block, function);
    else if (p->code->lanes && !uni_is_operator(function))
        write_vector_function(p, block, function);
    else
        write_formula(p, block, uni_functions[function].value, true);
}

static void write_assignment(const printer *p, const uni_code_block *block)
{
    const bool in_loop = block->form == UNI_FORM_LOOP;
    const bool stored = block->array || block->first >= p->program->result_register;
    uni_text_append(p->body, "%*s", in_loop ? 8 : 4, "");
    if (!stored)
        uni_text_append(p->body, p->code->interleaved ? "%s r%zu[WAYS]; " : "const %s ", p->type,
                        block->first);
    if (p->code->interleaved)
        uni_text_append(p->body, "EACH(v, WAYS) ");
    write_register(p, block->first, in_loop);
    uni_text_append(p->body, " = ");
    if (block->instruction->kind == UNI_SUMS)
        write_sum(p, block);
    else
        write_operation(p, block);
    uni_text_append(p->body, ";\n");
}

/* As the windows of a convolution have. */
static bool have_equal_weights(const uni_code_block *a, const uni_code_block *b)
{
    const size_t *bounds = a->instruction->bounds, width = uni_source_count(a->instruction, a->row);
    if (a->instruction != b->instruction || a->count != b->count ||
        width != uni_source_count(b->instruction, b->row) ||
        uni_block_biases(a) != uni_block_biases(b))
        return false;
    const uni_term *terms = a->instruction->terms;
    for (size_t e = 0; e < a->count * width; e++)
        if (terms[bounds[a->row] + e].weight != terms[bounds[b->row] + e].weight)
            return false;
    return true;
}

static void write_matrix_tables(const printer *p, const uni_code_block *block)
{
    const size_t width = uni_source_count(block->instruction, block->row),
                 biases = uni_block_biases(block);
    const uni_term *terms = block->instruction->terms + block->instruction->bounds[block->row];
    double *weights = UNI_TAKE(p->pool, double, (block->count * width));
    if (!weights)
        return;
    for (size_t e = 0; e < block->count * width; e++)
        weights[e] = terms[e].weight;
    uni_text_append(p->tables, "TABLE double %s_weights%zu", p->name, block->first);
    if (block->count == 1)
        uni_code_table(p->tables, 1, width - biases, weights + biases, 0, 1);
    else
        uni_code_table(p->tables, width - biases, block->count, weights + biases, 1, width);
    if (biases) {
        uni_text_append(p->tables, "TABLE double %s_biases%zu", p->name, block->first);
        uni_code_table(p->tables, 1, block->count, weights, 0, width);
    }
}

static void write_matrix_product(printer *p, const uni_code_block *block)
{
    if (!p->matrix || !have_equal_weights(p->matrix, block)) {
        p->matrix = block;
        if (p->what == VALUES)
            write_matrix_tables(p, block);
    }
    p->code->calls_affine = true;
    const size_t biases = uni_block_biases(block);
    const size_t columns = uni_source_count(block->instruction, block->row) - biases;
    uni_text_append(p->body, "    affine(%zu, %zu, %s_weights%zu, ", block->count, columns, p->name,
                    p->matrix->first);
    uni_text_append(p->body, biases && p->what != TANGENTS ? "%s_biases%zu, " : "0, ", p->name,
                    p->matrix->first);
    write_pointer(p, (size_t)uni_block_source(block, 0, biases), columns);
    uni_text_append(p->body, ", ");
    write_pointer(p, block->first, block->count);
    uni_text_append(p->body, ");\n");
}

/* A right-hand side's first argument is the time, which has no column in its Jacobian. */
static size_t moving_arguments(const uni_instruction *call)
{
    return call->source_count - (call->kind != UNI_APPROXIMATE);
}

static void write_tangent_of_call(const printer *p, const uni_instruction *call)
{
    const size_t count = moving_arguments(call);
    p->code->calls_affine = true;
    uni_text_append(p->body, "    affine(%zu, %zu, j%zu, 0, ", call->target_count, count,
                    call->target);
    write_pointer(p, call->source + call->source_count - count, count);
    uni_text_append(p->body, ", ");
    write_pointer(p, call->target, call->target_count);
    uni_text_append(p->body, ");\n");
}

static void write_call(const printer *p, const uni_instruction *call)
{
    const uni_exported_model *exported = p->code->exported;
    const size_t number = uni_subroutine_number(exported, call);
    if (p->what == KEPT_VALUES)
        uni_text_append(p->body, "    double j%zu[%zu];\n    " UNI_SUBROUTINE_NAME "_linearised(",
                        call->target, call->target_count * moving_arguments(call) + 1, number + 1);
    else if (number < exported->subroutine_count)
        uni_text_append(p->body, "    " UNI_SUBROUTINE_NAME "(", number + 1);
    else
        uni_code_fill(p->body, exported, "    @_known_part(");
    if (call->kind == UNI_APPROXIMATE) {
        write_pointer(p, call->source, call->source_count);
    } else {
        const size_t states = call->target_count;
        write_register(p, call->source, 0);
        uni_text_append(p->body, ", ");
        write_pointer(p, call->source + 1, states);
        uni_text_append(p->body, ", ");
        write_pointer(p, call->source + 1 + states, call->source_count - 1 - states);
    }
    uni_text_append(p->body, ", ");
    write_pointer(p, call->target, call->target_count);
    uni_text_append(p->body, p->what == KEPT_VALUES ? ", j%zu);\n" : ");\n", call->target);
}

static void write_statements(printer *p)
{
    for (const uni_code_block *block = p->blocks.list; block < p->blocks.list + p->blocks.count;
         block++)
        if (block->array == block->first)
            uni_text_append(p->body, "    double %sr%zu[%zu];\n", p->what == TANGENTS ? "d" : "",
                            block->array, block->array_end - block->array);
    p->matrix = NULL;
    size_t open_loop = 0;
    for (const uni_code_block *block = p->blocks.list; block < p->blocks.list + p->blocks.count;
         block++) {
        if (!block->needed)
            continue;
        if (open_loop && open_loop != block->loop)
            uni_text_append(p->body, "    }\n");
        if (block->form == UNI_FORM_LOOP && open_loop != block->loop)
            uni_text_append(p->body, "    for (long i = 0; i < %zu; i++) {\n", block->count);
        open_loop = block->form == UNI_FORM_LOOP ? block->loop : 0;
        if (block->form == UNI_FORM_MATRIX)
            write_matrix_product(p, block);
        else if (block->form == UNI_FORM_CALL)
            (p->what == TANGENTS ? write_tangent_of_call : write_call)(p, block->instruction);
        else
            write_assignment(p, block);
    }
    if (open_loop)
        uni_text_append(p->body, "    }\n");
}

static void write_declarations(const printer *p, unsigned arguments)
{
    uni_text_append(p->body, "%s void %s%s(", p->code->lanes ? "NOT_INLINE" : "LOCAL", p->name,
                    p->what == VALUES ? "" : "_linearised");
    for (uni_register_group group = 0; group < UNI_ARGUMENT_GROUPS; group++) {
        if (arguments & 1U << group) {
            uni_text_append(p->body, group < UNI_GROUP_STATE ? "%s %s," : "const %s %s[],", p->type,
                            uni_group_name(group));
            uni_code_gap(p->body, 8);
        }
    }
    uni_text_append(p->body, "%s result[]%s)\n{\n", p->type,
                    p->what == VALUES ? "" : ", double jacobian[]");
    for (uni_register_group group = 0; group < UNI_ARGUMENT_GROUPS; group++)
        if (arguments & ~p->blocks.arguments & 1U << group)
            uni_text_append(p->body, "    (void)%s;\n", uni_group_name(group));
}

static void write_tangents(printer *p)
{
    const uni_program *program = p->program;
    const size_t directions = program->states + program->inputs;
    p->what = TANGENTS;
    uni_text_append(p->body,
                    "    double seed[%zu] = {0};\n"
                    "    for (long d = 0; d < %zu; seed[d++] = 0) {\n"
                    "    const double *dx = seed, *du = seed + %zu;\n"
                    "    double *dresult = jacobian + d * %zu;\n"
                    "    seed[d] = 1;\n    (void)dx, (void)du;\n",
                    directions + 1, directions, program->states, program->result_count);
    write_statements(p);
    uni_text_append(p->body, "    }\n");
}

static uni_status write_function(uni_code *code, printing what, const char *name,
                                 unsigned arguments, const uni_program *program)
{
    UNI_SCOPED_POOL(pool);
    UNI_SCOPED_TEXT(body);
    printer p = {.what = what,
                 .code = code,
                 .name = name,
                 .program = program,
                 .pool = &pool,
                 .tables = code->text,
                 .body = &body};
    (void)snprintf(p.type, sizeof p.type, code->lanes ? "%ss" : "double", code->lanes);
    UNI_TRY(uni_code_blocks_init(&p.blocks, &pool, program,
                                 code->lanes      ? UNI_NO_LOOPS
                                 : what == VALUES ? UNI_FUSED_LOOPS
                                                  : UNI_SEPARATE_LOOPS));
    write_declarations(&p, arguments);
    write_statements(&p);
    if (what == KEPT_VALUES)
        write_tangents(&p);
    UNI_TRY(pool.status);
    UNI_TRY(body.status);
    uni_text_append(code->text, "%s}\n\n", body.characters);
    return code->text->status;
}

uni_status uni_code_program(uni_code *code, const char *name, unsigned arguments,
                            const uni_program *program)
{
    return write_function(code, VALUES, name, arguments, program);
}

uni_status uni_code_linearised(uni_code *code, const char *name, unsigned arguments,
                               const uni_program *program)
{
    return write_function(code, KEPT_VALUES, name, arguments, program);
}
