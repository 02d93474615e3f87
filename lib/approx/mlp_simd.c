#include "approx/mlp.h"

#include "kernel/vector.h"

UNI_INLINE uni_vector unit(uni_activation activation, uni_vector sum)
{
    if (activation == UNI_ACTIVATION_RELU)
        return uni_at_least(sum, 0);
    if (activation == UNI_ACTIVATION_LOGISTIC)
        return 0.5 + 0.5 * uni_vector_tanh(0.5 * sum);
    return uni_vector_tanh(sum);
}

UNI_INLINE uni_vector slope(uni_activation activation, uni_vector value)
{
    if (activation == UNI_ACTIVATION_RELU)
        return uni_select(value > 0.0, uni_broadcast(1), value);
    if (activation == UNI_ACTIVATION_LOGISTIC)
        return value - value * value;
    return 1 - value * value;
}

static void activate(uni_activation activation, size_t count, double *values)
{
    size_t i = 0;
    for (; i + UNI_WIDTH <= count; i += UNI_WIDTH)
        uni_store(values + i, unit(activation, uni_load(values + i)));
    if (i < count)
        uni_store_first(values + i, count - i,
                        unit(activation, uni_load_first(values + i, count - i)));
}

static void deactivate(uni_activation activation, size_t count, const double *values,
                       const double *value_bar, double *sum_bar)
{
    size_t i = 0;
    for (; i + UNI_WIDTH <= count; i += UNI_WIDTH)
        uni_store(sum_bar + i, uni_load(value_bar + i) * slope(activation, uni_load(values + i)));
    for (; i < count; i++)
        sum_bar[i] = value_bar[i] * slope(activation, uni_broadcast(values[i]))[0];
}

const uni_mlp_kernels UNI_PER_ISA(uni_mlp) = {.activate = activate, .deactivate = deactivate};
