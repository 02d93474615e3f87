/** @file
 * Levenberg-Marquardt with geodesic acceleration, for your own least-squares problem.
 */
#ifndef UNI_SOLVER_H
#define UNI_SOLVER_H

#include <uni/options.h>

UNI_BEGIN_DECLARATIONS

/** Writes the residuals `r` at the parameters `x`, and returns 0. Any other value ends the solve
 * with UNI_ERR_CALLBACK. A residual that is not finite only rejects that trial point. */
typedef int (*uni_residuals)(const double x[], double r[], void *user);

/** Writes dr/dx, of residuals x parameters, and returns 0. */
typedef int (*uni_jacobian)(const double x[], double jacobian[], void *user);

typedef struct uni_solver uni_solver;

/** A solver that minimises the sum of squares of `residuals` values over `parameters`. */
UNI_API uni_status uni_solver_create(uni_solver **solver, size_t parameters, size_t residuals,
                                     uni_residuals function, void *user);

UNI_API void uni_solver_free(uni_solver *solver);

/** It is given the `user` of the residuals. Default, and with NULL: central differences. */
UNI_API uni_status uni_solver_set_jacobian(uni_solver *solver, uni_jacobian jacobian);

/** Whether a parameter keeps its starting value. Default: no. */
UNI_API uni_status uni_solver_set_fixed(uni_solver *solver, size_t parameter, int fixed);

/** Default: 5,000. */
UNI_API uni_status uni_solver_set_max_iterations(uni_solver *solver, size_t iterations);

/** Stops once a step lowers the sum of squares by less than this fraction. Default: 0, which goes
 * on until rounding stops the parameters from improving. */
UNI_API uni_status uni_solver_set_tolerance(uni_solver *solver, double tolerance);

/** Called after each iteration, with the mean squared residual. */
UNI_API uni_status uni_solver_set_progress(uni_solver *solver, uni_progress progress, void *user);

/** Moves `x` from the starting point to the best point found. */
UNI_API uni_status uni_solver_solve(uni_solver *solver, double *x);

/** Of the latest solve that worked: why it ended, its iterations, and the sum of squares at its
 * end. Before one: UNI_STOP_NONE, 0 and NaN. */
UNI_API uni_stop uni_solver_stop_reason(const uni_solver *solver);
UNI_API size_t uni_solver_iterations(const uni_solver *solver);
UNI_API double uni_solver_sum_of_squares(const uni_solver *solver);

/** Writes the parameters x parameters covariance s^2 (J'J)^-1 at `x`, where s^2 is the sum of
 * squares over the degrees of freedom. The rows and columns of fixed parameters are zero. */
UNI_API uni_status uni_solver_covariance(uni_solver *solver, const double *x, double *covariance);

UNI_END_DECLARATIONS

#endif
