/* g of a block with few outputs, for *_simd.c files. The lanes are taken a strip of a few vectors
 * at a time. Each feature is read out as soon as it is made, so that none is stored. */
#ifndef UNI_APPROX_STRIPS_SIMD_H
#define UNI_APPROX_STRIPS_SIMD_H

#include "approx/approximator.h"
#include "approx/strips.h"
#include "kernel/vector.h"

enum {
    STRIP_VECTORS = UNI_WIDTH == 8 ? 6 : 4, /* the most */
    STRIP_LANES = STRIP_VECTORS * UNI_WIDTH
};

/* The counts and the variant are constants once the functions below are inlined. */
typedef struct strip {
    const uni_approximator *approximator;
    int variant; /* the family's own */
    size_t outputs, vectors;
    size_t lanes; /* of the block, and so between the rows of z */
    const double *z;
    double *scratch;
} strip;

typedef uni_vector strip_totals[UNI_STRIP_OUTPUTS][STRIP_VECTORS];

/* The family defines this. The totals begin at zero, and take each feature by read_entry(). */
UNI_INLINE void sum_features(strip at, strip_totals totals);

UNI_INLINE void load_strip(size_t vectors, const double *from, uni_vector *values)
{
    UNI_UNROLLED
    for (size_t v = 0; v < vectors; v++)
        values[v] = uni_load(from + v * UNI_WIDTH);
}

/* Adds entry j of the basis to each output. */
UNI_INLINE void read_entry(strip at, size_t j, const uni_vector *values, strip_totals totals)
{
    const double *weights = uni_read_out(at.approximator) + j;
    UNI_UNROLLED
    for (size_t k = 0; k < at.outputs; k++) {
        UNI_UNROLLED
        for (size_t v = 0; v < at.vectors; v++)
            totals[k][v] += weights[k * at.approximator->basis] * values[v];
    }
}

UNI_INLINE void evaluate_strip(strip at, size_t vectors, size_t lane, double *g)
{
    const size_t features = at.approximator->features, bias = at.approximator->basis - 1;
    at.vectors = vectors;
    at.z += lane;
    strip_totals totals = {0};
    sum_features(at, totals);
    for (size_t j = features; j < bias; j++) {
        uni_vector values[STRIP_VECTORS];
        load_strip(vectors, at.z + (j - features) * at.lanes, values);
        read_entry(at, j, values, totals);
    }
    UNI_UNROLLED
    for (size_t k = 0; k < at.outputs; k++) {
        const double constant = uni_read_out(at.approximator)[k * (bias + 1) + bias];
        UNI_UNROLLED
        for (size_t v = 0; v < vectors; v++)
            uni_store(g + k * at.lanes + lane + v * UNI_WIDTH, totals[k][v] + constant);
    }
}

/* A strip and its totals must fit in the registers: 32 with AVX-512, and otherwise 16. The widest
 * strips pay only if they leave no lanes over, as in a full block of a batch. */
UNI_INLINE void evaluate_outputs(strip at, size_t outputs, double *g)
{
    const size_t vectors = outputs <= 2 || UNI_WIDTH == 8 ? 4 : 2;
    at.outputs = outputs;
    size_t lane = 0;
    if (vectors < STRIP_VECTORS && outputs <= 2 && at.lanes % STRIP_LANES == 0)
        for (; lane < at.lanes; lane += STRIP_LANES)
            evaluate_strip(at, STRIP_VECTORS, lane, g);
    for (; lane + vectors * UNI_WIDTH <= at.lanes; lane += vectors * UNI_WIDTH)
        evaluate_strip(at, vectors, lane, g);
    for (; lane < at.lanes; lane += UNI_WIDTH)
        evaluate_strip(at, 1, lane, g);
}

UNI_INLINE void evaluate_strips(const uni_approximator *approximator, int variant, size_t lanes,
                                const double *z, double *g, double *scratch)
{
    strip at = {approximator, variant, .lanes = lanes, .z = z};
    at.scratch = scratch;
    if (approximator->outputs == 1)
        evaluate_outputs(at, 1, g);
    else if (approximator->outputs == 2)
        evaluate_outputs(at, 2, g);
    else if (approximator->outputs == 3)
        evaluate_outputs(at, 3, g);
    else
        evaluate_outputs(at, UNI_STRIP_OUTPUTS, g);
}

#endif
