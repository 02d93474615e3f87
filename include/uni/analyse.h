/** @file
 * What a model is: steady states, gains, poles and responses.
 */
#ifndef UNI_ANALYSE_H
#define UNI_ANALYSE_H

#include <uni/status.h>

#endif
