/* Powers of ten in binary, to 128 bits: what exact and fast decimal conversion rests on. */
#ifndef TEXT_POWERS_H
#define TEXT_POWERS_H

#include <stdint.h>

__extension__ typedef unsigned __int128 uint128;

enum {
    LEAST_POWER = -342,
    MOST_POWER = 324,
    LAST_EXACT_POWER = 55, /* 5^55 < 2^128 */
    FRACTION_BITS = 52,    /* of a double */
    EXPONENT_BIAS = 1023
};

/* Entry k - LEAST_POWER is 10^k, scaled into [2^127, 2^128) and rounded down. */
extern uint128 powers_of_ten[MOST_POWER - LEAST_POWER + 1];

/* floor(log2(10^k)) */
static inline int binary_exponent_of_power(int k)
{
    return (k * 1741647) >> 19;
}

/* The upper 128 bits of the product. */
static inline uint128 multiply_high(uint128 power, uint64_t factor)
{
    return (power >> 64) * factor + (((uint128)(uint64_t)power * factor) >> 64);
}

#endif
