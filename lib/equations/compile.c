#include "equations/compile.h"

#include "equations/jacobian.h"

static uni_status compile_results(uni_equations *equations, uni_pool *pool,
                                  uni_expression_graph *graph, size_t count,
                                  const uni_expression *results)
{
    UNI_TRY(uni_expression_graph_compile(graph, count, results, pool, &equations->value));
    return uni_compile_jacobian(equations, pool, graph, results);
}

/* Some results of `whole`, in a graph of their own. If `part` has no inputs for the delays, each
 * stands for its input as it is now. */
static uni_status compile_part(uni_equations *part, uni_pool *pool, const uni_program *whole,
                               const uni_delay_calls *delays, size_t first, size_t count)
{
    UNI_SCOPED_POOL(work);
    __attribute__((cleanup(uni_expression_graph_release))) uni_expression_graph graph = {0};
    UNI_TRY(uni_expression_graph_init(&graph));
    uni_expression *arguments =
        UNI_TAKE(&work, uni_expression, whole->argument_count + whole->result_count);
    UNI_TRY(work.status);
    uni_expression *results = arguments + whole->argument_count;
    const size_t own = part->value.next_input_register;
    for (size_t i = 0; i < whole->next_input_register; i++)
        arguments[i] = uni_expression_argument(&graph, i < own ? i : delays->calls[i - own].source);
    uni_expression_graph_substitute(&graph, whole, arguments, uni_expression_apply, results);
    return compile_results(part, pool, &graph, count, results + first);
}

static uni_status compile_variant(uni_equations *equations, uni_pool *pool,
                                  const uni_parsed_equations *parsed, const uni_program *whole,
                                  size_t inputs)
{
    const uni_program arguments = uni_program_of_arguments(parsed->states, inputs, 0);
    equations->value = arguments;
    UNI_TRY(compile_part(equations, pool, whole, parsed->delays, 0, parsed->states));
    if (parsed->outputs == 0)
        return UNI_OK;
    uni_equations *outputs = UNI_TAKE(pool, uni_equations, 1);
    UNI_TRY(pool->status);
    outputs->value = arguments;
    equations->outputs = outputs;
    return compile_part(outputs, pool, whole, parsed->delays, parsed->states, parsed->outputs);
}

static uni_status compile_delays(uni_equations *delayed, uni_pool *pool,
                                 const uni_parsed_equations *parsed)
{
    const size_t count = delayed->delay_count = parsed->delays->count;
    size_t *inputs = UNI_TAKE(pool, size_t, count);
    UNI_TRY(pool->status);
    uni_expression times[UNI_MAX_DELAYS];
    for (size_t k = 0; k < count; k++) {
        inputs[k] = parsed->delays->calls[k].source - UNI_REGISTER_STATE - parsed->states;
        times[k] = parsed->delays->calls[k].time;
    }
    delayed->delayed_inputs = inputs;
    delayed->delay_times = uni_program_of_arguments(parsed->states, parsed->inputs, 0);
    return uni_expression_graph_compile(parsed->graph, count, times, pool, &delayed->delay_times);
}

uni_status uni_compile_equations(uni_equations *equations, uni_pool *pool,
                                 const uni_parsed_equations *parsed)
{
    const size_t states = parsed->states, inputs = parsed->inputs + parsed->delays->count;
    uni_program whole = uni_program_of_arguments(states, inputs, 0);
    if (parsed->outputs == 0 && parsed->delays->count == 0) {
        equations->value = whole;
        return compile_results(equations, pool, parsed->graph, states, parsed->results);
    }
    UNI_SCOPED_POOL(work);
    UNI_TRY(uni_expression_graph_compile(parsed->graph, states + parsed->outputs, parsed->results,
                                         &work, &whole));
    if (parsed->delays->count > 0) {
        uni_equations *delayed = UNI_COPY(pool, uni_equations, equations, 1);
        UNI_TRY(pool->status);
        UNI_TRY(compile_variant(delayed, pool, parsed, &whole, inputs));
        UNI_TRY(compile_delays(delayed, pool, parsed));
        equations->delayed = delayed;
    }
    return compile_variant(equations, pool, parsed, &whole, parsed->inputs);
}
