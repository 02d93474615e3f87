/* What the user has set. Zero means "choose", except in a uni_choice. */
#ifndef UNI_BASE_OPTIONS_H
#define UNI_BASE_OPTIONS_H

#include "base/structure.h"

#include <uni/options.h>

/* Of one state: that with the name or, if it is NULL, that with the index. */
typedef struct uni_absolute_tolerance {
    const char *name;
    size_t state;
    double value;
    const struct uni_absolute_tolerance *earlier;
} uni_absolute_tolerance;

typedef struct uni_tolerance_options {
    double relative, absolute;
    const uni_absolute_tolerance *absolutes; /* the latest, which counts before earlier ones */
    bool no_fallback;

    size_t states, inputs, count;
    bool timed;
    const double *points; /* a column each: y, u and, if `timed`, t */
} uni_tolerance_options;

/* Of the output with the name or, if it is NULL, with the index. */
typedef struct uni_declared_output {
    const char *name;
    size_t output;
    uni_output_kind kind;
    const struct uni_declared_output *earlier;
} uni_declared_output;

/* What the user knows of a log. */
typedef struct uni_log_options {
    const uni_declared_output *outputs;
    double period; /* in rows */
    uni_choice closed_loop, screening;
} uni_log_options;

/* A plain copy of the struct is a valid set of options for as long as the original lives. */
struct uni_options {
    uni_pool pool;

    uni_structure fixed; /* the parts of the structure that the user has chosen */

    uni_approach approach;
    size_t patterns;
    uni_sampling sampling;
    bool sampling_given, forward_only;

    uni_optimiser optimiser;
    double target_mse, time_limit, effort;
    uni_tolerance_options tolerance;
    uni_log_options log;
    double work; /* if not 0, a network's budget of operations in place of the default */
    size_t max_iterations, horizon, ahead, members;
    bool penalty_given;
    double penalty;
    uint64_t seed;
    size_t threads;
    uni_progress progress;
    void *progress_user;
    size_t rank, ranks;
    uni_reduction reduction;
    void *reduction_user;
};
UNI_OWNABLE(uni_options);

const uni_options *uni_options_or_defaults(const uni_options *options);

/* A copy of the options, which may be NULL, with the family that their settings imply. Refuses a
 * setting that does not apply to the family. */
uni_status uni_options_resolve(uni_options *resolved, const uni_options *options);

static inline const uni_tolerance_options *uni_tolerance_of(const uni_options *options)
{
    return &uni_options_or_defaults(options)->tolerance;
}

/* Whether a tolerance or states were given. */
bool uni_tolerance_is_given(const uni_options *options);

/* For the calls that learn from data. */
uni_status uni_refuse_tolerance(const uni_options *options);

/* For all calls but uni_fit(). */
uni_status uni_refuse_log_options(const uni_options *options);

/* Its name must live in the options' pool. */
uni_status uni_options_declare_output(uni_options *options, uni_declared_output declared);

/* Its name must live in the options' pool. */
uni_status uni_options_add_absolute(uni_options *options, uni_absolute_tolerance added);

#endif
