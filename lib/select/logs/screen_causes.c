/* Whether the inputs account for what looks like a fault of an output, and the other way round. */
#include "select/logs/screen_rules.h"

#include "select/logs/prepared_log.h"

enum {
    LONGEST_DELAY = 100, /* rows: between an input and the outputs' response */
    SHORT_DELAY = 3,
    MOST_COMPARED_OUTPUTS = 8
};

/* Leaps follow an input's large moves if chance would line up so many this rarely. */
static const double CHANCE = 1e-3;

/* Leaps too few to show that, of which chance would have at most this many meet a large move, must
 * soon follow one of so many times the least. */
static const double FEW_MEETINGS = 0.05, OUTSTANDING = 2;

/* Rows times a squared correlation: the best of some hundreds by chance is less. */
static const double SIGNIFICANT = 25;

static const double MIRRORED = 0.8; /* a squared correlation */

static size_t longest_delay(const uni_data *data)
{
    return uni_min(LONGEST_DELAY, data->rows / 4);
}

/* The input's move `delay` rows before reading k; 0 if that is not known. */
static double input_move(const uni_readings *readings, size_t input, size_t k, size_t delay)
{
    const uni_data *data = readings->data;
    const size_t row = readings->rows[k];
    if (row <= data->run_starts[readings->runs[k]] + delay)
        return 0;
    const double move =
        uni_row_inputs(data, row - delay)[input] - uni_row_inputs(data, row - delay - 1)[input];
    return isnan(move) ? 0 : move;
}

static bool is_sound_move(const uni_readings *readings, size_t k)
{
    return uni_follows(readings, k) && !readings->faults[k] && !readings->faults[k - 1];
}

static bool is_onset(const uni_readings *readings, size_t k)
{
    return uni_follows(readings, k) && readings->faults[k] && !readings->faults[k - 1];
}

/* How the output answers the input within the same row, away from the marks. NaN where that shows
 * nothing: the input is still there, or the output is only noise. */
static double direct_gain(const uni_readings *readings, size_t input)
{
    double products = 0, inputs = 0, moves = 0, mean = 0, squares = 0, count = 0;
    for (size_t k = 1; k < readings->count; k++) {
        if (!is_sound_move(readings, k))
            continue;
        const double u = input_move(readings, input, k, 0), y = uni_move_to(readings, k);
        const double offset = readings->values[k] - mean;
        products += u * y;
        inputs += u * u;
        moves += y * y;
        mean += offset / ++count;
        squares += offset * (readings->values[k] - mean);
    }
    return inputs > 0 && moves < squares ? products / inputs : NAN;
}

/* An input as the possible cause of an output's leaps. */
typedef struct cause {
    const uni_readings *readings;
    size_t input;
    double gain;         /* see direct_gain() */
    double large, share; /* a large move is at least the first, and is made in this share of rows */
} cause;

/* Twice as many of the input's moves are large as of the output's. */
static cause describe_cause(const uni_readings *readings, size_t input, size_t leaps)
{
    const size_t n = readings->count;
    double *moves = readings->scratch;
    for (size_t k = 0; k < n; k++)
        moves[k] = fabs(input_move(readings, input, k, 0));
    uni_sort(n, moves);
    cause self = {readings, input, direct_gain(readings, input), moves[n - uni_min(2 * leaps, n)],
                  0};
    for (size_t k = 0; k < n; k++)
        self.share += (double)(moves[k] > 0 && moves[k] >= self.large) / (double)n;
    return self;
}

/* A fault of the logger strikes several channels in one row. So a move in the leap's own row counts
 * only if it does not belie the gain that the input has elsewhere, and is to another value. */
static bool is_preceded(const cause *self, size_t k, size_t delay, double least)
{
    const uni_readings *readings = self->readings;
    const double move = input_move(readings, self->input, k, delay);
    if (move == 0 || fabs(move) < least || delay > 0)
        return move != 0 && fabs(move) >= least;
    const double gain = uni_move_to(readings, k) / move;
    return !(fabs(self->gain - gain) > fabs(gain) * 2 / 3) &&
           uni_row_inputs(readings->data, readings->rows[k])[self->input] != readings->values[k];
}

/* The delay at which large moves precede more onsets than chance would have, by Chernoff's bound on
 * the binomial tail; or SIZE_MAX. Faults that strike both signals to a beat line up at several
 * delays, so a delay must do better than mere simultaneity. */
static size_t find_delay(const cause *self, double onsets)
{
    const uni_readings *readings = self->readings;
    const size_t delays = longest_delay(readings->data);
    double hits[LONGEST_DELAY] = {0}, simultaneous = 0;
    for (size_t k = 1; k < readings->count; k++) {
        if (!is_onset(readings, k))
            continue;
        const double move = fabs(input_move(readings, self->input, k, 0));
        simultaneous += move > 0 && move >= self->large;
        for (size_t delay = 0; delay < delays; delay++)
            hits[delay] += is_preceded(self, k, delay, self->large);
    }
    size_t best = 0;
    for (size_t delay = 1; delay < delays; delay++)
        best = hits[delay] > fmax(hits[best], simultaneous) ? delay : best;
    const double misses = onsets - hits[best];
    if (!(hits[best] > self->share * onsets))
        return SIZE_MAX;
    const double evidence = hits[best] * log(hits[best] / onsets / self->share) +
                            (misses > 0 ? misses * log(misses / onsets / (1 - self->share)) : 0);
    const double tries = (double)((best + 1) * readings->data->signals.inputs);
    return evidence > log(tries / CHANCE) ? best : SIZE_MAX;
}

static void unmark_effects(const cause *self)
{
    const uni_readings *readings = self->readings;
    double onsets = 0;
    for (size_t k = 1; k < readings->count; k++)
        onsets += is_onset(readings, k);
    const size_t found = find_delay(self, onsets);
    for (size_t k = 1; k < readings->count; k++) {
        if (!is_onset(readings, k))
            continue;
        bool explained = found != SIZE_MAX && is_preceded(self, k, found, self->large);
        for (size_t delay = 0; onsets * self->share < FEW_MEETINGS && delay <= SHORT_DELAY; delay++)
            explained |= is_preceded(self, k, delay, OUTSTANDING * self->large);
        for (; explained && uni_follows(readings, k) && readings->faults[k]; k++)
            readings->faults[k] = UNI_FAULT_NONE;
    }
}

void uni_unmark_responses(const uni_readings *readings)
{
    double least = INFINITY;
    size_t leaps = 0;
    for (size_t k = 1; k < readings->count; k++)
        if (is_onset(readings, k))
            least = fmin(least, fabs(uni_move_to(readings, k)));
    for (size_t k = 1; k < readings->count; k++)
        leaps += fabs(uni_move_to(readings, k)) >= least / 2;
    for (size_t i = 0; leaps > 0 && i < readings->data->signals.inputs; i++) {
        const cause input = describe_cause(readings, i, leaps);
        unmark_effects(&input);
    }
}

bool uni_mirrors_input(const uni_readings *readings)
{
    for (size_t i = 0; i < readings->data->signals.inputs; i++)
        for (size_t delay = 0; delay < longest_delay(readings->data); delay++) {
            double products = 0, inputs = 0, outputs = 0;
            for (size_t k = 1; k < readings->count; k++) {
                const double u = input_move(readings, i, k, delay), y = uni_move_to(readings, k);
                products += u * y;
                inputs += u * u;
                outputs += y * y;
            }
            if (products * products > MIRRORED * inputs * outputs)
                return true;
        }
    return false;
}

/* The greatest squared correlation of an output, or of its changes, with this input at any delay.
 * Of many outputs, a few that are evenly spread stand for all. */
static double response_to(const uni_readings *readings, const double *u, bool levels)
{
    const uni_data *data = readings->data;
    const size_t outputs = data->signals.outputs;
    double mean = 0, variance = 0, greatest = 0, *y = readings->scratch + data->rows;
    for (size_t k = 0; k < readings->count; k++)
        mean += u[k] / (double)readings->count;
    for (size_t k = 0; k < readings->count; k++)
        variance += pow(u[k] - mean, 2);
    for (size_t i = 0; i < outputs; i += uni_divide_up(outputs, MOST_COMPARED_OUTPUTS)) {
        double squares = 0;
        uni_scale moments;
        uni_moments(data->rows, data->values + 1 + i, data->width, &moments);
        for (size_t row = 1; row < data->rows; row++) {
            const double from = levels ? moments.centre : uni_row_outputs(data, row - 1)[i];
            const double change = uni_row_outputs(data, row)[i] - from;
            y[row] = isnan(change) ? 0 : change;
            squares += y[row] * y[row];
        }
        for (size_t delay = 0; delay < longest_delay(data); delay++) {
            double products = 0;
            for (size_t k = 1; k < readings->count && readings->rows[k] + delay < data->rows; k++)
                products += y[readings->rows[k] + delay] * (u[k] - mean);
            greatest = fmax(greatest, products * products / (squares * variance));
        }
    }
    return greatest;
}

bool uni_plant_saw_marks(const uni_readings *readings)
{
    double *without = readings->scratch;
    size_t first = 0;
    while (readings->faults[first])
        first++;
    for (size_t k = 0, held = first; k < readings->count; k++) {
        held = readings->faults[k] ? held : k;
        without[k] = readings->values[held];
    }
    const double with_marks = response_to(readings, readings->values, false);
    const double without_marks = response_to(readings, without, false);
    if (fmax(with_marks, without_marks) * (double)readings->count > SIGNIFICANT)
        return with_marks >= without_marks;
    /* The changes of a slow plant are lost in its noise. */
    return response_to(readings, readings->values, true) >= response_to(readings, without, true);
}
