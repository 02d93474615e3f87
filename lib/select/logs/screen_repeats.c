/* Readings that repeat: a sensor that is read less often than it is logged, or one that is stuck.
 */
#include "select/logs/screen_rules.h"

enum {
    LEAST_UPDATES = 10,
    SHORTEST_FREEZE = 8,
    SURROUNDINGS = 16, /* readings on either side of a freeze */
    SHORTEST_LOOSE_HOLD = 4
};

/* The share of the updates that must keep the beat. */
static const double ON_THE_BEAT = 0.9;

/* A fine sensor usually moves by more than so many of its least steps. */
static const double FINE_QUANTA = 10;

/* Around a freeze, at most this share of the readings repeat. */
static const double MOST_REPEATS_AROUND = 0.25;

/* And they usually move by more than so many of the sensor's least steps. */
static const double LEAST_QUANTA = 2.5;

/* A sensor that catches up moves by so many usual moves. */
static const double CATCHING_UP = 4;

static bool repeats(const uni_readings *readings, size_t k)
{
    return uni_follows(readings, k) && readings->values[k] == readings->values[k - 1];
}

/* The least move that the sensor makes. */
static double find_quantum(const uni_readings *readings)
{
    double quantum = INFINITY;
    for (size_t k = 1; k < readings->count; k++)
        if (uni_move_to(readings, k) != 0)
            quantum = fmin(quantum, fabs(uni_move_to(readings, k)));
    return quantum;
}

/* Whether most updates are far larger than the sensor's least step. */
static bool is_fine(const uni_readings *readings)
{
    const double least = FINE_QUANTA * find_quantum(readings);
    size_t updates = 0, large = 0;
    for (size_t k = 1; k < readings->count; k++) {
        updates += uni_move_to(readings, k) != 0;
        large += fabs(uni_move_to(readings, k)) > least;
    }
    return 2 * large > updates;
}

/* A coarse sensor repeats too, but not to a beat. An update that happens to change nothing makes an
 * interval of two beats, and a beat that is no whole number of rows one that is off by a row. A
 * fine sensor on a driven plant needs only a rough beat, as nothing else would make it repeat. */
void uni_mark_held_values(const uni_readings *readings)
{
    double *intervals = readings->scratch;
    size_t count = 0, exact = 0, on_beat = 0, near_beat = 0;
    for (size_t k = 1, last = 0; k < readings->count; k++) {
        if (repeats(readings, k))
            continue;
        if (uni_follows(readings, k) && uni_follows(readings, last))
            intervals[count++] = (double)(k - last);
        last = k;
    }
    const size_t beat = (size_t)uni_quantile(count, intervals, 0.5);
    for (size_t i = 0; beat > 1 && i < count; i++) {
        const size_t interval = (size_t)intervals[i];
        const bool loose =
            beat >= SHORTEST_LOOSE_HOLD && interval + 1 >= beat && interval <= beat + 1;
        exact += interval == beat || loose;
        on_beat += interval % beat == 0 || loose;
        near_beat += interval > 1 && interval <= 2 * beat;
    }
    const double enough = ON_THE_BEAT * (double)count;
    const bool regular = (double)on_beat >= enough && 2 * exact >= count;
    const bool rough =
        readings->data->signals.inputs > 0 && (double)near_beat >= enough && is_fine(readings);
    if (count < LEAST_UPDATES || !(regular || rough) || uni_mirrors_input(readings))
        return;
    for (size_t k = 0, age = 0; k < readings->count; k++) {
        age = repeats(readings, k) ? age + 1 : 0;
        if (age % ((regular ? beat : 2 * beat) + 1) != 0)
            readings->faults[k] = UNI_FAULT_HELD;
    }
}

/* Whether the sensor is lively on both sides of the readings [first, end), and either noisy there
 * or catches up after them. A signal that settles, or sticks by friction, does so smoothly. */
static bool is_freeze(const uni_readings *readings, size_t first, size_t end, double quantum)
{
    double moves[2 * SURROUNDINGS], bends[2 * SURROUNDINGS];
    size_t count = 0, still = 0;
    for (size_t j = 0; j < 2 * SURROUNDINGS; j++) {
        const size_t k = j < SURROUNDINGS ? first - uni_min(first, j) : end + 2 + j - SURROUNDINGS;
        if (!uni_follows(readings, k) || readings->runs[k] != readings->runs[first])
            continue;
        still += repeats(readings, k);
        moves[count] = fabs(uni_move_to(readings, k));
        bends[count++] = fabs(uni_move_to(readings, k) - uni_move_to(readings, k - 1));
    }
    const double usual = uni_quantile(count, moves, 0.5);
    return count >= SURROUNDINGS && usual > LEAST_QUANTA * quantum &&
           (double)still <= MOST_REPEATS_AROUND * (double)count &&
           (uni_quantile(count, bends, 0.5) > usual / 2 ||
            fabs(uni_move_to(readings, end)) > CATCHING_UP * usual);
}

/* A stay at either end of the range is saturation, and one at the start of a run is rest. */
void uni_mark_frozen_values(const uni_readings *readings)
{
    const double *y = readings->values;
    uni_range range = UNI_NO_RANGE;
    size_t all_repeats = 0;
    const double quantum = find_quantum(readings);
    for (size_t k = 0; k < readings->count; k++) {
        uni_range_include(&range, y[k]);
        all_repeats += repeats(readings, k);
    }
    for (size_t first = 0, end = 1; first < readings->count; first = end++) {
        while (repeats(readings, end))
            end++;
        /* The chance of so long a stay anywhere, if repeats came as they do elsewhere. */
        const size_t length = end - first;
        const double rate =
            (double)(all_repeats + 2 - length) / (double)(readings->count + 2 - length);
        if (length < SHORTEST_FREEZE || !uni_follows(readings, first) || y[first] == range.low ||
            y[first] == range.high || y[first] == 0 ||
            (double)length * log(rate) + 3 * log((double)readings->count) > 0 ||
            !is_freeze(readings, first, end, quantum))
            continue;
        for (size_t k = first + 1; k < end; k++)
            readings->faults[k] = UNI_FAULT_FROZEN;
    }
}
