#include "truth/sequence.h"

#include "base/numbers.h"

/* The root of x^(d + 1) = x + 1: the golden ratio of d dimensions. Its inverse powers are as far
 * from any rational relation as d numbers can be, so multiples of them spread evenly. */
static double golden_ratio(size_t dimensions)
{
    enum {
        ITERATIONS = 64 /* each gains more than a bit */
    };
    double x = 1;
    for (int i = 0; i < ITERATIONS; i++)
        x = pow(1 + x, 1 / ((double)dimensions + 1));
    return x;
}

uni_sequence uni_sequence_make(uni_sampling sampling, size_t coordinates, uint64_t seed)
{
    uni_random random = uni_random_stream(seed, UINT64_MAX);
    uni_sequence sequence = {.seed = uni_random_bits(&random)};
    if (sampling == UNI_SAMPLING_UNIFORM)
        return sequence;
    sequence.filled = uni_min(coordinates, UNI_FILLED_COORDINATES);
    const double ratio = golden_ratio(sequence.filled);
    double advance = 1;
    for (size_t j = 0; j < sequence.filled; j++) {
        advance /= ratio;
        sequence.advances[j] = (uint64_t)(advance * 0x1p64);
        sequence.shifts[j] = uni_random_bits(&random);
    }
    return sequence;
}

/* An odd multiplier permutes the residues of a power of two. */
static uint64_t shuffle(const uni_sequence *sequence, uint64_t index)
{
    enum {
        BLOCK = 16
    };
    const uint64_t first = index - index % BLOCK;
    uni_random random = uni_random_stream(~sequence->seed, first);
    const uint64_t multiplier = uni_random_bits(&random) | 1, shift = uni_random_bits(&random);
    return first + (multiplier * index + shift) % BLOCK;
}

uni_draw uni_sequence_point(const uni_sequence *sequence, uint64_t index, size_t attempt)
{
    return (uni_draw){.sequence = sequence,
                      .index = shuffle(sequence, index),
                      .coordinate = attempt == 0 ? 0 : sequence->filled,
                      .random = uni_random_stream(sequence->seed + attempt, index)};
}

double uni_draw_next(uni_draw *draw, uni_range range)
{
    const uni_sequence *sequence = draw->sequence;
    if (draw->coordinate == sequence->filled)
        return uni_random_uniform(&draw->random, range.low, range.high);
    const size_t j = draw->coordinate++;
    const uint64_t bits = sequence->shifts[j] + draw->index * sequence->advances[j];
    return range.low + (range.high - range.low) * ((double)bits * 0x1p-64);
}
