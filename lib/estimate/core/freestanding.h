/* What the folders named "core" may use. They are C99 without a heap, so that an export can hold a
 * copy of them. It makes their functions static, and for single precision spells double as float.
 */
#ifndef UNI_ESTIMATE_CORE_FREESTANDING_H
#define UNI_ESTIMATE_CORE_FREESTANDING_H

#include "base/numbers.h"

#include <float.h>
#include <stdint.h>

#ifndef UNI_CORE
#define UNI_CORE
#endif

/* One constant for double precision, and another for single. */
#define UNI_BY_PRECISION(wide, narrow) (DBL_DIG > 10 ? (wide) : (narrow))

#endif
