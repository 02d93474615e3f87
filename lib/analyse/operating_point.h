/* The point at which a model is analysed, from what the user has named. */
#ifndef UNI_ANALYSE_OPERATING_POINT_H
#define UNI_ANALYSE_OPERATING_POINT_H

#include "analyse/member.h"

/* Arrays run over the outputs, and then the inputs. */
typedef struct uni_point_request {
    double *values; /* as named, or else where to start */
    bool *named;
} uni_point_request;

/* Each member has its own steady state. Where inputs had to move, it has its own inputs too. */
typedef struct uni_operating_point {
    double **z;     /* of each member */
    double *values; /* the members' mean outputs, and then their mean inputs */
    bool steady;
    bool inside; /* those lie in their ranges */
} uni_operating_point;

uni_status uni_find_operating_point(uni_operating_point *point, uni_pool *pool, uni_member *members,
                                    uni_point_request request);

#endif
