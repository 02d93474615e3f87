/* Values far from all others, and spikes. */
#include "select/logs/screen_rules.h"

enum {
    LONGEST_SPIKE = 3,  /* readings */
    LONGEST_DELAY = 100 /* rows: between an input and the outputs' response */
};

/* Far values lie beyond a gap of so many times the range of the rest, and are at most this share.
 */
static const double FAR_GAP = 3, MOST_FAR_SHARE = 0.2;

/* A spike leaps by the first multiple of a large usual move, one that a tenth of all exceed, and by
 * the second of any move that is no spike's but the largest few. If more than this share of the
 * readings are spikes, they are the signal's nature. */
static const double OVER_USUAL = 5, OVER_LARGE = 3, MOST_SPIKE_SHARE = 0.03;

/* It comes back to within this share of its leap; a flood recedes more slowly. */
static const double RETURN = 0.15;

/* The range of all but the far values. */
static uni_range find_bulk(const uni_readings *readings)
{
    double *sorted = readings->scratch;
    const size_t n = readings->count, tail = (size_t)(MOST_FAR_SHARE * (double)n);
    uni_copy(n, readings->values, sorted);
    uni_sort(n, sorted);
    size_t low = tail, high = n - 1 - tail;
    if (sorted[low] == sorted[high]) /* it is mostly at rest, and all else may be true */
        return (uni_range){sorted[0], sorted[n - 1]};
    for (bool grew = true; grew;) {
        const double gap = FAR_GAP * (sorted[high] - sorted[low]);
        const bool down = low > 0 && sorted[low] - sorted[low - 1] <= gap;
        const bool up = high + 1 < n && sorted[high + 1] - sorted[high] <= gap;
        low -= down;
        high += up;
        grew = down || up;
    }
    return (uni_range){sorted[low], sorted[high]};
}

/* The greatest squared correlation of any output's changes with this input, at any delay. */
static double response_to(const uni_readings *readings, const double *u)
{
    const uni_data *data = readings->data;
    double mean = 0, variance = 0, greatest = 0;
    for (size_t k = 0; k < readings->count; k++)
        mean += u[k] / (double)readings->count;
    for (size_t k = 0; k < readings->count; k++)
        variance += pow(u[k] - mean, 2);
    for (size_t i = 0; i < data->signals.outputs; i++)
        for (size_t delay = 0; delay < uni_min(LONGEST_DELAY, data->rows / 4); delay++) {
            double products = 0, squares = 0;
            for (size_t k = 1; k < readings->count && readings->rows[k] + delay < data->rows; k++) {
                const size_t row = readings->rows[k] + delay;
                const double change =
                    uni_row_outputs(data, row)[i] - uni_row_outputs(data, row - 1)[i];
                products += isnan(change) ? 0 : change * (u[k] - mean);
                squares += isnan(change) ? 0 : change * change;
            }
            greatest = fmax(greatest, products * products / (squares * variance));
        }
    return greatest;
}

/* Whether the outputs follow the input better with its far values than without. */
static bool plant_saw(const uni_readings *readings, uni_range bulk)
{
    double *without = readings->scratch, held = uni_range_middle(bulk);
    for (size_t k = 0; k < readings->count; k++)
        without[k] = held = uni_range_holds(bulk, readings->values[k]) ? readings->values[k] : held;
    return response_to(readings, readings->values) >= response_to(readings, without);
}

/* Whether, in the few rows up to this one, an input makes one of its largest moves. */
static bool input_explains(const uni_data *data, size_t row)
{
    for (size_t i = 0; i < data->signals.inputs; i++) {
        double near = 0;
        size_t larger = 0;
        for (size_t k = row - uni_min(row - 1, LONGEST_SPIKE); row > 0 && k <= row; k++)
            near = fmax(near, fabs(uni_row_inputs(data, k)[i] - uni_row_inputs(data, k - 1)[i]));
        const size_t few = 1 + data->rows / 100;
        for (size_t k = 1; k < data->rows && larger <= few; k++)
            larger += fabs(uni_row_inputs(data, k)[i] - uni_row_inputs(data, k - 1)[i]) >= near;
        if (near > 0 && larger <= few)
            return true;
    }
    return false;
}

/* An output that stays far away is a sentinel if it keeps one value, other than the zero of a plant
 * that is off; otherwise it has truly stepped. A brief visit is left to the rule for spikes. */
void uni_mark_far_values(const uni_readings *readings)
{
    const uni_range bulk = find_bulk(readings);
    const double *y = readings->values;
    const bool input = readings->channel >= readings->data->signals.outputs;
    size_t far = 0;
    uni_range values = UNI_NO_RANGE;
    for (size_t k = 0; k < readings->count; k++)
        if (!uni_range_holds(bulk, y[k]) && y[k] != 0) {
            readings->scratch[far++] = y[k];
            uni_range_include(&values, y[k]);
        }
    const double usual = uni_quantile(far, readings->scratch, 0.5);
    size_t repeats = 0;
    for (size_t k = 0; k < far; k++)
        repeats += readings->scratch[k] == usual;
    if (far == 0 || (input && plant_saw(readings, bulk)))
        return;
    for (size_t k = 0; k < readings->count; k++) {
        const bool repeated =
            repeats > 1 && (y[k] == usual || y[k] == values.low || y[k] == values.high);
        const bool brief = (!uni_follows(readings, k) || uni_range_holds(bulk, y[k - 1])) ||
                           (!uni_follows(readings, k + 1) || uni_range_holds(bulk, y[k + 1]));
        if (uni_range_holds(bulk, y[k]) || y[k] == 0)
            continue;
        if (repeated)
            readings->faults[k] = UNI_FAULT_SENTINEL;
        else if (input && brief)
            readings->faults[k] = UNI_FAULT_SPIKE;
    }
}

/* The readings from k on that leap away by more than `least` and come back; 0 if there are none.
 * At the end of a run, one reading may leap without a second side. */
static size_t spike_at(const uni_readings *readings, size_t k, double least)
{
    const double *y = readings->values, leap = uni_move_to(readings, k);
    if (!uni_follows(readings, k))
        return fabs(uni_move_to(readings, k + 1)) > OVER_LARGE * least &&
               fabs(uni_move_to(readings, k + 2)) < RETURN * least;
    if (!uni_follows(readings, k + 1))
        return fabs(leap) > OVER_LARGE * least &&
               fabs(uni_move_to(readings, k - 1)) < RETURN * least;
    for (size_t end = k + 1;
         fabs(leap) > least && end <= k + LONGEST_SPIKE && uni_follows(readings, end); end++) {
        const double back = uni_move_to(readings, end);
        if (fabs(back) > least &&
            fabs(y[end] - y[k - 1]) < fmax(RETURN * fabs(leap), least / OVER_LARGE) &&
            fabs(back) > (1 - 2 * RETURN) * fabs(leap))
            return end - k;
    }
    return 0;
}

static size_t mark_spikes_over(const uni_readings *readings, double least)
{
    size_t count = 0;
    memset(readings->faults, 0, readings->count * sizeof *readings->faults);
    for (size_t k = 0; k < readings->count; k++) {
        const size_t length = spike_at(readings, k, least);
        for (size_t j = 0; j < length; j++)
            readings->faults[k + j] = UNI_FAULT_SPIKE;
        count += length > 0;
        k += length;
    }
    return count;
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

void uni_mark_leaps(const uni_readings *readings)
{
    const double least = OVER_USUAL * move_quantile(readings, 0.9);
    if (mark_spikes_over(readings, least) == 0)
        return;
    const size_t count =
        mark_spikes_over(readings, fmax(least, OVER_LARGE * move_quantile(readings, 0.995)));
    const bool natural = (double)count > fmax(MOST_SPIKE_SHARE * (double)readings->count, 2);
    bool explained = false;
    for (size_t k = 0; k < readings->count; k++) {
        const bool goes_on = explained && readings->faults[k];
        explained = goes_on || (readings->faults[k] &&
                                (natural || input_explains(readings->data, readings->rows[k])));
        if (explained)
            readings->faults[k] = UNI_FAULT_NONE;
    }
}
