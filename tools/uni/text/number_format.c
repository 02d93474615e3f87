#include "text/number.h"

#include "text/powers.h"

#include <endian.h>
#include <math.h>
#include <string.h>

enum {
    DIGITS = 17,           /* that tell any two doubles apart */
    MOST_PLAIN_POINT = 16, /* outside these places of the point, an exponent is written */
    LEAST_PLAIN_POINT = -3
};

/* digits x 10^power */
typedef struct decimal {
    uint64_t digits;
    int power;
} decimal;

static inline uint64_t scale_to_odd(uint128 power, uint64_t factor)
{
    const uint128 product = multiply_high(power, factor);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* Giulietti, "The Schubfach way to render doubles" (2020): scale the interval that rounds to
 * c 2^q so that it holds an integer but at most one multiple of ten. Values are in quarters. */
static inline decimal shortest_decimal(uint64_t bits)
{
    const uint64_t leading = UINT64_C(1) << FRACTION_BITS, fraction = bits & (leading - 1);
    const int exponent = (int)(bits >> FRACTION_BITS);
    const uint64_t c = exponent ? leading | fraction : fraction;
    const int q = (exponent ? exponent : 1) - EXPONENT_BIAS - FRACTION_BITS;
    const bool narrow_below = fraction == 0 && exponent > 1;
    const int k = (q * 1262611 - (narrow_below ? 524031 : 0)) >> 22; /* log10 of the width */
    const int shift = q + binary_exponent_of_power(-k) + 1;
    const uint128 power = powers_of_ten[-k - LEAST_POWER] + (k > 0 || -k > LAST_EXACT_POWER);

    const uint64_t low = scale_to_odd(power, (4 * c - 2 + narrow_below) << shift) + (c & 1);
    const uint64_t middle = scale_to_odd(power, (4 * c) << shift);
    const uint64_t high = scale_to_odd(power, (4 * c + 2) << shift) - (c & 1);

    const uint64_t ones = middle / 4, tens = ones / 10 * 10;
    const bool ten_below = low <= 4 * tens, ten_above = 4 * (tens + 10) <= high;
    const bool one_below = low <= 4 * ones, one_above = 4 * (ones + 1) <= high;
    const bool nearer_above = middle + (ones & 1) > 4 * ones + 2;
    const uint64_t by_ones = ones + (one_below != one_above ? one_above : nearer_above);
    return (decimal){ten_below != ten_above ? tens + UINT64_C(10) * ten_above : by_ones, k};
}

/* The eight digits of a number below 10^8, one a byte, the first in the lowest: halves, quarters
 * and then digits are split off side by side, by multiplying with reciprocals. */
static inline uint64_t spread_digits(uint64_t number)
{
    const uint64_t halves = number / 10000 | (number % 10000) << 32;
    const uint64_t hundreds = (halves * 10486 >> 20) & UINT64_C(0x0000007F0000007F);
    const uint64_t pairs = hundreds | (halves - 100 * hundreds) << 16;
    const uint64_t tens = (pairs * 103 >> 10) & UINT64_C(0x000F000F000F000F);
    return tens | (pairs - 10 * tens) << 8;
}

/* Writes all 17 digits, and counts those before the trailing zeros. */
static inline int write_digits(char text[DIGITS], uint64_t digits)
{
    const uint64_t group = 100000000, zeros = UINT64_C(0x3030303030303030);
    const uint64_t upper = spread_digits(digits / group % group);
    const uint64_t lower = spread_digits(digits % group);
    const uint64_t characters[] = {htole64(upper + zeros), htole64(lower + zeros)};
    text[0] = (char)('0' + digits / group / group);
    memcpy(text + 1, characters, sizeof characters);
    if (lower)
        return DIGITS - __builtin_clzll(lower) / 8;
    return upper ? DIGITS - 8 - __builtin_clzll(upper) / 8 : 1;
}

static char *write_exponent(char *text, int exponent)
{
    const int size = exponent < 0 ? -exponent : exponent;
    *text++ = 'e';
    *text++ = exponent < 0 ? '-' : '+';
    if (size >= 100)
        *text++ = (char)('0' + size / 100);
    *text++ = (char)('0' + size / 10 % 10);
    *text++ = (char)('0' + size % 10);
    return text;
}

/* Copies have a fixed length, which makes them single instructions. */
static inline char *write_decimal(char *text, decimal number)
{
    static const char leading_zeros[] = {'0', '.', '0', '0', '0'};
    const uint64_t least = UINT64_C(10000000000000000);
    for (; number.digits < least; number.power--)
        number.digits *= 10;
    const int point = DIGITS + number.power;
    if (point >= LEAST_PLAIN_POINT && point <= 0) {
        memcpy(text, leading_zeros, sizeof leading_zeros);
        text += 2 - point;
        return text + write_digits(text, number.digits);
    }
    const bool plain = point > 0 && point <= MOST_PLAIN_POINT;
    const int whole = plain ? point : 1, count = write_digits(text, number.digits);
    if (count > whole) {
        memmove(text + whole + 1, text + whole, DIGITS - 1);
        text[whole] = '.';
    }
    text += count > whole ? count + 1 : whole;
    return plain ? text : write_exponent(text, point - 1);
}

char *number_format(char *text, double value)
{
    if (isnan(value))
        return text;
    *text = '-';
    text += signbit(value) != 0;
    if (value == 0 || isinf(value))
        return stpcpy(text, value == 0 ? "0" : "inf");
    const double magnitude = fabs(value);
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    return write_decimal(text, shortest_decimal(bits));
}
