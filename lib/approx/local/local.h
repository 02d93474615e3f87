/* Local units: what radial basis networks, wavelet networks, fuzzy systems and support vector
 * expansions have in common. Unit j has a centre c and a sharpness s for each input, and sees
 *
 *     u_i = (z_i - c_i) s_i,    q = |u|^2.
 *
 * The shape begins with the number of units. Where they are trained, a unit's parameters are its
 * centres and then its sharpnesses. */
#ifndef UNI_APPROX_LOCAL_LOCAL_H
#define UNI_APPROX_LOCAL_LOCAL_H

#include "approx/approximator.h"
#include "base/numbers.h"
#include "kernel/isa.h"

typedef enum uni_profile {
    UNI_PROFILE_GAUSSIAN,        /* exp(-q) */
    UNI_PROFILE_MEXICAN_HAT,     /* (1 - 2 q / inputs) exp(-q), whose mean is zero */
    UNI_PROFILE_GAUSSIAN_RULE,   /* exp(-q), over the sum of all rules */
    UNI_PROFILE_TRIANGULAR_RULE, /* the product of max(1 - |u_i|, 0), likewise */
    UNI_PROFILE_COUNT
} uni_profile;

/* The strength of the rule "otherwise", which keeps the sum of all rules positive. */
#define UNI_OTHERWISE 1e-30

typedef struct uni_local_kernels {
    uni_profile profile;
    void (*features)(const uni_approximator *approximator, size_t lanes, const double *z,
                     double *phi, double *tape);
    void (*pull_back)(const uni_approximator *approximator, const uni_sweep *sweep);
    /* For one state. */
    void (*evaluate)(const uni_approximator *approximator, const double *z, double *g,
                     double *scratch);
    /* For a block, and up to UNI_STRIP_OUTPUTS. */
    void (*evaluate_block)(const uni_approximator *approximator, size_t lanes, const double *z,
                           double *g);
} uni_local_kernels;

typedef struct uni_local_table {
    uni_local_kernels profiles[UNI_PROFILE_COUNT];
} uni_local_table;
UNI_DECLARE_PER_ISA(uni_local_table, uni_local_simd);

/* The packed copy holds the units in groups of UNI_LANE_GROUP, so that one state can be taken
 * through a vector of them. This is where a unit's centre is; its sharpness is a group further. */
static inline size_t uni_local_place(size_t inputs, size_t unit, size_t input)
{
    return (unit / UNI_LANE_GROUP * inputs + input) * 2 * UNI_LANE_GROUP + unit % UNI_LANE_GROUP;
}

static inline double uni_local_centre(const uni_approximator *local, size_t unit, size_t input)
{
    return local->packed[uni_local_place(local->inputs, unit, input)];
}

static inline double uni_local_sharpness(const uni_approximator *local, size_t unit, size_t input)
{
    return local->packed[uni_local_place(local->inputs, unit, input) + UNI_LANE_GROUP];
}

static inline void uni_local_set(uni_approximator *local, size_t unit, size_t input, double centre,
                                 double sharpness)
{
    double *place = local->packed + uni_local_place(local->inputs, unit, input);
    place[0] = centre;
    place[UNI_LANE_GROUP] = sharpness;
}

/* The sizes, but for those of the inner parameters, from the first number of the shape. */
uni_status uni_local_measure(uni_approximator *local, uni_profile profile);

/* The same where the units are trained, with a shape of `shape_count` numbers. */
uni_status uni_local_measure_trained(uni_approximator *local, uni_profile profile,
                                     size_t shape_count);

/* Operations of a family; the first takes the units from the inner parameters or, if there are
 * none, from constants laid out like them. */
void uni_local_pack(uni_approximator *local);
void uni_local_features(const uni_approximator *local, size_t lanes, const double *z, double *phi,
                        double *tape);
void uni_local_pull_back(const uni_approximator *local, const uni_sweep *sweep);
void uni_local_evaluate(const uni_approximator *local, size_t lanes, const double *z, double *g,
                        double *scratch);
uni_slice uni_local_lower(const uni_approximator *local, uni_writer *writer, uni_slice z);

/* The number of units that the architecture asks for, or else a default for the sample. */
uni_status uni_local_units(size_t *units, const uni_architecture *architecture,
                           const uni_sample *sample);

/* Creates trained units of this family and shape, spread over the sample. A unit's sharpness is
 * about `sharpness` over the root of the number of inputs. */
uni_status uni_local_start(uni_approximator **local, const uni_approximator *form,
                           const uni_sample *sample, double sharpness, uni_random *random);

/* Spreads `count` centres, `stride` apart, over the sample's training patterns by k-means. */
uni_status uni_place_centres(double *centres, size_t count, size_t stride, const uni_sample *sample,
                             uni_random *random);

#endif
