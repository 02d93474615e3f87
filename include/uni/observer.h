/** @file
 * An extended Kalman filter for any model: measurements in, the state and a forecast out.
 *
 * Each member of an ensemble is filtered by itself. Updates and forecasts allocate nothing, and one
 * that fails leaves the estimate as it was. In `y`, NaN marks a missing value; in `u`,
 * it repeats the last known one. `u` may be NULL for a model without inputs. An output that is a
 * wrapped angle is taken on the turn nearest to its prediction, and its estimate is unwrapped.
 */
#ifndef UNI_OBSERVER_H
#define UNI_OBSERVER_H

#include <uni/model.h>

UNI_BEGIN_DECLARATIONS

typedef struct uni_observer uni_observer;

/** The model must outlive the observer. Its parameters are read at every call. */
UNI_API uni_status uni_observer_create(uni_observer **observer, const uni_model *model);
UNI_API void uni_observer_free(uni_observer *observer);

/** The standard deviation of the noise on an output, or on UNI_ALL. The default is what uni_fit()
 * found; other models take measured states as exact. A NARMAX model with moving-average terms is
 * its own filter, and ignores this setting and the next. */
UNI_API uni_status uni_observer_set_noise(uni_observer *observer, size_t output, double deviation);

/** How far the model is trusted: its error in one step, as a multiple of the noise. A small ratio
 * smooths, and a large one follows the measurements. The default is what uni_fit() found, or 0.5.
 */
UNI_API uni_status uni_observer_set_drift(uni_observer *observer, double ratio);

/** Forgets everything: the next measurement starts the filter. */
UNI_API void uni_observer_reset(uni_observer *observer);

/** Starts afresh from all rows of one run. This finds latent states by least squares, and so more
 * surely than updates do from rest. It allocates, and a failure resets the observer. */
UNI_API uni_status uni_observer_warm_up(uni_observer *observer, const uni_data *data, size_t run);

/** Takes one row of a log: moves the estimate from the previous stamp to `t`, under the previous
 * row's input and the model's hold, and corrects it with `y`. */
UNI_API uni_status uni_observer_update(uni_observer *observer, double t, const double *y,
                                       const double *u);

/** The same in a control loop, where the input at `t` is not chosen yet: `applied` is the input
 * that was held since the previous call. */
UNI_API uni_status uni_observer_update_held(uni_observer *observer, double t, const double *y,
                                            const double *applied);

/** The estimate of x, with uni_model_state_count() entries; NULL before the first update. */
UNI_API const double *uni_observer_state(const uni_observer *observer);

/** The covariance of that estimate, as `states` x `states`, where `states` is
 * uni_model_state_count(). It is zero between the members of an ensemble, for past inputs, and for
 * states that measurements replace. There is none before the first update. */
UNI_API uni_status uni_observer_covariance(const uni_observer *observer, size_t states,
                                           double *covariance);

/** Sets the estimate at the stamp `t`, where the inputs are `u`; it serves as a first update. The
 * next update may have the same stamp, and then only corrects. The counts must be the model's.
 *
 * `covariance` is `states` x `states`, symmetric and positive semidefinite. Its entries for past
 * inputs, and between the members of an ensemble, are not used. NULL keeps the present covariance
 * or, if there is none yet, takes the wide one that the filter starts with. */
UNI_API uni_status uni_observer_set_state(uni_observer *observer, double t, size_t states,
                                          const double *x, const double *covariance, size_t inputs,
                                          const double *u);

/** The filtered outputs; NULL before the first update. */
UNI_API const double *uni_observer_outputs(const uni_observer *observer);

/** The outputs at the next `steps` steps of the model, as outputs x steps; the estimate stays as
 * it is. `u` is inputs x steps, at the same instants as `y`; one constant column if `ldu` is 0;
 * or NULL to keep the last input. */
UNI_API uni_status uni_observer_forecast(uni_observer *observer, size_t steps, const double *u,
                                         size_t ldu, double *y);

UNI_END_DECLARATIONS

#endif
