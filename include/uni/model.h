/** @file
 * A model: a scheme around an approximator, with its scaling and trained region.
 */
#ifndef UNI_MODEL_H
#define UNI_MODEL_H

#include <uni/data.h>
#include <uni/options.h>

UNI_BEGIN_DECLARATIONS

typedef struct uni_model uni_model;

/** A model with nothing learnt: the system's own f inside the explicit integrator that `options`
 * names (default RK4), taking `substeps` of it per step: if 0, enough for an
 * error near 1e-4 of each range. The system may be freed afterwards, but not its `user`. */
UNI_API uni_status uni_model_from_system(uni_model **model, const uni_system *system, double dt,
                                         size_t substeps, const uni_options *options);

/** A model from uni_model_from_system() with `count` other outputs: states, or `output` lines of
 * its equations. Its states become latent, and keep their order and their units. */
UNI_API uni_status uni_model_with_outputs(uni_model **model, const uni_model *source, size_t count,
                                          const char *const *names);

/** The fewest substeps, a power of two, with which the Runge-Kutta method of `options` (default
 * RK4) takes a step of `dt` to about `tolerance` of each range. Stiff equations give
 * UNI_ERR_NUMERIC. */
UNI_API uni_status uni_system_substeps(const uni_system *system, double dt, double tolerance,
                                       const uni_options *options, size_t *substeps);

/** The equations that a model keeps, as a system over the model's ranges. Their constants can then
 * be read, and changed for a new model. */
UNI_API uni_status uni_system_from_model(uni_system **system, const uni_model *model);

/** The learnt f of `source` at another step and, if `options` names one, in another explicit
 * integrator. Mean-derivative and NARMAX models have no f, and are refused. */
UNI_API uni_status uni_model_with_integrator(uni_model **model, const uni_model *source, double dt,
                                             const uni_options *options);

/** A copy that shares nothing with `source` but its callbacks. */
UNI_API uni_status uni_model_copy(uni_model **model, const uni_model *source);

UNI_API void uni_model_free(uni_model *model);

/** After loading, binds the known part that was saved under `name`. */
UNI_API uni_status uni_model_bind_known_part(uni_model *model, const char *name, uni_driven_rhs rhs,
                                             void *user);

/** After loading a model that was made from a system of C functions, binds them again. The system
 * may then be freed. */
UNI_API uni_status uni_model_bind_system(uni_model *model, const uni_system *system);

UNI_API size_t uni_model_output_count(const uni_model *model);
UNI_API size_t uni_model_input_count(const uni_model *model);

/** The length of the state x. It exceeds the outputs where the scheme keeps a history, lags or
 * latent states, and in an ensemble. */
UNI_API size_t uni_model_state_count(const uni_model *model);

/** The number of latent states of the first member; 0 if its outputs are its state. */
UNI_API size_t uni_model_order(const uni_model *model);

/** The members of an ensemble, and the learnt parameters of them all. */
UNI_API size_t uni_model_member_count(const uni_model *model);
UNI_API size_t uni_model_parameter_count(const uni_model *model);

/** Those `count` parameters, as the model file orders them: member by member, the dynamics' and
 * then the output map's. A backward model has its own. */
UNI_API uni_status uni_model_get_parameters(const uni_model *model, size_t count,
                                            double *parameters);

/** Replaces them with finite values. No other thread may be using the model. Its figures, intervals
 * and latent gains stay those of training. */
UNI_API uni_status uni_model_set_parameters(uni_model *model, size_t count,
                                            const double *parameters);

/** Of the first member. The family is UNI_FAMILY_AUTO where nothing is learnt. */
UNI_API uni_method uni_model_method(const uni_model *model);
UNI_API uni_family uni_model_family(const uni_model *model);
UNI_API uni_hold uni_model_hold(const uni_model *model);

/** How a method steps, and so which calls take it. */
typedef enum uni_method_class {
    UNI_CLASS_NONE = 0,                /**< UNI_METHOD_AUTO, or no method. */
    UNI_CLASS_MEAN_DERIVATIVE = 1,     /**< The step is learnt, and there is no f. */
    UNI_CLASS_DIFFERENCE_EQUATION = 2, /**< The same from lagged values, at one fixed step. */
    UNI_CLASS_RUNGE_KUTTA = 3,         /**< Explicit, around an f. */
    UNI_CLASS_ADAMS = 4,               /**< Explicit, around an f and its past values. */
    UNI_CLASS_IMPLICIT_ADAMS = 5,      /**< For a uni_integrator only. */
    UNI_CLASS_ADAPTIVE = 6             /**< For learning to a tolerance only. */
} uni_method_class;

UNI_API uni_method_class uni_method_class_of(uni_method method);

/** The rows that dead time and lags span. After a shorter warm-up, a run begins with guesses at
 * what came before the log. */
UNI_API size_t uni_model_least_warmup(const uni_model *model);

/** The usual step of a time column that the model's log had but that was not used, or 0; see
 * uni_data_set_unused_step(). */
UNI_API double uni_model_unused_step(const uni_model *model);

/** The step at which the model was trained. */
UNI_API double uni_model_dt(const uni_model *model);

/** NULL past the last index. */
UNI_API const char *uni_model_output_name(const uni_model *model, size_t index);
UNI_API const char *uni_model_input_name(const uni_model *model, size_t index);

/** What time counts, and the name of its column: NULL if the data had none. */
UNI_API uni_clock uni_model_clock(const uni_model *model);
UNI_API const char *uni_model_time_name(const uni_model *model);

/** The trained range of an output or an input; infinite if it has none. */
UNI_API uni_status uni_model_output_range(const uni_model *model, size_t index, double *low,
                                          double *high);
UNI_API uni_status uni_model_input_range(const uni_model *model, size_t index, double *low,
                                         double *high);

/** UNI_OK if the model can advance by `dt`, backward if negative; otherwise the message says why
 * not and what to do. */
UNI_API uni_status uni_model_check_step(const uni_model *model, double dt);

/** 1 if the step may change within a run, as with Runge-Kutta or over a range of steps; else 0. */
UNI_API int uni_model_takes_uneven_steps(const uni_model *model);

/** The separate backward model of a mean derivative, or NULL. */
UNI_API const uni_model *uni_model_backward(const uni_model *model);

/** The single model that stands for an ensemble in control and export, where uni_fit() has saved
 * one; otherwise the model itself. */
UNI_API const uni_model *uni_model_representative(const uni_model *model);

/** One turn of an output that is a wrapped angle, such as 360; otherwise 0. The model works on the
 * unwrapped angle, and uni_predictor_run() takes and gives the wrapped one. */
UNI_API double uni_model_output_turn(const uni_model *model, size_t index);

/** Figures of training. Errors are mean squares in the units of uni_options_set_target_mse(). */
typedef enum uni_figure {
    UNI_FIGURE_TRAINING_MSE = 0,
    UNI_FIGURE_VALIDATION_MSE = 1,
    UNI_FIGURE_TEST_MSE = 2,
    UNI_FIGURE_ITERATIONS = 3, /**< Normal matrices built over all training patterns. */
    UNI_FIGURE_PATTERNS = 4,
    UNI_FIGURE_SECONDS = 5, /**< After pattern generation. Not kept in the model file. */

    /** From uni_learn(), over new states from all of the region: the median and the largest error
     * of one step, and the median of the true change in one. Each is that of the state in which it
     * is the largest share of the range. */
    UNI_FIGURE_TYPICAL_ERROR = 6,
    UNI_FIGURE_WORST_ERROR = 7,
    UNI_FIGURE_TYPICAL_CHANGE = 8,

    /** From uni_fit(): the root mean square error to expect on a new log like the old, over all
     * outputs and in their units, of free runs or of the forecasts that were asked for. */
    UNI_FIGURE_EXPECTED_RMSE = 9
} uni_figure;

/** NaN where the figure is not known. */
UNI_API double uni_model_figure(const uni_model *model, uni_figure figure);

/** 0 if uni_learn() found that a step can err by a tenth of a state's range, or that it typically
 * errs by half of the true change; otherwise 1. */
UNI_API int uni_model_is_usable(const uni_model *model);

/** Why training ended. */
UNI_API uni_stop uni_model_stop_reason(const uni_model *model);

/** The training and validation error of each iteration, as a 2 x `*iterations` matrix. */
UNI_API const double *uni_model_learning_curve(const uni_model *model, size_t *iterations);

/** What training wants the user to know, a line each; "" if nothing. */
UNI_API const char *uni_model_notices(const uni_model *model);

/** The structure in words, with the rules or equations where the family has them. Free `*text`
 * with uni_text_free(). */
UNI_API uni_status uni_model_describe(char **text, const uni_model *model);

UNI_API void uni_text_free(char *text);

UNI_END_DECLARATIONS

#endif
