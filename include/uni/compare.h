/** @file
 * A model beside plain Euler, both measured against the true system.
 */
#ifndef UNI_COMPARE_H
#define UNI_COMPARE_H

#include <uni/model.h>

UNI_BEGIN_DECLARATIONS

/** Runs the model and plain Euler for five steps of `dt` (eight for multistep methods), backward
 * if negative, from 16 random starts. Starts and constant inputs come from the central 30% of each
 * range. Each result is the mean distance from the true end point, with every state divided by its
 * range, so the model is `*euler_error / *model_error` times closer. A path that diverges has an
 * infinite error. Needs GSL. */
UNI_API uni_status uni_compare_with_euler(const uni_model *model, const uni_system *system,
                                          double dt, uint64_t seed, double *model_error,
                                          double *euler_error);

UNI_END_DECLARATIONS

#endif
