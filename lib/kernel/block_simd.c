#include "kernel/block.h"

#include "kernel/blas.h"
#include "kernel/vector.h"

enum {
    /* A tile of results stays in registers: so many vectors of lanes, by so many rows. */
    TILE_VECTORS = UNI_WIDTH == 8 ? 4 : 2,
    TILE_LANES = TILE_VECTORS * UNI_WIDTH,
    TILE_ROWS = 6,
    /* Likewise a tile of sums over the lanes. */
    DOT_INPUTS = 3,
    DOT_OUTPUTS = 4,
    /* From so many weights, GEMM's packing pays. */
    GEMM_WEIGHTS = 128 * 128,
    /* Likewise for sums over the lanes, from so many inputs and outputs. */
    GEMM_SIDE = 12
};

/* y_j (+)= sum_i weights[i * term_stride + j * row_stride] x_i + biases[j * row_stride] */
typedef struct product {
    size_t lanes, terms, term_stride, row_stride;
    const double *weights, *biases, *x;
    double *y;
    bool add;
} product;

UNI_INLINE void multiply_tile(const product *p, size_t lane, size_t vectors, size_t row,
                              size_t rows)
{
    const size_t lanes = p->lanes, row_stride = p->row_stride;
    double *y = p->y + row * lanes + lane;
    uni_vector sums[TILE_ROWS][TILE_VECTORS];
    UNI_UNROLLED
    for (size_t j = 0; j < rows; j++) {
        const uni_vector bias = uni_broadcast(p->biases ? p->biases[(row + j) * row_stride] : 0);
        UNI_UNROLLED
        for (size_t v = 0; v < vectors; v++)
            sums[j][v] = p->add ? uni_load(y + j * lanes + v * UNI_WIDTH) : bias;
    }
    for (size_t i = 0; i < p->terms; i++) {
        const double *weights = p->weights + i * p->term_stride + row * row_stride;
        const double *x = p->x + i * lanes + lane;
        UNI_UNROLLED
        for (size_t j = 0; j < rows; j++) {
            UNI_UNROLLED
            for (size_t v = 0; v < vectors; v++)
                sums[j][v] += weights[j * row_stride] * uni_load(x + v * UNI_WIDTH);
        }
    }
    UNI_UNROLLED
    for (size_t j = 0; j < rows; j++) {
        UNI_UNROLLED
        for (size_t v = 0; v < vectors; v++)
            uni_store(y + j * lanes + v * UNI_WIDTH, sums[j][v]);
    }
}

UNI_INLINE void multiply_strip(const product *p, size_t lane, size_t vectors, size_t rows)
{
    size_t row = 0;
    for (; row + TILE_ROWS <= rows; row += TILE_ROWS)
        multiply_tile(p, lane, vectors, row, TILE_ROWS);
    for (; row + 4 <= rows; row += 4)
        multiply_tile(p, lane, vectors, row, 4);
    for (; row + 2 <= rows; row += 2)
        multiply_tile(p, lane, vectors, row, 2);
    if (row < rows)
        multiply_tile(p, lane, vectors, row, 1);
}

static void multiply(product p, size_t rows)
{
    const size_t pair = (size_t)2 * UNI_WIDTH;
    size_t lane = 0;
    for (; lane + TILE_LANES <= p.lanes; lane += TILE_LANES)
        multiply_strip(&p, lane, TILE_VECTORS, rows);
    /* Only the widest tile can leave lanes over. */
    for (; TILE_VECTORS > 2 && lane + pair <= p.lanes; lane += pair)
        multiply_strip(&p, lane, 2, rows);
    if (TILE_VECTORS > 2 && lane < p.lanes)
        multiply_strip(&p, lane, 1, rows);
}

/* So many outputs of one lane, whose sums do not wait for each other. */
UNI_INLINE void apply_rows(const uni_affine *map, size_t first, size_t rows, const double *x,
                           double *y)
{
    const double *weights = map->weights + first * map->ld;
    uni_vector sums[DOT_OUTPUTS] = {0};
    size_t whole = 0;
    for (; whole + UNI_WIDTH <= map->inputs; whole += UNI_WIDTH) {
        UNI_UNROLLED
        for (size_t j = 0; j < rows; j++)
            sums[j] += uni_load(weights + j * map->ld + whole) * uni_load(x + whole);
    }
    UNI_UNROLLED
    for (size_t j = 0; j < rows; j++) {
        double sum = 0;
        for (size_t i = whole; i < map->inputs; i++)
            sum += weights[j * map->ld + i] * x[i];
        y[first + j] =
            sum + uni_total(sums[j]) + (map->biases ? map->biases[(first + j) * map->ld] : 0);
    }
}

UNI_INLINE void add_multiple(size_t count, double factor, const double *x, double *y)
{
    size_t i = 0;
    for (; i + UNI_WIDTH <= count; i += UNI_WIDTH)
        uni_add_to(y + i, factor * uni_load(x + i));
    for (; i < count; i++)
        y[i] += factor * x[i];
}

static void add(size_t count, const double *x, double *y)
{
    add_multiple(count, 1, x, y);
}

UNI_INLINE void fill_row(size_t lanes, double value, double *y)
{
    for (size_t lane = 0; lane < lanes; lane += UNI_WIDTH)
        uni_store(y + lane, uni_broadcast(value));
}

static void spread(size_t rows, size_t lanes, const double *values, double *y)
{
    for (size_t i = 0; i < rows; i++) {
        if (lanes == 1)
            y[i] = values[i];
        else
            fill_row(lanes, values[i], y + i * lanes);
    }
}

static bool suits_gemm(const uni_affine *map, size_t lanes)
{
    return map->inputs * map->outputs >= GEMM_WEIGHTS && lanes > UNI_LANE_GROUP;
}

static void apply(const uni_affine *map, size_t lanes, const double *x, double *y)
{
    const size_t ld = map->ld;
    if (lanes == 1) {
        size_t j = 0;
        for (; j + DOT_OUTPUTS <= map->outputs; j += DOT_OUTPUTS)
            apply_rows(map, j, DOT_OUTPUTS, x, y);
        for (; j < map->outputs; j++)
            apply_rows(map, j, 1, x, y);
    } else if (suits_gemm(map, lanes)) {
        for (size_t j = 0; map->biases && j < map->outputs; j++)
            fill_row(lanes, map->biases[j * ld], y + j * lanes);
        uni_gemm('N', 'N', lanes, map->outputs, map->inputs, 1, x, lanes, map->weights, ld,
                 map->biases ? 1 : 0, y, lanes);
    } else {
        multiply((product){lanes, map->inputs, 1, ld, map->weights, map->biases, x, y, false},
                 map->outputs);
    }
}

static void apply_transposed(const uni_affine *map, size_t lanes, const double *y_bar,
                             double *x_bar, bool adding)
{
    if (lanes == 1) {
        for (size_t i = 0; !adding && i < map->inputs; i++)
            x_bar[i] = 0;
        for (size_t j = 0; j < map->outputs; j++)
            add_multiple(map->inputs, y_bar[j], map->weights + j * map->ld, x_bar);
    } else if (suits_gemm(map, lanes)) {
        uni_gemm('N', 'T', lanes, map->inputs, map->outputs, 1, y_bar, lanes, map->weights, map->ld,
                 adding ? 1 : 0, x_bar, lanes);
    } else {
        multiply(
            (product){lanes, map->outputs, map->ld, 1, map->weights, NULL, y_bar, x_bar, adding},
            map->inputs);
    }
}

static void add_outer_single(const uni_affine *map, const double *x, const double *y_bar,
                             double *weight_bar)
{
    for (size_t j = 0; j < map->outputs; j++) {
        add_multiple(map->inputs, y_bar[j], x, weight_bar + j * map->ld);
        if (map->biases)
            weight_bar[j * map->ld + map->inputs] += y_bar[j];
    }
}

static void add_outer(const uni_affine *map, size_t lanes, const double *x, const double *y_bar,
                      double *weight_bar)
{
    if (lanes == 1) {
        add_outer_single(map, x, y_bar, weight_bar);
        return;
    }
    const size_t inputs = map->inputs;
    for (size_t j = 0; j < map->outputs; j++) {
        const double *factors = y_bar + j * lanes;
        double *row = weight_bar + j * map->ld * lanes;
        for (size_t i = 0; i < inputs; i++, row += lanes)
            for (size_t group = 0; group < lanes; group += UNI_LANE_GROUP) {
                UNI_UNROLLED
                for (size_t v = 0; v < UNI_LANE_GROUP; v += UNI_WIDTH)
                    uni_add_to(row + group + v,
                               uni_load(factors + group + v) * uni_load(x + i * lanes + group + v));
            }
        if (map->biases)
            add(lanes, factors, row);
    }
}

static void add_totals(size_t rows, size_t lanes, const double *x, double *totals, size_t stride)
{
    for (size_t i = 0; i < rows; i++) {
        uni_vector sums = {0};
        for (size_t lane = 0; lane < lanes; lane += UNI_WIDTH)
            sums += uni_load(x + i * lanes + lane);
        totals[i * stride] += uni_total(sums);
    }
}

/* Sums over the lanes, for a tile of inputs and outputs. */
UNI_INLINE void add_dots(const uni_affine *map, size_t lanes, const double *x, const double *y_bar,
                         size_t inputs, size_t outputs, double *gradient)
{
    uni_vector sums[DOT_INPUTS][DOT_OUTPUTS] = {0};
    for (size_t lane = 0; lane < lanes; lane += UNI_WIDTH) {
        UNI_UNROLLED
        for (size_t k = 0; k < outputs; k++) {
            UNI_UNROLLED
            for (size_t i = 0; i < inputs; i++)
                sums[i][k] += uni_load(x + i * lanes + lane) * uni_load(y_bar + k * lanes + lane);
        }
    }
    UNI_UNROLLED
    for (size_t k = 0; k < outputs; k++) {
        UNI_UNROLLED
        for (size_t i = 0; i < inputs; i++)
            gradient[k * map->ld + i] += uni_total(sums[i][k]);
    }
}

UNI_INLINE void add_dots_of_outputs(const uni_affine *map, size_t lanes, const double *x,
                                    const double *y_bar, size_t outputs, double *gradient)
{
    size_t i = 0;
    for (; i + DOT_INPUTS <= map->inputs; i += DOT_INPUTS)
        add_dots(map, lanes, x + i * lanes, y_bar, DOT_INPUTS, outputs, gradient + i);
    if (i + 2 == map->inputs)
        add_dots(map, lanes, x + i * lanes, y_bar, 2, outputs, gradient + i);
    else if (i < map->inputs)
        add_dots(map, lanes, x + i * lanes, y_bar, 1, outputs, gradient + i);
}

static void add_narrow_outer_sum(const uni_affine *map, size_t lanes, const double *x,
                                 const double *y_bar, double *gradient)
{
    size_t j = 0;
    for (; j + DOT_OUTPUTS <= map->outputs; j += DOT_OUTPUTS)
        add_dots_of_outputs(map, lanes, x, y_bar + j * lanes, DOT_OUTPUTS, gradient + j * map->ld);
    for (; j + 2 <= map->outputs; j += 2)
        add_dots_of_outputs(map, lanes, x, y_bar + j * lanes, 2, gradient + j * map->ld);
    if (j < map->outputs)
        add_dots_of_outputs(map, lanes, x, y_bar + j * lanes, 1, gradient + j * map->ld);
}

static void add_outer_sum(const uni_affine *map, size_t lanes, const double *x, const double *y_bar,
                          double *gradient)
{
    if (lanes == 1) {
        add_outer_single(map, x, y_bar, gradient);
        return;
    }
    if (map->inputs < GEMM_SIDE || map->outputs < GEMM_SIDE)
        add_narrow_outer_sum(map, lanes, x, y_bar, gradient);
    else
        uni_gemm('T', 'N', map->inputs, map->outputs, lanes, 1, x, lanes, y_bar, lanes, 1, gradient,
                 map->ld);
    if (map->biases)
        add_totals(map->outputs, lanes, y_bar, gradient + map->inputs, map->ld);
}

static bool all_finite(size_t count, const double *x)
{
    uni_mask finite = (uni_vector){0} < 1.0;
    for (size_t i = 0; i < count; i += UNI_WIDTH)
        finite &= uni_vector_abs(uni_load(x + i)) < (double)INFINITY;
    return uni_total(uni_select(finite, uni_broadcast(0), uni_broadcast(1))) == 0;
}

static void keep_farthest(size_t lanes, double low, double high, const double *x, double *distances)
{
    for (size_t lane = 0; lane < lanes; lane += UNI_WIDTH) {
        const uni_vector below = low - uni_load(x + lane), above = uni_load(x + lane) - high;
        const uni_vector beyond = uni_select(below > above, below, above),
                         kept = uni_load(distances + lane);
        uni_store(distances + lane, uni_select(beyond > kept, beyond, kept));
    }
}

const uni_block_kernels UNI_PER_ISA(uni_blocks) = {
    .apply = apply,
    .apply_transposed = apply_transposed,
    .add_outer = add_outer,
    .add_outer_sum = add_outer_sum,
    .add_totals = add_totals,
    .spread = spread,
    .add = add,
    .all_finite = all_finite,
    .keep_farthest = keep_farthest,
};
