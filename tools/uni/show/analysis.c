/* Asking an analysis for what is to be shown. */
#include "show/analysis.h"

#include <math.h>
#include <string.h>

bool channel_list_init(channel_list *list, arena *memory, const uni_analysis *analysis, bool inputs,
                       size_t count, const char *const *names)
{
    const size_t all = (inputs ? uni_analysis_input_count : uni_analysis_output_count)(analysis);
    __typeof__(&uni_analysis_input) describe = inputs ? uni_analysis_input : uni_analysis_output;
    const char **known = TAKE(memory, const char *, all);
    for (size_t i = 0; i < all; i++)
        known[i] = describe(analysis, i, NULL, NULL, NULL);
    count = names ? count : all;
    *list = (channel_list){count,
                           count < MOST_SHOWN_CHANNELS ? count : MOST_SHOWN_CHANNELS,
                           TAKE(memory, size_t, count),
                           TAKE(memory, const char *, count),
                           TAKE(memory, double, count),
                           TAKE(memory, double, count),
                           TAKE(memory, double, count)};
    bool *taken = TAKE(memory, bool, all);
    const char *kind = inputs ? "input" : "output";
    for (size_t k = 0; k < count; k++) {
        size_t i = names ? 0 : k;
        while (names && i < all && strcmp(known[i], names[k]) != 0)
            i++;
        REQUIRE(i < all, "--%ss: '%s' is no %s; the model has %s", kind, names[k], kind,
                all ? arena_join(memory, known, all) : "none");
        REQUIRE(!taken[i], "--%ss: '%s' is named twice", kind, known[i]);
        taken[list->indices[k] = i] = true;
        list->names[k] = arena_printf(
            memory, "%s", describe(analysis, i, &list->values[k], &list->lows[k], &list->highs[k]));
    }
    return true;
}

void findings_list_pairs(findings *found)
{
    const uni_analysis *analysis = found->analysis;
    found->bands = uni_analysis_has_band(analysis) ? BANDS : 1;
    found->transmission_zeros.parts = TAKE(found->memory, double, 0);
    found->poles.parts = uni_analysis_poles(analysis, &found->poles.count);
    const double *times = uni_analysis_times(analysis, &found->time_count);
    found->times = memcpy(TAKE(found->memory, double, found->time_count), times,
                          found->time_count * sizeof *times);
    found->frequencies = uni_analysis_frequencies(analysis, &found->frequency_count);
    for (size_t i = 0; i < found->outputs.detailed; i++)
        for (size_t j = 0; j < found->inputs.detailed; j++)
            APPEND(found->memory, found->pairs, found->pair_count,
                   (channel_pair){.output = i, .input = j});
}

static bool find_zeros(roots *zeros, const findings *found, size_t output_count,
                       const size_t *outputs, size_t input_count, const size_t *inputs)
{
    const size_t capacity = uni_analysis_state_count(found->analysis);
    double *parts = TAKE(found->memory, double, 2 * capacity);
    zeros->parts = parts;
    TRY_UNI(uni_analysis_zeros(found->analysis, output_count, outputs, input_count, inputs,
                               capacity, parts, &zeros->count));
    return true;
}

bool findings_add_figures(findings *found)
{
    const uni_analysis *analysis = found->analysis;
    const channel_list *outputs = &found->outputs, *inputs = &found->inputs;
    for (channel_pair *pair = found->pairs; pair < found->pairs + found->pair_count; pair++) {
        const size_t output = outputs->indices[pair->output], input = inputs->indices[pair->input];
        for (int band = 0; band < BANDS; band++)
            pair->gain[band] = uni_analysis_gain(analysis, band, output, input);
        pair->dead_time = uni_analysis_dead_time(analysis, input);
        TRY_UNI(uni_analysis_first_order(analysis, output, input, UNI_FIRST_ORDER_FIGURES,
                                         pair->first_order));
        TRY(find_zeros(&pair->zeros, found, 1, &output, 1, &input));
    }
    return found->pair_count == 0 || find_zeros(&found->transmission_zeros, found, outputs->count,
                                                outputs->indices, inputs->count, inputs->indices);
}

static size_t channels_of(const findings *found)
{
    return uni_analysis_output_count(found->analysis) * uni_analysis_input_count(found->analysis);
}

/* A pair's share of an array of outputs x inputs x count. */
static strided curve_of(const findings *found, const channel_pair *pair, const double *all)
{
    return (strided){all + found->outputs.indices[pair->output] +
                         found->inputs.indices[pair->input] *
                             uni_analysis_output_count(found->analysis),
                     channels_of(found)};
}

bool findings_add_step_responses(findings *found)
{
    for (int band = 0; band < found->bands; band++) {
        double *step = TAKE(found->memory, double, channels_of(found) * found->time_count);
        TRY_UNI(uni_analysis_step_response(found->analysis, band, found->time_count, found->times,
                                           step));
        for (channel_pair *pair = found->pairs; pair < found->pairs + found->pair_count; pair++)
            pair->step[band] = curve_of(found, pair, step);
    }
    return true;
}

static bool add_static_curves(findings *found, size_t input, uni_band band)
{
    const double low = found->inputs.lows[input], high = found->inputs.highs[input];
    if (!isfinite(high - low) || high == low)
        return true;
    const size_t outputs = uni_analysis_output_count(found->analysis);
    const double *levels =
        even_times(found->memory, low, (high - low) / (STATIC_POINTS - 1), STATIC_POINTS);
    double *y = TAKE(found->memory, double, outputs *STATIC_POINTS);
    unsigned char *unstable =
        band == UNI_BAND_MODEL ? TAKE(found->memory, unsigned char, STATIC_POINTS) : NULL;
    TRY_UNI(uni_analysis_static_curve(found->analysis, band, found->inputs.indices[input],
                                      STATIC_POINTS, levels, y, unstable));
    for (size_t k = input; k < found->pair_count; k += found->inputs.detailed) {
        channel_pair *pair = &found->pairs[k];
        pair->levels = levels;
        pair->unstable = unstable ? unstable : pair->unstable;
        pair->steady[band] = (strided){y + found->outputs.indices[pair->output], outputs};
    }
    return true;
}

bool findings_add_other_curves(findings *found)
{
    const size_t size = channels_of(found) * found->frequency_count;
    for (int band = 0; band < found->bands; band++) {
        double *magnitude = TAKE(found->memory, double, 2 * size), *phase = magnitude + size;
        TRY_UNI(uni_analysis_frequency_response(found->analysis, band, found->frequency_count,
                                                found->frequencies, magnitude, phase));
        for (channel_pair *pair = found->pairs; pair < found->pairs + found->pair_count; pair++) {
            pair->magnitude[band] = curve_of(found, pair, magnitude);
            pair->phase[band] = curve_of(found, pair, phase);
        }
        for (size_t input = 0; input < found->inputs.detailed; input++)
            TRY(add_static_curves(found, input, band));
    }
    return true;
}
