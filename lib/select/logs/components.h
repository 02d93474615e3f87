#ifndef UNI_SELECT_LOGS_COMPONENTS_H
#define UNI_SELECT_LOGS_COMPONENTS_H

#include "select/logs/prepared_log.h"

/* Many outputs seldom move in as many ways. Where a few principal components hold all but their
 * noise, and the options allow latent states, this makes a log of those: the cost of the search
 * then does not grow with the outputs. Otherwise `reduced` stays without data. */
uni_status uni_reduce_outputs(uni_prepared_log *reduced, const uni_prepared_log *log);

#endif
