/** @file
 * The truth about a known system: patterns to learn from, and reference paths.
 *
 * Both come from GSL's RK45, or from an implicit method where the system is stiff, with an error
 * of 1e-13 to 1e-11 of each state's range (of 1, without one). Without GSL these calls give
 * UNI_ERR_UNSUPPORTED.
 */
#ifndef UNI_TRUTH_H
#define UNI_TRUTH_H

#include <uni/data.h>
#include <uni/options.h>

UNI_BEGIN_DECLARATIONS

/** Draws patterns from the system's box: runs of `steps` steps of `dt`, backward if negative, or
 * samples of f if `steps` is 0. Reads these options: patterns (default 1,000), sampling, seed,
 * hold, step range and threads. A few starts whose paths blow up or leave the domain of f are
 * replaced; if many do, the status is UNI_ERR_DIVERGED. */
UNI_API uni_status uni_data_from_system(uni_data **data, const uni_system *system, double dt,
                                        size_t steps, const uni_options *options);

/** The true system as a plant to step. Its calls allocate nothing, and each result depends only on
 * the arguments. The system must outlive it; ranges are optional. */
typedef struct uni_plant uni_plant;

UNI_API uni_status uni_plant_create(uni_plant **plant, const uni_system *system);
UNI_API void uni_plant_free(uni_plant *plant);

/** Advances `y` in place from `t` by `dt`, backward if negative. The input moves linearly from `u`
 * to `u_next`, or is held if that is NULL. A path that blows up gives UNI_ERR_DIVERGED, and one
 * that reaches a state where f fails or is not finite gives UNI_ERR_CALLBACK. */
UNI_API uni_status uni_plant_step(uni_plant *plant, double t, double dt, double *y, const double *u,
                                  const double *u_next);

/** A reference path from `y0` at `t0`; `path` is states x (steps + 1). `u` is inputs x steps, each
 * column held for its step, or one constant column if `ldu` is 0. After a failure, the columns
 * that were not reached are left alone. */
UNI_API uni_status uni_plant_run(uni_plant *plant, double t0, double dt, size_t steps,
                                 const double *y0, const double *u, size_t ldu, double *path);

UNI_END_DECLARATIONS

#endif
