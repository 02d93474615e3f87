/** @file
 * Updating a model online, by recursive Gauss-Newton with forgetting.
 *
 * An adapter owns a copy of a model and corrects it with each measurement. It finds the noise
 * level itself, speeds up when the plant changes, and neither winds up nor drifts while the signals
 * are quiet. After uni_adapter_create(), no call allocates, locks or calls BLAS.
 */
#ifndef UNI_ADAPT_H
#define UNI_ADAPT_H

#include <uni/model.h>

UNI_BEGIN_DECLARATIONS

typedef struct uni_adapter uni_adapter;

/** Copies the model. The weights that adapt are those of its linear read-outs, at most 4,096; an
 * update costs their number squared. Known equations gain a linear remainder that starts at
 * zero. */
UNI_API uni_status uni_adapter_create(uni_adapter **adapter, const uni_model *model);
UNI_API void uni_adapter_free(uni_adapter *adapter);

/** The factor in [0.9, 1] by which the weight of old samples falls at each step. Default: 0.99. */
UNI_API uni_status uni_adapter_set_forgetting(uni_adapter *adapter, double factor);

/** Starts a new run: the next measurement does not follow the last. What was learnt is kept. */
UNI_API void uni_adapter_restart(uni_adapter *adapter);

/** Takes the outputs `y` measured at `t`, one step of the model after the last call, and the input
 * that was held in between (NULL for a model without inputs). NaN marks a missing output. `error`,
 * unless NULL, receives y less its prediction from before the update, or NaN where there is none.
 * A failure starts a new run. */
UNI_API uni_status uni_adapter_update(uni_adapter *adapter, double t, const double *y,
                                      const double *applied, double *error);

/** The model as it stands, to simulate, copy or save. Its address never changes, and steppers made
 * from it follow the updates; do not use it on another thread during one. */
UNI_API const uni_model *uni_adapter_model(const uni_adapter *adapter);

UNI_END_DECLARATIONS

#endif
