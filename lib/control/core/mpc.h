/* One step of a predictive controller: measurement in, input out.
 *
 * This folder is freestanding C99. It allocates nothing, keeps no state of its own, and needs only
 * libm. The library compiles it, and an exported controller holds a copy of it. */
#ifndef UNI_CONTROL_CORE_MPC_H
#define UNI_CONTROL_CORE_MPC_H

#include "control/core/layout.h"
#include "control/core/search.h"

/* Sets up a controller in an arena of which nothing is taken. It has no set-point yet. */
UNI_CORE void uni_mpc_init(uni_mpc *mpc, const uni_mpc_host *host, uni_arena arena);

/* Forgets the state and the plan, and takes over from the input u, or else from rest. */
UNI_CORE void uni_mpc_reset(uni_mpc *mpc, const double *u);

/* `count` columns of set-points, a distance `ld` apart; the last is held. */
UNI_CORE void uni_mpc_set_reference(uni_mpc *mpc, size_t count, const double *y, size_t ld);

/* The present value of a measured disturbance, and its forecast. */
UNI_CORE void uni_mpc_set_disturbance(uni_mpc *mpc, size_t input, size_t count,
                                      const double *values);

/* A step is these four in turn. The second leaves the usable outputs in `measured`, for the owner
 * to update `estimate` with. The third is skipped after a failure, and then the fourth follows the
 * previous plan and starts afresh. */
UNI_CORE void uni_mpc_begin_step(uni_mpc *mpc);
UNI_CORE void uni_mpc_measure(uni_mpc *mpc, double t, const double *y);
UNI_CORE uni_outcome uni_mpc_solve(uni_mpc *mpc, double t);
UNI_CORE void uni_mpc_end_step(uni_mpc *mpc, bool failed, double *u);

/* All four, with the estimate's own update. Returns the alerts. */
UNI_CORE unsigned uni_mpc_step(uni_mpc *mpc, double t, const double *y, double *u);

#endif
