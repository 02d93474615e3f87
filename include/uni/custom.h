/** @file
 * Your own approximator. You supply features phi(z; a) and their derivatives. The library adds the
 * linear read-out and the optional bypass, and trains the whole inside any scheme.
 *
 * The arguments z are scaled to about [-1, 1]. Matrices are packed, one pattern a column. With
 * more than one thread, the callbacks run concurrently. A model with a custom approximator can be
 * saved but not exported.
 */
#ifndef UNI_CUSTOM_H
#define UNI_CUSTOM_H

#include <uni/model.h>

UNI_BEGIN_DECLARATIONS

/** The sizes of one approximator. */
typedef struct uni_custom_shape {
    size_t inputs;     /**< The length of z. */
    size_t features;   /**< The length of phi. */
    size_t parameters; /**< The length of a, which may be 0. */
} uni_custom_shape;

/** A family of approximators. The struct and its name are copied; `user` must outlive every model
 * that is made from it or bound to it. */
typedef struct uni_custom {
    size_t size;      /**< sizeof(uni_custom), so that the struct can grow. */
    const char *name; /**< What the model file keeps in place of the code. */
    void *user;

    /** Given `shape->inputs`, sets the other two sizes. `shape->features` arrives as the width
     * that uni_options_set_hidden() asked for, or 0. Returns 0 on success. */
    int (*measure)(uni_custom_shape *shape, void *user);

    /** Sets the first `a` from `count` training patterns `z`, drawing any random numbers from
     * `seed`. Returns 0 on success. May be NULL: `a` is then uniform in [-1, 1]. */
    int (*start)(const uni_custom_shape *shape, size_t count, const double *z, uint64_t seed,
                 double *a, void *user);

    /** Writes `phi`, of features x count. NaN makes training reject these parameters. */
    void (*features)(const uni_custom_shape *shape, size_t count, const double *z, const double *a,
                     double *phi, void *user);

    /** For each pattern, adds the derivatives of sum(phi_bar * phi) to its columns of `z_bar`
     * (inputs x count) and `a_bar` (parameters x count), which arrive zeroed. Training first
     * checks them against finite differences. */
    void (*derivatives)(const uni_custom_shape *shape, size_t count, const double *z,
                        const double *a, const double *phi_bar, double *z_bar, double *a_bar,
                        void *user);
} uni_custom;

/** Selects this approximator, and with it UNI_FAMILY_CUSTOM. */
UNI_API uni_status uni_options_set_custom(uni_options *options, const uni_custom *custom);

/** After loading, binds the approximators that were saved under `custom->name`. Until then the
 * model refuses to run. */
UNI_API uni_status uni_model_bind_custom(uni_model *model, const uni_custom *custom);

UNI_END_DECLARATIONS

#endif
