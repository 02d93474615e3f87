#include "approx/mlp_fused.h"

#include "kernel/vector.h"

enum {
    /* One pattern: so many vectors of units are summed side by side. */
    CHUNK_VECTORS = 8,
    CHUNK_UNITS = CHUNK_VECTORS * UNI_WIDTH,
    /* A block: so many vectors of lanes, with all their outputs, fit in the registers. */
    STRIP_VECTORS = UNI_WIDTH == 8 ? 4 : 2
};

/* One pattern through one layer. A vector holds several units. */
typedef struct passage {
    size_t inputs, width, row;
    const double *x, *weights;
    const double *biases; /* for values */
    const double *slopes; /* for tangents */
    double *y;
    bool rectified;
} passage;

/* g = linear + weights y, taken from the last layer's registers. */
typedef struct reading {
    size_t outputs;
    const double *weights, *linear;
    double *partial_sums, *g;
} reading;

UNI_INLINE void read_chunk(const passage *p, const reading *r, size_t first, size_t vectors,
                           const uni_vector *y)
{
    for (size_t k = 0; k < r->outputs; k++) {
        double *partial = r->partial_sums + k * UNI_WIDTH;
        uni_vector sum = first == 0 ? (uni_vector){r->linear[k]} : uni_load(partial);
        UNI_UNROLLED
        for (size_t v = 0; v < vectors; v++)
            sum += y[v] * uni_load(r->weights + k * p->row + first + v * UNI_WIDTH);
        if (first + CHUNK_UNITS >= p->width)
            r->g[k] = uni_total(sum);
        else
            uni_store(partial, sum);
    }
}

UNI_INLINE void pass_chunk(const passage *p, const reading *r, bool tangent, size_t first,
                           size_t vectors)
{
    uni_vector y[CHUNK_VECTORS];
    UNI_UNROLLED
    for (size_t v = 0; v < vectors; v++)
        y[v] = tangent ? uni_broadcast(0) : uni_load(p->biases + first + v * UNI_WIDTH);
    for (size_t i = 0; i < p->inputs; i++) {
        UNI_UNROLLED
        for (size_t v = 0; v < vectors; v++)
            y[v] += p->x[i] * uni_load(p->weights + i * p->row + first + v * UNI_WIDTH);
    }
    UNI_UNROLLED
    for (size_t v = 0; v < vectors; v++) {
        y[v] = tangent        ? y[v] * uni_load(p->slopes + first + v * UNI_WIDTH)
               : p->rectified ? uni_at_least(y[v], 0)
                              : uni_vector_sigmoid(y[v]);
        uni_store(p->y + first + v * UNI_WIDTH, y[v]);
    }
    if (r)
        read_chunk(p, r, first, vectors, y);
}

UNI_INLINE void pass(const passage *p, const reading *r, bool tangent)
{
    for (size_t first = 0; first < p->width; first += CHUNK_UNITS) {
        const size_t vectors = uni_divide_up(p->width - first, UNI_WIDTH);
        if (vectors > 6)
            pass_chunk(p, r, tangent, first, CHUNK_VECTORS);
        else if (vectors > 4)
            pass_chunk(p, r, tangent, first, 6);
        else if (vectors > 2)
            pass_chunk(p, r, tangent, first, 4);
        else
            pass_chunk(p, r, tangent, first, 2);
    }
}

/* The outputs' biases, and after them the rows of the bypass. */
UNI_INLINE const double *linear_rows(const uni_approximator *network)
{
    return network->packed + network->packed_count -
           (network->inputs + 1) * uni_mlp_padded(network->outputs);
}

/* The scratch holds the linear part, the partial sums, and then each layer's values followed by
 * its tangents. */
UNI_INLINE double *layer_scratch(const uni_approximator *network, double *scratch)
{
    return scratch + uni_mlp_padded(network->outputs) + network->outputs * UNI_LANE_GROUP;
}

UNI_INLINE reading reading_of(const uni_approximator *network, double *g, double *scratch)
{
    const double *linear = linear_rows(network);
    return (reading){.outputs = network->outputs,
                     .weights = linear - network->outputs * uni_mlp_padded(network->features),
                     .linear = linear,
                     .partial_sums = scratch + uni_mlp_padded(network->outputs),
                     .g = g};
}

UNI_INLINE void add_bypass(const uni_approximator *network, const double *z, double *sums)
{
    const double *rows = linear_rows(network);
    const size_t row = uni_mlp_padded(network->outputs);
    for (size_t k = 0; k < network->outputs; k += UNI_WIDTH) {
        uni_vector sum = uni_load(rows + k);
        for (size_t i = 0; i < network->inputs; i++)
            sum += z[i] * uni_load(rows + (i + 1) * row + k);
        uni_store(sums + k, sum);
    }
}

UNI_INLINE void pass_values(const uni_approximator *network, const double *z, double *g,
                            double *scratch, size_t layers, bool rectified)
{
    reading read_out = reading_of(network, g, scratch);
    if (network->bypass) {
        add_bypass(network, z, scratch);
        read_out.linear = scratch;
    }
    passage p = {.inputs = network->inputs,
                 .x = z,
                 .biases = network->packed,
                 .y = layer_scratch(network, scratch),
                 .rectified = rectified};
    for (size_t layer = 0; layer < layers; layer++) {
        p.width = uni_mlp_width(network, layer);
        p.row = uni_mlp_padded(p.width);
        p.weights = p.biases + p.row;
        pass(&p, layer + 1 == layers ? &read_out : NULL, false);
        p.biases = p.weights + p.inputs * p.row;
        p.inputs = p.width;
        p.x = p.y;
        p.y += 2 * p.row;
    }
}

static void single(const uni_approximator *network, const double *z, double *g, double *scratch)
{
    const size_t layers = uni_mlp_layers(network);
    const bool rectified = uni_mlp_activation(network) == UNI_ACTIVATION_RELU;
    if (layers == 1 && !rectified)
        pass_values(network, z, g, scratch, 1, false);
    else
        pass_values(network, z, g, scratch, layers, rectified);
}

/* Replaces the values that single() left by the units' slopes: s' = ln(2) (s^2 - s). */
static void values_to_slopes(const uni_approximator *network, double *values)
{
    const bool rectified = uni_mlp_activation(network) == UNI_ACTIVATION_RELU;
    for (size_t layer = 0; layer < uni_mlp_layers(network); layer++) {
        const size_t width = uni_mlp_width(network, layer);
        for (size_t j = 0; j < uni_round_up(width, 2 * UNI_WIDTH); j += UNI_WIDTH) {
            const uni_vector s = uni_load(values + j);
            uni_store(values + j,
                      rectified ? uni_select(s > 0.0, uni_broadcast(1), s) : M_LN2 * (s * s - s));
        }
        values += 2 * uni_mlp_padded(width);
    }
}

/* A column of the Jacobian, by the tangent of input i. */
UNI_INLINE void pass_tangent(const uni_approximator *network, size_t i, double *column,
                             double *scratch, size_t layers)
{
    static const double one = 1;
    reading read_out = reading_of(network, column, scratch);
    read_out.linear += (i + 1) * uni_mlp_padded(network->outputs);
    const double *packed = network->packed;
    double *slopes = layer_scratch(network, scratch);
    passage p = {.inputs = 1, .x = &one};
    for (size_t layer = 0; layer < layers; layer++) {
        p.width = uni_mlp_width(network, layer);
        p.row = uni_mlp_padded(p.width);
        p.weights = packed + (layer == 0 ? i + 1 : 1) * p.row;
        p.slopes = slopes;
        p.y = slopes + p.row;
        pass(&p, layer + 1 == layers ? &read_out : NULL, true);
        packed += ((layer == 0 ? network->inputs : p.inputs) + 1) * p.row;
        slopes += 2 * p.row;
        p.inputs = p.width;
        p.x = p.y;
    }
}

static void linearise(const uni_approximator *network, const double *z, double *g, double *jacobian,
                      double *scratch)
{
    single(network, z, g, scratch);
    values_to_slopes(network, layer_scratch(network, scratch));
    const size_t layers = uni_mlp_layers(network);
    for (size_t i = 0; i < network->inputs; i++, jacobian += network->outputs) {
        if (layers == 1)
            pass_tangent(network, i, jacobian, scratch, 1);
        else
            pass_tangent(network, i, jacobian, scratch, layers);
    }
}

/* sums = weights[0] + sum_i weights[(i + 1) * row] z_i, where a vector holds several lanes. */
UNI_INLINE void strip_sums(const double *weights, size_t row, size_t inputs, size_t lanes,
                           const double *z, size_t vectors, uni_vector *sums)
{
    UNI_UNROLLED
    for (size_t v = 0; v < vectors; v++)
        sums[v] = uni_broadcast(weights[0]);
    for (size_t i = 0; i < inputs; i++) {
        UNI_UNROLLED
        for (size_t v = 0; v < vectors; v++)
            sums[v] += weights[(i + 1) * row] * uni_load(z + i * lanes + v * UNI_WIDTH);
    }
}

UNI_INLINE void narrow_strip(const uni_approximator *network, size_t lanes, const double *z,
                             double *g, size_t inputs, size_t outputs, size_t vectors)
{
    const size_t width = network->features, row = uni_mlp_padded(width);
    const double *weights = network->packed, *read_out = weights + (inputs + 1) * row;
    uni_vector sums[UNI_MLP_NARROW_OUTPUTS][STRIP_VECTORS], y[STRIP_VECTORS];
    UNI_UNROLLED
    for (size_t k = 0; k < outputs; k++)
        strip_sums(linear_rows(network) + k, uni_mlp_padded(outputs), network->bypass ? inputs : 0,
                   lanes, z, vectors, sums[k]);
    for (size_t j = 0; j < width; j++) {
        strip_sums(weights + j, row, inputs, lanes, z, vectors, y);
        UNI_UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            const uni_vector value = uni_vector_sigmoid(y[v]);
            UNI_UNROLLED
            for (size_t k = 0; k < outputs; k++)
                sums[k][v] += read_out[k * row + j] * value;
        }
    }
    UNI_UNROLLED
    for (size_t k = 0; k < outputs; k++) {
        UNI_UNROLLED
        for (size_t v = 0; v < vectors; v++)
            uni_store(g + k * lanes + v * UNI_WIDTH, sums[k][v]);
    }
}

UNI_INLINE void narrow_strips(const uni_approximator *network, size_t lanes, const double *z,
                              double *g, size_t outputs)
{
    const size_t inputs = network->inputs, strip = (size_t)STRIP_VECTORS * UNI_WIDTH;
    size_t lane = 0;
    for (; lane + strip <= lanes; lane += strip) {
        /* Without inputs a system's network is square, and its loops unroll. */
        if (inputs == outputs)
            narrow_strip(network, lanes, z + lane, g + lane, outputs, outputs, STRIP_VECTORS);
        else
            narrow_strip(network, lanes, z + lane, g + lane, inputs, outputs, STRIP_VECTORS);
    }
    for (; strip > UNI_LANE_GROUP && lane < lanes; lane += UNI_WIDTH)
        narrow_strip(network, lanes, z + lane, g + lane, inputs, outputs, 1);
}

static void narrow_block(const uni_approximator *network, size_t lanes, const double *z, double *g)
{
    if (network->outputs == 1)
        narrow_strips(network, lanes, z, g, 1);
    else if (network->outputs == 2)
        narrow_strips(network, lanes, z, g, 2);
    else if (network->outputs == 3)
        narrow_strips(network, lanes, z, g, 3);
    else
        narrow_strips(network, lanes, z, g, UNI_MLP_NARROW_OUTPUTS);
}

const uni_fused_kernels UNI_PER_ISA(uni_fused) = {
    .single = single,
    .linearise = linearise,
    .narrow_block = narrow_block,
};
