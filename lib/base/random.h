/* Seeded random numbers: SplitMix64. */
#ifndef UNI_BASE_RANDOM_H
#define UNI_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct uni_random {
    uint64_t state;
} uni_random;

/* Each `stream` of a seed is independent, so tasks draw the same numbers on any thread. */
uni_random uni_random_stream(uint64_t seed, uint64_t stream);

uint64_t uni_random_bits(uni_random *random);
double uni_random_uniform(uni_random *random, double low, double high);
double uni_random_normal(uni_random *random);
size_t uni_random_below(uni_random *random, size_t count);

#endif
