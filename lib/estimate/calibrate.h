/* A model's noise levels and prediction intervals, from its forecast errors on held-out data. */
#ifndef UNI_ESTIMATE_CALIBRATE_H
#define UNI_ESTIMATE_CALIBRATE_H

#include "estimate/segment.h"
#include "model/model.h"

enum {
    UNI_MOST_FILTERED_LAGS = 24 /* with more, and no latent states, measurements count as exact */
};

/* Sets any missing latent_moments from all the data, and model->uncertainty from the segments, on
 * which the model was not trained:
 * - the noise levels that give its filters the least error `ahead` steps ahead (1 if 0);
 * - the quantiles of its errors against the horizon.
 * It costs about a dozen filter passes, in which the team, unless NULL, is polled. A model that is
 * then retrained on all data may keep the result: see uni_model_copy_uncertainty(). */
uni_status uni_calibrate(uni_model *model, const uni_data *data, const uni_data_segment *segments,
                         size_t count, size_t ahead, uni_team *team);

#endif
