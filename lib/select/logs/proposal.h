/* A row of uni_fit()'s table of candidates: a structure, and how to train it. */
#ifndef UNI_SELECT_LOGS_PROPOSAL_H
#define UNI_SELECT_LOGS_PROPOSAL_H

#include "select/logs/prepared_log.h"

enum {
    UNI_USUAL_DEGREE = 3
};

typedef struct uni_proposal {
    const uni_prepared_log *log; /* with this proposal's dead times */

    /* The table's own choices. Its lags hold for all channels, and its transform for all skewed
     * outputs; lags and sizes that the user has fixed take their place in the model. */
    uni_structure structure;
    bool state_affine; /* x' = A x + f(u): a Hammerstein model */

    double season;        /* the period of the structure's harmonics, in rows */
    size_t seasonal_lags; /* the lags are repeated after each of the log's first so many periods */
    bool trend;           /* time is an argument */

    /* Trained over a few steps, or on one-step prediction errors. Where an unmeasured disturbance
     * drifts, that estimates the dynamics better, even for free runs. */
    bool short_horizon;
    bool whitened; /* or else with a model of that disturbance: generalised least squares */
} uni_proposal;

/* The table knows an approximator by its family and one size: a polynomial's degree, or else the
 * units of one layer. A linear map has size 0. */
uni_architecture uni_sized(uni_family family, size_t size);
size_t uni_size_of(const uni_architecture *architecture);

/* A linear mean-derivative model with so many latent states; with 0, the outputs are its state. */
uni_proposal uni_linear_states(const uni_prepared_log *log, size_t order);

/* The value that a setting has for all channels. */
static inline size_t uni_common(const uni_structure *structure, uni_channel_setting setting)
{
    return structure->channels[setting].common.value;
}

static inline void uni_set_common(uni_structure *structure, uni_channel_setting setting,
                                  size_t value)
{
    structure->channels[setting].common = (uni_choice){value > 0, value};
}

static inline uni_transform uni_transform_of(const uni_proposal *proposal)
{
    return (uni_transform)uni_common(&proposal->structure, UNI_OUTPUT_TRANSFORM);
}

bool uni_proposal_is_linear(const uni_proposal *proposal);
bool uni_proposals_equal(const uni_proposal *a, const uni_proposal *b);

/* Whether the model reads this argument: of seasonal lags, it skips those between the periods. */
bool uni_proposal_reads(const uni_proposal *proposal, uni_argument argument);

/* The scheme of the proposal and of what the user has fixed, without approximators or dead time. */
uni_status uni_proposal_scheme(uni_scheme *scheme, uni_pool *pool, const uni_proposal *proposal);

/* The same for its dynamics or its output map, as `proposed` is the one or the other. */
uni_architecture uni_proposal_architecture(const uni_proposal *proposal,
                                           const uni_architecture *proposed);

/* constrain.c */

/* The family that the options ask for, by name or by a setting that implies it; or AUTO. */
uni_family uni_asked_family(const uni_options *options);

/* The units that a network with so many states starts with. */
size_t uni_usual_units(const uni_prepared_log *log, size_t order);

/* The nearest proposal that suits its log and keeps what the user has fixed. */
uni_proposal uni_proposal_constrain(uni_proposal proposal, size_t most_lags);

/* The proposal with half as many units again or, if `deeper`, with one more state, in which a
 * polynomial is only linear. It is unchanged where the user has fixed that, or at the limit. */
uni_proposal uni_proposal_enlarge(uni_proposal proposal, bool deeper);

#endif
