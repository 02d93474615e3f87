#include "approx/local/local.h"

#include "approx/strips.h"

uni_status uni_local_measure(uni_approximator *local, uni_profile profile)
{
    const size_t units = local->shape[0];
    UNI_REQUIRE(local->inputs > 0, "local units need at least one input");
    UNI_TRY(uni_check_memory((4 * (double)local->inputs + (double)local->outputs) * (double)units *
                                 sizeof(double),
                             "the approximator"));
    local->features = units;
    local->tape_rows = profile == UNI_PROFILE_MEXICAN_HAT ? units : 0;
    local->scratch_rows = 1 + local->inputs;
    local->packed_count = uni_round_up(units, UNI_LANE_GROUP) * 2 * local->inputs;
    local->kernels = &UNI_FOR_THIS_CPU(uni_local_simd)->profiles[profile];
    return UNI_OK;
}

uni_status uni_local_measure_trained(uni_approximator *local, uni_profile profile,
                                     size_t shape_count)
{
    UNI_REQUIRE(local->shape_count == shape_count && local->shape[0] > 0 &&
                    local->constant_count == 0,
                "the shape of this %s is %zu numbers, starting with its units, and it has no "
                "constants",
                uni_family_name(local->family->family), shape_count);
    UNI_TRY(uni_local_measure(local, profile));
    local->inner_count = local->features * 2 * local->inputs;
    if (profile == UNI_PROFILE_GAUSSIAN || profile == UNI_PROFILE_MEXICAN_HAT)
        local->inner_per_feature = 2 * local->inputs;
    return UNI_OK;
}

void uni_local_pack(uni_approximator *local)
{
    const double *unit = local->inner_count > 0 ? local->parameters : local->constants;
    for (size_t j = 0; j < local->features; j++, unit += 2 * local->inputs)
        for (size_t i = 0; i < local->inputs; i++)
            uni_local_set(local, j, i, unit[i], unit[local->inputs + i]);
}

void uni_local_features(const uni_approximator *local, size_t lanes, const double *z, double *phi,
                        double *tape)
{
    const uni_local_kernels *kernels = local->kernels;
    kernels->features(local, lanes, z, phi, tape);
}

void uni_local_pull_back(const uni_approximator *local, const uni_sweep *sweep)
{
    const uni_local_kernels *kernels = local->kernels;
    kernels->pull_back(local, sweep);
}

void uni_local_evaluate(const uni_approximator *local, size_t lanes, const double *z, double *g,
                        double *scratch)
{
    const uni_local_kernels *kernels = local->kernels;
    if (lanes == 1)
        kernels->evaluate(local, z, g, scratch);
    else if (local->outputs <= UNI_STRIP_OUTPUTS)
        kernels->evaluate_block(local, lanes, z, g);
    else
        uni_approximator_record(local, lanes, z, g, scratch);
}

/* u of all units for the first input, then for the second, and so on. */
static uni_slice lower_offsets(const uni_approximator *local, uni_writer *writer, uni_slice z)
{
    const size_t units = local->features, count = units * local->inputs;
    double *centres = UNI_TAKE(&writer->pool, double, 2 * count);
    if (!centres)
        return z;
    double *sharpnesses = centres + count;
    for (size_t e = 0; e < count; e++) {
        centres[e] = uni_local_centre(local, e % units, e / units);
        sharpnesses[e] = uni_local_sharpness(local, e % units, e / units);
    }
    const uni_slice differences = {(int32_t)writer->program.register_count, 1};
    for (size_t i = 0; i < local->inputs; i++)
        uni_write_binary(writer, UNI_OP_SUBTRACT, units, uni_slice_repeat(z, i),
                         uni_slice_of_constants(writer, units, centres + i * units));
    return uni_write_binary(writer, UNI_OP_MULTIPLY, count, differences,
                            uni_slice_of_constants(writer, count, sharpnesses));
}

/* Sums in which every weight is 1. */
static uni_slice lower_totals(uni_writer *writer, uni_weighted_sums sums)
{
    double *ones = UNI_TAKE(&writer->pool, double, sums.columns);
    if (ones)
        uni_fill(sums.columns, 1, ones);
    sums.weights = ones;
    return uni_write_weighted_sums(writer, 1, &sums);
}

static uni_slice lower_triangles(const uni_approximator *local, uni_writer *writer, uni_slice u)
{
    const size_t units = local->features, count = units * local->inputs;
    const uni_slice distances = uni_write_unary(writer, UNI_OP_ABS, count, u);
    const uni_slice sides = uni_write_binary(writer, UNI_OP_SUBTRACT, count,
                                             uni_slice_of_constant(writer, 1), distances);
    const uni_slice memberships = uni_write_unary(writer, UNI_OP_RELU, count, sides);
    uni_slice product = memberships;
    for (size_t i = 1; i < local->inputs; i++)
        product = uni_write_binary(writer, UNI_OP_MULTIPLY, units, product,
                                   uni_slice_from(memberships, i * units));
    return product;
}

static uni_slice lower_gaussians(const uni_approximator *local, uni_writer *writer, uni_slice u,
                                 bool mexican_hats)
{
    const size_t units = local->features, inputs = local->inputs;
    const uni_slice squares = uni_write_binary(writer, UNI_OP_MULTIPLY, units * inputs, u, u);
    const uni_weighted_sums over_inputs = {
        .rows = units, .columns = inputs, .x = {squares.first, (int32_t)units}, .shift = 1};
    const uni_slice minus_q =
        uni_write_unary(writer, UNI_OP_NEGATE, units, lower_totals(writer, over_inputs));
    const uni_slice gaussians = uni_write_unary(writer, UNI_OP_EXP, units, minus_q);
    if (!mexican_hats)
        return gaussians;
    const uni_slice dip = uni_write_binary(writer, UNI_OP_MULTIPLY, units, minus_q,
                                           uni_slice_of_constant(writer, 2 / (double)inputs));
    const uni_slice factor =
        uni_write_binary(writer, UNI_OP_ADD, units, dip, uni_slice_of_constant(writer, 1));
    return uni_write_binary(writer, UNI_OP_MULTIPLY, units, gaussians, factor);
}

uni_slice uni_local_lower(const uni_approximator *local, uni_writer *writer, uni_slice z)
{
    const uni_profile profile = ((const uni_local_kernels *)local->kernels)->profile;
    const uni_slice u = lower_offsets(local, writer, z);
    const uni_slice strengths =
        profile == UNI_PROFILE_TRIANGULAR_RULE
            ? lower_triangles(local, writer, u)
            : lower_gaussians(local, writer, u, profile == UNI_PROFILE_MEXICAN_HAT);
    if (profile == UNI_PROFILE_GAUSSIAN || profile == UNI_PROFILE_MEXICAN_HAT)
        return strengths;
    const uni_weighted_sums over_rules = {
        .rows = 1, .columns = local->features, .biases = &(double){UNI_OTHERWISE}, .x = strengths};
    const uni_slice total = uni_slice_repeat(lower_totals(writer, over_rules), 0);
    return uni_write_binary(writer, UNI_OP_DIVIDE, local->features, strengths, total);
}
