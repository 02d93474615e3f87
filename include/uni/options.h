/** @file
 * The settings of learning. Every call that takes options accepts NULL for the defaults, and
 * chooses for itself whatever was not set.
 */
#ifndef UNI_OPTIONS_H
#define UNI_OPTIONS_H

#include <uni/system.h>

UNI_BEGIN_DECLARATIONS

/** The scheme around the approximator. */
typedef enum uni_method {
    UNI_METHOD_AUTO = 0,
    UNI_METHOD_MEAN = 1,   /**< Mean derivative (E-TUNI): one Euler step is exact. */
    UNI_METHOD_NARMAX = 2, /**< The next output from past outputs, inputs and errors. */
    UNI_METHOD_EULER = 3,
    UNI_METHOD_MIDPOINT = 4,
    UNI_METHOD_HEUN3 = 5,
    UNI_METHOD_KUTTA3 = 6,
    UNI_METHOD_RK4 = 7,
    UNI_METHOD_RK45 = 8,    /**< Dormand and Prince's embedded pair. */
    UNI_METHOD_TABLEAU = 9, /**< See uni_options_set_tableau(). */
    UNI_METHOD_AB1 = 10,    /**< Adams-Bashforth, by order. */
    UNI_METHOD_AB2 = 11,
    UNI_METHOD_AB3 = 12,
    UNI_METHOD_AB4 = 13,
    UNI_METHOD_ABM1 = 14, /**< Adams-Bashforth predictor, Adams-Moulton corrector. */
    UNI_METHOD_ABM2 = 15,
    UNI_METHOD_ABM3 = 16,
    UNI_METHOD_ABM4 = 17,
    UNI_METHOD_AM1 = 18, /**< Implicit Adams-Moulton: for integrating, not for training. */
    UNI_METHOD_AM2 = 19,
    UNI_METHOD_AM3 = 20,
    UNI_METHOD_AM4 = 21,
    UNI_METHOD_RODAS3 = 22, /**< Rosenbrock methods, for stiff equations. Not for uni_fit(). */
    UNI_METHOD_RODAS4 = 23,
    UNI_METHOD_RK23 = 24 /**< An embedded Runge-Kutta pair of orders 3 and 2. Not for uni_fit(). */
} uni_method;

typedef enum uni_approach {
    UNI_APPROACH_AUTO = 0,
    UNI_APPROACH_DIRECT = 1,  /**< Fit the approximator to its own target. */
    UNI_APPROACH_INDIRECT = 2 /**< Fit the next state, through the scheme. */
} uni_approach;

/** The family of the approximator. */
typedef enum uni_family {
    UNI_FAMILY_AUTO = 0,
    UNI_FAMILY_MLP = 1,
    UNI_FAMILY_RBF = 2,
    UNI_FAMILY_WAVELET = 3,
    UNI_FAMILY_FUZZY = 4,
    UNI_FAMILY_SVR = 5,
    UNI_FAMILY_POLYNOMIAL = 6,
    UNI_FAMILY_LINEAR = 7,
    UNI_FAMILY_CUSTOM = 8, /**< See <uni/custom.h>. */
    UNI_FAMILY_PARACONSISTENT = 9
} uni_family;

typedef enum uni_activation {
    UNI_ACTIVATION_TANH = 0,
    UNI_ACTIVATION_LOGISTIC = 1,
    UNI_ACTIVATION_RELU = 2
} uni_activation;

typedef enum uni_membership {
    UNI_MEMBERSHIP_GAUSSIAN = 0,
    UNI_MEMBERSHIP_TRIANGULAR = 1
} uni_membership;

typedef enum uni_optimiser {
    UNI_OPTIMISER_AUTO = 0,
    UNI_OPTIMISER_LEVENBERG_MARQUARDT = 1,
    UNI_OPTIMISER_ADAM = 2,
    UNI_OPTIMISER_LBFGS = 3,
    UNI_OPTIMISER_GENETIC = 4
} uni_optimiser;

/** What an input does between two samples. */
typedef enum uni_hold {
    UNI_HOLD_ZERO_ORDER = 0,
    UNI_HOLD_LINEAR = 1
} uni_hold;

/** How patterns are spread over the box. */
typedef enum uni_sampling {
    UNI_SAMPLING_SPACE_FILLING = 0,
    UNI_SAMPLING_UNIFORM = 1
} uni_sampling;

/** Why training ended. */
typedef enum uni_stop {
    UNI_STOP_NONE = 0,       /**< Nothing was trained. */
    UNI_STOP_TARGET = 1,     /**< The target error was met. */
    UNI_STOP_CONVERGED = 2,  /**< No step lowers the error any further. */
    UNI_STOP_VALIDATION = 3, /**< The validation error stopped falling. */
    UNI_STOP_BUDGET = 4,     /**< The iterations, the work or the time ran out. */
    UNI_STOP_CANCELLED = 5   /**< The progress callback asked. */
} uni_stop;

/** Told of the `stage` under way, the `fraction` of the whole call that is done, and the best
 * `error` so far (NaN if none). Runs on the calling thread. Non-zero cancels, keeping the best
 * model so far. */
typedef int (*uni_progress)(const char *stage, double fraction, double error, void *user);

/** Replaces `values` by their sums over all cooperating processes. Returns 0 on success. */
typedef int (*uni_reduction)(size_t count, double values[], void *user);

/** As a channel's index: every channel. */
#define UNI_ALL ((size_t)-1)

/** Names as the command spells them; NULL for a value that has none. */
UNI_API const char *uni_method_name(uni_method method);
UNI_API const char *uni_family_name(uni_family family);
UNI_API const char *uni_stop_name(uni_stop stop);

typedef struct uni_options uni_options;

UNI_API uni_status uni_options_create(uni_options **options);
UNI_API void uni_options_free(uni_options *options);

/** Sets an option by the name and the value that the command takes, such as "hidden" and "30,20".
 * Numbers have a decimal point in any locale, and a flag such as "forward-only" is "no" or "yes".
 * A list of lags or dead times has one value for all channels, or one for each.
 *
 * An option set in this way counts as given even at its default value, so it is refused wherever it
 * cannot apply. */
UNI_API uni_status uni_options_set(uni_options *options, const char *name, const char *value);

/** Each name that uni_options_set() takes; NULL past the last. Where two options overlap, the more
 * particular comes later. */
UNI_API const char *uni_option_name(size_t index);

/** Each word that an option takes; NULL past the last, and for an option that takes numbers. */
UNI_API const char *uni_option_word(const char *name, size_t index);

/* The scheme */

UNI_API uni_status uni_options_set_method(uni_options *options, uni_method method);
UNI_API uni_status uni_options_set_approach(uni_options *options, uni_approach approach);

/** Selects an explicit Runge-Kutta method of up to 16 stages. `a` is stages x stages and strictly
 * lower triangular; the nodes are its row sums. */
UNI_API uni_status uni_options_set_tableau(uni_options *options, size_t stages, const double *a,
                                           const double *b);

/** Default: zero order. */
UNI_API uni_status uni_options_set_hold(uni_options *options, uni_hold hold);

/** Makes the step an input of a mean-derivative model, which then takes any in this range. */
UNI_API uni_status uni_options_set_step_range(uni_options *options, double low, double high);

/** Gives the model this many latent states and an output map. 0: the outputs are the state. */
UNI_API uni_status uni_options_set_order(uni_options *options, size_t order);

/** NARMAX: how many past values of an output, and of its prediction error, are used. */
UNI_API uni_status uni_options_set_output_lags(uni_options *options, size_t output, size_t lags);
UNI_API uni_status uni_options_set_error_lags(uni_options *options, size_t output, size_t lags);

/** NARMAX: how many values of an input are used. */
UNI_API uni_status uni_options_set_input_lags(uni_options *options, size_t input, size_t lags);

/** Delays an input by whole steps: with dead time d, y(k+1) depends on u(k-d) and earlier. */
UNI_API uni_status uni_options_set_dead_time(uni_options *options, size_t input, size_t steps);

/** Whether y(k) may depend on u(k). */
UNI_API uni_status uni_options_set_feedthrough(uni_options *options, int feedthrough);

/** Adds a known part of f, so that only the remainder is learnt. The model file keeps its `name`;
 * see uni_model_bind_known_part(). */
UNI_API uni_status uni_options_set_known_part(uni_options *options, const char *name,
                                              uni_driven_rhs rhs, void *user);

/** Says that the known part is the whole derivative of this state. */
UNI_API uni_status uni_options_set_known_state(uni_options *options, size_t state);

/* The approximator */

UNI_API uni_status uni_options_set_family(uni_options *options, uni_family family);

/** The widths of up to 16 hidden layers. For other families, one number: the centres, wavelets,
 * rules or terms. */
UNI_API uni_status uni_options_set_hidden(uni_options *options, size_t layers,
                                          const size_t *widths);

/** Default: tanh. */
UNI_API uni_status uni_options_set_activation(uni_options *options, uni_activation activation);

/** Starts a NARMAX perceptron with `filters` convolutions of `length` lags. */
UNI_API uni_status uni_options_set_convolution(uni_options *options, size_t filters, size_t length);

/** Whether a linear map runs beside the approximator. */
UNI_API uni_status uni_options_set_bypass(uni_options *options, int bypass);

/** Fuzzy systems. Default: Gaussian. */
UNI_API uni_status uni_options_set_membership(uni_options *options, uni_membership membership);

/** Polynomials: the highest total degree. */
UNI_API uni_status uni_options_set_degree(uni_options *options, size_t degree);

/** Support vector regression, on scaled data: the cost C, the half-width of the tube, and gamma
 * in exp(-gamma |z - c|^2). Each 0 is chosen from the data. */
UNI_API uni_status uni_options_set_svr(uni_options *options, double cost, double epsilon,
                                       double gamma);

/* Patterns from a known system */

/** All patterns, before the 80/10/10 split into training, validation and test. */
UNI_API uni_status uni_options_set_patterns(uni_options *options, size_t count);

/** Default: space-filling. */
UNI_API uni_status uni_options_set_sampling(uni_options *options, uni_sampling sampling);

/** Whether to skip the backward network of a mean-derivative model. Default: no. */
UNI_API uni_status uni_options_set_forward_only(uni_options *options, int forward_only);

/* Training */

UNI_API uni_status uni_options_set_optimiser(uni_options *options, uni_optimiser optimiser);

/** Stops at this mean squared validation error, in the user's units: of the derivative in the
 * direct approach and for mean derivatives, otherwise of the next output. */
UNI_API uni_status uni_options_set_target_mse(uni_options *options, double mse);

UNI_API uni_status uni_options_set_max_iterations(uni_options *options, size_t iterations);

/** Trains on the error over this many free steps. */
UNI_API uni_status uni_options_set_horizon(uni_options *options, size_t steps);

/** Adds `penalty` times the squared weights to the mean squared scaled error. */
UNI_API uni_status uni_options_set_penalty(uni_options *options, double penalty);

/** uni_fit(): judge models by their forecasts this many steps ahead. 0, the default: free runs. */
UNI_API uni_status uni_options_set_ahead(uni_options *options, size_t steps);

/** uni_fit(): the number of members in the ensemble. */
UNI_API uni_status uni_options_set_members(uni_options *options, size_t members);

/** What may be known of an output of a log. */
typedef enum uni_output_kind {
    /** It wraps after one turn: 2 pi if its values span no more, and otherwise 360. */
    UNI_OUTPUT_ANGLE = 0,
    /** It is an integral, such as a position or a level: no rate depends on it. */
    UNI_OUTPUT_INTEGRAL = 1,
    /** It is never below zero. */
    UNI_OUTPUT_NON_NEGATIVE = 2
} uni_output_kind;

/** uni_fit(): declares what an output, or UNI_ALL, is. It may be of several kinds. */
UNI_API uni_status uni_options_set_output_kind(uni_options *options, size_t output,
                                               uni_output_kind kind);

/** uni_fit(): the outputs repeat after so many rows. Default: 0, for the day, week or year of dated
 * stamps, or else what a series shows. */
UNI_API uni_status uni_options_set_period(uni_options *options, double rows);

/** uni_fit(): whether the inputs came from feedback of the outputs. Default: as the log shows. */
UNI_API uni_status uni_options_set_closed_loop(uni_options *options, int closed);

/** uni_fit(): whether spikes, sentinels, and frozen or held readings are set aside, and wrapped
 * angles looked for. Default: 1. */
UNI_API uni_status uni_options_set_screening(uni_options *options, int screening);

/** uni_fit(): multiplies the work that the search may do. Default: 1, or no limit on work under a
 * time limit. */
UNI_API uni_status uni_options_set_effort(uni_options *options, double effort);

/** Limits the search by the clock instead of by work, so results may differ between runs. */
UNI_API uni_status uni_options_set_time_limit(uni_options *options, double seconds);

/** Default: 1. */
UNI_API uni_status uni_options_set_seed(uni_options *options, uint64_t seed);

/** Default: 1. The model is the same, bit for bit, on any number. */
UNI_API uni_status uni_options_set_threads(uni_options *options, size_t threads);

UNI_API uni_status uni_options_set_progress(uni_options *options, uni_progress progress,
                                            void *user);

/** Trains across `ranks` processes, of which this is number `rank`. Each holds its own share of
 * the patterns, and all end with the same model or the same failure. */
UNI_API uni_status uni_options_set_reduction(uni_options *options, size_t rank, size_t ranks,
                                             uni_reduction reduction, void *user);

UNI_END_DECLARATIONS

#endif
