#include "approx/local/local.h"
#include "approx/strips_simd.h"

#include <float.h>

/* What a vector holds: one unit in several lanes or, for a single state, several units. Each
 * function below is compiled for every profile and for both cases. */
typedef struct tile {
    bool single;
    size_t inputs, units, lanes;
    size_t unit, lane; /* the first of each */
} tile;

UNI_INLINE size_t unit_step(tile at)
{
    return at.single ? UNI_WIDTH : 1;
}

UNI_INLINE bool is_rule(uni_profile profile)
{
    return profile == UNI_PROFILE_GAUSSIAN_RULE || profile == UNI_PROFILE_TRIANGULAR_RULE;
}

/* From and to an array of units x lanes. */
UNI_INLINE uni_vector load_units(tile at, const double *from)
{
    if (at.single && at.unit + UNI_WIDTH > at.units)
        return uni_load_first(from + at.unit, at.units - at.unit);
    return uni_load(from + at.unit * at.lanes + at.lane);
}

UNI_INLINE void store_units(tile at, double *to, uni_vector value)
{
    if (at.single && at.unit + UNI_WIDTH > at.units)
        uni_store_first(to + at.unit, at.units - at.unit, value);
    else
        uni_store(to + at.unit * at.lanes + at.lane, value);
}

/* The sum over all units, given the sum over their tiles. */
UNI_INLINE uni_vector over_units(tile at, uni_vector sum)
{
    return at.single ? uni_broadcast(uni_total(sum)) : sum;
}

typedef struct unit_axis {
    uni_vector offset, sharpness, u;
} unit_axis;

UNI_INLINE unit_axis axis_at(tile at, const double *packed, const double *z, size_t input)
{
    const double *centre =
        packed + uni_local_place(at.inputs, at.unit, 0) + input * 2 * UNI_LANE_GROUP;
    unit_axis along;
    if (at.single) {
        along.offset = z[input] - uni_load(centre);
        along.sharpness = uni_load(centre + UNI_LANE_GROUP);
    } else {
        along.offset = uni_load(z + input * at.lanes + at.lane) - *centre;
        along.sharpness = uni_broadcast(centre[UNI_LANE_GROUP]);
    }
    along.u = along.offset * along.sharpness;
    return along;
}

/* A unit combines its axes into the product of the triangles, or else into -q. */
UNI_INLINE uni_vector before_axes(uni_profile profile)
{
    return uni_broadcast(profile == UNI_PROFILE_TRIANGULAR_RULE);
}

UNI_INLINE uni_vector with_axis(uni_profile profile, uni_vector combined, uni_vector u)
{
    return profile == UNI_PROFILE_TRIANGULAR_RULE
               ? combined * uni_at_least(1 - uni_vector_abs(u), 0)
               : combined - u * u;
}

UNI_INLINE uni_vector combine_axes(uni_profile profile, tile at, const double *packed,
                                   const double *z)
{
    uni_vector combined = before_axes(profile);
    for (size_t i = 0; i < at.inputs; i++)
        combined = with_axis(profile, combined, axis_at(at, packed, z, i).u);
    return combined;
}

/* exp x for x <= 0, to the rounding of x, in fewer operations than uni_vector_exp(). */
UNI_INLINE uni_vector decay(uni_vector x)
{
    const uni_vector y = x * M_LOG2E, rounded = y + UNI_ROUNDER;
    uni_vector above, below;
    uni_power_as_fraction(y - (rounded - UNI_ROUNDER), &above, &below);
    return uni_select(y < DBL_MIN_EXP, uni_broadcast(0),
                      uni_power_of_two(rounded) * (above / below));
}

/* A unit's value, or a rule's before their sum divides it. `dip` is 2 / inputs. */
UNI_INLINE uni_vector strength(uni_profile profile, uni_vector combined, double dip)
{
    if (profile == UNI_PROFILE_TRIANGULAR_RULE)
        return combined;
    return profile == UNI_PROFILE_MEXICAN_HAT ? decay(combined) * (1 + dip * combined)
                                              : decay(combined);
}

UNI_INLINE void normalise(tile at, double *phi)
{
    for (at.lane = 0; at.lane < at.lanes; at.lane += UNI_WIDTH) {
        uni_vector sum = {0};
        for (at.unit = 0; at.unit < at.units; at.unit += unit_step(at))
            sum += load_units(at, phi);
        const uni_vector share = 1 / (over_units(at, sum) + UNI_OTHERWISE);
        for (at.unit = 0; at.unit < at.units; at.unit += unit_step(at))
            store_units(at, phi, load_units(at, phi) * share);
    }
}

/* A wavelet's tape is its envelope, exp(-q). */
UNI_INLINE void features_of(uni_profile profile, tile at, const double *packed, const double *z,
                            double *phi, double *tape)
{
    const double dip = 2 / (double)at.inputs;
    for (at.unit = 0; at.unit < at.units; at.unit += unit_step(at))
        for (at.lane = 0; at.lane < at.lanes; at.lane += UNI_WIDTH) {
            const uni_vector combined = combine_axes(profile, at, packed, z);
            const uni_vector value = strength(profile, combined, dip);
            if (profile == UNI_PROFILE_MEXICAN_HAT)
                store_units(at, tape, decay(combined));
            store_units(at, phi, value);
        }
    if (is_rule(profile))
        normalise(at, phi);
}

/* Through their sum, rules pass the seed's average to one another. */
UNI_INLINE void average_seeds(tile at, const uni_sweep *sweep, double *averages)
{
    for (at.lane = 0; at.lane < at.lanes; at.lane += UNI_WIDTH) {
        uni_vector sum = {0};
        for (at.unit = 0; at.unit < at.units; at.unit += unit_step(at))
            sum += load_units(at, sweep->seed) * load_units(at, sweep->phi);
        uni_store(averages + at.lane, over_units(at, sum));
    }
}

/* The derivative with respect to u_i is this times slope_of(u_i). */
UNI_INLINE uni_vector weight_of(uni_profile profile, tile at, const uni_sweep *sweep,
                                const double *averages)
{
    uni_vector seed = load_units(at, sweep->seed);
    uni_vector value = load_units(at, sweep->phi);
    if (is_rule(profile))
        seed -= uni_load(averages + at.lane);
    if (profile == UNI_PROFILE_MEXICAN_HAT)
        value += 2 / (double)at.inputs * load_units(at, sweep->tape);
    return (profile == UNI_PROFILE_TRIANGULAR_RULE ? -1 : -2) * seed * value;
}

/* Outside a triangle the weight is zero, and the slope need only be finite. At its peak, the slope
 * is the mean of the two sides. */
UNI_INLINE uni_vector slope_of(uni_profile profile, uni_vector u)
{
    if (profile != UNI_PROFILE_TRIANGULAR_RULE)
        return u;
    const uni_vector slope = 1 / uni_at_least(1 - uni_vector_abs(u), DBL_EPSILON / 4);
    return uni_select(u > 0, slope, uni_select(u < 0, -slope, u));
}

UNI_INLINE void add_to_parameter(tile at, double *inner_bar, size_t parameter, uni_vector value)
{
    const size_t per_unit = 2 * at.inputs;
    if (!at.single) {
        uni_add_to(inner_bar + (at.unit * per_unit + parameter) * at.lanes + at.lane, value);
        return;
    }
    UNI_UNROLLED
    for (size_t e = 0; e < UNI_WIDTH; e++)
        if (at.unit + e < at.units)
            inner_bar[(at.unit + e) * per_unit + parameter] += value[e];
}

/* `z_bar` has a vector for each input of a single state. */
UNI_INLINE void pull_back_tiles(uni_profile profile, tile at, const double *packed,
                                const uni_sweep sweep, const double *averages)
{
    const size_t z_stride = at.single ? UNI_WIDTH : at.lanes;
    for (at.unit = 0; at.unit < at.units; at.unit += unit_step(at))
        for (at.lane = 0; at.lane < at.lanes; at.lane += UNI_WIDTH) {
            const uni_vector weight = weight_of(profile, at, &sweep, averages);
            for (size_t i = 0; i < at.inputs; i++) {
                const unit_axis along = axis_at(at, packed, sweep.z, i);
                const uni_vector u_bar = weight * slope_of(profile, along.u);
                if (sweep.z_bar)
                    uni_add_to(sweep.z_bar + i * z_stride + at.lane, u_bar * along.sharpness);
                if (sweep.inner_bar) {
                    add_to_parameter(at, sweep.inner_bar, i, -u_bar * along.sharpness);
                    add_to_parameter(at, sweep.inner_bar, at.inputs + i, u_bar * along.offset);
                }
            }
        }
}

UNI_INLINE void pull_back_of(uni_profile profile, tile at, const uni_approximator *local,
                             const uni_sweep *given)
{
    uni_sweep sweep = *given;
    double *averages = sweep.scratch;
    if (local->inner_count == 0)
        sweep.inner_bar = NULL;
    if (is_rule(profile))
        average_seeds(at, &sweep, averages);
    const bool sums_vectors = at.single && sweep.z_bar;
    if (sums_vectors) {
        sweep.z_bar = averages + UNI_WIDTH;
        for (size_t i = 0; i < at.inputs; i++)
            uni_store(sweep.z_bar + i * UNI_WIDTH, uni_broadcast(0));
    }
    pull_back_tiles(profile, at, local->packed, sweep, averages);
    for (size_t i = 0; i < at.inputs && sums_vectors; i++)
        given->z_bar[i] += uni_total(uni_load(sweep.z_bar + i * UNI_WIDTH));
}

UNI_INLINE tile first_tile(const uni_approximator *local, bool single, size_t lanes)
{
    return (tile){single, local->inputs, local->features, single ? 1 : lanes, 0, 0};
}

/* A block, with nothing kept for derivatives. */

UNI_INLINE void combine_strip(strip along, size_t unit, uni_vector *combined)
{
    const uni_profile profile = (uni_profile)along.variant;
    tile at = first_tile(along.approximator, false, along.lanes);
    at.unit = unit;
    UNI_UNROLLED
    for (size_t v = 0; v < along.vectors; v++)
        combined[v] = before_axes(profile);
    for (size_t i = 0; i < at.inputs; i++) {
        UNI_UNROLLED
        for (size_t v = 0; v < along.vectors; v++) {
            at.lane = v * UNI_WIDTH;
            combined[v] = with_axis(profile, combined[v],
                                    axis_at(at, along.approximator->packed, along.z, i).u);
        }
    }
}

UNI_INLINE void sum_features(strip at, strip_totals totals)
{
    const uni_profile profile = (uni_profile)at.variant;
    const double dip = 2 / (double)at.approximator->inputs;
    uni_vector values[STRIP_VECTORS], sums[STRIP_VECTORS] = {0};
    for (size_t j = 0; j < at.approximator->features; j++) {
        combine_strip(at, j, values);
        UNI_UNROLLED
        for (size_t v = 0; v < at.vectors; v++) {
            values[v] = strength(profile, values[v], dip);
            sums[v] += values[v];
        }
        read_entry(at, j, values, totals);
    }
    if (!is_rule(profile))
        return;
    UNI_UNROLLED
    for (size_t k = 0; k < at.outputs; k++) {
        UNI_UNROLLED
        for (size_t v = 0; v < at.vectors; v++)
            totals[k][v] /= sums[v] + UNI_OTHERWISE;
    }
}

/* One state, with nothing kept for derivatives. Its steps are separate loops, since the processor
 * overlaps the turns of a short loop and not those of a long one. */

/* Fills whole groups of `phi`, and leaves rules as they are before their sum divides them. */
UNI_INLINE void lone_features(uni_profile profile, const uni_approximator *local, const double *z,
                              double *phi, size_t inputs)
{
    tile at = first_tile(local, true, 1);
    at.inputs = inputs;
    const double *packed = local->packed;
    for (size_t first = 0; first < at.units;
         first += UNI_LANE_GROUP, packed += 2 * UNI_LANE_GROUP * inputs) {
        UNI_UNROLLED
        for (at.unit = 0; at.unit < UNI_LANE_GROUP; at.unit += UNI_WIDTH)
            uni_store(phi + first + at.unit, combine_axes(profile, at, packed, z));
    }
    const double dip = 2 / (double)inputs;
    for (size_t j = 0; profile != UNI_PROFILE_TRIANGULAR_RULE && j < at.units; j += UNI_WIDTH)
        uni_store(phi + j, strength(profile, uni_load(phi + j), dip));
}

/* The sums of phi under two rows of weights, divided by its plain sum for rules. */
UNI_INLINE uni_pair read_pair(uni_profile profile, size_t units, const double *phi,
                              const double *first, const double *second)
{
    static const double ones[UNI_LANE_GROUP] = {1, 1, 1, 1, 1, 1, 1, 1};
    uni_vector a = {0}, b = {0}, sum = {0};
    size_t j = 0;
    for (; j + UNI_WIDTH <= units; j += UNI_WIDTH) {
        a += uni_load(phi + j) * uni_load(first + j);
        b += uni_load(phi + j) * uni_load(second + j);
        sum += uni_load(phi + j);
    }
    if (j < units) {
        a += uni_load(phi + j) * uni_load_first(first + j, units - j);
        b += uni_load(phi + j) * uni_load_first(second + j, units - j);
        sum += uni_load(phi + j) * uni_load_first(ones, units - j);
    }
    return is_rule(profile) ? uni_totals(a, b) / (uni_total(sum) + UNI_OTHERWISE)
                            : uni_totals(a, b);
}

/* The bias and the bypass, whose weights follow those of the units. */
UNI_INLINE double linear_part(const uni_approximator *local, const double *weights, const double *z)
{
    double sum = weights[local->basis - 1];
    for (size_t i = 0; local->bypass && i < local->inputs; i++)
        sum += weights[local->features + i] * z[i];
    return sum;
}

UNI_INLINE void evaluate_of(uni_profile profile, const uni_approximator *local, const double *z,
                            double *g, double *phi)
{
    /* The usual numbers of inputs get loops of their own, with z in registers. */
    if (local->inputs == 2)
        lone_features(profile, local, (double[]){z[0], z[1]}, phi, 2);
    else if (local->inputs == 3)
        lone_features(profile, local, (double[]){z[0], z[1], z[2]}, phi, 3);
    else
        lone_features(profile, local, z, phi, local->inputs);
    for (size_t k = 0; k < local->outputs; k += 2) {
        const size_t next = uni_min(k + 1, local->outputs - 1);
        const double *first = uni_read_out(local) + k * local->basis;
        const double *second = uni_read_out(local) + next * local->basis;
        const uni_pair linear = {linear_part(local, first, z), linear_part(local, second, z)};
        const uni_pair values = linear + read_pair(profile, local->features, phi, first, second);
        g[next] = values[1];
        g[k] = values[0];
    }
}

#define DEFINE_KERNELS(name, profile)                                                              \
    static void name##_features(const uni_approximator *local, size_t lanes, const double *z,      \
                                double *phi, double *tape)                                         \
    {                                                                                              \
        if (lanes == 1)                                                                            \
            features_of(profile, first_tile(local, true, lanes), local->packed, z, phi, tape);     \
        else                                                                                       \
            features_of(profile, first_tile(local, false, lanes), local->packed, z, phi, tape);    \
    }                                                                                              \
    static void name##_evaluate(const uni_approximator *local, const double *z, double *g,         \
                                double *scratch)                                                   \
    {                                                                                              \
        evaluate_of(profile, local, z, g, scratch);                                                \
    }                                                                                              \
    static void name##_evaluate_block(const uni_approximator *local, size_t lanes,                 \
                                      const double *z, double *g)                                  \
    {                                                                                              \
        evaluate_strips(local, profile, lanes, z, g, NULL);                                        \
    }                                                                                              \
    static void name##_pull_back(const uni_approximator *local, const uni_sweep *sweep)            \
    {                                                                                              \
        if (sweep->lanes == 1)                                                                     \
            pull_back_of(profile, first_tile(local, true, sweep->lanes), local, sweep);            \
        else                                                                                       \
            pull_back_of(profile, first_tile(local, false, sweep->lanes), local, sweep);           \
    }

DEFINE_KERNELS(gaussian, UNI_PROFILE_GAUSSIAN)
DEFINE_KERNELS(mexican_hat, UNI_PROFILE_MEXICAN_HAT)
DEFINE_KERNELS(gaussian_rule, UNI_PROFILE_GAUSSIAN_RULE)
DEFINE_KERNELS(triangular_rule, UNI_PROFILE_TRIANGULAR_RULE)

#define KERNELS(name, profile)                                                                     \
    {                                                                                              \
        profile, name##_features, name##_pull_back, name##_evaluate, name##_evaluate_block         \
    }

const uni_local_table UNI_PER_ISA(uni_local_simd) = {{
    KERNELS(gaussian, UNI_PROFILE_GAUSSIAN),
    KERNELS(mexican_hat, UNI_PROFILE_MEXICAN_HAT),
    KERNELS(gaussian_rule, UNI_PROFILE_GAUSSIAN_RULE),
    KERNELS(triangular_rule, UNI_PROFILE_TRIANGULAR_RULE),
}};
