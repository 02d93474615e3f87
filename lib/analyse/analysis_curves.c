/* The curves of an analysis: those of the linear model, and those of the model itself. */
#include "analyse/analysis.h"
#include "analyse/steady_state.h"
#include "base/numbers.h"
#include "data/system.h"
#include "truth/plant.h"

enum {
    MOST_EVALUATIONS = 1 << 21 /* of a member, in one simulated step */
};

static uni_status check_rising(size_t count, const double *values, const char *what)
{
    UNI_REQUIRE(values || count == 0, "no %ss are given", what);
    for (size_t k = 0; k < count; k++)
        UNI_REQUIRE(isfinite(values[k]) && (k == 0 || values[k] >= values[k - 1]),
                    "%s %zu is %g; each must be finite, and no less than the one before", what, k,
                    values[k]);
    return UNI_OK;
}

/* The model's own system, and for a band the members' too. */
static size_t systems_in(const uni_analysis *analysis, uni_band band)
{
    return band == UNI_BAND_MODEL ? 1 : analysis->system_count;
}

uni_status uni_analysis_step_response(const uni_analysis *analysis, uni_band band, size_t count,
                                      const double *t, double *response)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(analysis);
    UNI_REQUIRE_GIVEN(response);
    UNI_TRY(uni_check_band(band));
    UNI_TRY(check_rising(count, t, "time"));
    const size_t size = uni_linear_channels(analysis->systems) * count;
    UNI_SCOPED_POOL(pool);
    double *own = UNI_TAKE(&pool, double, systems_in(analysis, band) > 1 ? size : 0);
    UNI_TRY(pool.status);
    for (size_t k = 0; k < systems_in(analysis, band); k++) {
        UNI_TRY(uni_linear_step_response(&analysis->systems[k], count, t, k ? own : response));
        uni_widen_band(band, k ? size : 0, own, response);
    }
    return UNI_OK;
}

uni_status uni_analysis_frequency_response(const uni_analysis *analysis, uni_band band,
                                           size_t count, const double *frequencies, double *gain,
                                           double *phase)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(analysis);
    UNI_REQUIRE_GIVEN(gain);
    UNI_REQUIRE_GIVEN(phase);
    UNI_TRY(uni_check_band(band));
    UNI_TRY(check_rising(count, frequencies, "frequency"));
    const size_t size = uni_linear_channels(analysis->systems) * count;
    UNI_SCOPED_POOL(pool);
    double *own = UNI_TAKE(&pool, double, systems_in(analysis, band) > 1 ? 2 * size : 0);
    UNI_TRY(pool.status);
    for (size_t k = 0; k < systems_in(analysis, band); k++) {
        UNI_TRY(uni_linear_frequency_response(&analysis->systems[k], count, frequencies,
                                              k ? own : gain, k ? own + size : phase));
        uni_widen_band(band, k ? size : 0, own, gain);
        uni_widen_band(band, k ? size : 0, own + (k ? size : 0), phase);
    }
    return UNI_OK;
}

static uni_status check_input(const uni_analysis *analysis, size_t input)
{
    UNI_REQUIRE(input < analysis->systems->inputs, "there is no input %zu among %zu", input,
                analysis->systems->inputs);
    return UNI_OK;
}

/* A member on its way from the operating point. */
typedef struct member_run {
    uni_member *member;
    double *z, *point;
    uni_plant *plant; /* if it has an f */
    size_t evaluations;
} member_run;

static int rate_of_change(double t, const double x[], double rates[], void *context)
{
    (void)t;
    member_run *run = context;
    uni_copy(run->member->states, x, run->point);
    if (++run->evaluations > MOST_EVALUATIONS ||
        uni_member_evaluate(run->member, run->point) != UNI_OK)
        return 1;
    uni_copy(run->member->states, run->member->values, rates);
    return 0;
}

static uni_status make_plant(uni_plant **plant, uni_system **system, member_run *run)
{
    const uni_member *member = run->member;
    UNI_TRY(uni_system_create(system, member->states, rate_of_change, run));
    for (size_t i = 0; i < member->states; i++) {
        const double scale = fmax(member->scales[i], 1e-3 * fabs(run->z[i]));
        (*system)->signals.ranges[i] = (uni_range){run->z[i] - scale, run->z[i] + scale};
    }
    return uni_plant_create(plant, *system);
}

/* By a time, or by so many samples. A run that cannot go on becomes NaN. */
static uni_status run_on(member_run *run, double span)
{
    uni_member *member = run->member;
    const size_t n = member->states;
    bool lost = !uni_all_finite(n, run->z);
    if (!lost && run->plant)
        lost = uni_plant_step(run->plant, 0, span, run->z, NULL, NULL) != UNI_OK;
    for (size_t k = 0; !lost && !run->plant && (double)k < span; k++) {
        UNI_TRY(uni_member_evaluate(member, run->z));
        for (size_t i = 0; i < n; i++)
            run->z[i] += member->values[i];
        lost = ++run->evaluations > MOST_EVALUATIONS || !uni_all_finite(n, run->z);
    }
    uni_fill(lost ? n : 0, NAN, run->z);
    return UNI_OK;
}

/* Adds the member's share to y. */
static uni_status simulate_member(member_run *run, size_t input, double change, size_t count,
                                  const double *t, double *y)
{
    uni_member *member = run->member;
    const size_t n = member->states, p = member->outputs;
    UNI_OWNED(uni_system) system = NULL;
    UNI_OWNED(uni_plant) plant = NULL;
    if (member->dt == 0)
        UNI_TRY(make_plant(&plant, &system, run));
    run->plant = plant;
    const double after = run->z[n + input] + change;
    double reached = 0;
    for (size_t k = 0; k < count; k++, y += p) {
        const double now = uni_time_since(member->dt, member->delays[input], t[k]);
        if (now >= 0)
            run->z[n + input] = run->point[n + input] = after;
        if (now > reached)
            UNI_TRY(run_on(run, now - reached));
        reached = fmax(reached, now);
        UNI_TRY(uni_member_evaluate(member, run->z));
        for (size_t i = 0; i < p; i++)
            y[i] += member->values[n + i] / (double)member->model->member_count;
    }
    return UNI_OK;
}

static uni_status simulate_step(const uni_analysis *analysis, size_t input, double value,
                                size_t count, const double *t, double *y)
{
    UNI_SCOPED_POOL(pool);
    uni_member *members;
    UNI_TRY(uni_analysis_members(&members, &pool, analysis));
    const double change = value - analysis->point.values[members->outputs + input];
    uni_fill(members->outputs * count, 0, y);
    for (size_t k = 0; k < analysis->model->member_count; k++) {
        const size_t size = members[k].states + members[k].inputs;
        member_run run = {&members[k], .z = UNI_COPY(&pool, double, analysis->point.z[k], size),
                          .point = UNI_COPY(&pool, double, analysis->point.z[k], size)};
        UNI_TRY(pool.status);
        UNI_TRY(simulate_member(&run, input, change, count, t, y));
    }
    return UNI_OK;
}

uni_status uni_analysis_simulate_step(const uni_analysis *analysis, size_t input, double value,
                                      size_t count, const double *t, double *y)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(analysis);
    UNI_REQUIRE_GIVEN(y);
    UNI_TRY(check_input(analysis, input));
    UNI_REQUIRE(isfinite(value), "the input is to step to %g; it must be finite", value);
    UNI_TRY(check_rising(count, t, "time"));
    return UNI_KEEPING_LAST_ERROR(simulate_step(analysis, input, value, count, t, y));
}

static uni_status note_instability(uni_member *member, const double *z, unsigned char *unstable)
{
    UNI_SCOPED_POOL(pool);
    uni_linear system;
    uni_roots poles;
    UNI_TRY(uni_member_linearise(&system, &pool, member, z));
    UNI_TRY(uni_linear_poles(&poles, &pool, &system));
    *unstable |= uni_stability_of(poles) == UNI_STABILITY_UNSTABLE;
    return UNI_OK;
}

/* Moves z to the steady state under another value of the input, and writes its outputs. Past a fold
 * the branch has ended, and the state falls to another. */
static uni_status continue_to(uni_member *member, size_t input, double value, double *z,
                              double *trial, double *y, unsigned char *unstable)
{
    static const uni_settling ways[] = {UNI_SETTLE_NEAREST, UNI_SETTLE_FORWARD};
    const size_t size = member->states + member->inputs;
    bool found = false;
    for (size_t k = 0; !found && k < UNI_COUNT(ways); k++) {
        uni_copy(size, z, trial);
        trial[member->states + input] = value;
        UNI_TRY(uni_settle_member(member, ways[k], trial, &found));
    }
    for (size_t i = 0; i < member->outputs; i++)
        y[i] = found ? member->values[member->states + i] : NAN;
    uni_copy(found ? size : 0, trial, z);
    return found && unstable ? note_instability(member, z, unstable) : UNI_OK;
}

uni_status uni_analysis_static_curve(const uni_analysis *analysis, uni_band band, size_t input,
                                     size_t count, const double *values, double *y,
                                     unsigned char *unstable)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(analysis);
    UNI_REQUIRE_GIVEN(y);
    UNI_TRY(uni_check_band(band));
    UNI_TRY(check_input(analysis, input));
    UNI_TRY(check_rising(count, values, "value"));
    const size_t p = analysis->systems->outputs, total = analysis->model->member_count;
    UNI_SCOPED_POOL(pool);
    uni_member *members;
    double *curves = UNI_TAKE(&pool, double, (total * p * count));
    UNI_TRY(uni_analysis_members(&members, &pool, analysis));
    size_t below = 0;
    while (below < count && values[below] < analysis->point.values[p + input])
        below++;
    if (unstable)
        memset(unstable, 0, count);
    uni_fill(p * count, 0, y);
    for (size_t k = 0; k < total; k++) {
        const size_t size = members[k].states + members[k].inputs;
        double *z = UNI_TAKE(&pool, double, 2 * size), *own = curves + k * p * count;
        UNI_TRY(pool.status);
        for (size_t done = 0; done < count; done++) {
            const size_t at = done < below ? below - 1 - done : done;
            uni_copy(done == 0 || done == below ? size : 0, analysis->point.z[k], z);
            UNI_TRY(continue_to(&members[k], input, values[at], z, z + size, own + at * p,
                                unstable ? unstable + at : NULL));
        }
        for (size_t i = 0; i < p * count; i++)
            y[i] += own[i] / (double)total;
    }
    for (size_t k = 0; k < total; k++)
        uni_widen_band(band, p * count, curves + k * p * count, y);
    return UNI_OK;
}
