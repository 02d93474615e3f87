/* The few operations on vectors to which an approximator lowers itself: all that an exporter sees.
 *
 * Each builder appends a node and returns its number. Arrays are copied. Like a pool, a graph is
 * checked once, at the end: after a failure the builders do nothing.
 *
 * Gaussian bases, for example, are exp(-sum(((z - centre) * sharpness)^2)):
 *
 *     size_t d = uni_graph_tile(graph, z, centres);
 *     d = uni_graph_with(graph, UNI_SUBTRACT, d, inputs * centres, centre);
 *     d = uni_graph_with(graph, UNI_MULTIPLY, d, inputs * centres, sharpness);
 *     d = uni_graph_reduce(graph, UNI_ADD, uni_graph_map(graph, UNI_MAP_SQUARE, d), inputs);
 *     return uni_graph_map(graph, UNI_MAP_EXP, uni_graph_map(graph, UNI_MAP_NEGATE, d));
 *
 * Monomials are a gather from [1; z], reduced by products. Rules are normalised by dividing by
 * their reduction to one sum. A convolution is a gather of its windows and one affine node. */
#ifndef UNI_APPROX_GRAPH_H
#define UNI_APPROX_GRAPH_H

#include "base/memory.h"

typedef enum uni_map {
    UNI_MAP_NEGATE,
    UNI_MAP_SQUARE,
    UNI_MAP_ABS,
    UNI_MAP_EXP,
    UNI_MAP_TANH,
    UNI_MAP_LOGISTIC,
    UNI_MAP_RELU,
    UNI_MAP_LOG,
    UNI_MAP_SINE
} uni_map;

typedef enum uni_operator {
    UNI_ADD,
    UNI_SUBTRACT,
    UNI_MULTIPLY,
    UNI_DIVIDE,
    UNI_MINIMUM,
    UNI_MAXIMUM
} uni_operator;

typedef enum uni_node_kind {
    UNI_NODE_INPUT,
    UNI_NODE_CONSTANT, /* values[i] */
    UNI_NODE_VIEW,     /* a[first + (i / stretch) % period] */
    UNI_NODE_GATHER,   /* a[indices[i]] */
    UNI_NODE_JOIN,     /* a, then b */
    UNI_NODE_MAP,      /* map(a[i]) */
    UNI_NODE_COMBINE,  /* a[i] operation b[i] */
    UNI_NODE_REDUCE,   /* operation over the i-th `columns` entries of a */
    UNI_NODE_AFFINE    /* values * a + bias, for each `columns` entries of a in turn */
} uni_node_kind;

typedef struct uni_node {
    uni_node_kind kind;
    size_t length;
    size_t a, b; /* earlier nodes */
    uni_map map;
    uni_operator operation;
    size_t first, stretch, period;
    size_t rows, columns;
    const double *values; /* of an affine node: row after row */
    const double *bias;   /* or NULL */
    const size_t *indices;
} uni_node;

typedef struct uni_graph {
    uni_pool pool;
    uni_status status;
    size_t count, capacity;
    uni_node *nodes;
} uni_graph;

/* Entry (i, j) is values[i * row_stride + j * column_stride]; bias i is bias[i * bias_stride]. */
typedef struct uni_weights {
    size_t rows, columns;
    const double *values;
    size_t row_stride, column_stride;
    const double *bias; /* or NULL */
    size_t bias_stride;
} uni_weights;

size_t uni_graph_input(uni_graph *graph, size_t length);
size_t uni_graph_constant(uni_graph *graph, size_t length, const double *values);
size_t uni_graph_scalar(uni_graph *graph, double value);

/* A constant whose entry j * width + i is values[j * stride + i]: one field of `count` records. */
size_t uni_graph_field(uni_graph *graph, size_t count, size_t width, const double *values,
                       size_t stride);

size_t uni_graph_slice(uni_graph *graph, size_t a, size_t first, size_t length);
size_t uni_graph_tile(uni_graph *graph, size_t a, size_t times);    /* p q -> p q p q */
size_t uni_graph_stretch(uni_graph *graph, size_t a, size_t times); /* p q -> p p q q */
size_t uni_graph_gather(uni_graph *graph, size_t a, size_t length, const size_t *indices);
size_t uni_graph_join(uni_graph *graph, size_t a, size_t b);

size_t uni_graph_map(uni_graph *graph, uni_map map, size_t a);

/* Entry by entry. An operand of length one stands for all entries. */
size_t uni_graph_combine(uni_graph *graph, uni_operator operation, size_t a, size_t b);

/* The same, with a constant as b. */
size_t uni_graph_with(uni_graph *graph, uni_operator operation, size_t a, size_t length,
                      const double *values);

/* The sum, product, minimum or maximum of each `group` successive entries. */
size_t uni_graph_reduce(uni_graph *graph, uni_operator operation, size_t a, size_t group);

/* Where a holds several vectors of `columns` entries, their images follow one another. */
size_t uni_graph_affine(uni_graph *graph, size_t a, uni_weights weights);

/* Zeroed room for preparing indices or constants. NULL fails the graph: then return 0. */
void *uni_graph_take(uni_graph *graph, size_t count, size_t size);

size_t uni_graph_length(const uni_graph *graph, size_t node);

/* Fills an empty graph with g(z), in scaled units: z is its first node and g its last. The graph
 * is to be freed even after a failure. */
struct uni_approximator;
uni_status uni_graph_lower(uni_graph *graph, const struct uni_approximator *approximator);

void uni_graph_free(uni_graph *graph);

#endif
