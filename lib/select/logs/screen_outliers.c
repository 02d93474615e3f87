/* Values far from all others, and spikes. */
#include "select/logs/screen_rules.h"

enum {
    LONGEST_SPIKE = 3, /* readings */
    LONGEST_BURST = 16,
    MANY_LEVELS = 10, /* distinct values */
    LEAST_BEATS = 4
};

/* Far values lie beyond a gap of so many times the range of the rest. A few levels say little of
 * what the next might be, so the gap must then be wider. */
static const double FAR_GAP = 3, FAR_GAP_OF_FEW = 30;

/* What loggers customarily write for a missing value, of either sign. It is far beyond this gap. */
static const double CUSTOMARY[] = {999, 999.9, 9999, 99999, 32767, 32768, 65535};
static const double FAR_GAP_OF_CUSTOMARY = 0.5;

/* The middle leaves out the first share on either side. A value that the second share of the
 * readings have is no sentinel. */
static const double MOST_FAR_SHARE = 0.2, MOST_SENTINEL_SHARE = 0.45;

/* A spike leaps by the first multiple of a large usual move, one that a tenth of all exceed, and by
 * the second of any move that is no spike's but the largest few. */
static const double OVER_USUAL = 5, OVER_LARGE = 3;

/* If more than the first share of the readings are spikes, they are the signal's nature, as showers
 * are; unless at least the second share of them go each way. */
static const double MOST_SPIKE_SHARE = 0.03, EACH_WAY = 0.25;

/* A spike comes back to within this share of its leap; a flood recedes more slowly. */
static const double RETURN = 0.15;

static bool is_customary(double value)
{
    bool found = false;
    for (size_t i = 0; i < UNI_COUNT(CUSTOMARY); i++)
        found |= fabs(value) == CUSTOMARY[i];
    return found;
}

/* Whether a value is near the levels from `low` to `high`. */
static bool is_near(double value, const double *low, const double *high)
{
    const double gap = high - low + 1 < MANY_LEVELS / 2 ? FAR_GAP_OF_FEW
                       : is_customary(value)            ? FAR_GAP_OF_CUSTOMARY
                                                        : FAR_GAP;
    return fmax(*low - value, value - *high) <= gap * (*high - *low);
}

/* The range of all but the far values. It grows from the middle both of the readings and of their
 * distinct values, since a sentinel is many of the one, and spikes may be many of the other. */
static uni_range find_bulk(const uni_readings *readings, double *levels)
{
    size_t n = 1;
    uni_copy(readings->count, readings->values, levels);
    uni_sort(readings->count, levels);
    const size_t tail = (size_t)(MOST_FAR_SHARE * (double)readings->count);
    const uni_range middle = {levels[tail], levels[readings->count - 1 - tail]};
    for (size_t k = 1; k < readings->count; k++)
        if (levels[k] != levels[n - 1])
            levels[n++] = levels[k];
    size_t low = (size_t)(MOST_FAR_SHARE * (double)n), high = n - 1 - low;
    for (size_t k = 1; n < MANY_LEVELS && k < n; k++)
        if (levels[k] - levels[k - 1] < levels[high] - levels[low])
            low = k - 1, high = k;
    while (low + 1 < high && levels[low] < middle.low)
        low++;
    while (low + 1 < high && levels[high] > middle.high)
        high--;
    for (bool grew = true; grew;) {
        const bool down = low > 0 && is_near(levels[low - 1], levels + low, levels + high);
        const bool up = high + 1 < n && is_near(levels[high + 1], levels + low, levels + high);
        low -= down;
        high += up;
        grew = down || up;
    }
    return (uni_range){levels[low], levels[high]};
}

/* The zero of a plant that is off is never far. */
static bool is_far(double value, uni_range bulk)
{
    return !uni_range_holds(bulk, value) && value != 0;
}

/* A sentinel is a far value that is customary or recurs exactly, and has no other near it, as a
 * noisy level has. */
static size_t list_sentinels(const uni_readings *readings, uni_range bulk, double *sentinels)
{
    double *far = readings->scratch;
    size_t n = 0, count = 0;
    for (size_t k = 0; k < readings->count; k++)
        if (is_far(readings->values[k], bulk))
            far[n++] = readings->values[k];
    uni_sort(n, far);
    const double near = bulk.high - bulk.low;
    for (size_t first = 0, end = 1; first < n; first = end++) {
        while (end < n && far[end] == far[first])
            end++;
        if ((end - first > 1 || is_customary(far[first])) &&
            (double)(end - first) < MOST_SENTINEL_SHARE * (double)readings->count &&
            (first == 0 || far[first] - far[first - 1] > near) &&
            (end == n || far[end] - far[first] > near))
            sentinels[count++] = far[first];
    }
    return count;
}

/* A signal that stays far away has truly stepped. An input's brief visit is a spike, and an
 * output's is left to uni_mark_leaps(). */
void uni_mark_far_values(const uni_readings *readings)
{
    const uni_range bulk = find_bulk(readings, readings->scratch);
    const double *y = readings->values;
    const bool input = readings->channel >= readings->data->signals.outputs;
    double *sentinels = readings->scratch + readings->count;
    const size_t count = list_sentinels(readings, bulk, sentinels);
    size_t marked = 0;
    for (size_t first = 0, end = 1; first < readings->count; first = end++) {
        if (!is_far(y[first], bulk))
            continue;
        while (uni_follows(readings, end) && is_far(y[end], bulk))
            end++;
        for (size_t k = first; k < end; k++) {
            if (bsearch(&y[k], sentinels, count, sizeof *y, uni_compare_numbers))
                readings->faults[k] = UNI_FAULT_SENTINEL;
            else if (input && end - first <= LONGEST_BURST)
                readings->faults[k] = UNI_FAULT_SPIKE;
            marked += readings->faults[k] != UNI_FAULT_NONE;
        }
    }
    if (!input)
        uni_unmark_responses(readings);
    else if (marked > 0 && (2 * marked > readings->count || uni_plant_saw_marks(readings)))
        uni_unmark_all(readings);
}

/* The readings from k on that leap away by more than `least` and come back; 0 if there are none.
 * More than a few must be erratic, as a true pulse is level. */
static size_t excursion_at(const uni_readings *readings, size_t k, double least)
{
    const double *y = readings->values;
    double farthest = 0;
    size_t leaps = 0;
    for (size_t end = k + 1; end <= k + LONGEST_BURST && uni_follows(readings, end) &&
                             fabs(y[end - 1] - y[k - 1]) > least;
         end++) {
        const double back = uni_move_to(readings, end);
        farthest = fmax(farthest, fabs(y[end - 1] - y[k - 1]));
        if (fabs(back) > fmax(least, farthest / 2) &&
            fabs(y[end] - y[k - 1]) < fmax(RETURN * farthest, least / OVER_LARGE))
            return end - k <= LONGEST_SPIKE || 2 * leaps >= end - k ? end - k : 0;
        leaps += fabs(back) > least;
    }
    return 0;
}

/* At either end of a run a spike has one side only, and so must be larger, and beside a calm. */
static size_t spike_at(const uni_readings *readings, size_t k, double least)
{
    const bool starts = !uni_follows(readings, k);
    const size_t length = starts ? 0 : excursion_at(readings, k, least);
    for (size_t end = k + 1; length == 0 && end < k + LONGEST_SPIKE; end++) {
        const bool ends = !uni_follows(readings, end);
        const size_t leap = starts ? end : k, calm = starts ? end + 1 : k - 1;
        if (starts != ends && fabs(uni_move_to(readings, leap)) > OVER_LARGE * least &&
            uni_follows(readings, calm) && fabs(uni_move_to(readings, calm)) < least / OVER_LARGE &&
            (ends || fabs(readings->values[k] - readings->values[end]) > least))
            return end - k;
        if (ends)
            break;
    }
    return length;
}

typedef struct spike_counts {
    size_t all, upward;
} spike_counts;

static spike_counts mark_spikes_over(const uni_readings *readings, double least)
{
    spike_counts counts = {0};
    uni_unmark_all(readings);
    for (size_t k = 0; k < readings->count; k++) {
        const size_t length = spike_at(readings, k, least);
        for (size_t j = 0; j < length; j++)
            readings->faults[k + j] = UNI_FAULT_SPIKE;
        counts.all += length > 0;
        counts.upward += length > 0 && uni_move_to(readings, k) > 0;
        /* The way back from a spike begins no other, but the next run may. */
        k += length - (length > 0 && !uni_follows(readings, k + length));
    }
    return counts;
}

/* Of the moves that are not zero and no spike's. */
static double move_quantile(const uni_readings *readings, double share)
{
    size_t count = 0;
    for (size_t k = 1; k < readings->count; k++)
        if (uni_move_to(readings, k) != 0 && !readings->faults[k] && !readings->faults[k - 1])
            readings->scratch[count++] = fabs(uni_move_to(readings, k));
    return uni_quantile(count, readings->scratch, share);
}

static bool go_both_ways(spike_counts counts)
{
    return (double)uni_min(counts.upward, counts.all - counts.upward) >
           EACH_WAY * (double)counts.all;
}

/* Whether most spikes follow the one before by the usual interval, to within a row: the peaks of a
 * season. */
static bool keep_a_beat(const uni_readings *readings)
{
    double *intervals = readings->scratch;
    size_t count = 0, on_beat = 0;
    for (size_t k = 1, last = 0; k < readings->count; k++)
        if (readings->faults[k] && !readings->faults[k - 1]) {
            if (last > 0)
                intervals[count++] = (double)(readings->rows[k] - readings->rows[last]);
            last = k;
        }
    const double beat = uni_quantile(count, intervals, 0.5);
    for (size_t i = 0; i < count; i++)
        on_beat += fabs(intervals[i] - beat) <= 1;
    return on_beat >= LEAST_BEATS && 4 * on_beat >= 3 * count;
}

void uni_mark_leaps(const uni_readings *readings)
{
    /* Many spikes would pass for the usual moves, so they are first sought by smaller ones. */
    if (!go_both_ways(mark_spikes_over(readings, OVER_USUAL * move_quantile(readings, 0.7))))
        uni_unmark_all(readings);
    const double least = OVER_USUAL * move_quantile(readings, 0.9);
    if (mark_spikes_over(readings, least).all == 0)
        return;
    const spike_counts counts =
        mark_spikes_over(readings, fmax(least, OVER_LARGE * move_quantile(readings, 0.995)));
    const bool many = (double)counts.all > fmax(MOST_SPIKE_SHARE * (double)readings->count, 2);
    const bool seasonal = readings->data->signals.inputs == 0 && keep_a_beat(readings);
    if ((many || seasonal) && !go_both_ways(counts))
        uni_unmark_all(readings);
    uni_unmark_responses(readings);
}
