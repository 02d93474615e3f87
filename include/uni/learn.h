/** @file
 * Making a model from equations or from data.
 */
#ifndef UNI_LEARN_H
#define UNI_LEARN_H

#include <uni/model.h>

UNI_BEGIN_DECLARATIONS

/** Learns a known system over its box, at the step `dt`. By default: a mean-derivative perceptron,
 * forward and backward, that grows until it is accurate. Where the approximator is left open, a
 * sparse polynomial competes with it, in RK45 if the method is open too. On more than five states
 * and inputs, so do a perceptron for f and, last, equations that were given as text. A method with
 * an instantaneous derivative is fitted to f itself, unless the options ask for the indirect
 * approach. A missed target is no failure: see uni_model_stop_reason(). Free `*model` with
 * uni_model_free(). Needs GSL. */
UNI_API uni_status uni_learn(uni_model **model, const uni_system *system, double dt,
                             const uni_options *options);

/** Trains the one structure that `options` describes on patterns, or on runs in which every state
 * is measured. The defaults are those of uni_learn(), but an instantaneous derivative is trained
 * indirectly. Samples of f give an RK4 model, at a step that suits the dynamics. Both calls refuse
 * an option that cannot apply. */
UNI_API uni_status uni_train(uni_model **model, const uni_data *data, const uni_options *options);

UNI_END_DECLARATIONS

#endif
