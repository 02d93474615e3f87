/* The named channels that systems, data and models all have. */
#ifndef UNI_DATA_SIGNALS_H
#define UNI_DATA_SIGNALS_H

#include "base/memory.h"

#include <math.h>
#include <uni/data.h>

typedef struct uni_range {
    double low, high;
} uni_range;

/* Arrays run over the outputs, then the inputs. An empty range (low > high) is not yet known. */
typedef struct uni_signals {
    size_t outputs, inputs;
    const char **names;
    uni_range *ranges;
    uni_range *circles; /* NULL, or for each output: the turn that it is wrapped into, if any */
    uni_clock clock;
    const char *time_name;
    uni_range time;
    double unused_step; /* see uni_data_set_unused_step() */
} uni_signals;

/* Refuses a name that is empty or too long. */
uni_status uni_check_name(const char *name);

/* Default names and empty ranges. */
uni_status uni_signals_init(uni_signals *signals, uni_pool *pool, size_t outputs, size_t inputs);
uni_status uni_signals_copy(uni_signals *signals, uni_pool *pool, const uni_signals *source);
uni_status uni_signals_set_name(uni_signals *signals, uni_pool *pool, size_t channel,
                                const char *name);

/* The channel of an output or an input, by its index among those. */
uni_status uni_signals_find(const uni_signals *signals, bool input, size_t index, size_t *channel);

/* Sets the outputs and inputs to the middle of their ranges, and returns that of time. */
double uni_signals_middle(const uni_signals *signals, double *y, double *u);

#define UNI_NO_RANGE ((uni_range){INFINITY, -INFINITY})

static inline bool uni_range_is_known(uni_range range)
{
    return range.low <= range.high;
}

static inline bool uni_range_holds(uni_range range, double value)
{
    return value >= range.low && value <= range.high;
}

static inline double uni_range_middle(uni_range range)
{
    return (range.low + range.high) / 2;
}

static inline double uni_range_half_width(uni_range range)
{
    return (range.high - range.low) / 2;
}

/* NaN leaves the range as it is. */
static inline void uni_range_include(uni_range *range, double value)
{
    range->low = value < range->low ? value : range->low;
    range->high = value > range->high ? value : range->high;
}

static inline bool uni_range_has_width(uni_range range)
{
    return range.high > range.low && isfinite(range.high - range.low);
}

/* One turn of an output that is a wrapped angle; otherwise 0. */
static inline double uni_turn_of(const uni_signals *signals, size_t output)
{
    return signals->circles && uni_range_has_width(signals->circles[output])
               ? signals->circles[output].high - signals->circles[output].low
               : 0;
}

/* The usual size and value of a channel, with or without a range. */
static inline double uni_scale_of(uni_range range)
{
    return uni_range_has_width(range) ? uni_range_half_width(range) : 1;
}

static inline double uni_middle_of(uni_range range)
{
    return isfinite(range.high - range.low) ? uni_range_middle(range) : 0;
}

#endif
