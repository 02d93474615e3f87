/** @file
 * Advancing many states by one step, to a tolerance.
 *
 * With a tolerance among its options, uni_learn() gives the cheapest way that it finds to meet it:
 * a learnt step, or a classical method on the equations. The error is the weighted RMS norm of ODE
 * solvers, in which state i may err by `absolute` + `relative` |y_i|. A state that a learnt step
 * does not cover is advanced by the classical method, inside the same call, and is flagged as
 * outside. */
#ifndef UNI_TOLERANCE_H
#define UNI_TOLERANCE_H

#include <uni/model.h>

UNI_BEGIN_DECLARATIONS

/** `relative` is from 1e-12 to 0.1. An `absolute` of 0 gives each state a thousandth of `relative`
 * times its largest size in the region. */
UNI_API uni_status uni_options_set_tolerance(uni_options *options, double relative,
                                             double absolute);

/** The absolute tolerance of one state. */
UNI_API uni_status uni_options_set_absolute_tolerance(uni_options *options, size_t state,
                                                      double absolute);

/** The region to learn: `count` states at which steps start, as a host has dumped them. `y` is
 * states x count, `u` is inputs x count, and `t` has the time of each or is NULL. The system then
 * needs no ranges. Without a tolerance, the relative one is 1e-3. Across ranks, each gives its
 * own states, and some may have none. */
UNI_API uni_status uni_options_set_states(uni_options *options, size_t states, size_t inputs,
                                          size_t count, const double *t, const double *y,
                                          const double *u);

/** Whether states that are not covered go to the classical method. Default: yes. Otherwise the
 * learnt step extrapolates to them, and they are still flagged. */
UNI_API uni_status uni_options_set_fallback(uni_options *options, int fallback);

/** The relative tolerance that the model was made for, or 0 if it has none; and the absolute one of
 * a state. */
UNI_API double uni_model_relative_tolerance(const uni_model *model);
UNI_API double uni_model_absolute_tolerance(const uni_model *model, size_t state);

/** The classical method of a model with a tolerance, or else UNI_METHOD_AUTO; and, unless `single`
 * is NULL, whether it runs in single precision. */
UNI_API uni_method uni_model_classical_method(const uni_model *model, int *single);

/** 1 if that method takes the states that a learnt step does not cover; otherwise 0. */
UNI_API int uni_model_falls_back(const uni_model *model);

/** The local networks of the learnt step; 0 if the model is the equations. */
UNI_API size_t uni_model_local_count(const uni_model *model);

/** Of one of those: its size, as uni_member_size() counts it; whether it runs in single precision;
 * and whether it takes or gives a state as a logarithm. Each is 0 past the last. */
UNI_API size_t uni_model_local_size(const uni_model *model, size_t index);
UNI_API int uni_model_local_is_single(const uni_model *model, size_t index);
UNI_API int uni_model_local_is_logarithmic(const uni_model *model, size_t index, size_t state);

/** 1 if the equations keep the state from falling below zero, as the model then does. */
UNI_API int uni_model_keeps_positive(const uni_model *model, size_t state);

/** The coefficients, one for each state, of a sum that the equations and the model conserve; NULL
 * past the last. */
UNI_API const double *uni_model_conserved_sum(const uni_model *model, size_t index);

/** How accurate and how fast a model's step is on many states, beside other ways to take it. */
typedef struct uni_assessment uni_assessment;

/** Assesses the model on the states among `options`, of which it takes at most 32,768; or, if there
 * are none, on the system's paths or its box. `system` gives the true steps, and may be NULL if the
 * model has its equations or its callback. The tolerances are those of `options`, or else the
 * model's. The horizon of `options` sets the length of free runs: by default the span, up to 200
 * steps, or else 50. Free `*assessment` with uni_assessment_free(). */
UNI_API uni_status uni_assess(uni_assessment **assessment, const uni_model *model,
                              const uni_system *system, const uni_options *options);

/** The same on the states that uni_learn() held out, given the system and options of that call. No
 * network was trained on them, but they served to choose among the candidates. */
UNI_API uni_status uni_assess_held_out(uni_assessment **assessment, const uni_model *model,
                                       const uni_system *system, const uni_options *options);

UNI_API void uni_assessment_free(uni_assessment *assessment);

typedef enum uni_assessed {
    UNI_ASSESSED_MODEL = 0,
    UNI_ASSESSED_CLASSICAL = 1, /**< The fastest method that meets the tolerance on these states. */
    UNI_ASSESSED_EULER = 2      /**< One plain Euler step. */
} uni_assessed;

/** An error is the weighted RMS norm times the relative tolerance, and so compares with that. It is
 * infinite where a step fails. */
typedef enum uni_step_figure {
    UNI_STEP_RMS_ERROR = 0,
    UNI_STEP_MEDIAN_ERROR = 1,
    UNI_STEP_THOUSANDTH_ERROR = 2, /**< One state in a thousand errs by this or more. */
    UNI_STEP_WORST_ERROR = 3,
    UNI_STEP_FREE_RUN_ERROR = 4,  /**< The median over 64 runs of the RMS error along each. */
    UNI_STEP_OUTSIDE_SHARE = 5,   /**< Of the states: those that a model does not cover. */
    UNI_STEP_NEGATIVE_VALUES = 6, /**< Their number, among the states that cannot be negative. */
    UNI_STEP_SUM_CHANGE = 7, /**< The largest in a conserved sum, over the size of its terms. */
    UNI_STEP_SECONDS = 8     /**< For each state of a batch, measured on one thread. */
} uni_step_figure;

/** NaN where there is no such figure. */
UNI_API double uni_assessment_figure(const uni_assessment *assessment, uni_assessed of,
                                     uni_step_figure figure);

/** The states that have a true step, and so were used; and those that have none. */
UNI_API size_t uni_assessment_count(const uni_assessment *assessment);
UNI_API size_t uni_assessment_left_out(const uni_assessment *assessment);

UNI_API size_t uni_assessment_free_run_steps(const uni_assessment *assessment);
UNI_API double uni_assessment_relative_tolerance(const uni_assessment *assessment);

/** 1 if the model's RMS error is within the tolerance, and its worst thousandth within ten times
 * that; otherwise 0. */
UNI_API int uni_assessment_is_met(const uni_assessment *assessment);

/** After so many steps of one state, the model has saved its time of training. Infinite if it is no
 * faster than the classical method, and NaN if it was loaded from a file. */
UNI_API double uni_assessment_break_even(const uni_assessment *assessment);

/** Work against precision. Gives the method of point `index`, or UNI_METHOD_AUTO past the last, and
 * writes whether it runs in single precision, its RMS error and its seconds; each may be NULL.
 * Point 0 is UNI_ASSESSED_CLASSICAL. The others come by method and precision, with falling
 * tolerance. */
UNI_API uni_method uni_assessment_point(const uni_assessment *assessment, size_t index, int *single,
                                        double *error, double *seconds);

UNI_END_DECLARATIONS

#endif
