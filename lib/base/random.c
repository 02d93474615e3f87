#include "base/random.h"

#include <math.h>

static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

uni_random uni_random_stream(uint64_t seed, uint64_t stream)
{
    return (uni_random){mix(mix(seed + 1) + stream)};
}

uint64_t uni_random_bits(uni_random *random)
{
    random->state += 0x9e3779b97f4a7c15U;
    return mix(random->state);
}

double uni_random_uniform(uni_random *random, double low, double high)
{
    return low + (high - low) * ((double)(uni_random_bits(random) >> 11) * 0x1p-53);
}

/* Box and Muller's transform. */
double uni_random_normal(uni_random *random)
{
    const double radius = sqrt(-2 * log(1 - uni_random_uniform(random, 0, 1)));
    return radius * cos(uni_random_uniform(random, 0, 2 * M_PI));
}

size_t uni_random_below(uni_random *random, size_t count)
{
    return (size_t)(uni_random_bits(random) % count);
}
