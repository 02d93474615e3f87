/** @file
 * Predictive, internal-model and adaptive control with any model: measurement in, input out.
 *
 * At each step a controller plans the next `horizon` inputs, each held for one step of the model,
 * and hands out the first. The plan minimises the sum over the horizon of
 *
 *     output weight (y - reference)^2 + input weight (u - target)^2 + move weight (u - last u)^2
 *
 * and a terminal cost, within hard limits on the inputs and soft limits on outputs and states.
 * Only the aim has no default: set-points, zones, or prices on inputs. Everything may be changed
 * between any two steps. After uni_controller_create(), no call allocates, locks or calls BLAS, and
 * the work of a step is bounded and linear in the horizon.
 *
 * An index may be UNI_ALL. A channel's "scale" is half its trained range, or 1 if it has none.
 */
#ifndef UNI_CONTROL_H
#define UNI_CONTROL_H

#include <uni/adapt.h>

UNI_BEGIN_DECLARATIONS

typedef enum uni_control {
    UNI_CONTROL_PREDICTIVE = 0,     /**< Plans from the observer's estimate of the state. */
    UNI_CONTROL_INTERNAL_MODEL = 1, /**< Inverts a model that runs beside a stable plant. */
    UNI_CONTROL_ADAPTIVE = 2 /**< Predictive, with an adapted model while that predicts better. */
} uni_control;

/** What went wrong in a step, as bits. */
typedef enum uni_alert {
    UNI_ALERT_MEASUREMENT = 1,      /**< Not finite, or absurd: the prediction stood in for it. */
    UNI_ALERT_SETPOINT_OUTSIDE = 2, /**< A set-point lies outside the trained region. */
    UNI_ALERT_UNREACHABLE = 4,      /**< The limits do not allow the set-point to be held. */
    UNI_ALERT_STATE_OUTSIDE = 8,    /**< The plant is outside the trained region. */
    UNI_ALERT_LIMIT = 16,           /**< The best plan breaks a soft limit. */
    UNI_ALERT_UNCONVERGED = 32,     /**< It did not converge; the best plan so far was used. */
    UNI_ALERT_FAILED = 64,          /**< There is no new plan; the previous one was followed. */
    UNI_ALERT_STALLED = 128 /**< The loop stays short of a set-point, and a search found no way. */
} uni_alert;

typedef struct uni_controller uni_controller;

/** `horizon` is at most 10,000 steps; 0 chooses it from the model's step response, and then a loop
 * that stalls may look four times as far ahead for a while. It plans with
 * uni_model_representative(), whose state is meant below. The model must outlive the controller.
 */
UNI_API uni_status uni_controller_create(uni_controller **controller, const uni_model *model,
                                         uni_control structure, size_t horizon);
UNI_API void uni_controller_free(uni_controller *controller);

UNI_API size_t uni_controller_horizon(const uni_controller *controller);

/* What to follow */

/** One value for each output; NaN leaves that output free. A set-point beyond the output's limits
 * is followed as far as the limit. Internal model control refuses one at which the model is
 * unstable, with UNI_ERR_UNSUPPORTED. */
UNI_API uni_status uni_controller_set_setpoint(uni_controller *controller, const double *y);

/** A path of set-points, outputs x `count`: column k is wanted k + 1 steps after the next
 * measurement, and the last from then on. Only `horizon` columns are kept, so pass a longer path
 * anew before each step. */
UNI_API uni_status uni_controller_set_reference(uni_controller *controller, size_t count,
                                                const double *y, size_t ldy);

/** A range for an output to stay in, in place of a set-point. Only the distance from it is
 * weighted. Either end may be infinite, and with both there is no zone. Beside a price, a zone
 * whose output has been given no weight is kept as firmly as a limit. */
UNI_API uni_status uni_controller_set_zone(uni_controller *controller, size_t output, double low,
                                           double high);

/** Makes an input a measured disturbance, which the controller does not choose. `values` are its
 * present value and any forecast, one for each step, the last held. A `count` of 0 gives the
 * input back to the controller. */
UNI_API uni_status uni_controller_set_disturbance(uni_controller *controller, size_t input,
                                                  size_t count, const double *values);

/* The cost */

/** Default: 1 / scale^2. An output without a set-point is only brought to rest, lightly, and a
 * weight of 0 stops that too. */
UNI_API uni_status uni_controller_set_output_weight(uni_controller *controller, size_t output,
                                                    double weight);

/** Default weight: 0. A `target` of NaN stands for the input that holds the set-point, so that the
 * weight leaves no offset. */
UNI_API uni_status uni_controller_set_input_weight(uni_controller *controller, size_t input,
                                                   double weight, double target);

/** Default: 0.1 / scale^2, and less for an input that has little effect on the outputs. */
UNI_API uni_status uni_controller_set_move_weight(uni_controller *controller, size_t input,
                                                  double weight);

/** Adds `price` u to the cost of each step. With zones or limits and no set-point, the plan is the
 * cheapest that keeps them. Default: 0. */
UNI_API uni_status uni_controller_set_input_price(uni_controller *controller, size_t input,
                                                  double price);

/** The terminal cost, as a multiple of all the cost that would follow the horizon, by the Riccati
 * equation at the set-point. Default: 1. */
UNI_API uni_status uni_controller_set_terminal_cost(uni_controller *controller, double multiple);

/** A further weight on an output's error at the end of the horizon. Default: 0. */
UNI_API uni_status uni_controller_set_terminal_weight(uni_controller *controller, size_t output,
                                                      double weight);

/* Limits. Either end may be infinite. */

/** Hard. Default: the trained range. */
UNI_API uni_status uni_controller_set_input_limits(uni_controller *controller, size_t input,
                                                   double low, double high);

/** Hard, per unit of time, with `low` <= 0 <= `high`. Default: none. */
UNI_API uni_status uni_controller_set_rate_limits(uni_controller *controller, size_t input,
                                                  double low, double high);

/** Soft: an excess costs 100,000 times as much as a tracking error of that size. Default: the
 * trained range, at 100 times. */
UNI_API uni_status uni_controller_set_output_limits(uni_controller *controller, size_t output,
                                                    double low, double high);

/** Soft, on an entry of the model's state x. Default: none. */
UNI_API uni_status uni_controller_set_state_limits(uni_controller *controller, size_t state,
                                                   double low, double high);

/* Feedback */

/** The time constant with which the difference between plant and model is taken up, which makes
 * tracking offset-free. It is the robustness filter of internal model control: longer is calmer
 * under noise and model error. INFINITY turns it off. Default: 4 to 10 steps, by the
 * model's step response, and more with dead time. */
UNI_API uni_status uni_controller_set_filter(uni_controller *controller, double time_constant);

/** The standard deviation of the noise on an output; see uni_observer_set_noise(). */
UNI_API uni_status uni_controller_set_noise(uni_controller *controller, size_t output,
                                            double deviation);

/** With `measured` 0, an output has no sensor: its entry of `y` is not read, and the observer
 * infers it. It can still have a set-point, a zone and limits. At first, whatever is not measured
 * is taken to be as at rest. */
UNI_API uni_status uni_controller_set_measured(uni_controller *controller, size_t output,
                                               int measured);

/** The estimate of the model's state x that the latest step planned from; NULL if there is none. */
UNI_API const double *uni_controller_state(const uni_controller *controller);

/** Sets the state at the next measurement, which is taken as exact, and forgets the disturbances
 * that were estimated. `states` must be the model's count. */
UNI_API uni_status uni_controller_set_state(uni_controller *controller, size_t states,
                                            const double *x);

/** What updates the model of an adaptive controller, for its settings and its model; else NULL. */
UNI_API uni_adapter *uni_controller_adapter(uni_controller *controller);

/* The loop */

/** The most iterations in a step. Default: 50. 1 is the real-time mode, in which each step improves
 * the previous plan once, and none takes more than about twice the usual work. */
UNI_API uni_status uni_controller_set_max_iterations(uni_controller *controller, size_t iterations);

/** A plan has converged when no input would change by this share of its scale. Default: 1e-6. */
UNI_API uni_status uni_controller_set_tolerance(uni_controller *controller, double tolerance);

/** Forgets the state and the plan, and takes over from the input `u`. If that is NULL, as it is at
 * first, each input is taken to rest at the value nearest to zero within its limits. */
UNI_API uni_status uni_controller_reset(uni_controller *controller, const double *u);

/** Takes the outputs `y` measured at `t`, one step of the model after the last call, and writes
 * the inputs to hold from now on. `t` may be read from a clock, and be a quarter of a step off.
 * `alerts`, unless NULL, receives bits of uni_alert.
 *
 * Whatever the status, `u` is finite and within the hard limits. The status is UNI_OK unless
 * UNI_ALERT_FAILED is set, and the next step starts afresh after that. */
UNI_API uni_status uni_controller_step(uni_controller *controller, double t, const double *y,
                                       double *u, unsigned *alerts);

/** One alert of the latest step in words, naming the channel and the remedy; "" if it was not
 * raised. Valid until the next call. */
UNI_API const char *uni_controller_explain(uni_controller *controller, uni_alert alert);

/** The latest plan: inputs x horizon, and the outputs x horizon expected after each of them.
 * Either may be NULL. */
UNI_API uni_status uni_controller_latest_plan(const uni_controller *controller, double *u,
                                              double *y);

/** The iterations that the latest step took. */
UNI_API size_t uni_controller_iterations(const uni_controller *controller);

/* A baseline: one PID loop for each output, as far as the inputs go */

typedef struct uni_pid uni_pid;

/** Tunes it from the controller's model, linearised at the present set-points or the middles of the
 * zones. It takes the controller's limits on inputs, its disturbances and its latest input, and
 * does not need the controller afterwards. A response that is like neither a lag with dead time nor
 * a mode of second order gives UNI_ERR_UNSUPPORTED. */
UNI_API uni_status uni_pid_create(uni_pid **pid, const uni_controller *controller);
UNI_API void uni_pid_free(uni_pid *pid);

/** The output that an input controls, or UNI_ALL for none. Its law is gain (e + the integral of e /
 * integral time - derivative time y'). Each pointer may be NULL. */
UNI_API size_t uni_pid_tuning(const uni_pid *pid, size_t input, double *gain, double *integral_time,
                              double *derivative_time);

/** One step of the model after the last call. A `setpoint` that is NULL or NaN keeps the last, and
 * a `y` that is not finite keeps the input. The entries of disturbances in `u` are left alone. */
UNI_API uni_status uni_pid_step(uni_pid *pid, const double *setpoint, const double *y, double *u);

UNI_END_DECLARATIONS

#endif
