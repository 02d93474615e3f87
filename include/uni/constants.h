/** @file
 * The unknown constants of known equations, estimated from logs.
 */
#ifndef UNI_CONSTANTS_H
#define UNI_CONSTANTS_H

#include <uni/status.h>

#endif
