/* The covariance of the estimates, and what the log leaves open. All is in the coordinates z. */
#ifndef UNI_SELECT_CONSTANTS_COVARIANCE_H
#define UNI_SELECT_CONSTANTS_COVARIANCE_H

#include "select/constants/errors.h"

typedef struct uni_covariance {
    double *matrix;              /* unknowns x unknowns; finite */
    double variance;             /* of the weighted errors */
    double inflation;            /* the mean factor by which their correlation raises a variance */
    bool *determined, *infinite; /* of each unknown; the latter if the log says nothing of it */
    size_t free_count;
    double *free_directions; /* unknowns x free_count */
} uni_covariance;

/* Its arrays come from the pool. */
uni_status uni_find_covariance(uni_covariance *covariance, uni_pool *pool,
                               const uni_errors *errors);

#endif
