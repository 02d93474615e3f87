/* The setters of uni/tolerance.h. */
#include "base/options.h"

#include "base/limits.h"
#include "base/numbers.h"
#include "base/random.h"

#include <uni/tolerance.h>

enum {

    MOST_STATES = 200000
};

bool uni_tolerance_is_given(const uni_options *options)
{
    const uni_tolerance_options *given = uni_tolerance_of(options);
    return given->relative > 0 || given->absolute > 0 || given->absolutes || given->states > 0;
}

uni_status uni_refuse_tolerance(const uni_options *options)
{
    UNI_REQUIRE(!uni_tolerance_is_given(options),
                "a tolerance and a table of states need a known system; set neither, or call "
                "uni_learn()");
    return UNI_OK;
}

uni_status uni_options_set_tolerance(uni_options *options, double relative, double absolute)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(options);
    UNI_REQUIRE(relative >= 1e-12 && relative <= 0.1,
                "the relative tolerance is %g; it must be from 1e-12 to 0.1", relative);
    UNI_REQUIRE(absolute >= 0 && isfinite(absolute),
                "the absolute tolerance is %g; it must be finite and 0 or more", absolute);

    options->tolerance.relative = relative;
    options->tolerance.absolute = absolute;
    return UNI_OK;
}

uni_status uni_options_add_absolute(uni_options *options, uni_absolute_tolerance added)
{
    UNI_REQUIRE(added.value > 0 && isfinite(added.value),
                "the absolute tolerance is %g; it must be positive and finite", added.value);
    added.earlier = options->tolerance.absolutes;
    const uni_absolute_tolerance *copy =
        UNI_COPY(&options->pool, uni_absolute_tolerance, &added, 1);
    UNI_TRY(uni_pool_recover(&options->pool));
    options->tolerance.absolutes = copy;
    return UNI_OK;
}

uni_status uni_options_set_absolute_tolerance(uni_options *options, size_t state, double absolute)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(options);
    UNI_REQUIRE(state < UNI_MAX_CHANNELS, "the state is %zu; it must be from 0 to %d", state,
                UNI_MAX_CHANNELS - 1);
    return uni_options_add_absolute(options,
                                    (uni_absolute_tolerance){.state = state, .value = absolute});
}

uni_status uni_options_set_fallback(uni_options *options, int fallback)
{
    UNI_REQUIRE_GIVEN(options);

    options->tolerance.no_fallback = !fallback;
    return UNI_OK;
}

static uni_status check_finite(const char *name, size_t rows, size_t count, const double *values)
{
    for (size_t i = 0; i < rows * count; i++)
        UNI_REQUIRE(isfinite(values[i]),
                    "'%s' is %g in row %zu of column %zu, counted from 0; leave that state out",
                    name, values[i], i % rows, i / rows);
    return UNI_OK;
}

uni_status uni_options_set_states(uni_options *options, size_t states, size_t inputs, size_t count,
                                  const double *t, const double *y, const double *u)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(options);
    UNI_REQUIRE(
        states >= 1 && uni_max(states, inputs) <= UNI_MAX_CHANNELS,
        "there are %zu states and %zu inputs; there must be a state, and at most %d of each",
        states, inputs, UNI_MAX_CHANNELS);
    UNI_REQUIRE(count <= UNI_MAX_COUNT, "there are %zu points; there may be at most %d", count,
                UNI_MAX_COUNT);
    UNI_REQUIRE(y || count == 0, "there are %zu points, but 'y' is NULL", count);
    UNI_REQUIRE(u || inputs == 0 || count == 0, "there are %zu inputs, but 'u' is NULL", inputs);
    UNI_TRY(check_finite("y", states, count, y));
    UNI_TRY(check_finite("u", inputs, count, u));
    UNI_TRY(check_finite("t", t != NULL, count, t));

    const size_t width = states + inputs + (t != NULL), kept = uni_min(count, MOST_STATES);

    double *points = UNI_TAKE(&options->pool, double, width *kept);
    UNI_TRY(uni_pool_recover(&options->pool));

    /* Selection sampling (Knuth, volume 2, algorithm 3.4.2 S): a stride could fall in step with
     * the host's grid. */
    uni_random random = uni_random_stream(0, 0);
    for (size_t k = 0, taken = 0; taken < kept; k++) {
        if (uni_random_below(&random, count - k) >= kept - taken)
            continue;
        double *point = points + width * taken++;
        uni_copy(states, y + k * states, point);
        if (inputs > 0)
            uni_copy(inputs, u + k * inputs, point + states);
        if (t)
            point[states + inputs] = t[k];
    }
    uni_tolerance_options *given = &options->tolerance;
    given->states = states;
    given->inputs = inputs;
    given->count = kept;
    given->timed = t != NULL;
    given->points = points;
    return UNI_OK;
}
