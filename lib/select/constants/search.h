/* One estimation, and its search for the global fit from several starts. */
#ifndef UNI_SELECT_CONSTANTS_SEARCH_H
#define UNI_SELECT_CONSTANTS_SEARCH_H

#include "select/constants/minimise.h"

/* Where a start ended. */
typedef struct uni_local_fit {
    double *z, *nodes, *scales, *loose_z, *loose_nodes;
    double *matrix; /* J'J */
    bool *positive;
    double tightness, tolerance, hesitation, loose_cost, cost;
    size_t patience;
    bool follows; /* see uni_follows_log() */
} uni_local_fit;

typedef struct uni_estimation {
    uni_pool pool;
    uni_constants_problem problem;
    uni_shooting shooting;
    uni_noise_model noise;

    uni_local_fit best; /* its cost is infinite until there is one */
    double *loose_z, *loose_nodes;
    double *rival; /* a z far from the best that fits as well, if `rivalled` */
    bool rivalled;
    bool white; /* the search ended on residuals that are white */
    size_t starts, agreeing;
} uni_estimation;

/* The system, the data and the session must outlive it. */
uni_status uni_estimation_create(uni_estimation **estimation, const uni_system *system,
                                 const uni_data *data, uni_session *session, bool bridges);
void uni_estimation_free(uni_estimation *estimation);
UNI_OWNABLE(uni_estimation);

/* An estimation whose shooting is at the best fit. */
uni_status uni_search_globally(uni_estimation **estimation, const uni_system *system,
                               const uni_data *data, uni_session *session);

/* From the loose nodes of another estimation on the same log, and from the system's guesses. Leaves
 * the best cost infinite if that leads nowhere. */
uni_status uni_search_from(uni_estimation *self, const uni_estimation *other);

/* Shoots and condenses at the system's guesses, along the other's best fit or its loose end. */
uni_status uni_linearise_like(uni_estimation *self, const uni_estimation *other, bool loose,
                              bool *finite);

/* Goes back to the loose end of the best fit. */
uni_status uni_loosen(uni_estimation *self);

#endif
