#include "data/signals.h"

#include "base/limits.h"

#include <stdio.h>
#include <string.h>

uni_status uni_check_name(const char *name)
{
    UNI_REQUIRE_GIVEN(name);
    UNI_REQUIRE(name[0] != '\0', "a name is empty");
    UNI_REQUIRE(strnlen(name, UNI_MAX_NAME + 1) <= UNI_MAX_NAME,
                "the name '%.40s...' is longer than %d bytes", name, UNI_MAX_NAME);
    return UNI_OK;
}

uni_status uni_signals_init(uni_signals *signals, uni_pool *pool, size_t outputs, size_t inputs)
{
    UNI_REQUIRE(outputs >= 1 && outputs <= UNI_MAX_CHANNELS,
                "there are %zu states or outputs; there must be from 1 to %d", outputs,
                UNI_MAX_CHANNELS);
    UNI_REQUIRE(inputs <= UNI_MAX_CHANNELS, "there are %zu inputs; the limit is %d", inputs,
                UNI_MAX_CHANNELS);
    *signals = (uni_signals){.outputs = outputs, .inputs = inputs, .time = UNI_NO_RANGE};
    signals->names = UNI_TAKE(pool, const char *, outputs + inputs);
    signals->ranges = UNI_TAKE(pool, uni_range, outputs + inputs);
    UNI_TRY(pool->status);
    for (size_t i = 0; i < outputs + inputs; i++) {
        char name[sizeof "y18446744073709551615"];
        (void)snprintf(name, sizeof name, "%c%zu", i < outputs ? 'y' : 'u',
                       1 + (i < outputs ? i : i - outputs));
        signals->names[i] = uni_pool_string(pool, name);
        signals->ranges[i] = UNI_NO_RANGE;
    }
    return pool->status;
}

uni_status uni_signals_copy(uni_signals *signals, uni_pool *pool, const uni_signals *source)
{
    const size_t channels = source->outputs + source->inputs;
    *signals = *source;
    signals->names = UNI_TAKE(pool, const char *, channels);
    signals->ranges = UNI_COPY(pool, uni_range, source->ranges, channels);
    if (source->circles)
        signals->circles = UNI_COPY(pool, uni_range, source->circles, source->outputs);
    signals->time_name = uni_pool_string(pool, source->time_name);
    UNI_TRY(pool->status);
    for (size_t i = 0; i < channels; i++)
        signals->names[i] = uni_pool_string(pool, source->names[i]);
    return pool->status;
}

uni_status uni_signals_set_name(uni_signals *signals, uni_pool *pool, size_t channel,
                                const char *name)
{
    UNI_TRY(uni_check_name(name));
    const char *copy = uni_pool_string(pool, name);
    UNI_TRY(uni_pool_recover(pool));
    signals->names[channel] = copy;
    return UNI_OK;
}

uni_status uni_signals_find(const uni_signals *signals, bool input, size_t index, size_t *channel)
{
    const size_t count = input ? signals->inputs : signals->outputs;
    UNI_REQUIRE(index < count, "the index %zu is out of range: there are %zu %s, counted from 0",
                index, count, input ? "inputs" : "states or outputs");
    *channel = input ? signals->outputs + index : index;
    return UNI_OK;
}

double uni_signals_middle(const uni_signals *signals, double *y, double *u)
{
    for (size_t i = 0; i < signals->outputs; i++)
        y[i] = uni_middle_of(signals->ranges[i]);
    for (size_t j = 0; j < signals->inputs; j++)
        u[j] = uni_middle_of(signals->ranges[signals->outputs + j]);
    return uni_middle_of(signals->time);
}
