/** @file
 * Identifying a plant from its logs.
 */
#ifndef UNI_FIT_H
#define UNI_FIT_H

#include <uni/model.h>

UNI_BEGIN_DECLARATIONS

/** Finds a model of recorded runs, which may be noisy, have gaps and show only some states.
 *
 * Spikes, sentinels, and frozen or held readings are set aside; see uni_model_fault().
 * Whatever `options` leaves open is searched for: the method, the approximator and its size, the
 * order or lags, dead time, feed-through, season, transform, penalty and ensemble. Candidates are
 * judged on rows held out in time, by their free runs or, with uni_options_set_ahead(), by their
 * forecasts. A linear model is always among them, unless another family is asked for.
 * uni_model_notices() says what was chosen and what was left out, and <uni/report.h> gives the same
 * as values.
 *
 * The effort grows with the data and is counted in work, so a seed gives one model on any number
 * of threads; uni_options_set_effort() or uni_options_set_time_limit() buys more or less.
 * Cancelling, or the time limit, ends it within about a second with the best model so far. */
UNI_API uni_status uni_fit(uni_model **model, const uni_data *data, const uni_options *options);

UNI_END_DECLARATIONS

#endif
