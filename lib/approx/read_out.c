/* The linear read-out: values and derivatives of g, from those of a family's features. */
#include "approx/approximator.h"

#include "base/numbers.h"
#include "kernel/block.h"

/* Records and scratch are cut into parts that begin on cache lines. */
static size_t block_size(size_t rows, size_t lanes)
{
    return uni_round_up(rows * lanes, UNI_LANE_GROUP);
}

static size_t tape_offset(const uni_approximator *approximator, size_t lanes)
{
    return block_size(approximator->basis, lanes);
}

size_t uni_approximator_record_size(const uni_approximator *approximator, size_t lanes)
{
    return tape_offset(approximator, lanes) + block_size(approximator->tape_rows, lanes);
}

/* A sweep's scratch holds the seed of the features, then the family's own scratch. */
static size_t sweep_size(const uni_approximator *approximator, size_t lanes)
{
    return block_size(approximator->features, lanes) +
           approximator->scratch_rows * uni_max(lanes, UNI_LANE_GROUP);
}

/* After it come a record, for those who were given none, and one spare block. */
static size_t spare_offset(const uni_approximator *approximator, size_t lanes)
{
    return sweep_size(approximator, lanes) + uni_approximator_record_size(approximator, lanes);
}

size_t uni_approximator_scratch_size(const uni_approximator *approximator, size_t lanes)
{
    const size_t spare_rows = uni_max(approximator->inputs, approximator->inner_count);
    const bool sums_itself = approximator->family->pull_back_sum;
    return spare_offset(approximator, lanes) +
           block_size(sums_itself ? approximator->inputs : spare_rows, lanes);
}

/* The part of W that reads `count` rows of b, from `first`. */
static uni_affine read_out_rows(const uni_approximator *approximator, size_t first, size_t count)
{
    return (uni_affine){.inputs = count,
                        .outputs = approximator->outputs,
                        .ld = approximator->basis,
                        .weights = uni_read_out(approximator) + first};
}

void uni_approximator_record(const uni_approximator *approximator, size_t lanes, const double *z,
                             double *g, double *record)
{
    approximator->family->features(approximator, lanes, z, record,
                                   record + tape_offset(approximator, lanes));
    if (approximator->bypass)
        uni_copy(approximator->inputs * lanes, z, record + approximator->features * lanes);
    approximator->blocks->spread(1, lanes, &(double){1},
                                 record + (approximator->basis - 1) * lanes);
    if (g) {
        const uni_affine read_out = read_out_rows(approximator, 0, approximator->basis);
        approximator->blocks->apply(&read_out, lanes, record, g);
    }
}

void uni_approximator_evaluate(const uni_approximator *approximator, size_t lanes, const double *z,
                               double *g, double *scratch)
{
    if (approximator->family->evaluate)
        approximator->family->evaluate(approximator, lanes, z, g, scratch);
    else
        uni_approximator_record(approximator, lanes, z, g, scratch);
}

/* A sweep whose seed is to be written at the start of the scratch. */
static uni_sweep sweep_of(const uni_approximator *approximator, size_t lanes, const double *z,
                          const double *record, double *z_bar, double *inner_bar, double *scratch)
{
    return (uni_sweep){.lanes = lanes,
                       .z = z,
                       .phi = record,
                       .tape = record + tape_offset(approximator, lanes),
                       .seed = scratch,
                       .z_bar = z_bar,
                       .inner_bar = inner_bar,
                       .scratch = scratch + block_size(approximator->features, lanes)};
}

/* Takes g_bar back through the read-out, to the seed of the features and past the bypass. */
static void pull_back_read_out(const uni_approximator *approximator, size_t lanes,
                               const double *g_bar, double *seed, double *z_bar)
{
    const uni_affine of_features = read_out_rows(approximator, 0, approximator->features);
    approximator->blocks->apply_transposed(&of_features, lanes, g_bar, seed, false);
    if (approximator->bypass && z_bar) {
        const uni_affine of_inputs =
            read_out_rows(approximator, approximator->features, approximator->inputs);
        approximator->blocks->apply_transposed(&of_inputs, lanes, g_bar, z_bar, true);
    }
}

void uni_approximator_pull_back(const uni_approximator *approximator, size_t lanes, const double *z,
                                const double *record, const double *g_bar, double *z_bar,
                                double *parameter_bar, double *scratch)
{
    pull_back_read_out(approximator, lanes, g_bar, scratch, z_bar);
    const uni_sweep sweep = sweep_of(approximator, lanes, z, record, z_bar, parameter_bar, scratch);
    approximator->family->pull_back(approximator, &sweep);
    if (parameter_bar) {
        const uni_affine read_out = read_out_rows(approximator, 0, approximator->basis);
        approximator->blocks->add_outer(&read_out, lanes, record, g_bar,
                                        parameter_bar + approximator->inner_count * lanes);
    }
}

/* pull_back_sum() for a family without one. */
static void sum_lane_by_lane(const uni_approximator *approximator, uni_sweep sweep, double *spare)
{
    double *gradient = sweep.inner_bar;
    sweep.inner_bar = spare;
    uni_fill(approximator->inner_count * sweep.lanes, 0, spare);
    approximator->family->pull_back(approximator, &sweep);
    approximator->blocks->add_totals(approximator->inner_count, sweep.lanes, spare, gradient, 1);
}

void uni_approximator_pull_back_sum(const uni_approximator *approximator, size_t lanes,
                                    const double *z, const double *record, const double *g_bar,
                                    double *z_bar, double *gradient, double *scratch)
{
    if (lanes == 1 || !gradient) {
        uni_approximator_pull_back(approximator, lanes, z, record, g_bar, z_bar, gradient, scratch);
        return;
    }
    pull_back_read_out(approximator, lanes, g_bar, scratch, z_bar);
    const uni_sweep sweep = sweep_of(approximator, lanes, z, record, z_bar, gradient, scratch);
    if (approximator->family->pull_back_sum)
        approximator->family->pull_back_sum(approximator, &sweep);
    else
        sum_lane_by_lane(approximator, sweep, scratch + spare_offset(approximator, lanes));
    const uni_affine read_out = read_out_rows(approximator, 0, approximator->basis);
    approximator->blocks->add_outer_sum(&read_out, lanes, record, g_bar,
                                        gradient + approximator->inner_count);
}

void uni_approximator_pull_back_output(const uni_approximator *approximator, size_t lanes,
                                       const double *z, const double *record, size_t k,
                                       double *z_bar, double *parameter_bar, double *scratch)
{
    const uni_block_kernels *blocks = approximator->blocks;
    const size_t basis = approximator->basis, features = approximator->features;
    const double *weights = uni_read_out(approximator) + k * basis;
    if (approximator->bypass && z_bar)
        for (size_t i = 0; i < approximator->inputs; i++)
            for (size_t lane = 0; lane < lanes; lane++)
                z_bar[i * lanes + lane] += weights[features + i];
    blocks->spread(features, lanes, weights, scratch);
    const uni_sweep sweep = sweep_of(approximator, lanes, z, record, z_bar, parameter_bar, scratch);
    approximator->family->pull_back(approximator, &sweep);
    if (parameter_bar)
        blocks->add(basis * lanes, record,
                    parameter_bar + (approximator->inner_count + k * basis) * lanes);
}

void uni_approximator_linearise_by_rows(const uni_approximator *approximator, size_t lanes,
                                        const double *z, double *g, double *jacobian,
                                        double *scratch)
{
    const size_t inputs = approximator->inputs, outputs = approximator->outputs;
    double *record = scratch + sweep_size(approximator, lanes);
    double *z_bar = scratch + spare_offset(approximator, lanes);
    uni_approximator_record(approximator, lanes, z, g, record);
    for (size_t k = 0; k < outputs; k++) {
        uni_fill(inputs * lanes, 0, z_bar);
        uni_approximator_pull_back_output(approximator, lanes, z, record, k, z_bar, NULL, scratch);
        for (size_t i = 0; i < inputs; i++)
            uni_copy(lanes, z_bar + i * lanes, jacobian + (i * outputs + k) * lanes);
    }
}

void uni_approximator_linearise(const uni_approximator *approximator, size_t lanes, const double *z,
                                double *g, double *jacobian, double *scratch)
{
    if (lanes == 1 && approximator->family->linearise)
        approximator->family->linearise(approximator, z, g, jacobian, scratch);
    else
        uni_approximator_linearise_by_rows(approximator, lanes, z, g, jacobian, scratch);
}
