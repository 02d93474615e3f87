#include "text/powers.h"

enum {
    LIMBS = 16 /* 5^342 has 795 bits, which leaves over 128 in the last quotient */
};

uint128 powers_of_ten[MOST_POWER - LEAST_POWER + 1];

/* Of a long integer, lowest limb first, that has at least three limbs. */
static uint128 leading_bits(const uint64_t limb[LIMBS])
{
    int top = LIMBS - 1;
    while (limb[top] == 0)
        top--;
    const int shift = __builtin_clzll(limb[top]);
    const uint128 high = (uint128)limb[top] << 64 | limb[top - 1];
    return shift ? high << shift | limb[top - 2] >> (64 - shift) : high;
}

/* 10^k has the digits of 5^k. Computing the table takes some microseconds. */
__attribute__((constructor)) static void tabulate_powers(void)
{
    uint64_t product[LIMBS] = {[2] = 1};
    for (int k = 0; k <= MOST_POWER; k++) {
        powers_of_ten[k - LEAST_POWER] = leading_bits(product);
        uint128 carry = 0;
        for (int i = 0; i < LIMBS; i++, carry >>= 64) {
            carry += (uint128)product[i] * 5;
            product[i] = (uint64_t)carry;
        }
    }
    uint64_t quotient[LIMBS] = {[LIMBS - 1] = 1};
    for (int k = -1; k >= LEAST_POWER; k--) {
        uint128 rest = 0;
        for (int i = LIMBS - 1; i >= 0; i--) {
            rest = rest << 64 | quotient[i];
            quotient[i] = (uint64_t)(rest / 5);
            rest -= (uint128)quotient[i] * 5;
        }
        powers_of_ten[k - LEAST_POWER] = leading_bits(quotient);
    }
}
