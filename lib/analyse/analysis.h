/* What an analysis keeps. */
#ifndef UNI_ANALYSE_ANALYSIS_H
#define UNI_ANALYSE_ANALYSIS_H

#include "analyse/operating_point.h"
#include "analyse/responses.h"
#include "base/text.h"

struct uni_analysis {
    uni_pool pool;
    uni_model *model; /* a copy */
    double t;
    uni_operating_point point;

    /* The model's own, and then, in an ensemble, each member's. */
    size_t system_count;
    uni_linear *systems;
    uni_asymptote *asymptotes; /* outputs x inputs x systems */

    uni_roots poles;
    double longest_known; /* time constant that training can tell from an integrator */
    bool has_learnt_integrator;
    uni_transient transient;
    size_t exported_states;
    double *matrices[UNI_MATRIX_INPUT_DELAY + 1];
    size_t time_count, frequency_count;
    double *times, *frequencies;
    uni_text notices;
};
UNI_OWNABLE(uni_analysis);

/* A workspace for each member, from the pool. */
uni_status uni_analysis_members(uni_member **members, uni_pool *pool, const uni_analysis *analysis);

static inline bool uni_is_too_slow_to_tell(const uni_analysis *analysis, double complex pole)
{
    return pole != 0 && cabs(pole) * analysis->longest_known < 1;
}

static inline uni_status uni_check_band(uni_band band)
{
    UNI_REQUIRE((unsigned)band <= UNI_BAND_UPPER, "%d is no uni_band", (int)band);
    return UNI_OK;
}

/* Takes a member's values into a band that starts as the model's. */
static inline void uni_widen_band(uni_band band, size_t count, const double *member, double *edge)
{
    for (size_t i = 0; i < count; i++)
        if (band == UNI_BAND_LOWER ? member[i] < edge[i]
                                   : band == UNI_BAND_UPPER && member[i] > edge[i])
            edge[i] = member[i];
}

#endif
