#include "analyse/dead_time.h"

#include "program/equations.h"

static bool reads_input(const uni_equations *equations, size_t states, size_t input)
{
    bool reads = !uni_equations_have_jacobian(equations);
    for (size_t k = 0; !reads && k < equations->entry_count; k++)
        reads = equations->entries[k].column == states + input;
    return reads;
}

/* In steps, over the uses of one input. */
static uni_range delays_of(const uni_scheme *scheme, size_t input)
{
    const double line = (double)scheme->input_channels[input].dead_time;
    if (!scheme->sources || line == 0)
        return (uni_range){line, line};
    const uni_equations *equations = scheme->known_part.equations;
    const size_t states = uni_scheme_core(scheme);
    const bool has_lines =
        uni_scheme_has_known_states(scheme) && !uni_scheme_measures_only_states(scheme);
    uni_range delays = UNI_NO_RANGE;
    if (scheme->dynamics && scheme->input_channels[input].lags > 0)
        uni_range_include(&delays, 0);
    for (size_t k = 0; k < scheme->source_count; k++)
        if (scheme->sources[k].input == input &&
            (reads_input(equations, states, k) ||
             (has_lines && reads_input(equations->outputs, states, k))))
            uni_range_include(&delays, scheme->sources[k].delay);
    return uni_range_is_known(delays) ? delays : (uni_range){0, 0};
}

bool uni_has_staggered_delays(const uni_scheme *scheme)
{
    bool any = false;
    for (size_t j = 0; j < scheme->inputs; j++)
        any |= uni_range_has_width(delays_of(scheme, j));
    return any;
}

uni_status uni_remove_dead_times(uni_scheme *scheme, uni_pool *pool, bool sampled, double *steps)
{
    uni_input_channel *channels =
        UNI_COPY(pool, uni_input_channel, scheme->input_channels, scheme->inputs);
    uni_source *sources =
        scheme->sources ? UNI_COPY(pool, uni_source, scheme->sources, scheme->source_count) : NULL;
    UNI_TRY(pool->status);
    for (size_t j = 0; j < scheme->inputs; j++) {
        const uni_range delays = delays_of(scheme, j);
        steps[j] = sampled ? floor(delays.low) : delays.low;
        channels[j].dead_time = (size_t)ceil(delays.high - steps[j]);
        for (size_t k = 0; sources && k < scheme->source_count; k++)
            if (sources[k].input == j)
                sources[k].delay = fmax(fmin(sources[k].delay, delays.high) - steps[j], 0);
    }
    scheme->input_channels = channels;
    scheme->sources = sources;
    return UNI_OK;
}
