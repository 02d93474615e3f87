#include "text/number.h"

#include "common/arena.h"
#include "text/powers.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DIGITS = 19,       /* that always fit in 64 bits */
    HUGE_EXPONENT = 100000, /* beyond which the digits of an exponent are not added up */
    GROUP_DIGITS = 3
};

/* digits x 10^power, after Lemire, "Number parsing at a gigabyte per second" (2021). The product
 * is short by under two units, so it decides the rounding unless it is that close to a tie. */
static inline bool round_to_double(uint64_t digits, long power, double *value)
{
    if (power < LEAST_POWER || power > MOST_POWER)
        return false;
    const int zeros = __builtin_clzll(digits);
    const uint128 product = multiply_high(powers_of_ten[power - LEAST_POWER], digits << zeros);
    const uint64_t high = (uint64_t)(product >> 64);
    const int top = (int)(high >> 63), dropped = 62 - FRACTION_BITS + top;
    const uint64_t half = UINT64_C(1) << (dropped - 1), rest = high & (2 * half - 1);
    const int exponent = binary_exponent_of_power((int)power) + 63 - zeros + top + EXPONENT_BIAS;
    const bool near_tie = (uint64_t)product + 2 <= 2 && rest - (half - 1) <= 1;
    if (near_tie || exponent < 1 || exponent >= 2 * EXPONENT_BIAS)
        return false;
    /* The leading bit of the significand adds the last 1 to the exponent. */
    const uint64_t bits =
        ((uint64_t)(exponent - 1) << FRACTION_BITS) + (high >> dropped) + (rest >= half);
    memcpy(value, &bits, sizeof bits);
    return true;
}

__attribute__((cold)) static double convert_slowly(const char *start, const char *end)
{
    SCOPED_ARENA(memory);
    char *copy = arena_text(&memory, start, (size_t)(end - start));
    for (char *mark = copy; (mark = strpbrk(mark, ",dD"));)
        *mark = *mark == ',' ? '.' : 'e';
    return strtod(copy, NULL);
}

static inline const char *scan_digits(const char *text, uint64_t *digits)
{
    uint64_t sum = *digits;
    for (; is_digit(*text); text++)
        sum = 10 * sum + (uint64_t)(*text - '0');
    *digits = sum;
    return text;
}

/* Eight bytes at a time, so that the number of digits costs no mispredicted branch. */
static inline const char *scan_digits_in_words(const char *text, uint64_t *digits)
{
    static const uint64_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    const uint64_t each_byte = UINT64_C(0x0101010101010101);
    for (;;) {
        uint64_t word;
        memcpy(&word, text, sizeof word);
        word = le64toh(word) ^ '0' * each_byte;
        const uint64_t others = (word | (word + (0x80 - 10) * each_byte)) & 0x80 * each_byte;
        const int count = others ? __builtin_ctzll(others) / 8 : 8;
        /* Push out what follows the digits, then join neighbours: pairs, fours and all eight. */
        word = word << (32 - 4 * count) << (32 - 4 * count);
        word = (word * (10 << 8 | 1) >> 8) & UINT64_C(0x00FF00FF00FF00FF);
        word = (word * (100 << 16 | 1) >> 16) & UINT64_C(0x0000FFFF0000FFFF);
        *digits = *digits * scales[count] + (word * (UINT64_C(10000) << 32 | 1) >> 32);
        text += count;
        if (!is_digit(*text))
            return text;
    }
}

/* Fortran writes D for E. */
static inline const char *scan_exponent(const char *text, long *power)
{
    if ((*text | 0x21) != 'e') /* d, D, e or E */
        return text;
    const char *end = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(*end))
        return text;
    long exponent = 0;
    for (; is_digit(*end); end++)
        if (exponent < HUGE_EXPONENT)
            exponent = 10 * exponent + (*end - '0');
    *power += text[1] == '-' ? -exponent : exponent;
    return end;
}

static bool digits_fit(const char *first, long count)
{
    for (; count > MOST_DIGITS && (*first == '0' || !is_digit(*first)); first++)
        count -= *first == '0';
    return count <= MOST_DIGITS;
}

__attribute__((always_inline)) static inline const char *
scan(const char *text, bool comma, double *value, unsigned *marks, bool padded)
{
    const char *first = text + (*text == '-' || *text == '+');
    uint64_t digits = 0;
    const char *end = scan_digits(first, &digits);
    const long whole = end - first;
    long decimals = 0;
    if (*end == '.' || (comma && *end == ',' && whole && is_digit(end[1]))) {
        const char *mark = end;
        end = padded ? scan_digits_in_words(mark + 1, &digits) : scan_digits(mark + 1, &digits);
        decimals = end - mark - 1;
        const bool unsure = decimals == GROUP_DIGITS && whole >= 1 && whole <= GROUP_DIGITS &&
                            *first != '0' && (*end | 0x20) != 'e';
        *marks |= (unsigned)(*mark == '.' ? MARK_POINT : MARK_COMMA) << unsure;
    }
    if (whole + decimals == 0)
        return NULL;
    long power = -decimals;
    end = scan_exponent(end, &power);
    double magnitude = 0;
    if (!digits_fit(first, whole + decimals) ||
        (digits && !round_to_double(digits, power, &magnitude))) {
        magnitude = convert_slowly(first, end);
        if (isinf(magnitude))
            return NULL;
    }
    static const double signs[] = {1, -1}; /* a branch here could not be predicted */
    *value = magnitude * signs[*text == '-'];
    return end;
}

const char *number_scan(const char *text, bool comma, double *value, unsigned *marks)
{
    return scan(text, comma, value, marks, false);
}

const char *number_scan_padded(const char *text, bool comma, double *value, unsigned *marks)
{
    return scan(text, comma, value, marks, true);
}

bool number_parse(const char *text, double *value)
{
    unsigned marks = 0;
    const char *end = number_scan(text + strspn(text, " "), false, value, &marks);
    return end && end[strspn(end, " ")] == '\0';
}
