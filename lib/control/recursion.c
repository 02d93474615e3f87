#include "control/recursion.h"

#include "base/numbers.h"

static const double FIRST_VARIANCE = 0.05; /* of the ceiling */
static const double LEAST_NOISE = 1e-9;    /* of the variance that the ceilings allow an output */
static const double NOISE_GAIN = 0.1, LATEST_GAIN = 0.5, TREND_GAIN = 0.25;

/* In deviations. One clipped error leaves the trend below its alarm, and two do not. */
static const double CLIP = 4, TREND_ALARM = 1.4, QUIET_ERROR = 3;

uni_status uni_recursion_init(uni_recursion *recursion, uni_pool *pool, size_t count)
{
    *recursion = (uni_recursion){.count = count,
                                 .forgetting = 0.99,
                                 .ceilings = UNI_TAKE(pool, double, count),
                                 .covariance = UNI_TAKE(pool, double, (count * count)),
                                 .change = UNI_TAKE(pool, double, count),
                                 .guess = UNI_TAKE(pool, double, count),
                                 .gain = UNI_TAKE(pool, double, count)};
    return pool->status;
}

static void widen(uni_recursion *recursion, double share)
{
    for (size_t i = 0; i < recursion->count; i++)
        recursion->covariance[i * (recursion->count + 1)] += share * recursion->ceilings[i];
}

void uni_recursion_reset(uni_recursion *recursion)
{
    uni_fill(recursion->count * recursion->count, 0, recursion->covariance);
    widen(recursion, FIRST_VARIANCE);
}

/* covariance -= gain gain' / variance, which stays symmetric to the last bit. */
static void narrow(uni_recursion *recursion, double variance)
{
    const size_t count = recursion->count;
    double *restrict gain = recursion->gain;
    const double inverse = 1 / sqrt(variance);
    for (size_t i = 0; i < count; i++)
        gain[i] *= inverse;
    for (size_t i = 0; i < count; i++) {
        double *restrict column = recursion->covariance + i * count;
        for (size_t j = 0; j < count; j++)
            column[j] -= gain[i] * gain[j];
    }
}

/* A weight above its ceiling is "measured" at its present value, just well enough to bring its
 * variance to half the ceiling. Unlike scaling it down, this leaves the well-known directions to be
 * forgotten. The work is bounded; true if all are then below their ceilings. */
static bool keep_below_ceilings(uni_recursion *recursion)
{
    const size_t count = recursion->count;
    size_t budget = 2 + (size_t)(2 * (double)count * (1 - recursion->forgetting));
    for (size_t i = 0; i < count; i++) {
        const double variance = recursion->covariance[i * (count + 1)];
        if (variance <= recursion->ceilings[i])
            continue;
        if (budget-- == 0)
            return false;
        uni_copy(count, recursion->covariance + i * count, recursion->gain);
        narrow(recursion, variance * variance / (variance - recursion->ceilings[i] / 2));
    }
    return true;
}

void uni_recursion_begin(uni_recursion *recursion)
{
    const size_t count = recursion->count;
    recursion->has_room = keep_below_ceilings(recursion);
    const double factor = 1 / recursion->forgetting;
    if (recursion->has_room && recursion->informed)
        for (size_t i = 0; i < count * count; i++)
            recursion->covariance[i] *= factor;
    recursion->informed = false;
    for (size_t i = 0; i < count; i++) {
        recursion->change[i] = -recursion->guess[i];
        recursion->guess[i] = 0;
    }
}

/* The variance of the prediction; covariance times slopes is left in `gain`. */
static double uncertainty(uni_recursion *recursion, const double *slopes)
{
    const size_t count = recursion->count;
    for (size_t i = 0; i < count; i++)
        recursion->gain[i] = uni_dot(count, recursion->covariance + i * count, slopes);
    return uni_dot(count, recursion->gain, slopes);
}

/* A model's error is smooth in time and noise is not, so successive differences tell the noise. The
 * estimate rises slowly, and drops at once when the latest are far too small for it. */
static void track_noise(uni_error_record *record, double error, double least)
{
    const double difference = error - record->last_error;
    if (record->noise == 0) {
        record->noise = record->latest = error * error;
    } else if (!isnan(difference)) {
        const double sample = fmin(difference * difference / 2, CLIP * CLIP * record->noise);
        record->latest += LATEST_GAIN * (sample - record->latest);
        record->noise += NOISE_GAIN * (sample - record->noise);
    }
    record->noise = fmax(fmin(record->noise, CLIP * CLIP * record->latest), least);
    record->last_error = error;
}

/* An error that was clipped may be the first of a run. If a change of the plant could explain it,
 * it is believed until the next step. */
static void guess(uni_recursion *recursion, const double *slopes, double error, double widest)
{
    for (size_t i = 0; error * error < widest && i < recursion->count; i++) {
        const double change = recursion->ceilings[i] * slopes[i] * error / widest;
        recursion->guess[i] += change;
        recursion->change[i] += change;
    }
}

void uni_recursion_learn(uni_recursion *recursion, uni_error_record *record, const double *slopes,
                         double error)
{
    const size_t count = recursion->count;
    double widest = 0;
    for (size_t i = 0; i < count; i++)
        widest += slopes[i] * slopes[i] * recursion->ceilings[i];
    if (!(widest > 0 && isfinite(widest + error * error)))
        return;
    error -= uni_dot(count, slopes, recursion->change);
    track_noise(record, error, LEAST_NOISE * widest);

    double variance = uncertainty(recursion, slopes);
    if (variance < 0) { /* lost to rounding */
        uni_recursion_reset(recursion);
        variance = uncertainty(recursion, slopes);
    }
    const double deviation = sqrt(variance + record->noise);
    const double clipped = uni_clamp(error, -CLIP * deviation, CLIP * deviation);
    record->trend += TREND_GAIN * (clipped / deviation - record->trend);
    const bool familiar = variance < 2 * (1 - recursion->forgetting) * record->noise;
    if (fabs(record->trend) > TREND_ALARM && recursion->has_room) {
        record->trend /= 2;
        widen(recursion, fmin(error * error / widest, 1));
        variance = uncertainty(recursion, slopes);
    } else if (familiar && fabs(error) < QUIET_ERROR * deviation) {
        return;
    } else {
        guess(recursion, slopes, error - clipped, widest);
        error = clipped;
    }
    for (size_t i = 0; i < count; i++)
        recursion->change[i] += recursion->gain[i] * error / (variance + record->noise);
    narrow(recursion, variance + record->noise);
    recursion->informed = true;
}
