/** @file
 * Integrating a derivative f, known or learnt: adaptively, implicitly, or in another library.
 *
 * The explicit methods with a fixed step are models: see uni_model_from_system() and
 * uni_model_with_integrator(). A model has an f if it is a Runge-Kutta or an Adams model whose
 * outputs are its state, with no transform and no dead time. An ensemble's f is its members' mean.
 */
#ifndef UNI_INTEGRATE_H
#define UNI_INTEGRATE_H

#include <uni/simulate.h>

UNI_BEGIN_DECLARATIONS

/** A model's f under a held input, for one thread. Its calls allocate nothing. */
typedef struct uni_derivative uni_derivative;

/** The model must outlive it. The inputs start at zero. */
UNI_API uni_status uni_derivative_create(uni_derivative **derivative, const uni_model *model);
UNI_API void uni_derivative_free(uni_derivative *derivative);

/** Holds the inputs at `u` from now on. */
UNI_API uni_status uni_derivative_set_inputs(uni_derivative *derivative, const double *u);

/** f(t, y), in the form of a uni_rhs and of GSL's `function`. Returns a uni_status. */
UNI_API int uni_derivative_rhs(double t, const double y[], double dydt[], void *derivative);

/** df/dy by rows, and df/dt, in the form of GSL's `jacobian`. Returns a uni_status. */
UNI_API int uni_derivative_gsl_jacobian(double t, const double y[], double *dfdy, double dfdt[],
                                        void *derivative);

/** df/dy by columns, as in a dense matrix of SUNDIALS. */
UNI_API uni_status uni_derivative_jacobian(uni_derivative *derivative, double t, const double *y,
                                           double *jacobian);

/** 1 if `y`, the input or the time lies outside the trained region; otherwise 0. */
UNI_API int uni_derivative_outside(uni_derivative *derivative, double t, const double *y);

/** An integrator for one thread. Its runs allocate nothing. */
typedef struct uni_integrator uni_integrator;

/** `method` is UNI_METHOD_RK45, Dormand and Prince's adaptive pair, which UNI_METHOD_AUTO gives
 * too; or one of the implicit UNI_METHOD_AM1 to UNI_METHOD_AM4. The model must outlive it. */
UNI_API uni_status uni_integrator_create(uni_integrator **integrator, const uni_model *model,
                                         uni_method method);

/** The same for a plain right-hand side. The system needs no ranges, and may be freed. */
UNI_API uni_status uni_integrator_from_system(uni_integrator **integrator, const uni_system *system,
                                              uni_method method);
UNI_API void uni_integrator_free(uni_integrator *integrator);

/** An adaptive step may err by `relative` times a state, plus `absolute` times the width of its
 * range (or 1). Defaults: 1e-8 and 1e-10. */
UNI_API uni_status uni_integrator_set_tolerance(uni_integrator *integrator, double relative,
                                                double absolute);

/** The longest step. Adams-Moulton divides the time between two breaks into equal steps of at most
 * this, by default the model's own; with a plain right-hand side it must be set. */
UNI_API uni_status uni_integrator_set_max_step(uni_integrator *integrator, double step);

/** The inputs, as `count` samples at the rising stamps `t`. The first and the last value also hold
 * before and after them, so one sample is a constant input. Steps end wherever the input jumps or
 * bends. */
UNI_API uni_status uni_integrator_set_inputs(uni_integrator *integrator, size_t count,
                                             const double *t, const double *u, size_t ldu,
                                             uni_hold hold);

/** Takes the inputs from `law` instead, at every evaluation of f. NULL ends it. */
UNI_API uni_status uni_integrator_set_feedback(uni_integrator *integrator, uni_feedback law,
                                               void *user);

/** Declares the times, in any order, at which f or the feedback law jumps. Steps end on them, and
 * f is evaluated just to one side, so it may compare t with either < or <=. */
UNI_API uni_status uni_integrator_set_breaks(uni_integrator *integrator, size_t count,
                                             const double *t);

/** Integrates from `y0` at t[0] through the `count` stamps `t`, which rise, or fall for a run
 * backward. `path` is states x count, and `outside` has `count` flags or is NULL. Results between
 * steps are interpolated, so the stamps do not shorten the steps. */
UNI_API uni_status uni_integrator_run(uni_integrator *integrator, size_t count, const double *t,
                                      const double *y0, double *path, unsigned char *outside);

/** Of the latest run: the columns of the path that are valid, even after a failure; the steps
 * taken; and the evaluations of f. */
UNI_API size_t uni_integrator_stamps_done(const uni_integrator *integrator);
UNI_API size_t uni_integrator_steps(const uni_integrator *integrator);
UNI_API size_t uni_integrator_evaluations(const uni_integrator *integrator);

UNI_END_DECLARATIONS

#endif
