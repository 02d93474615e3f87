/** @file
 * An extended Kalman filter for any model: measurements in, the state and a forecast out.
 *
 * Each member of an ensemble is filtered by itself. After uni_observer_create() no call allocates,
 * and a call that fails leaves the estimate as it was. In `y`, NaN marks a missing value; in `u`,
 * it repeats the last known one. `u` may be NULL for a model without inputs.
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
 * found; other models take their measurements as nearly exact. */
UNI_API uni_status uni_observer_set_noise(uni_observer *observer, size_t output, double deviation);

/** Also estimates one constant disturbance for each output, so that a model that differs from the
 * plant still settles on its measurements. `rate` is in [0, 1]: about the share of a lasting error
 * that is taken up in each step. Default: 0, no disturbances. */
UNI_API uni_status uni_observer_set_offset_rate(uni_observer *observer, double rate);

/** Forgets everything: the next measurement starts the filter. */
UNI_API void uni_observer_reset(uni_observer *observer);

/** Takes one row of a log: moves the estimate from the previous stamp to `t`, under the previous
 * row's input and the model's hold, and corrects it with `y`. */
UNI_API uni_status uni_observer_update(uni_observer *observer, double t, const double *y,
                                       const double *u);

/** The same in a control loop, where the input at `t` is not chosen yet: `applied` is the input
 * that was held since the previous call. */
UNI_API uni_status uni_observer_update_held(uni_observer *observer, double t, const double *y,
                                            const double *applied);

/** The estimate of x, with uni_model_states() entries; NULL before the first update. */
UNI_API const double *uni_observer_state(const uni_observer *observer);

/** The filtered outputs, offsets included; NULL before the first update. */
UNI_API const double *uni_observer_outputs(const uni_observer *observer);

/** The disturbances, as what to add to each step and to each output:
 * x' = F(x, u) + state offset, y = H(x, u) + output offset. Zeros at a rate of 0. The addresses
 * never change. */
UNI_API const double *uni_observer_state_offset(const uni_observer *observer);
UNI_API const double *uni_observer_output_offset(const uni_observer *observer);

/** The outputs at the next `steps` steps of the model, as outputs x steps; the estimate stays as
 * it is. `u` is inputs x steps, at the same instants as `y`; one constant column if `ldu` is 0;
 * or NULL to keep the last input. */
UNI_API uni_status uni_observer_forecast(uni_observer *observer, size_t steps, const double *u,
                                         size_t ldu, double *y);

UNI_END_DECLARATIONS

#endif
