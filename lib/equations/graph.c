#include "equations/graph.h"

enum {
    FIRST_SLOTS = 256
};

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static bool are_equal(const uni_expression_node *a, const uni_expression_node *b)
{
    return a->kind == b->kind && bits_of(a->value) == bits_of(b->value) &&
           memcmp(&a->operation, &b->operation, sizeof a->operation) == 0;
}

/* The node's slot or else an empty one, by multiplicative hashing and linear probing. The
 * table's address is in the hash, so that no file can be written whose nodes all collide. */
static uni_expression *find_slot(const uni_expression_graph *graph, const uni_expression_node *node)
{
    const uint64_t golden = 0x9E3779B97F4A7C15;
    uint64_t hash =
        (bits_of(node->value) ^ (uintptr_t)graph->slots) * golden + node->operation.function;
    for (size_t k = 0; k < UNI_MAX_OPERANDS; k++)
        hash = ((hash ^ hash >> 32) + (uint64_t)node->operation.operands[k]) * golden;
    size_t at = (size_t)(hash >> 32) % graph->slot_count;
    while (graph->slots[at] && !are_equal(&graph->nodes[graph->slots[at] - 1], node))
        at = (at + 1) % graph->slot_count;
    return &graph->slots[at];
}

/* For one more node, with the table at most half full. */
static uni_status make_room(uni_expression_graph *graph)
{
    UNI_TRY(uni_reserve(&graph->nodes, &graph->capacity, graph->count + 1, sizeof *graph->nodes));
    if (2 * graph->count < graph->slot_count)
        return UNI_OK;
    uni_release(graph->slots);
    graph->slot_count = uni_max(FIRST_SLOTS, 2 * graph->slot_count);
    graph->slots = uni_allocate(graph->slot_count, sizeof *graph->slots);
    if (!graph->slots)
        return UNI_ERR_MEMORY;
    for (size_t i = 0; i < graph->count; i++)
        *find_slot(graph, &graph->nodes[i]) = (uni_expression)i + 1;
    return UNI_OK;
}

static uni_expression intern(uni_expression_graph *graph, uni_expression_node node)
{
    if (graph->status == UNI_OK)
        graph->status = make_room(graph);
    if (graph->status != UNI_OK)
        return 0;
    uni_expression *slot = find_slot(graph, &node);
    if (!*slot) {
        graph->nodes[graph->count++] = node;
        *slot = (uni_expression)graph->count;
    }
    return *slot - 1;
}

uni_status uni_expression_graph_init(uni_expression_graph *graph)
{
    *graph = (uni_expression_graph){0};
    uni_expression_constant(graph, 0);
    uni_expression_constant(graph, 1);
    return graph->status;
}

void uni_expression_graph_release(uni_expression_graph *graph)
{
    uni_release(graph->nodes);
    uni_release(graph->slots);
}

uni_expression uni_expression_constant(uni_expression_graph *graph, double value)
{
    return intern(graph, (uni_expression_node){.kind = UNI_EXPRESSION_CONSTANT, .value = value});
}

uni_expression uni_expression_argument(uni_expression_graph *graph, size_t register_number)
{
    return intern(graph, (uni_expression_node){.kind = UNI_EXPRESSION_ARGUMENT,
                                               .operation.operands = {(int32_t)register_number}});
}

uni_expression uni_expression_apply(uni_expression_graph *graph, uni_function function,
                                    uni_expression a, uni_expression b, uni_expression c)
{
    const uni_expression_node *nodes = graph->nodes;
    if (uni_expression_is_constant(graph, a) && uni_expression_is_constant(graph, b) &&
        uni_expression_is_constant(graph, c))
        return uni_expression_constant(
            graph, uni_function_value(function, nodes[a].value, nodes[b].value, nodes[c].value));
    if (function == UNI_OP_MULTIPLY && (a == UNI_EXPRESSION_ONE || b == UNI_EXPRESSION_ONE))
        return a == UNI_EXPRESSION_ONE ? b : a;
    const bool swap = (function == UNI_OP_ADD || function == UNI_OP_MULTIPLY) && a > b;
    return intern(graph,
                  (uni_expression_node){.kind = UNI_EXPRESSION_OPERATION,
                                        .operation = {function, {swap ? b : a, swap ? a : b, c}}});
}

void uni_expression_graph_substitute(uni_expression_graph *graph, const uni_program *program,
                                     const uni_expression *arguments, uni_expression_rule apply,
                                     uni_expression *results)
{
    UNI_SCOPED_POOL(work);
    uni_expression *values =
        UNI_TAKE(&work, uni_expression, program->constant_count + program->register_count);
    if (!values) {
        graph->status = work.status;
        return;
    }
    uni_expression *registers = values + program->constant_count;
    for (size_t k = 0; k < program->constant_count; k++)
        *(registers - 1 - k) = uni_expression_constant(graph, program->constants[k]);
    for (size_t i = 0; i < program->argument_count; i++)
        registers[i] = arguments ? arguments[i] : uni_expression_argument(graph, i);
    for (size_t i = 0; i < program->instruction_count; i++) {
        const uni_instruction *instruction = &program->instructions[i];
        for (size_t j = 0; j < instruction->target_count; j++) {
            const uni_operation *operation = &instruction->operations[j];
            uni_expression operands[UNI_MAX_OPERANDS] = {0};
            for (size_t k = 0; k < uni_functions[operation->function].arity; k++)
                operands[k] = registers[operation->operands[k]];
            registers[instruction->target + j] =
                apply(graph, operation->function, operands[0], operands[1], operands[2]);
        }
    }
    memcpy(results, registers + program->result_register, program->result_count * sizeof *results);
}

/* Marks what the results depend on, and counts the nodes of each kind among that. */
static void mark_needed(const uni_expression_graph *graph, bool *needed, size_t *counts)
{
    for (size_t i = graph->count; i-- > 0;) {
        const uni_expression_node *node = &graph->nodes[i];
        counts[node->kind] += needed[i];
        if (needed[i] && node->kind == UNI_EXPRESSION_OPERATION)
            for (size_t k = 0; k < uni_functions[node->operation.function].arity; k++)
                needed[node->operation.operands[k]] = true;
    }
}

uni_status uni_expression_graph_compile(const uni_expression_graph *graph, size_t count,
                                        const uni_expression *results, uni_pool *pool,
                                        uni_program *program)
{
    UNI_TRY(graph->status);
    UNI_SCOPED_POOL(work);
    bool *needed = UNI_TAKE(&work, bool, graph->count);
    int32_t *registers = UNI_TAKE(&work, int32_t, graph->count);
    UNI_TRY(work.status);
    size_t counts[UNI_EXPRESSION_OPERATION + 1] = {0};
    for (size_t i = 0; i < count; i++)
        needed[results[i]] = true;
    mark_needed(graph, needed, counts);

    const size_t body = counts[UNI_EXPRESSION_OPERATION], first = program->argument_count;
    double *constants = UNI_TAKE(pool, double, counts[UNI_EXPRESSION_CONSTANT]);
    uni_operation *operations = UNI_TAKE(pool, uni_operation, body + count), *next = operations;
    uni_instruction *instructions = UNI_TAKE(pool, uni_instruction, 2);
    UNI_TRY(pool->status);
    for (size_t i = 0; i < graph->count; i++) {
        const uni_expression_node *node = &graph->nodes[i];
        if (node->kind == UNI_EXPRESSION_ARGUMENT) {
            registers[i] = node->operation.operands[0];
        } else if (needed[i] && node->kind == UNI_EXPRESSION_CONSTANT) {
            constants[program->constant_count++] = node->value;
            registers[i] = -(int32_t)program->constant_count;
        } else if (needed[i]) {
            next->function = node->operation.function;
            for (size_t k = 0; k < uni_functions[next->function].arity; k++)
                next->operands[k] = registers[node->operation.operands[k]];
            registers[i] = (int32_t)first + (int32_t)(next++ - operations);
        }
    }
    for (size_t i = 0; i < count; i++)
        next[i] = (uni_operation){UNI_OP_COPY, {registers[results[i]]}};

    if (body > 0)
        instructions[program->instruction_count++] =
            (uni_instruction){UNI_OPERATIONS, first, body, .operations = operations};
    instructions[program->instruction_count++] =
        (uni_instruction){UNI_OPERATIONS, first + body, count, .operations = next};
    program->instructions = instructions;
    program->constants = constants;
    program->result_register = first + body;
    program->result_count = count;
    program->register_count = first + body + count;
    return UNI_OK;
}
