/* Symbolic differentiation in forward mode: for each variable in turn, the tangent of a node is the
 * sum of its operands' tangents times its slopes in them (Griewank and Walther, 2008, chapter 3).
 * A tangent that is zero makes no node, and that gives the sparsity. */
#include "equations/jacobian.h"

#include "equations/expression.h"

/* Past so many nodes, or so many tangents that are not zero, central differences take less memory
 * and no more time. */
enum {
    MOST_NODES = 1 << 19,
    MOST_TANGENTS = 1 << 24,
    BLOCK = 64 /* variables, one for each bit of a word */
};

typedef struct differentiation {
    uni_expression_graph *graph;
    size_t count; /* the nodes of f */
    uni_expression *slopes, *tangents;
    uint64_t *depends; /* of each node: on which variables of the block */
    size_t tangent_count;
    size_t result_count, result_capacity, entry_capacity;
    uni_expression *results;
    uni_nonzero *entries;
} differentiation;

static void release(differentiation *self)
{
    uni_release(self->results);
    uni_release(self->entries);
}

/* The table of functions gives them as formulas in the operands a, b and c and the value v. */
static uni_status find_slopes(differentiation *self, uni_expression node)
{
    const uni_operation operation = self->graph->nodes[node].operation;
    uni_symbol symbols[] = {{"a", .progress = UNI_PARSED, .value = operation.operands[0]},
                            {"b", .progress = UNI_PARSED, .value = operation.operands[1]},
                            {"c", .progress = UNI_PARSED, .value = operation.operands[2]},
                            {"v", .progress = UNI_PARSED, .value = node}};
    uni_symbol *sorted[] = {&symbols[0], &symbols[1], &symbols[2], &symbols[3]};
    uni_parser parser = {self->graph, UNI_COUNT(sorted), sorted, UNI_FUNCTION_COUNT,
                         .most_nodes = SIZE_MAX};
    const uni_function_row *row = &uni_functions[operation.function];
    for (size_t k = 0; k < row->arity; k++) {
        uni_cursor formula = {row->name, 1, row->slopes[k], row->slopes[k]};
        if (!uni_expression_is_constant(self->graph, operation.operands[k]))
            UNI_TRY(uni_parse_expression(&parser, &formula,
                                         &self->slopes[(size_t)node * UNI_MAX_OPERANDS + k]));
    }
    return UNI_OK;
}

/* total + slope * tangent */
static uni_expression accumulate(uni_expression_graph *graph, uni_function function,
                                 uni_expression total, uni_expression slope, uni_expression tangent)
{
    if (slope == UNI_EXPRESSION_ZERO || tangent == UNI_EXPRESSION_ZERO)
        return total;
    if (total != UNI_EXPRESSION_ZERO && uni_expression_is_constant(graph, slope) &&
        graph->nodes[slope].value == -1)
        return uni_expression_apply(graph, UNI_OP_SUBTRACT, total, tangent, 0);
    const bool branches =
        function == UNI_OP_SELECT || function == UNI_OP_MIN || function == UNI_OP_MAX;
    const uni_expression term =
        uni_expression_apply(graph, branches ? UNI_OP_CHAIN : UNI_OP_MULTIPLY, slope, tangent, 0);
    return total == UNI_EXPRESSION_ZERO ? term
                                        : uni_expression_apply(graph, UNI_OP_ADD, total, term, 0);
}

/* For the block of variables that starts at register `first`. */
static void find_dependence(differentiation *self, size_t first)
{
    for (size_t i = 0; i < self->count; i++) {
        const uni_expression_node *node = &self->graph->nodes[i];
        const size_t bit = (size_t)node->operation.operands[0] - first;
        uint64_t depends =
            node->kind == UNI_EXPRESSION_ARGUMENT && bit < BLOCK ? (uint64_t)1 << bit : 0;
        for (size_t k = 0; k < UNI_MAX_OPERANDS; k++)
            if (self->slopes[i * UNI_MAX_OPERANDS + k] != UNI_EXPRESSION_ZERO)
                depends |= self->depends[node->operation.operands[k]];
        self->depends[i] = depends;
    }
}

/* The tangent of a node that does not depend on the variable is zero, and is not stored. */
static uni_expression tangent_of(const differentiation *self, uni_expression node, size_t bit)
{
    return self->depends[node] >> bit & 1 ? self->tangents[node] : UNI_EXPRESSION_ZERO;
}

static void propagate(differentiation *self, size_t bit)
{
    for (size_t i = 0; i < self->count; i++) {
        if (!(self->depends[i] >> bit & 1))
            continue;
        const uni_expression_node node = self->graph->nodes[i];
        uni_expression total = node.kind == UNI_EXPRESSION_ARGUMENT;
        for (size_t k = 0; node.kind == UNI_EXPRESSION_OPERATION && k < UNI_MAX_OPERANDS; k++)
            total = accumulate(self->graph, node.operation.function, total,
                               self->slopes[i * UNI_MAX_OPERANDS + k],
                               tangent_of(self, node.operation.operands[k], bit));
        self->tangents[i] = total;
        self->tangent_count++;
    }
}

static bool is_too_long(const differentiation *self)
{
    return self->graph->count > MOST_NODES || self->tangent_count > MOST_TANGENTS;
}

static uni_status add_result(differentiation *self, uni_expression result)
{
    UNI_TRY(
        uni_reserve(&self->results, &self->result_capacity, self->result_count + 1, sizeof result));
    self->results[self->result_count++] = result;
    return UNI_OK;
}

static uni_status begin(differentiation *self, uni_pool *pool, uni_expression_graph *graph)
{
    self->graph = graph;
    self->count = graph->count;
    self->slopes = UNI_TAKE(pool, uni_expression, (UNI_MAX_OPERANDS + 1) * graph->count);
    self->depends = UNI_TAKE(pool, uint64_t, graph->count);
    UNI_TRY(pool->status);
    self->tangents = self->slopes + UNI_MAX_OPERANDS * self->count;
    for (size_t i = 0; i < self->count; i++)
        if (graph->nodes[i].kind == UNI_EXPRESSION_OPERATION)
            UNI_TRY(find_slopes(self, (uni_expression)i));
    return UNI_OK;
}

uni_status uni_compile_jacobian(uni_equations *equations, uni_pool *pool,
                                uni_expression_graph *graph, const uni_expression *f)
{
    const size_t states = equations->value.states, inputs = equations->value.inputs,
                 rows = equations->value.result_count;
    UNI_SCOPED_POOL(work);
    __attribute__((cleanup(release))) differentiation self = {0};
    UNI_TRY(begin(&self, &work, graph));
    for (size_t row = 0; row < rows; row++)
        UNI_TRY(add_result(&self, f[row]));

    for (size_t column = 0; column < states + inputs; column++) {
        const size_t bit = column % BLOCK;
        const bool only_pattern = is_too_long(&self);
        if (bit == 0)
            find_dependence(&self, UNI_REGISTER_STATE + column);
        if (!only_pattern)
            propagate(&self, bit);
        for (size_t row = 0; row < rows; row++) {
            if (only_pattern ? !(self.depends[f[row]] >> bit & 1) : !tangent_of(&self, f[row], bit))
                continue;
            UNI_TRY(add_result(&self, self.tangents[f[row]]));
            UNI_TRY(uni_reserve(&self.entries, &self.entry_capacity, equations->entry_count + 1,
                                sizeof *self.entries));
            self.entries[equations->entry_count++] = (uni_nonzero){row, column};
        }
    }
    UNI_TRY(graph->status);
    equations->entries = UNI_COPY(pool, uni_nonzero, self.entries, equations->entry_count);
    UNI_TRY(pool->status);
    equations->jacobian = uni_program_of_arguments(states, inputs, 0);
    return is_too_long(&self) ? UNI_OK
                              : uni_expression_graph_compile(graph, self.result_count, self.results,
                                                             pool, &equations->jacobian);
}

uni_status uni_compile_time_derivative(const uni_program *value, uni_pool *pool,
                                       uni_program *derivative)
{
    UNI_SCOPED_POOL(work);
    __attribute__((cleanup(uni_expression_graph_release))) uni_expression_graph graph = {0};
    differentiation self = {0};
    UNI_TRY(uni_expression_graph_init(&graph));
    uni_expression *f = UNI_TAKE(&work, uni_expression, value->states);
    UNI_TRY(work.status);
    uni_expression_graph_substitute(&graph, value, NULL, uni_expression_apply, f);
    UNI_TRY(begin(&self, &work, &graph));
    find_dependence(&self, UNI_REGISTER_TIME);
    propagate(&self, 0);
    for (size_t row = 0; row < value->states; row++)
        f[row] = tangent_of(&self, f[row], 0);
    *derivative = uni_program_of_arguments(value->states, value->inputs, 0);
    return uni_expression_graph_compile(&graph, value->states, f, pool, derivative);
}
