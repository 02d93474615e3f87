#include "approx/mlp.h"

#include "approx/graph.h"
#include "base/numbers.h"

enum {
    DEFAULT_WIDTH = 30
};

static uni_activation activation_of(const uni_approximator *network)
{
    return (uni_activation)network->shape[UNI_MLP_ACTIVATION];
}

static uni_affine layer_at(const uni_approximator *network, size_t layer, size_t offset)
{
    const size_t *widths = network->shape + UNI_MLP_WIDTHS;
    const size_t inputs = layer == 0 ? network->inputs : widths[layer - 1];
    const double *weights = network->parameters + offset;
    return (uni_affine){inputs, widths[layer], inputs + 1, weights, weights + inputs};
}

static uni_status measure(uni_approximator *network)
{
    const size_t *shape = network->shape;
    UNI_REQUIRE(network->shape_count > UNI_MLP_WIDTHS &&
                    shape[UNI_MLP_ACTIVATION] <= UNI_ACTIVATION_RELU &&
                    shape[UNI_MLP_LAYERS] <= UNI_MAX_LAYERS &&
                    network->shape_count == UNI_MLP_WIDTHS + shape[UNI_MLP_LAYERS],
                "a perceptron's shape is its activation, its 1 to %d layers and their widths",
                UNI_MAX_LAYERS);
    size_t inputs = network->inputs, widest = 0;
    for (size_t layer = 0; layer < shape[UNI_MLP_LAYERS]; layer++) {
        const size_t width = shape[UNI_MLP_WIDTHS + layer];
        UNI_REQUIRE(width > 0, "hidden layer %zu has no units", layer + 1);
        UNI_TRY(uni_check_memory(((double)inputs + 1) * (double)width * sizeof(double),
                                 "the perceptron"));
        network->inner_count += (inputs + 1) * width;
        network->tape_rows += layer > 0 ? inputs : 0;
        widest = uni_max(widest, width);
        inputs = width;
    }
    network->features = inputs;
    network->inner_per_feature = shape[UNI_MLP_LAYERS] == 1 ? network->inputs + 1 : 0;
    network->scratch_rows = 2 * widest;
    network->kernels = UNI_FOR_THIS_CPU(uni_mlp);
    return UNI_OK;
}

/* Weights of norm 1 keep a unit in its smooth range over the whole box, from where training
 * converges far sooner than from the steep units of Nguyen and Widrow. */
static void start_unit(size_t inputs, double norm, double *weights, uni_random *random)
{
    double squares = 0;
    for (size_t i = 0; i < inputs; i++) {
        weights[i] = uni_random_normal(random);
        squares += weights[i] * weights[i];
    }
    for (size_t i = 0; i < inputs; i++)
        weights[i] *= norm / sqrt(squares);
    weights[inputs] = uni_random_uniform(random, -norm, norm);
}

static uni_status start(uni_approximator **approximator, const uni_blueprint *blueprint,
                        const uni_sample *sample, uni_random *random, uni_team *team)
{
    (void)team;
    const size_t layers = uni_max(blueprint->layers, 1);
    size_t shape[UNI_MLP_WIDTHS + UNI_MAX_LAYERS] = {blueprint->activation, layers, DEFAULT_WIDTH};
    memcpy(shape + UNI_MLP_WIDTHS, blueprint->widths, blueprint->layers * sizeof *shape);
    const uni_approximator form = {.family = &uni_mlp_family,
                                   .inputs = sample->inputs,
                                   .outputs = sample->outputs,
                                   .bypass = uni_choice_or(blueprint->bypass, false),
                                   .shape = shape,
                                   .shape_count = UNI_MLP_WIDTHS + layers};
    UNI_TRY(uni_approximator_create(approximator, &form));

    /* The logistic function is tanh at half the scale. */
    const double norm = blueprint->activation == UNI_ACTIVATION_LOGISTIC ? 2 : 1;
    double *weights = (*approximator)->parameters;
    for (size_t layer = 0; layer < layers; layer++) {
        const uni_affine map = layer_at(*approximator, layer, 0);
        for (size_t j = 0; j < map.outputs; j++, weights += map.ld)
            start_unit(map.inputs, norm, weights, random);
    }
    return UNI_OK;
}

static void features(const uni_approximator *network, size_t lanes, const double *z, double *phi,
                     double *tape)
{
    const uni_mlp_kernels *kernels = network->kernels;
    const size_t layers = network->shape[UNI_MLP_LAYERS];
    for (size_t layer = 0, offset = 0; layer < layers; layer++) {
        const uni_affine map = layer_at(network, layer, offset);
        double *values = layer + 1 < layers ? tape : phi;
        network->blocks->apply(&map, lanes, z, values);
        kernels->activate(activation_of(network), map.outputs * lanes, values);
        offset += map.ld * map.outputs;
        z = values;
        tape = values + map.outputs * lanes;
    }
}

static void sweep_back(const uni_approximator *network, const uni_sweep *sweep, bool summed)
{
    const uni_mlp_kernels *kernels = network->kernels;
    const uni_block_kernels *blocks = network->blocks;
    const size_t lanes = sweep->lanes;
    double *sum_bar = sweep->scratch, *below_bar = sum_bar + network->scratch_rows / 2 * lanes;
    const double *values = sweep->phi, *value_bar = sweep->seed;
    const double *tape = sweep->tape + network->tape_rows * lanes;
    size_t offset = network->inner_count;
    for (size_t layer = network->shape[UNI_MLP_LAYERS]; layer-- > 0;) {
        const uni_affine sizes = layer_at(network, layer, 0);
        offset -= sizes.ld * sizes.outputs;
        const uni_affine map = layer_at(network, layer, offset);
        kernels->deactivate(activation_of(network), map.outputs * lanes, values, value_bar,
                            sum_bar);
        values = layer > 0 ? (tape -= map.inputs * lanes) : sweep->z;
        if (sweep->inner_bar && summed)
            blocks->add_outer_sum(&map, lanes, values, sum_bar, sweep->inner_bar + offset);
        else if (sweep->inner_bar)
            blocks->add_outer(&map, lanes, values, sum_bar, sweep->inner_bar + offset * lanes);
        if (layer > 0)
            blocks->apply_transposed(&map, lanes, sum_bar, below_bar, false);
        else if (sweep->z_bar)
            blocks->apply_transposed(&map, lanes, sum_bar, sweep->z_bar, true);
        value_bar = below_bar;
    }
}

static void pull_back(const uni_approximator *network, const uni_sweep *sweep)
{
    sweep_back(network, sweep, false);
}

static void pull_back_sum(const uni_approximator *network, const uni_sweep *sweep)
{
    sweep_back(network, sweep, true);
}

static size_t lower(const uni_approximator *network, uni_graph *graph, size_t z)
{
    static const uni_map maps[] = {UNI_MAP_TANH, UNI_MAP_LOGISTIC, UNI_MAP_RELU};
    for (size_t layer = 0, offset = 0; layer < network->shape[UNI_MLP_LAYERS]; layer++) {
        const uni_affine map = layer_at(network, layer, offset);
        const uni_weights weights = {map.outputs, map.inputs, map.weights, map.ld,
                                     1,           map.biases, map.ld};
        z = uni_graph_map(graph, maps[activation_of(network)], uni_graph_affine(graph, z, weights));
        offset += map.ld * map.outputs;
    }
    return z;
}

static void describe(const uni_approximator *network, const char *const *input_names,
                     const char *const *output_names, uni_text *text)
{
    (void)input_names, (void)output_names;
    static const char *const names[] = {"tanh", "logistic", "ReLU"};
    uni_text_append(text, "perceptron %zu", network->inputs);
    for (size_t layer = 0; layer < network->shape[UNI_MLP_LAYERS]; layer++)
        uni_text_append(text, "-%zu", network->shape[UNI_MLP_WIDTHS + layer]);
    uni_text_append(text, "-%zu, %s units\n", network->outputs, names[activation_of(network)]);
}

const uni_family_operations uni_mlp_family = {
    .family = UNI_FAMILY_MLP,
    .start = start,
    .measure = measure,
    .features = features,
    .pull_back = pull_back,
    .pull_back_sum = pull_back_sum,
    .lower = lower,
    .describe = describe,
};
