/* The multilayer perceptron. Its features are the last hidden layer.
 *
 * The shape is the activation, the number of hidden layers and their widths. The parameters are
 * those of each layer in turn, unit by unit: its weights, then its bias. */
#ifndef UNI_APPROX_MLP_H
#define UNI_APPROX_MLP_H

#include "approx/approximator.h"
#include "kernel/block.h"

enum {
    UNI_MLP_ACTIVATION,
    UNI_MLP_LAYERS,
    UNI_MLP_WIDTHS
};

extern const uni_family_operations uni_mlp_family;

typedef struct uni_mlp_kernels {
    /* Sums become the values of their units, in place. */
    void (*activate)(uni_activation activation, size_t count, double *values);
    /* sum_bar = value_bar times the slope of each unit, which its value gives. */
    void (*deactivate)(uni_activation activation, size_t count, const double *values,
                       const double *value_bar, double *sum_bar);
} uni_mlp_kernels;

UNI_DECLARE_PER_ISA(uni_mlp_kernels, uni_mlp);

#endif
