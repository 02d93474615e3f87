/* Taking the dead times out of a scheme, so that they are not states. */
#ifndef UNI_ANALYSE_DEAD_TIME_H
#define UNI_ANALYSE_DEAD_TIME_H

#include "scheme/scheme.h"

/* Whether some input acts after two different delays, as equations allow. The difference then has
 * to stay in the state. */
bool uni_has_staggered_delays(const uni_scheme *scheme);

/* Takes from each input the delay that all its uses share, and writes that to `steps`. It is a
 * whole number if the scheme is to be `sampled`. The scheme gets arrays of its own, from the pool.
 */
uni_status uni_remove_dead_times(uni_scheme *scheme, uni_pool *pool, bool sampled, double *steps);

#endif
