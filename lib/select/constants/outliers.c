#include "select/constants/outliers.h"

#include "base/numbers.h"

enum {
    SAMPLE = 127,
    FEWEST_VALUES = 12,
    HALF_WINDOW = 7,
    EXCURSION_SHARE = 20 /* one spans at most this part of the series */
};

/* In standard deviations of the noise. A jump must also stand out from the signal's own changes. */
static const double SPIKE = 4.5, JUMP = 10;

/* Of the size of a normal variable, in standard deviations. */
static const double MEDIAN_SIZE = 0.6745, UPPER_QUARTILE_SIZE = 1.15;

uni_row_values uni_row_values_make(uni_pool *pool, size_t capacity)
{
    return (uni_row_values){0, UNI_TAKE(pool, double, capacity), UNI_TAKE(pool, size_t, capacity),
                            UNI_TAKE(pool, double, capacity)};
}

void uni_row_values_gather(uni_row_values *series, const double *values, size_t first, size_t end)
{
    size_t count = 0;
    for (size_t row = first; row < end; row++)
        if (!isnan(values[row])) {
            series->values[count] = values[row];
            series->rows[count++] = row;
        }
    series->count = count;
}

/* Hoare's FIND, with Lomuto's partition so that it does not branch on the values. */
static double select_rank(size_t count, double *values, size_t rank)
{
    for (;;) {
        const double pivot = values[count / 2];
        size_t below = 0, equal = 0;
        for (size_t i = 0; i < count; i++) {
            const double value = values[i];
            values[i] = values[below];
            values[below] = value;
            below += value < pivot;
            equal += value == pivot;
        }
        if (rank >= below && rank < below + equal)
            return pivot;
        if (rank < below) {
            count = below;
            continue;
        }
        size_t above = 0;
        for (size_t i = below; i < count; i++) {
            values[above] = values[i];
            above += values[above] > pivot;
        }
        if (above == 0)
            return pivot;
        rank = uni_min(rank - below - equal, above - 1);
        count = above;
    }
}

double uni_rough_quantile(size_t count, const double *values, double level)
{
    double sample[SAMPLE] = {0};
    const size_t taken = uni_min(count, SAMPLE);
    for (size_t i = 0; i < taken; i++)
        sample[i] = values[count <= SAMPLE ? i : i * count / SAMPLE];
    return taken > 0 ? select_rank(taken, sample, (size_t)(level * (double)taken)) : NAN;
}

/* The first and the last value have one jump only, so they must lie far outside all the others. */
static void mark_ends(const uni_row_values *series, double jump, bool *marks)
{
    const double *y = series->values;
    const size_t last = series->count - 1;
    if (fabs(y[1] - y[0]) <= jump && fabs(y[last] - y[last - 1]) <= jump)
        return;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 1; i < last; i++)
        if (!marks[series->rows[i]]) {
            low = fmin(low, y[i]);
            high = fmax(high, y[i]);
        }
    for (size_t i = 0; i <= last; i += last)
        marks[series->rows[i]] |= fmax(y[i] - high, low - y[i]) > SPIKE * (high - low) + jump;
}

void uni_mark_excursions(const uni_row_values *series, double least_noise, bool *marks)
{
    const size_t count = series->count, longest = count / EXCURSION_SHARE + 1;
    if (count < FEWEST_VALUES)
        return;
    const double *y = series->values;
    double *changes = series->scratch, total = 0;
    for (size_t i = 1; i < count; i++)
        total += changes[i - 1] = fabs(y[i] - y[i - 1]);
    /* Coarse readings mostly do not change at all. */
    double usual = uni_rough_quantile(count - 1, changes, 0.75) / UPPER_QUARTILE_SIZE;
    usual = usual > 0 ? usual : sqrt(uni_dot(count - 1, changes, changes) / (double)count);
    const double jump = JUMP * fmax(usual, least_noise);
    for (size_t i = 1; total > 0 && i < count; i++) {
        if (changes[i - 1] <= jump)
            continue;
        const double half = changes[i - 1] / 2;
        size_t end = i + 1;
        while (end < count && end - i <= longest && fabs(y[end] - y[i - 1]) > half)
            end++;
        if (end == count || end - i > longest || changes[end - 1] < half)
            continue;
        for (; i < end; i++)
            marks[series->rows[i]] = true;
    }
    mark_ends(series, jump, marks);
}

static bool stands_out(const uni_row_values *series, size_t i, double noise)
{
    const size_t first = i - uni_min(i, HALF_WINDOW);
    const size_t count = uni_min(series->count, i + HALF_WINDOW + 1) - first;
    const double median = uni_rough_quantile(count, series->values + first, 0.5);
    double sizes[2 * HALF_WINDOW + 1];
    for (size_t j = 0; j < count; j++)
        sizes[j] = fabs(series->values[first + j] - median);
    const double local = uni_rough_quantile(count, sizes, 0.5) / MEDIAN_SIZE;
    return fabs(series->values[i] - median) > SPIKE * fmax(noise, local);
}

void uni_mark_spikes(const uni_row_values *series, double least_noise, bool *marks)
{
    if (series->count < FEWEST_VALUES)
        return;
    double *sizes = series->scratch;
    for (size_t i = 0; i < series->count; i++)
        sizes[i] = fabs(series->values[i]);
    const double noise =
        fmax(uni_rough_quantile(series->count, sizes, 0.75) / UPPER_QUARTILE_SIZE, least_noise);
    for (size_t i = 0; i < series->count; i++)
        if (sizes[i] > SPIKE * noise && stands_out(series, i, noise))
            marks[series->rows[i]] = true;
}
