/** @file
 * The unknown constants of known equations, estimated from logs.
 */
#ifndef UNI_CONSTANTS_H
#define UNI_CONSTANTS_H

#include <uni/model.h>

UNI_BEGIN_DECLARATIONS

typedef struct uni_estimates uni_estimates;

/** Estimates the system's parameters within their ranges, and the first state of each run. They are
 * its `param NAME in [LOW, HIGH]` or, for a C function, the inputs that uni_system_set_parameter()
 * has marked. No first guess is needed.
 *
 * Each output of the data is a state or an `output` of the system, and its inputs are the system's
 * other inputs. They are matched by name, or in order where the data has only default names.
 *
 * Of `options`, which may be NULL, the hold, the effort, the time limit, the seed and the progress
 * callback apply. So does the horizon: 1 asks for prediction errors, and more for simulation errors
 * over pieces of so many steps. Cancelling keeps the best fit so far. */
UNI_API uni_status uni_estimate_constants(uni_estimates **estimates, const uni_system *system,
                                          const uni_data *data, const uni_options *options);

/** The same for equations that lack some physics. Learnt terms are added to the derivatives of the
 * `count` states that are named, or of all if `count` is 0, and kept only if they help on held-out
 * rows. The family of `options` is the polynomial (default), with its degree, or the perceptron.
 * The coefficients of the terms follow the system's own constants among the estimates. */
UNI_API uni_status uni_estimate_remainder(uni_estimates **estimates, const uni_system *system,
                                          const uni_data *data, size_t count,
                                          const char *const *states, const uni_options *options);

UNI_API void uni_estimates_free(uni_estimates *estimates);

/** The system with its estimates, as a model of the data's outputs and inputs at their usual step.
 * `data` also gives it its region and its prediction intervals. */
UNI_API uni_status uni_model_from_estimates(uni_model **model, const uni_estimates *estimates,
                                            const uni_data *data);

/** The equation file with the estimates as the guesses of its parameters, and with any remainder.
 * A C function gives UNI_ERR_UNSUPPORTED. Free `*text` with uni_text_free(). */
UNI_API uni_status uni_estimates_to_equations(char **text, const uni_estimates *estimates);

/* Constants, counted from 0 in the system's order. Past the last, a query gives NULL, NaN or 0. */

UNI_API size_t uni_estimates_count(const uni_estimates *estimates);
UNI_API const char *uni_estimates_name(const uni_estimates *estimates, size_t index);
UNI_API double uni_estimates_value(const uni_estimates *estimates, size_t index);

/** It allows for residuals that are correlated in time. Infinite if the log says nothing of it. */
UNI_API double uni_estimates_standard_error(const uni_estimates *estimates, size_t index);

UNI_API double uni_estimates_correlation(const uni_estimates *estimates, size_t first,
                                         size_t second);

/** -1 if the estimate is the lower end of its range, 1 if it is the upper end, and otherwise 0. */
UNI_API int uni_estimates_bound(const uni_estimates *estimates, size_t index);

/** 0 if the log leaves the constant open over its whole range, alone or in a combination. */
UNI_API int uni_estimates_is_determined(const uni_estimates *estimates, size_t index);

/** A way in which the constants can change together without changing the fit: the change of each,
 * in its own unit, and 0 for those that take no part. NULL past the last `index`. */
UNI_API const double *uni_estimates_free_direction(const uni_estimates *estimates, size_t index);

/* States, in the system's order. */

UNI_API size_t uni_estimates_state_count(const uni_estimates *estimates);
UNI_API const char *uni_estimates_state_name(const uni_estimates *estimates, size_t state);
UNI_API size_t uni_estimates_run_count(const uni_estimates *estimates);

/** A state at the first row of a run; and, unless it is NULL, its `standard_error`. */
UNI_API double uni_estimates_first_state(const uni_estimates *estimates, size_t run, size_t state,
                                         double *standard_error);

/** The formula that was added to a state's derivative, or NULL. */
UNI_API const char *uni_estimates_remainder(const uni_estimates *estimates, size_t state);

/* The fit */

/** The RMS of an output's errors, without its outliers. */
UNI_API double uni_estimates_rmse(const uni_estimates *estimates, size_t output);

typedef enum uni_estimates_figure {
    /** 0 if the errors are those of free runs. 1 if they are those of predictions one row ahead, as
     * for a log that was taken under feedback, or that no free run follows. */
    UNI_ESTIMATES_PREDICTED = 0,
    UNI_ESTIMATES_OUTLIERS = 1,        /**< The measured values that were left out. */
    UNI_ESTIMATES_STARTS = 2,          /**< Of the search. */
    UNI_ESTIMATES_AGREEING_STARTS = 3, /**< Those that led to this fit. */
    UNI_ESTIMATES_PASSES = 4,          /**< Integrations along the whole log. */

    /** From uni_estimate_remainder(): the RMS error on held-out rows over the outputs' standard
     * deviation, without a remainder and with the best that was found. */
    UNI_ESTIMATES_HELD_OUT_WITHOUT = 5,
    UNI_ESTIMATES_HELD_OUT_WITH = 6
} uni_estimates_figure;

/** NaN where the figure is not known. */
UNI_API double uni_estimates_get_figure(const uni_estimates *estimates,
                                        uni_estimates_figure figure);

/** What the user should know, a line each: bounds, combinations, outliers; "" if nothing. */
UNI_API const char *uni_estimates_notices(const uni_estimates *estimates);

UNI_END_DECLARATIONS

#endif
