#include "program/writer.h"

#include "base/limits.h"
#include "base/numbers.h"

enum {
    SPARSE = 10 /* a term on its own costs about as much as so many of a dense matrix */
};

static bool failed(const uni_writer *writer)
{
    return writer->status != UNI_OK || writer->pool.status != UNI_OK ||
           writer->program_pool->status != UNI_OK;
}

void uni_writer_begin(uni_writer *writer, uni_pool *program_pool, size_t states, size_t inputs,
                      size_t outputs)
{
    *writer = (uni_writer){.program = uni_program_of_arguments(states, inputs, outputs),
                           .program_pool = program_pool};
}

uni_value *uni_values(uni_writer *writer, size_t count)
{
    return UNI_TAKE(&writer->pool, uni_value, count);
}

static bool reserve_terms(uni_writer *writer, size_t count)
{
    if (!failed(writer) && writer->term_count + count > UNI_MAX_TERMS)
        writer->status = UNI_FAIL(UNI_ERR_ARGUMENT,
                                  "one step would take more than the limit of %d terms; use fewer "
                                  "substeps, stages or members",
                                  UNI_MAX_TERMS);
    if (!failed(writer))
        writer->status = uni_reserve(&writer->terms, &writer->term_capacity,
                                     writer->term_count + count, sizeof *writer->terms);
    return !failed(writer);
}

static uni_value single_term(uni_writer *writer, size_t source, double weight)
{
    if (weight == 0 || !reserve_terms(writer, 1))
        return (uni_value){0};
    writer->terms[writer->term_count] = (uni_term){source, weight, 0};
    return (uni_value){writer->term_count++, 1};
}

uni_value uni_register(uni_writer *writer, size_t index)
{
    return single_term(writer, index, 1);
}

uni_value uni_constant(uni_writer *writer, double constant)
{
    return single_term(writer, UNI_REGISTER_ONE, constant);
}

uni_value *uni_registers(uni_writer *writer, size_t first, size_t count)
{
    uni_value *values = uni_values(writer, count);
    for (size_t i = 0; values && i < count; i++)
        values[i] = uni_register(writer, first + i);
    return values;
}

/* a + (weight + h * step_weight) * b. Terms stay sorted by register, so a sum waits for the value
 * that was computed last only at its end. */
static uni_value merge(uni_writer *writer, uni_value a, double weight, double step_weight,
                       uni_value b)
{
    if (!reserve_terms(writer, a.term_count + b.term_count))
        return (uni_value){0};
    const uni_term *terms = writer->terms;
    uni_value sum = {writer->term_count, 0};
    size_t i = a.first_term, j = b.first_term;
    const size_t a_end = i + a.term_count, b_end = j + b.term_count;
    while (i < a_end || j < b_end) {
        uni_term term = {
            uni_min(i < a_end ? terms[i].source : SIZE_MAX, j < b_end ? terms[j].source : SIZE_MAX),
            0, 0};
        if (i < a_end && terms[i].source == term.source)
            term = terms[i++];
        if (j < b_end && terms[j].source == term.source) {
            term.weight += weight * terms[j].weight;
            term.step_weight += weight * terms[j].step_weight + step_weight * terms[j].weight;
            j++;
        }
        if (term.weight != 0 || term.step_weight != 0)
            writer->terms[sum.first_term + sum.term_count++] = term;
    }
    writer->term_count += sum.term_count;
    return sum;
}

uni_value uni_add(uni_writer *writer, uni_value a, double weight, uni_value b)
{
    return merge(writer, a, weight, 0, b);
}

uni_value uni_add_step(uni_writer *writer, uni_value a, double weight, uni_value b)
{
    /* A term has no place for h squared. */
    for (size_t i = 0; i < b.term_count; i++)
        if (writer->terms[b.first_term + i].step_weight != 0)
            uni_settle(writer, 1, &b);
    return merge(writer, a, 0, weight, b);
}

/* Gives the instruction its target registers, and returns the first. */
static size_t emit(uni_writer *writer, uni_instruction instruction)
{
    uni_program *program = &writer->program;
    instruction.target = program->register_count;
    program->register_count += instruction.target_count;
    if (!failed(writer) && uni_max(program->register_count, program->constant_count) > INT32_MAX)
        writer->status =
            UNI_FAIL(UNI_ERR_ARGUMENT,
                     "a program would need more than %d registers; use a smaller model", INT32_MAX);
    if (!failed(writer))
        writer->status = uni_reserve(&writer->instructions, &writer->instruction_capacity,
                                     program->instruction_count + 1, sizeof instruction);
    if (!failed(writer))
        writer->instructions[program->instruction_count++] = instruction;
    return instruction.target;
}

static size_t emit_sums(uni_writer *writer, size_t count, const uni_value *values)
{
    size_t *bounds = UNI_TAKE(writer->program_pool, size_t, count + 1);
    if (failed(writer))
        return 0;
    for (size_t i = 0; i < count; i++)
        bounds[i + 1] = bounds[i] + values[i].term_count;
    uni_term *terms = UNI_TAKE(writer->program_pool, uni_term, bounds[count]);
    if (failed(writer))
        return 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < values[i].term_count; j++)
            terms[bounds[i] + j] = writer->terms[values[i].first_term + j];
    return emit(writer,
                (uni_instruction){
                    .kind = UNI_SUMS, .target_count = count, .bounds = bounds, .terms = terms});
}

/* The first of `count` adjacent registers that hold the values. */
static size_t place(uni_writer *writer, size_t count, const uni_value *values)
{
    if (failed(writer) || count == 0)
        return 0;
    size_t first = 0;
    for (size_t i = 0; i < count; i++) {
        if (values[i].term_count != 1)
            return emit_sums(writer, count, values);
        const uni_term term = writer->terms[values[i].first_term];
        first = i == 0 ? term.source : first;
        if (term.source != first + i || term.weight != 1 || term.step_weight != 0)
            return emit_sums(writer, count, values);
    }
    return first;
}

void uni_settle(uni_writer *writer, size_t count, uni_value *values)
{
    const size_t first = place(writer, count, values);
    for (size_t i = 0; i < count && !failed(writer); i++)
        values[i] = uni_register(writer, first + i);
}

size_t uni_write_call(uni_writer *writer, uni_instruction call, const uni_value *arguments)
{
    call.source = place(writer, call.source_count, arguments);
    return emit(writer, call);
}

static int32_t new_constant(uni_writer *writer, double constant)
{
    size_t *count = &writer->program.constant_count;
    if (!failed(writer))
        writer->status = uni_reserve(&writer->constants, &writer->constant_capacity, *count + 1,
                                     sizeof constant);
    if (failed(writer))
        return 0;
    writer->constants[(*count)++] = constant;
    return -(int32_t)*count;
}

int32_t uni_operand_of(uni_writer *writer, uni_value value)
{
    if (failed(writer) || value.term_count == 0)
        return new_constant(writer, 0);
    const uni_term term = writer->terms[value.first_term];
    if (value.term_count == 1 && term.source == UNI_REGISTER_ONE && term.step_weight == 0)
        return new_constant(writer, term.weight);
    return (int32_t)place(writer, 1, &value);
}

size_t uni_write_operations(uni_writer *writer, size_t count, const uni_operation *operations)
{
    return emit(writer,
                (uni_instruction){.kind = UNI_OPERATIONS,
                                  .target_count = count,
                                  .operations = UNI_COPY(writer->program_pool, uni_operation,
                                                         operations, count)});
}

uni_value uni_operate(uni_writer *writer, uni_function function, const uni_value *operands)
{
    uni_operation operation = {.function = function};
    for (size_t i = 0; i < uni_functions[function].arity; i++)
        operation.operands[i] = uni_operand_of(writer, operands[i]);
    return uni_register(writer, uni_write_operations(writer, 1, &operation));
}

void uni_call_back(uni_writer *writer, const uni_callback *callback, size_t states, size_t inputs,
                   uni_value t, const uni_value *y, const uni_value *u, uni_value *f)
{
    uni_value *arguments = uni_values(writer, 1 + states + inputs);
    if (failed(writer))
        return;
    arguments[0] = t;
    for (size_t i = 0; i < states + inputs; i++)
        arguments[1 + i] = i < states ? y[i] : u[i - states];
    const size_t first = uni_write_call(writer,
                                        (uni_instruction){.kind = UNI_CALL_BACK,
                                                          .source_count = 1 + states + inputs,
                                                          .target_count = states,
                                                          .callback = callback},
                                        arguments);
    for (size_t k = 0; k < states; k++)
        f[k] = uni_register(writer, first + k);
}

void uni_write_program(uni_writer *writer, const uni_program *program, uni_value t,
                       const uni_value *x, const uni_value *u, uni_value *results)
{
    uni_value *values = uni_values(writer, program->constant_count + program->register_count);
    if (!values)
        return;
    uni_value *r = values + program->constant_count;
    for (size_t k = 0; k < program->constant_count; k++)
        *(r - 1 - k) = uni_constant(writer, program->constants[k]);
    r[UNI_REGISTER_TIME] = t;
    for (size_t i = 0; i < program->states + program->inputs; i++)
        r[UNI_REGISTER_STATE + i] = i < program->states ? x[i] : u[i - program->states];
    for (size_t i = 0; i < program->instruction_count; i++)
        for (size_t j = 0; j < program->instructions[i].target_count; j++) {
            const uni_operation *next = &program->instructions[i].operations[j];
            const uni_value operands[] = {r[next->operands[0]], r[next->operands[1]],
                                          r[next->operands[2]]};
            r[program->instructions[i].target + j] =
                next->function == UNI_OP_COPY ? operands[0]
                                              : uni_operate(writer, next->function, operands);
        }
    memcpy(results, r + program->result_register, program->result_count * sizeof *results);
}

uni_slice uni_slice_of_constant(uni_writer *writer, double constant)
{
    return (uni_slice){new_constant(writer, constant), 0};
}

uni_slice uni_slice_of_constants(uni_writer *writer, size_t count, const double *constants)
{
    const uni_slice slice = {(int32_t)(-1 - (int64_t)writer->program.constant_count), -1};
    for (size_t i = 0; i < count && !failed(writer); i++)
        new_constant(writer, constants[i]);
    return slice;
}

uni_slice uni_write_elementwise(uni_writer *writer, uni_function function, size_t count,
                                const uni_slice *operands)
{
    uni_operation *operations = UNI_TAKE(writer->program_pool, uni_operation, count);
    for (size_t i = 0; i < count && !failed(writer); i++) {
        operations[i].function = function;
        for (size_t k = 0; k < uni_functions[function].arity; k++)
            operations[i].operands[k] = uni_slice_from(operands[k], i).first;
    }
    const uni_instruction instruction = {
        .kind = UNI_OPERATIONS, .target_count = count, .operations = operations};
    return (uni_slice){(int32_t)emit(writer, instruction), 1};
}

/* Zero weights stay, so that all rows have the same form, unless nearly all weights are zero. */
static bool is_sparse(const uni_weighted_sums *sums)
{
    size_t nonzeros = 0;
    for (size_t i = 0; i < sums->rows; i++)
        for (size_t j = 0; j < sums->columns; j++)
            nonzeros += sums->weights[i * sums->ld + j] != 0;
    return nonzeros * SPARSE < sums->rows * sums->columns;
}

/* Appends the rows after bounds[0] terms. Without `terms`, it only sets the bounds. */
static void list_terms(const uni_weighted_sums *sums, size_t *bounds, uni_term *terms)
{
    const bool sparse = is_sparse(sums);
    size_t count = bounds[0];
    for (size_t i = 0; i < sums->rows; i++) {
        if (sums->biases && terms)
            terms[count] = (uni_term){UNI_REGISTER_ONE, sums->biases[i * sums->ld], 0};
        count += sums->biases != NULL;
        for (size_t j = 0; j < sums->columns; j++) {
            const double weight = sums->weights[i * sums->ld + j];
            if (sparse && weight == 0)
                continue;
            if (terms)
                terms[count] = (uni_term){
                    (size_t)uni_slice_from(sums->x, j).first + i * sums->shift, weight, 0};
            count++;
        }
        bounds[i + 1] = count;
    }
}

uni_slice uni_write_weighted_sums(uni_writer *writer, size_t count, const uni_weighted_sums *parts)
{
    size_t rows = 0;
    for (size_t n = 0; n < count && !failed(writer); n++)
        rows += parts[n].rows;
    size_t *bounds = UNI_TAKE(writer->program_pool, size_t, rows + 1);
    if (failed(writer))
        return (uni_slice){0};
    for (size_t n = 0, row = 0; n < count; row += parts[n++].rows)
        list_terms(&parts[n], bounds + row, NULL);
    uni_term *terms = UNI_TAKE(writer->program_pool, uni_term, bounds[rows]);
    for (size_t n = 0, row = 0; n < count; row += parts[n++].rows)
        list_terms(&parts[n], bounds + row, terms);
    const uni_instruction sums = {
        .kind = UNI_SUMS, .target_count = rows, .bounds = bounds, .terms = terms};
    return (uni_slice){(int32_t)emit(writer, sums), 1};
}

uni_status uni_writer_finish(uni_writer *writer, size_t count, const uni_value *results,
                             uni_program *program)
{
    emit_sums(writer, count, results);
    return uni_writer_end(writer, program);
}

uni_status uni_writer_end(uni_writer *writer, uni_program *program)
{
    uni_program *made = &writer->program;
    if (!failed(writer)) {
        made->result_register = writer->instructions[made->instruction_count - 1].target;
        made->result_count = made->register_count - made->result_register;
    }
    made->instructions = UNI_COPY(writer->program_pool, uni_instruction, writer->instructions,
                                  made->instruction_count);
    made->constants =
        UNI_COPY(writer->program_pool, double, writer->constants, made->constant_count);
    const uni_status status =
        writer->status == UNI_OK && failed(writer) ? UNI_ERR_MEMORY : writer->status;
    if (status == UNI_OK)
        *program = *made;
    uni_release(writer->terms);
    uni_release(writer->constants);
    uni_release(writer->instructions);
    uni_pool_free(&writer->pool);
    return status;
}
