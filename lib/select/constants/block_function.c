#include "select/constants/block_function.h"

static uni_status bind_program(uni_block_function *function, uni_pool *pool,
                               const uni_equations *equations)
{
    const uni_program *program = function->program = &equations->jacobian;
    const size_t lanes = function->lanes;
    double *memory =
        UNI_TAKE(pool, double, (program->constant_count + program->result_register) * lanes);
    function->slopes = UNI_TAKE(pool, uni_block_slope, equations->entry_count);
    UNI_TRY(pool->status);
    double *r = function->registers = memory + program->constant_count * lanes;
    uni_program_load_constants(program, lanes, r);
    function->time = r + UNI_REGISTER_TIME * lanes;
    function->state = r + UNI_REGISTER_STATE * lanes;
    function->input = r + program->input_register * lanes;

    /* The last instruction only copies the results together, and is never run. */
    const uni_operation *copy = program->instructions[program->instruction_count - 1].operations;
    for (size_t i = 0; i < function->result_count; i++)
        function->results[i] = r + copy++->operands[0] * (ptrdiff_t)lanes;
    for (size_t e = 0; e < equations->entry_count; e++)
        function->slopes[function->slope_count++] =
            (uni_block_slope){equations->entries[e].row, equations->entries[e].column,
                              r + copy++->operands[0] * (ptrdiff_t)lanes};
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
                                   const double *magnitudes)
{
    const uni_equations *equations = callback->equations;
    const size_t count = equations ? equations->value.result_count : callback->states;
    *function = (uni_block_function){.lanes = lanes,
                                     .result_count = count,
                                     .results = UNI_TAKE(pool, const double *, count),
                                     .evaluator.kernels = UNI_FOR_THIS_CPU(uni_operations)};
    UNI_TRY(pool->status);
    if (uni_equations_have_jacobian(equations))
        return bind_program(function, pool, equations);
    UNI_REQUIRE(count == callback->states, "the outputs are too long to be differentiated");
    return bind_evaluator(function, pool, callback, magnitudes);
}

uni_status uni_block_function_run(uni_block_function *function)
{
    const uni_program *program = function->program;
    if (!program)
        return uni_evaluator_run(&function->evaluator, function->lanes, function->time,
                                 function->values,
                                 function->values + function->result_count * function->lanes);
    if (program->instruction_count > 1)
        function->evaluator.kernels->run(program->instructions, function->lanes,
                                         function->registers);
    return UNI_OK;
}
