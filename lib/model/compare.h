/* A model and plain Euler, each against the true path. */
#ifndef UNI_MODEL_COMPARE_H
#define UNI_MODEL_COMPARE_H

#include <uni/compare.h>

/* uni_compare_with_euler() on the shortest paths that show the model's method at work, from more
 * starts and from the whole box. */
uni_status uni_compare_across_box(const uni_model *model, const uni_system *system, double dt,
                                  uint64_t seed, double *model_error, double *euler_error);

#endif
