/* One region for all the ranks of a session. */
#ifndef UNI_SELECT_TOLERANCE_SHARED_REGION_H
#define UNI_SELECT_TOLERANCE_SHARED_REGION_H

#include "optimise/session.h"
#include "select/tolerance/region.h"

/* uni_region_init() on the states of all ranks, in rank order. Each gets the same, bit for bit. */
uni_status uni_region_share(uni_region *region, uni_pool *pool, const uni_system *system, double dt,
                            uni_session *session);

#endif
