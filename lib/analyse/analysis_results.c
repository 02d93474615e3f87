/* The figures of an analysis. */
#include "analyse/analysis.h"
#include "analyse/first_order.h"
#include "analyse/zeros.h"
#include "base/numbers.h"

static const double GOOD_MISFIT = 0.01;

size_t uni_analysis_output_count(const uni_analysis *analysis)
{
    return analysis ? analysis->systems->outputs : 0;
}

size_t uni_analysis_input_count(const uni_analysis *analysis)
{
    return analysis ? analysis->systems->inputs : 0;
}

static void give(double *place, double value)
{
    if (place)
        *place = value;
}

static const char *describe(const uni_analysis *analysis, size_t channel, double *value,
                            double *low, double *high)
{
    const uni_range range = analysis->model->signals.ranges[channel];
    give(value, analysis->point.values[channel]);
    give(low, uni_range_is_known(range) ? range.low : -INFINITY);
    give(high, uni_range_is_known(range) ? range.high : INFINITY);
    return analysis->model->signals.names[channel];
}

const char *uni_analysis_output(const uni_analysis *analysis, size_t index, double *value,
                                double *low, double *high)
{
    return index < uni_analysis_output_count(analysis) ? describe(analysis, index, value, low, high)
                                                       : NULL;
}

const char *uni_analysis_input(const uni_analysis *analysis, size_t index, double *value,
                               double *low, double *high)
{
    return index < uni_analysis_input_count(analysis)
               ? describe(analysis, analysis->systems->outputs + index, value, low, high)
               : NULL;
}

int uni_analysis_is_steady(const uni_analysis *analysis)
{
    return analysis && analysis->point.steady;
}

/* The pole of a learnt integrator lies on either side of 0 by chance. */
static bool surely_grows(const uni_analysis *analysis, uni_roots poles)
{
    bool grows = false;
    for (size_t i = 0; i < poles.count && creal(poles.values[i]) > 0; i++)
        grows |= !uni_is_too_slow_to_tell(analysis, poles.values[i]);
    return grows;
}

uni_stability uni_analysis_stability(const uni_analysis *analysis)
{
    UNI_MASK_TRAPS();
    const uni_roots poles = analysis ? analysis->poles : (uni_roots){0};
    const uni_stability stability = uni_stability_of(poles);
    if (stability != UNI_STABILITY_UNSTABLE)
        return stability;
    return surely_grows(analysis, poles) ? UNI_STABILITY_UNSTABLE : UNI_STABILITY_INTEGRATING;
}

const char *uni_analysis_notices(const uni_analysis *analysis)
{
    return analysis && analysis->notices.characters ? analysis->notices.characters : "";
}

int uni_analysis_has_band(const uni_analysis *analysis)
{
    return analysis && analysis->system_count > 1;
}

double uni_analysis_gain(const uni_analysis *analysis, uni_band band, size_t output, size_t input)
{
    UNI_MASK_TRAPS();
    if (output >= uni_analysis_output_count(analysis) ||
        input >= uni_analysis_input_count(analysis))
        return NAN;
    const uni_asymptote *channel =
        analysis->asymptotes + output + input * analysis->systems->outputs;
    double gain = uni_asymptote_gain(*channel);
    for (size_t k = 1; k < analysis->system_count; k++) {
        const double own = uni_asymptote_gain(channel[k * uni_linear_channels(analysis->systems)]);
        uni_widen_band(band, 1, &own, &gain);
    }
    return gain;
}

double uni_analysis_dead_time(const uni_analysis *analysis, size_t input)
{
    return input < uni_analysis_input_count(analysis) ? analysis->systems->delays[input] : NAN;
}

static const double *counted(const double *values, size_t length, size_t *count)
{
    if (count)
        *count = length;
    return values;
}

const double *uni_analysis_poles(const uni_analysis *analysis, size_t *count)
{
    return analysis ? counted((const double *)analysis->poles.values, analysis->poles.count, count)
                    : counted(NULL, 0, count);
}

const double *uni_analysis_times(const uni_analysis *analysis, size_t *count)
{
    return analysis ? counted(analysis->times, analysis->time_count, count)
                    : counted(NULL, 0, count);
}

const double *uni_analysis_frequencies(const uni_analysis *analysis, size_t *count)
{
    return analysis ? counted(analysis->frequencies, analysis->frequency_count, count)
                    : counted(NULL, 0, count);
}

uni_status uni_analysis_mode(const uni_analysis *analysis, size_t index, double *time_constant,
                             double *frequency, double *damping)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(analysis);
    UNI_REQUIRE(index < analysis->poles.count, "there is no pole %zu among %zu", index,
                analysis->poles.count);
    const double complex s = analysis->poles.values[index];
    const double decay = 0 - creal(s); /* never -0 */
    give(time_constant, 1 / decay);
    give(frequency, cabs(s));
    give(damping, decay / cabs(s));
    return UNI_OK;
}

static uni_status check_indices(uni_indices list, size_t limit, const char *what)
{
    UNI_REQUIRE(list.count > 0 && list.count <= limit && list.indices,
                "%zu %ss are listed; there must be from 1 to %zu", list.indices ? list.count : 0,
                what, limit);
    for (size_t i = 0; i < list.count; i++)
        UNI_REQUIRE(list.indices[i] < limit, "there is no %s %zu among %zu", what, list.indices[i],
                    limit);
    return UNI_OK;
}

static uni_status check_channels(const uni_analysis *analysis, uni_indices outputs,
                                 uni_indices inputs)
{
    UNI_REQUIRE(analysis->systems->inputs > 0, "the model has no inputs");
    UNI_TRY(check_indices(outputs, analysis->systems->outputs, "output"));
    return check_indices(inputs, analysis->systems->inputs, "input");
}

uni_status uni_analysis_zeros(const uni_analysis *analysis, size_t output_count,
                              const size_t *outputs, size_t input_count, const size_t *inputs,
                              size_t capacity, double *zeros, size_t *count)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(analysis);
    UNI_REQUIRE_GIVEN(count);
    const uni_indices to = {output_count, outputs}, from = {input_count, inputs};
    UNI_TRY(check_channels(analysis, to, from));
    UNI_SCOPED_POOL(pool);
    uni_linear part;
    uni_roots found;
    UNI_TRY(uni_linear_between(&part, &pool, analysis->systems, to, from));
    UNI_TRY(uni_linear_zeros(&found, &pool, &part));
    UNI_REQUIRE(found.count <= (zeros ? capacity : 0), "there are %zu zeros, and room for %zu",
                found.count, zeros ? capacity : 0);
    uni_copy(2 * found.count, (const double *)found.values, zeros);
    *count = found.count;
    return UNI_OK;
}

uni_status uni_analysis_first_order(const uni_analysis *analysis, size_t output, size_t input,
                                    size_t count, double *figures)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(analysis);
    UNI_REQUIRE_GIVEN(figures);
    UNI_REQUIRE(count <= UNI_FIRST_ORDER_FIGURES, "%zu figures are asked for, and there are %d",
                count, UNI_FIRST_ORDER_FIGURES);
    const uni_indices to = {1, &output}, from = {1, &input};
    UNI_TRY(check_channels(analysis, to, from));
    const uni_linear *system = analysis->systems;
    const size_t channel = output + input * system->outputs;
    UNI_SCOPED_POOL(pool);
    uni_roots poles = {0};
    if (uni_stability_of(analysis->poles) == UNI_STABILITY_UNSTABLE) {
        uni_linear part;
        UNI_TRY(uni_linear_between(&part, &pool, system, to, from));
        UNI_TRY(uni_linear_poles(&poles, &pool, &part));
    }
    const bool grows = uni_stability_of(poles) == UNI_STABILITY_UNSTABLE;
    const size_t channels = uni_linear_channels(system);
    const uni_asymptote asymptote = analysis->asymptotes[channel];
    double all[UNI_FIRST_ORDER_FIGURES], other[UNI_FIRST_ORDER_FIGURES];
    uni_fit_first_order(&analysis->transient, channel, channels, asymptote, grows, false, all);

    /* A learnt integrator leaks into the other channels, by too little to see but for so long that
     * their static gains are chance. */
    if (analysis->has_learnt_integrator && !surely_grows(analysis, poles) &&
        all[UNI_FIRST_ORDER_MISFIT] > GOOD_MISFIT) {
        uni_fit_first_order(&analysis->transient, channel, channels, asymptote, false, true, other);
        if (other[UNI_FIRST_ORDER_MISFIT] < all[UNI_FIRST_ORDER_MISFIT] / 2)
            uni_copy(UNI_FIRST_ORDER_FIGURES, other, all);
    }
    all[UNI_FIRST_ORDER_DEAD_TIME] += system->delays[input];
    uni_copy(count, all, figures);
    return UNI_OK;
}

const double *uni_analysis_matrix(const uni_analysis *analysis, uni_matrix matrix)
{
    return analysis && (unsigned)matrix < UNI_COUNT(analysis->matrices) ? analysis->matrices[matrix]
                                                                        : NULL;
}

size_t uni_analysis_state_count(const uni_analysis *analysis)
{
    return analysis ? analysis->exported_states : 0;
}

double uni_analysis_dt(const uni_analysis *analysis)
{
    return analysis ? analysis->systems->dt : NAN;
}
