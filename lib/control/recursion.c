#include "control/recursion.h"

#include "base/numbers.h"
#include "kernel/block.h"

enum {
    GUESS_SWEEPS = 4
};

static const double FIRST_VARIANCE = 0.05; /* of the ceiling */
static const double LEAST_NOISE = 1e-9;    /* of the variance that the ceilings allow an output */
static const double NOISE_GAIN = 0.1, LATEST_GAIN = 0.5, TREND_GAIN = 0.25;

/* In deviations. One clipped error leaves the trend below its alarm, and two do not. */
static const double CLIP = 4, TREND_ALARM = 1.4, QUIET_ERROR = 3;

static void widen(uni_recursion *recursion, double share)
{
    for (size_t i = 0; i < recursion->count; i++)
        recursion->covariance[i * (recursion->count + 1)] += share * recursion->ceilings[i];
}

static void reset(uni_recursion *recursion)
{
    uni_fill(recursion->count * recursion->count, 0, recursion->covariance);
    widen(recursion, FIRST_VARIANCE);
}

uni_status uni_recursion_init(uni_recursion *recursion, uni_pool *pool, size_t count,
                              const double *ceilings, size_t outputs)
{
    *recursion = (uni_recursion){.count = count,
                                 .outputs = outputs,
                                 .forgetting = 0.99,
                                 .channels = UNI_TAKE(pool, uni_error_channel, outputs),
                                 .ceilings = UNI_COPY(pool, double, ceilings, count),
                                 .covariance = UNI_TAKE(pool, double, (count * count)),
                                 .change = UNI_TAKE(pool, double, count),
                                 .guess = UNI_TAKE(pool, double, count),
                                 .gain = UNI_TAKE(pool, double, 2 * count)};
    double *slopes = UNI_TAKE(pool, double, (outputs * count));
    UNI_TRY(pool->status);
    for (size_t i = 0; i < outputs; i++)
        recursion->channels[i].slopes = slopes + i * count;
    reset(recursion);
    return UNI_OK;
}

static uni_affine covariance_map(const uni_recursion *recursion)
{
    const size_t count = recursion->count;
    return (uni_affine){
        .inputs = count, .outputs = count, .ld = count, .weights = recursion->covariance};
}

/* covariance -= gain gain' / variance, which stays symmetric to the last bit. */
static void narrow(uni_recursion *recursion, double variance)
{
    const size_t count = recursion->count;
    double *gain = recursion->gain, *opposite = gain + count;
    const double inverse = 1 / sqrt(variance);
    for (size_t i = 0; i < count; i++) {
        gain[i] *= inverse;
        opposite[i] = -gain[i];
    }
    const uni_affine map = covariance_map(recursion);
    UNI_FOR_THIS_CPU(uni_blocks)->add_outer(&map, 1, gain, opposite, recursion->covariance);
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

/* The variance of a prediction; covariance times slopes is left in `gain`. */
static double uncertainty(uni_recursion *recursion, const double *slopes)
{
    const size_t count = recursion->count;
    const uni_affine map = covariance_map(recursion);
    UNI_FOR_THIS_CPU(uni_blocks)->apply(&map, 1, slopes, recursion->gain);
    const double variance = uni_dot(count, recursion->gain, slopes);
    if (variance >= 0)
        return variance;
    reset(recursion); /* lost to rounding */
    return uncertainty(recursion, slopes);
}

/* The error that the change so far leaves. */
static double residual(const uni_recursion *recursion, const uni_error_channel *channel)
{
    return channel->error - uni_dot(recursion->count, channel->slopes, recursion->change);
}

/* A model's error is smooth in time and noise is not, so successive differences tell the noise. The
 * estimate rises slowly, and drops at once when the latest are far too small for it. */
static void track_noise(uni_error_channel *channel, double error)
{
    const double difference = error - channel->last_error;
    if (channel->noise == 0) {
        channel->noise = channel->latest = error * error;
    } else if (!isnan(difference)) {
        const double sample = fmin(difference * difference / 2, CLIP * CLIP * channel->noise);
        channel->latest += LATEST_GAIN * (sample - channel->latest);
        channel->noise += NOISE_GAIN * (sample - channel->noise);
    }
    channel->noise =
        fmax(fmin(channel->noise, CLIP * CLIP * channel->latest), LEAST_NOISE * channel->widest);
    channel->last_error = error;
}

/* The share of the ceilings by which a sample asks to widen the variances. */
static double review(uni_recursion *recursion, uni_error_channel *channel)
{
    const double error = residual(recursion, channel);
    channel->widest = 0;
    for (size_t i = 0; i < recursion->count; i++)
        channel->widest += channel->slopes[i] * channel->slopes[i] * recursion->ceilings[i];
    if (!(channel->widest > 0 && isfinite(channel->widest + error * error))) {
        channel->error = channel->last_error = NAN;
        return 0;
    }
    track_noise(channel, error);
    const double deviation = sqrt(uncertainty(recursion, channel->slopes) + channel->noise);
    channel->trend += TREND_GAIN * (uni_clamp(error / deviation, -CLIP, CLIP) - channel->trend);
    if (fabs(channel->trend) <= TREND_ALARM)
        return 0;
    channel->trend /= 2;
    return fmin(error * error / channel->widest, 1);
}

static void learn(uni_recursion *recursion, uni_error_channel *channel)
{
    const double error = residual(recursion, channel);
    const double variance = uncertainty(recursion, channel->slopes);
    const double total = variance + channel->noise, deviation = sqrt(total);
    const double believed = uni_clamp(error, -CLIP * deviation, CLIP * deviation);
    const bool familiar = variance < 2 * (1 - recursion->forgetting) * channel->noise;
    channel->clipped = error - believed;
    if (familiar && fabs(error) < QUIET_ERROR * deviation)
        return;
    for (size_t i = 0; i < recursion->count; i++)
        recursion->change[i] += recursion->gain[i] * believed / total;
    narrow(recursion, total);
    recursion->informed = true;
}

/* What was clipped may be the first of a run. If a change of the plant could explain it, the
 * smallest such change, by Kaczmarz's method, is believed until the next step. */
static void guess(uni_recursion *recursion)
{
    const uni_error_channel *first = recursion->channels, *end = first + recursion->outputs;
    bool clipped = false, plausible = true;
    for (const uni_error_channel *channel = first; channel < end; channel++) {
        clipped |= channel->clipped != 0;
        plausible &= channel->clipped == 0 || channel->clipped * channel->clipped < channel->widest;
    }
    for (size_t sweep = 0; clipped && plausible && sweep < GUESS_SWEEPS; sweep++)
        for (const uni_error_channel *channel = first; channel < end; channel++) {
            const double left =
                channel->clipped - uni_dot(recursion->count, channel->slopes, recursion->guess);
            for (size_t i = 0; !isnan(channel->error) && i < recursion->count; i++)
                recursion->guess[i] +=
                    recursion->ceilings[i] * channel->slopes[i] * left / channel->widest;
        }
}

void uni_recursion_step(uni_recursion *recursion)
{
    const size_t count = recursion->count;
    const bool has_room = keep_below_ceilings(recursion);
    const double factor = 1 / recursion->forgetting;
    if (has_room && recursion->informed)
        for (size_t i = 0; i < count * count; i++)
            recursion->covariance[i] *= factor;
    recursion->informed = false;
    for (size_t i = 0; i < count; i++)
        recursion->change[i] = -recursion->guess[i];
    uni_fill(count, 0, recursion->guess);

    double share = 0;
    for (size_t i = 0; i < recursion->outputs; i++)
        share = fmax(share, review(recursion, &recursion->channels[i]));
    widen(recursion, has_room ? share : 0);
    for (size_t i = 0; i < recursion->outputs; i++) {
        recursion->channels[i].clipped = 0;
        if (!isnan(recursion->channels[i].error))
            learn(recursion, &recursion->channels[i]);
    }
    guess(recursion);
    for (size_t i = 0; i < count; i++)
        recursion->change[i] += recursion->guess[i];
}
