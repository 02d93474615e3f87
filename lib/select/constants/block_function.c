#include "select/constants/block_function.h"

/* The operations of a Jacobian's program in a new order: by the first part that needs them, and
 * without those that none does. A division by a constant becomes a product with its reciprocal. */
typedef struct reordering {
    const uni_program *program;
    const uni_operation *operations;
    size_t count;
    uni_block_part *parts; /* of each register */
    int32_t *numbers;      /* its new one */
    uni_operation *written;
    size_t written_count;
} reordering;

static bool is_wanted(const uni_equations *equations, const uni_block_input *inputs, size_t entry)
{
    const size_t column = equations->entries[entry].column;
    return column < equations->value.states || inputs[column - equations->value.states].sloped;
}

static bool is_constant(const reordering *self, int32_t operand)
{
    return operand <= UNI_REGISTER_ONE || self->parts[operand] == UNI_RUN_CONSTANTS;
}

static void need(const reordering *self, int32_t operand, uni_block_part part)
{
    if (operand > UNI_REGISTER_ONE && self->parts[operand] > part)
        self->parts[operand] = part;
}

static void find_parts(const reordering *self, const uni_equations *equations,
                       const uni_block_input *inputs, const uni_operation *copies)
{
    const uni_program *program = self->program;
    const size_t first = program->argument_count, results = equations->value.result_count;
    for (size_t r = 0; r < first + self->count; r++)
        self->parts[r] = UNI_BLOCK_PARTS;
    for (size_t i = 0; i < results + equations->entry_count; i++)
        if (i < results || is_wanted(equations, inputs, i - results))
            need(self, copies[i].operands[0], i < results ? UNI_RUN_VALUES : UNI_RUN_SLOPES);
    for (size_t i = self->count; i-- > 0;)
        for (size_t k = 0; k < UNI_MAX_OPERANDS; k++)
            need(self, self->operations[i].operands[k], self->parts[first + i]);
    for (size_t j = 0; j < program->inputs; j++)
        if (inputs[j].constant)
            self->parts[program->input_register + j] = UNI_RUN_CONSTANTS;
    for (size_t i = 0; i < self->count; i++) {
        const int32_t *operands = self->operations[i].operands;
        if (self->parts[first + i] < UNI_BLOCK_PARTS && is_constant(self, operands[0]) &&
            is_constant(self, operands[1]) && is_constant(self, operands[2]))
            self->parts[first + i] = UNI_RUN_CONSTANTS;
    }
}

static int32_t renumbered(const reordering *self, int32_t operand)
{
    return operand < (int32_t)self->program->argument_count ? operand : self->numbers[operand];
}

/* Until a division is written, its number is that of the reciprocal. */
static void write_part(reordering *self, uni_block_part part)
{
    const size_t first = self->program->argument_count;
    for (size_t i = 0; i < self->count; i++) {
        const uni_block_part own = self->parts[first + i];
        uni_operation operation = self->operations[i];
        const bool scales = operation.function == UNI_OP_DIVIDE && own != UNI_RUN_CONSTANTS &&
                            own < UNI_BLOCK_PARTS && is_constant(self, operation.operands[1]);
        if (own != part && !(scales && part == UNI_RUN_CONSTANTS))
            continue;
        for (size_t k = 0; k < UNI_MAX_OPERANDS; k++)
            operation.operands[k] = renumbered(self, operation.operands[k]);
        if (scales && part == UNI_RUN_CONSTANTS)
            operation.operands[0] = UNI_REGISTER_ONE;
        else if (scales)
            operation =
                (uni_operation){UNI_OP_MULTIPLY, {operation.operands[0], self->numbers[first + i]}};
        self->numbers[first + i] = (int32_t)(first + self->written_count);
        self->written[self->written_count++] = operation;
    }
}

static uni_status bind_program(uni_block_function *function, uni_pool *pool,
                               const uni_equations *equations, const uni_block_input *inputs)
{
    const uni_program *program = &equations->jacobian;
    const size_t lanes = function->lanes, first = program->argument_count,
                 count = program->result_register - first;
    reordering order = {program,
                        program->instructions->operations,
                        count,
                        UNI_TAKE(pool, uni_block_part, first + count),
                        UNI_TAKE(pool, int32_t, first + count),
                        .written = UNI_TAKE(pool, uni_operation, 2 * count)};
    function->slopes = UNI_TAKE(pool, uni_block_slope, equations->entry_count);
    UNI_TRY(pool->status);
    /* The last instruction only copies the results together. */
    const uni_operation *copy = program->instructions[program->instruction_count - 1].operations;
    find_parts(&order, equations, inputs, copy);
    for (uni_block_part part = 0; part < UNI_BLOCK_PARTS; part++) {
        const size_t start = part == UNI_RUN_SLOPES ? function->runs[UNI_RUN_VALUES].target - first
                                                    : order.written_count;
        write_part(&order, part);
        function->runs[part] =
            (uni_instruction){UNI_OPERATIONS, first + start, order.written_count - start,
                              .operations = order.written + start};
    }
    double *memory =
        UNI_TAKE(pool, double, (program->constant_count + first + order.written_count) * lanes);
    UNI_TRY(pool->status);
    double *r = function->registers = memory + program->constant_count * lanes;
    uni_program_load_constants(program, lanes, r);
    function->time = r + UNI_REGISTER_TIME * lanes;
    function->state = r + UNI_REGISTER_STATE * lanes;
    function->input = r + program->input_register * lanes;
    for (size_t i = 0; i < function->result_count; i++)
        function->results[i] = r + renumbered(&order, copy++->operands[0]) * (ptrdiff_t)lanes;
    for (size_t e = 0; e < equations->entry_count; e++)
        if (is_wanted(equations, inputs, e))
            function->slopes[function->slope_count++] =
                (uni_block_slope){equations->entries[e].row, equations->entries[e].column,
                                  r + renumbered(&order, copy[e].operands[0]) * (ptrdiff_t)lanes};
    return UNI_OK;
}

static uni_status bind_evaluator(uni_block_function *function, uni_pool *pool,
                                 const uni_callback *callback, const double *magnitudes)
{
    const size_t lanes = function->lanes, n = callback->states, channels = n + callback->inputs;
    uni_evaluator_init(&function->evaluator, pool, callback, n, callback->inputs, lanes, true);
    function->evaluator.magnitudes = magnitudes;
    function->time = UNI_TAKE(pool, double, (1 + channels) * lanes);
    function->values = UNI_TAKE(pool, double, (2 + channels) * n * lanes);
    function->slopes = UNI_TAKE(pool, uni_block_slope, (n * channels));
    UNI_TRY(pool->status);
    function->state = function->time + lanes;
    function->input = function->state + n * lanes;
    for (size_t i = 0; i < n; i++)
        function->results[i] = function->values + i * lanes;
    for (size_t e = 0; e < n * channels; e++)
        function->slopes[function->slope_count++] =
            (uni_block_slope){e % n, e / n, function->values + (2 * n + e) * lanes};
    return UNI_OK;
}

uni_status uni_block_function_init(uni_block_function *function, uni_pool *pool,
                                   const uni_callback *callback, size_t lanes,
                                   const uni_block_input *inputs, const double *magnitudes)
{
    const uni_equations *equations = callback->equations;
    const size_t count = equations ? equations->value.result_count : callback->states;
    *function = (uni_block_function){.lanes = lanes,
                                     .result_count = count,
                                     .results = UNI_TAKE(pool, const double *, count),
                                     .evaluator.kernels = UNI_FOR_THIS_CPU(uni_operations)};
    UNI_TRY(pool->status);
    if (uni_equations_have_jacobian(equations))
        return bind_program(function, pool, equations, inputs);
    UNI_REQUIRE(count == callback->states, "the outputs are too long to be differentiated");
    return bind_evaluator(function, pool, callback, magnitudes);
}

uni_status uni_block_function_run(uni_block_function *function, uni_block_part part)
{
    const size_t lanes = function->lanes;
    if (function->registers)
        function->evaluator.kernels->run(&function->runs[part], lanes, function->registers);
    else if (part != UNI_RUN_CONSTANTS)
        return uni_evaluator_run(
            &function->evaluator, lanes, function->time, function->values,
            part == UNI_RUN_SLOPES ? function->values + function->result_count * lanes : NULL);
    return UNI_OK;
}
