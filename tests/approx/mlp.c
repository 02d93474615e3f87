#include "derivatives.h"

static const struct {
    size_t inputs, outputs;
    uni_blueprint blueprint;
} networks[] = {
    {2, 2, {0}},
    {1, 1, {.layers = 1, .widths = {1}}},
    {3, 5, {.layers = 1, .widths = {9}, .bypass = {true, true}}},
    {11, 7, {.layers = 1, .widths = {67}, .activation = UNI_ACTIVATION_LOGISTIC}},
    {4, 3, {.layers = 1, .widths = {20}, .activation = UNI_ACTIVATION_RELU}},
    {5, 4, {.layers = 2, .widths = {64, 64}}},
    {3,
     2,
     {.layers = 3,
      .widths = {7, 13, 5},
      .activation = UNI_ACTIVATION_LOGISTIC,
      .bypass = {true, true}}},
    {2, 1, {.layers = 2, .widths = {130, 131}, .activation = UNI_ACTIVATION_RELU}},
    {6, 3, {.family = UNI_FAMILY_LINEAR}},
};

static uni_approximator *started(size_t index)
{
    const uni_sample sample = {.inputs = networks[index].inputs,
                               .outputs = networks[index].outputs};
    uni_random random = uni_random_stream(1, index);
    uni_approximator *network = NULL;
    assert_ok(uni_approximator_start(&network, &networks[index].blueprint, &sample, &random, NULL));
    return network;
}

START_TEST(derivatives_match_differences)
{
    UNI_OWNED(uni_approximator) network = started((size_t)_i);
    check_derivatives(network, 1);
    check_derivatives(network, 8);
    check_derivatives(network, 40);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, derivatives_match_differences, 0, UNI_COUNT(networks));
}
