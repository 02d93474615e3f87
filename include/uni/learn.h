/** @file
 * Making a model from equations or from data.
 */
#ifndef UNI_LEARN_H
#define UNI_LEARN_H

#include <uni/model.h>

UNI_BEGIN_DECLARATIONS

/** Learns a known system over its box, at the step `dt`. By default: a mean-derivative perceptron,
 * forward and backward, that grows until it is accurate. */
UNI_API uni_status uni_learn(uni_model **model, const uni_system *system, double dt,
                             const uni_options *options);

/** Trains the one structure that `options` describes on patterns, or on runs in which every state
 * is measured. The defaults are those of uni_learn(). */
UNI_API uni_status uni_train(uni_model **model, const uni_data *data, const uni_options *options);

UNI_END_DECLARATIONS

#endif
