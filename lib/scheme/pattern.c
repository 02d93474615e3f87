/* The direct approach: what the dynamics should give, read straight from the data. */
#include "base/numbers.h"
#include "scheme/family.h"
#include "scheme/functions.h"

#include <float.h>

double uni_transform_floor(const uni_output_channel *channel)
{
    return fmax(1e-3 * fabs(channel->shift), DBL_MIN);
}

double uni_transformed(const uni_output_channel *channel, double y)
{
    if (channel->transform == UNI_TRANSFORM_NONE)
        return y;
    const double shifted = uni_clamp(y + channel->shift, uni_transform_floor(channel), INFINITY);
    return channel->transform == UNI_TRANSFORM_LOG ? log(shifted) : sqrt(shifted);
}

/* A point `fraction` of the way through the step of length h that starts at `row`. */
typedef struct reading {
    const uni_scheme *scheme;
    const uni_data *data;
    size_t row;
    double h, fraction;
    double *z;
} reading;

static double time_at(const reading *at)
{
    return uni_row_time(at->data, at->row) + at->fraction * at->h;
}

static double core_in_row(const reading *at, size_t channel, size_t row)
{
    return uni_transformed(&at->scheme->output_channels[channel],
                           uni_row_outputs(at->data, row)[channel]);
}

static double core_at(const reading *at, size_t channel, ptrdiff_t lag)
{
    const double value = core_in_row(at, channel, at->row - (size_t)lag);
    return at->fraction == 0
               ? value
               : value + at->fraction * (core_in_row(at, channel, at->row + 1) - value);
}

static double input_at(const reading *at, size_t channel, ptrdiff_t lag)
{
    const size_t row = at->row - at->scheme->input_channels[channel].dead_time - (size_t)lag;
    const double value = uni_row_inputs(at->data, row)[channel];
    if (at->fraction == 0 || at->scheme->hold == UNI_HOLD_ZERO_ORDER)
        return value;
    return value + at->fraction * (uni_row_inputs(at->data, row + 1)[channel] - value);
}

static inline double argument_at(const reading *at, uni_argument argument)
{
    switch (argument.kind) {
    case UNI_ARGUMENT_CORE:
        return core_at(at, argument.channel, argument.lag);
    case UNI_ARGUMENT_INPUT:
        return input_at(at, argument.channel, argument.lag);
    case UNI_ARGUMENT_ERROR:
        return 0;
    case UNI_ARGUMENT_TIME:
        return time_at(at);
    case UNI_ARGUMENT_STEP:
        return at->h;
    default:
        return sin(uni_season_frequency(at->scheme, argument) * time_at(at) +
                   uni_season_phase(argument));
    }
}

static inline void read_argument(void *context, uni_argument argument)
{
    reading *at = context;
    *at->z++ = argument_at(at, argument);
}

static double whole_target(const reading *at, size_t channel)
{
    if (at->data->kind == UNI_DATA_DERIVATIVES)
        return uni_row_derivative(at->data, at->row)[channel];
    const double next = core_in_row(at, channel, at->row + 1);
    if (at->scheme->method == UNI_METHOD_NARMAX)
        return next;
    return (next - core_in_row(at, channel, at->row)) / at->h;
}

static uni_status remainder_target(const reading *at, double *target)
{
    const uni_scheme *scheme = at->scheme;
    double point[2 * UNI_MAX_CHANNELS], known[UNI_MAX_CHANNELS];
    for (size_t i = 0; i < scheme->outputs + scheme->inputs; i++)
        point[i] = i < scheme->outputs ? core_at(at, i, 0) : input_at(at, i - scheme->outputs, 0);
    UNI_TRY(uni_call_known_part(&scheme->known_part, time_at(at), scheme->outputs, scheme->inputs,
                                point, known));
    for (size_t i = 0; i < scheme->outputs; i++)
        if (!scheme->output_channels[i].known)
            *target++ = whole_target(at, i) - known[i];
    return UNI_OK;
}

uni_status uni_scheme_pattern(const uni_scheme *scheme, const uni_data *data, size_t row, double *z,
                              double *target)
{
    reading at = {.scheme = scheme, .data = data, .row = row};
    at.z = z;
    if (data->kind != UNI_DATA_DERIVATIVES) {
        at.h = uni_row_time(data, row + 1) - uni_row_time(data, row);
        at.fraction = uni_scheme_has_derivative(scheme) ? 0.5 : 0;
    }
    uni_visit_arguments(scheme, read_argument, &at);
    if (scheme->known_part.name)
        return remainder_target(&at, target);
    for (size_t i = 0; i < scheme->outputs; i++)
        target[i] = whole_target(&at, i);
    return UNI_OK;
}

size_t uni_scheme_lookback(const uni_scheme *scheme)
{
    size_t oldest = 0;
    for (size_t i = 0; i < scheme->outputs; i++)
        oldest = uni_max(oldest, uni_max(scheme->output_channels[i].lags, 1) - 1);
    for (size_t i = 0; i < scheme->inputs; i++) {
        const uni_input_channel *channel = &scheme->input_channels[i];
        oldest = uni_max(oldest, channel->dead_time + uni_max(channel->lags, 1) - 1);
    }
    return oldest;
}
