/* Wider dynamics for a trainer, which start where its present ones are. */
#ifndef UNI_TRAIN_WIDEN_H
#define UNI_TRAIN_WIDEN_H

#include "train/trainer.h"

/* Gives `wide`, just started, the trainer's features and the best of many candidates for the rest.
 * Where features depend on each other, it is left as it is. */
uni_status uni_trainer_widen(uni_trainer *trainer, uni_approximator *wide);

/* Features are far cheaper to choose than to train. This adds up to some hundreds, as long as the
 * cost falls faster than the width grows and is above `enough`. `*wide` stays NULL if none pay. */
uni_status uni_trainer_extend(uni_trainer *trainer, double enough, uni_approximator **wide);

/* The work that this takes; 0 if these dynamics cannot be extended. */
double uni_extension_work(const uni_approximator *dynamics);

#endif
