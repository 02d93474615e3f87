/** @file
 * What a model is: steady states, gains, poles and responses.
 *
 * An analysis finds an operating point, and linearises there. In deviations from that point,
 *
 *     x' = A x + B u,    y = C x + D u,
 *
 * where each input may act after a dead time. x' is the derivative for equations, and for a model
 * whose f holds at any step; for any other model it is the next sample. Poles, zeros, times and
 * frequencies are always in continuous time, in the model's unit. The members of an ensemble are
 * merged into one linear model of low order, and their spread gives a band.
 */
#ifndef UNI_ANALYSE_H
#define UNI_ANALYSE_H

#include <uni/model.h>

UNI_BEGIN_DECLARATIONS

typedef struct uni_analysis uni_analysis;

/** Analyses a model where the `count` inputs or outputs called `names` have these `values`; "t" is
 * the time. Whatever is not named starts in the middle of its range. Inputs that are not named move
 * to hold the named outputs, or to balance an integrator. If they cannot, named outputs only tell
 * which steady state is meant. The model may be freed afterwards. At most 2,048 states are taken,
 * dead time apart. */
UNI_API uni_status uni_analyse(uni_analysis **analysis, const uni_model *model, size_t count,
                               const char *const *names, const double *values);

/** The same for a system, which needs no ranges. Its outputs are its states, and then its `output`
 * lines. A state that has a start begins there. If an input acts after two different delays, the
 * system is sampled at a 32nd of its longest delay. */
UNI_API uni_status uni_analyse_system(uni_analysis **analysis, const uni_system *system,
                                      size_t count, const char *const *names, const double *values);

UNI_API void uni_analysis_free(uni_analysis *analysis);

UNI_API size_t uni_analysis_output_count(const uni_analysis *analysis);
UNI_API size_t uni_analysis_input_count(const uni_analysis *analysis);

/** The name of an output or an input, or NULL past the last. Its value at the operating point and
 * its range, which is infinite if it has none, are written unless their pointers are NULL. */
UNI_API const char *uni_analysis_output(const uni_analysis *analysis, size_t index, double *value,
                                        double *low, double *high);
UNI_API const char *uni_analysis_input(const uni_analysis *analysis, size_t index, double *value,
                                       double *low, double *high);

/** 1 if the operating point is a steady state. 0 if none was found, as when an integrator drifts
 * under the named inputs: the point is then the one asked for. */
UNI_API int uni_analysis_is_steady(const uni_analysis *analysis);

typedef enum uni_stability {
    UNI_STABILITY_STABLE = 0,
    UNI_STABILITY_INTEGRATING = 1, /**< A pole at 0, as a conserved sum has too; none grows. */
    UNI_STABILITY_UNDAMPED = 2,    /**< An oscillation neither grows nor decays; none grows. */
    UNI_STABILITY_UNSTABLE = 3
} uni_stability;

/** A learnt pole that grows too slowly for training to tell counts as one at 0. */
UNI_API uni_stability uni_analysis_stability(const uni_analysis *analysis);

/** What the user should know before trusting the figures, a line each; "" if nothing. */
UNI_API const char *uni_analysis_notices(const uni_analysis *analysis);

/** The model's own figure, or the least or greatest of it and its members'. */
typedef enum uni_band {
    UNI_BAND_MODEL = 0,
    UNI_BAND_LOWER = 1,
    UNI_BAND_UPPER = 2
} uni_band;

/** 1 for an ensemble. Otherwise 0, and all three bands are the same. */
UNI_API int uni_analysis_has_band(const uni_analysis *analysis);

/** The static gain, infinite where the output integrates the input. An unstable plant has one too,
 * but settles by it only under feedback. NaN past the last channel. */
UNI_API double uni_analysis_gain(const uni_analysis *analysis, uni_band band, size_t output,
                                 size_t input);

/** The time for which an input has no effect at all. */
UNI_API double uni_analysis_dead_time(const uni_analysis *analysis, size_t input);

/** The poles, as a 2 x `*count` matrix of real and imaginary parts, by falling real part. A pole z
 * of a sampled model is given as log(z) / dt, and z = 0, a mere delay, is left out. */
UNI_API const double *uni_analysis_poles(const uni_analysis *analysis, size_t *count);

/** Of pole `index`, s: the time constant -1 / Re s, which is negative if the mode grows; the
 * natural frequency |s|; and the damping ratio -Re s / |s|. Each pointer may be NULL. */
UNI_API uni_status uni_analysis_mode(const uni_analysis *analysis, size_t index,
                                     double *time_constant, double *frequency, double *damping);

/** The zeros from the listed inputs to the listed outputs: those of the transfer function for one
 * of each, and otherwise the transmission zeros. They are written like the poles into `zeros`, of
 * 2 x `capacity`; uni_analysis_state_count() is always enough. */
UNI_API uni_status uni_analysis_zeros(const uni_analysis *analysis, size_t output_count,
                                      const size_t *outputs, size_t input_count,
                                      const size_t *inputs, size_t capacity, double *zeros,
                                      size_t *count);

/** Figures of the model K exp(-L s) / (T s + 1). */
typedef enum uni_first_order_figure {
    UNI_FIRST_ORDER_GAIN = 0,          /**< K: the static gain, unless a notice doubts that. */
    UNI_FIRST_ORDER_TIME_CONSTANT = 1, /**< T: infinite for an integrator, negative if unstable. */
    UNI_FIRST_ORDER_DEAD_TIME = 2,     /**< L: the true dead time, and what other lags add. */
    UNI_FIRST_ORDER_SLOPE = 3,         /**< K / T, which is finite for an integrator too. */
    UNI_FIRST_ORDER_MISFIT = 4,        /**< The largest error, over the peak of the response. */
    UNI_FIRST_ORDER_FIGURES = 5
} uni_first_order_figure;

/** The first-order model with dead time whose step response is nearest in least squares. Writes the
 * first `count` of its figures. All but the gain are NaN where there is none: for a gain of 0, or
 * an integrator in series with another or with an unstable pole. */
UNI_API uni_status uni_analysis_first_order(const uni_analysis *analysis, size_t output,
                                            size_t input, size_t count, double *figures);

/** The response at time `t` to a unit step of the model that has these figures, all of them. */
UNI_API double uni_first_order_step(const double *figures, double t);

typedef enum uni_matrix {
    UNI_MATRIX_A = 0,
    UNI_MATRIX_B = 1,
    UNI_MATRIX_C = 2,
    UNI_MATRIX_D = 3,

    /** 1 x inputs: the dead times that those leave out. A sampled model holds its dead times as
     * states instead, unless that would make more than 2,048. */
    UNI_MATRIX_INPUT_DELAY = 4
} uni_matrix;

UNI_API const double *uni_analysis_matrix(const uni_analysis *analysis, uni_matrix matrix);

/** The rows of A, and its sampling time, which is 0 if x' is a derivative. */
UNI_API size_t uni_analysis_state_count(const uni_analysis *analysis);
UNI_API double uni_analysis_dt(const uni_analysis *analysis);

/** Evenly spaced times from 0 that show the step responses, and frequencies, in radians per unit of
 * time and evenly spaced in their logarithm, that show the poles and dead times. */
UNI_API const double *uni_analysis_times(const uni_analysis *analysis, size_t *count);
UNI_API const double *uni_analysis_frequencies(const uni_analysis *analysis, size_t *count);

/** The linear response to a unit step of each input at time 0, at the `count` rising times `t`.
 * `response` is outputs x inputs x count. A sampled model holds each sample until the next. */
UNI_API uni_status uni_analysis_step_response(const uni_analysis *analysis, uni_band band,
                                              size_t count, const double *t, double *response);

/** The gain, as a ratio, and the phase, in radians and without jumps of a full turn, at `count`
 * rising `frequencies`. Each is outputs x inputs x count. */
UNI_API uni_status uni_analysis_frequency_response(const uni_analysis *analysis, uni_band band,
                                                   size_t count, const double *frequencies,
                                                   double *gain, double *phase);

/** The outputs of the model itself, not linearised, after one input moves from the operating point
 * to `value` at time 0. `y` is outputs x count, and NaN from where the model diverges. */
UNI_API uni_status uni_analysis_simulate_step(const uni_analysis *analysis, size_t input,
                                              double value, size_t count, const double *t,
                                              double *y);

/** The steady outputs at `count` rising `values` of one input, followed outward from the operating
 * point. `y` is outputs x count, and NaN where there is no steady state. `unstable` has a flag for
 * each value, or is NULL. */
UNI_API uni_status uni_analysis_static_curve(const uni_analysis *analysis, uni_band band,
                                             size_t input, size_t count, const double *values,
                                             double *y, unsigned char *unstable);

UNI_END_DECLARATIONS

#endif
