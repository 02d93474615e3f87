#include "approx/graph.h"

#include "approx/approximator.h"
#include "base/numbers.h"

/* Whether building may go on. A misfit is a fault in a family's lower(). */
static bool fits(uni_graph *graph, bool condition, const char *operation)
{
    if (graph->status == UNI_OK && !condition)
        graph->status = UNI_FAIL(UNI_ERR_ARGUMENT, "the operands of node %zu (%s) do not fit",
                                 graph->count, operation);
    return graph->status == UNI_OK;
}

static size_t append(uni_graph *graph, uni_node node)
{
    if (graph->status == UNI_OK)
        graph->status = uni_reserve(&graph->nodes, &graph->capacity, graph->count + 1, sizeof node);
    if (graph->status != UNI_OK)
        return 0;
    graph->nodes[graph->count] = node;
    return graph->count++;
}

void *uni_graph_take(uni_graph *graph, size_t count, size_t size)
{
    if (graph->status != UNI_OK)
        return NULL;
    void *room = uni_pool_take(&graph->pool, count, size);
    graph->status = graph->pool.status;
    return room;
}

size_t uni_graph_length(const uni_graph *graph, size_t node)
{
    return node < graph->count ? graph->nodes[node].length : 0;
}

static const double *pack(uni_graph *graph, size_t rows, size_t columns, const double *values,
                          size_t row_stride, size_t column_stride)
{
    double *packed = uni_graph_take(graph, rows * columns, sizeof *packed);
    for (size_t i = 0; packed && i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            packed[i * columns + j] = values[i * row_stride + j * column_stride];
    return packed;
}

size_t uni_graph_input(uni_graph *graph, size_t length)
{
    return append(graph, (uni_node){.kind = UNI_NODE_INPUT, .length = length});
}

size_t uni_graph_field(uni_graph *graph, size_t count, size_t width, const double *values,
                       size_t stride)
{
    return append(graph, (uni_node){.kind = UNI_NODE_CONSTANT,
                                    .length = count * width,
                                    .values = pack(graph, count, width, values, stride, 1)});
}

size_t uni_graph_constant(uni_graph *graph, size_t length, const double *values)
{
    return uni_graph_field(graph, length, 1, values, 1);
}

size_t uni_graph_scalar(uni_graph *graph, double value)
{
    return uni_graph_constant(graph, 1, &value);
}

static size_t view(uni_graph *graph, size_t a, size_t first, size_t period, size_t stretch,
                   size_t times)
{
    if (!fits(graph, first + period <= uni_graph_length(graph, a), "view"))
        return 0;
    const size_t length = period * stretch * times;
    if (length == 0)
        return uni_graph_constant(graph, 0, NULL);
    if (length == period && period == uni_graph_length(graph, a))
        return a;
    return append(graph, (uni_node){.kind = UNI_NODE_VIEW,
                                    .length = length,
                                    .a = a,
                                    .first = first,
                                    .stretch = stretch,
                                    .period = period});
}

size_t uni_graph_slice(uni_graph *graph, size_t a, size_t first, size_t length)
{
    return view(graph, a, first, length, 1, 1);
}

size_t uni_graph_tile(uni_graph *graph, size_t a, size_t times)
{
    return view(graph, a, 0, uni_graph_length(graph, a), 1, times);
}

size_t uni_graph_stretch(uni_graph *graph, size_t a, size_t times)
{
    return view(graph, a, 0, uni_graph_length(graph, a), times, 1);
}

size_t uni_graph_gather(uni_graph *graph, size_t a, size_t length, const size_t *indices)
{
    size_t *copy = uni_graph_take(graph, length, sizeof *copy);
    for (size_t i = 0; copy && i < length; i++) {
        copy[i] = indices[i];
        fits(graph, indices[i] < uni_graph_length(graph, a), "gather");
    }
    return append(graph,
                  (uni_node){.kind = UNI_NODE_GATHER, .length = length, .a = a, .indices = copy});
}

size_t uni_graph_join(uni_graph *graph, size_t a, size_t b)
{
    const size_t length_a = uni_graph_length(graph, a), length_b = uni_graph_length(graph, b);
    if (length_a == 0 || length_b == 0)
        return length_a == 0 ? b : a;
    return append(graph,
                  (uni_node){.kind = UNI_NODE_JOIN, .length = length_a + length_b, .a = a, .b = b});
}

size_t uni_graph_map(uni_graph *graph, uni_map map, size_t a)
{
    const size_t length = uni_graph_length(graph, a);
    return append(graph, (uni_node){.kind = UNI_NODE_MAP, .length = length, .a = a, .map = map});
}

size_t uni_graph_combine(uni_graph *graph, uni_operator operation, size_t a, size_t b)
{
    const size_t length_a = uni_graph_length(graph, a), length_b = uni_graph_length(graph, b);
    fits(graph, length_a == length_b || length_a == 1 || length_b == 1, "combine");
    return append(graph, (uni_node){.kind = UNI_NODE_COMBINE,
                                    .length = length_a == 1 ? length_b : length_a,
                                    .a = a,
                                    .b = b,
                                    .operation = operation});
}

size_t uni_graph_with(uni_graph *graph, uni_operator operation, size_t a, size_t length,
                      const double *values)
{
    return uni_graph_combine(graph, operation, a, uni_graph_constant(graph, length, values));
}

size_t uni_graph_reduce(uni_graph *graph, uni_operator operation, size_t a, size_t group)
{
    const size_t length = uni_graph_length(graph, a);
    const bool associative = operation != UNI_SUBTRACT && operation != UNI_DIVIDE;
    if (group == 0 || length % group != 0 || !associative)
        return fits(graph, false, "reduce");
    if (group == 1)
        return a;
    return append(graph, (uni_node){.kind = UNI_NODE_REDUCE,
                                    .length = length / group,
                                    .a = a,
                                    .operation = operation,
                                    .columns = group});
}

size_t uni_graph_affine(uni_graph *graph, size_t a, uni_weights weights)
{
    const size_t length = uni_graph_length(graph, a);
    const size_t rows = weights.rows, columns = weights.columns;
    if (columns == 0 && weights.bias)
        return uni_graph_field(graph, rows, 1, weights.bias, weights.bias_stride);
    if (columns == 0 || length % columns != 0)
        return fits(graph, false, "affine");
    uni_node node = {.kind = UNI_NODE_AFFINE,
                     .length = length / columns * rows,
                     .a = a,
                     .rows = rows,
                     .columns = columns};
    node.values =
        pack(graph, rows, columns, weights.values, weights.row_stride, weights.column_stride);
    if (weights.bias)
        node.bias = pack(graph, rows, 1, weights.bias, weights.bias_stride, 0);
    return append(graph, node);
}

uni_status uni_graph_lower(uni_graph *graph, const uni_approximator *approximator)
{
    const uni_family_operations *family = approximator->family;
    if (approximator->features > 0 && !family->lower)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                        "a custom approximator is your own code, and cannot be exported; "
                        "train with one of the built-in families");
    const size_t z = uni_graph_input(graph, approximator->inputs);
    size_t basis = approximator->features > 0 ? family->lower(approximator, graph, z)
                                              : uni_graph_constant(graph, 0, NULL);
    fits(graph, uni_graph_length(graph, basis) == approximator->features, "features");
    if (approximator->bypass)
        basis = uni_graph_join(graph, basis, z);
    const double *read_out = uni_read_out(approximator);
    uni_graph_affine(graph, basis,
                     (uni_weights){.rows = approximator->outputs,
                                   .columns = approximator->basis - 1,
                                   .values = read_out,
                                   .row_stride = approximator->basis,
                                   .column_stride = 1,
                                   .bias = read_out + approximator->basis - 1,
                                   .bias_stride = approximator->basis});
    return graph->status;
}

void uni_graph_free(uni_graph *graph)
{
    uni_pool_free(&graph->pool);
    uni_release(graph->nodes);
    *graph = (uni_graph){0};
}
