/* The plain meaning of each node. */
#include "support/graph_value.h"

#include "base/numbers.h"

static double mapped(uni_map map, double a)
{
    switch (map) {
    case UNI_MAP_NEGATE:
        return -a;
    case UNI_MAP_SQUARE:
        return a * a;
    case UNI_MAP_ABS:
        return fabs(a);
    case UNI_MAP_EXP:
        return exp(a);
    case UNI_MAP_TANH:
        return tanh(a);
    case UNI_MAP_LOGISTIC:
        return 1 / (1 + exp(-a));
    case UNI_MAP_RELU:
        return a < 0 ? 0 : a;
    case UNI_MAP_LOG:
        return log(a);
    default:
        return sin(a);
    }
}

static double combined(uni_operator operation, double a, double b)
{
    switch (operation) {
    case UNI_ADD:
        return a + b;
    case UNI_SUBTRACT:
        return a - b;
    case UNI_MULTIPLY:
        return a * b;
    case UNI_DIVIDE:
        return a / b;
    case UNI_MINIMUM:
        return b < a ? b : a;
    default:
        return b > a ? b : a;
    }
}

static double reduced(const uni_node *node, const double *a, size_t i)
{
    double result = a[i * node->columns];
    for (size_t j = 1; j < node->columns; j++)
        result = combined(node->operation, result, a[i * node->columns + j]);
    return result;
}

static double image(const uni_node *node, const double *a, size_t i)
{
    const size_t row = i % node->rows, vector = i / node->rows;
    double sum = node->bias ? node->bias[row] : 0;
    for (size_t j = 0; j < node->columns; j++)
        sum += node->values[row * node->columns + j] * a[vector * node->columns + j];
    return sum;
}

static double entry(const uni_graph *graph, const uni_node *node, const double *const *values,
                    size_t i)
{
    const double *a = values[node->a], *b = values[node->b];
    const size_t length_a = graph->nodes[node->a].length, length_b = graph->nodes[node->b].length;
    switch (node->kind) {
    case UNI_NODE_VIEW:
        return a[node->first + i / node->stretch % node->period];
    case UNI_NODE_GATHER:
        return a[node->indices[i]];
    case UNI_NODE_JOIN:
        return i < length_a ? a[i] : b[i - length_a];
    case UNI_NODE_MAP:
        return mapped(node->map, a[i]);
    case UNI_NODE_COMBINE:
        return combined(node->operation, a[length_a == 1 ? 0 : i], b[length_b == 1 ? 0 : i]);
    case UNI_NODE_REDUCE:
        return reduced(node, a, i);
    case UNI_NODE_AFFINE:
        return image(node, a, i);
    default:
        return node->values[i];
    }
}

uni_status uni_graph_evaluate(const uni_graph *graph, const double *input, double *result)
{
    UNI_TRY(graph->status);
    UNI_SCOPED_POOL(pool);
    const double **values = UNI_TAKE(&pool, const double *, graph->count);
    UNI_TRY(pool.status);
    values[0] = input;
    for (size_t n = 1; n < graph->count; n++) {
        const uni_node *node = &graph->nodes[n];
        double *value = n + 1 < graph->count ? UNI_TAKE(&pool, double, node->length) : result;
        UNI_TRY(pool.status);
        for (size_t i = 0; i < node->length; i++)
            value[i] = entry(graph, node, values, i);
        values[n] = value;
    }
    return UNI_OK;
}
