/** @file
 * Statuses, messages and the release.
 *
 * Conventions of every header:
 * - Whatever you must free is written through the first argument, and its destructor accepts
 *   NULL. Otherwise the object comes first, a count before its arrays, and results last.
 * - A call that fails leaves a message in uni_last_error() and, unless its comment says otherwise,
 *   its arguments as they were. A query of a NULL handle gives 0, NaN or nothing.
 * - Matrices are column-major, one pattern or instant a column: `y` of outputs x count is C's
 *   `double y[count][outputs]`. `ldy` is the distance between its columns, as in BLAS.
 * - Calls added after 0.1.0 take the length of each array, and a column of inputs for each stamp.
 * - Arrays and strings passed in are copied or used only during the call. Those handed out belong
 *   to the object that they came from, and last until it changes. A callback's `user` is kept as
 *   it is, and must outlive whatever may call it.
 * - A host may turn on floating-point traps. They are off during a call, and so in its callbacks.
 * - An object taken as `const` may be shared between threads; any other serves one at a time.
 */
#ifndef UNI_STATUS_H
#define UNI_STATUS_H

#include <stddef.h>
#include <stdint.h>

#define UNI_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define UNI_BEGIN_DECLARATIONS extern "C" {
#define UNI_END_DECLARATIONS }
#else
#define UNI_BEGIN_DECLARATIONS
#define UNI_END_DECLARATIONS
#endif

UNI_BEGIN_DECLARATIONS

/** Whether a call worked. */
typedef enum uni_status {
    UNI_OK = 0,
    UNI_ERR_ARGUMENT = 1,    /**< A value, size or combination is wrong. */
    UNI_ERR_MEMORY = 2,      /**< Memory ran out, or the job would not fit in it. */
    UNI_ERR_IO = 3,          /**< A file could not be read or written. */
    UNI_ERR_FORMAT = 4,      /**< A model file is damaged or too new, or equations are wrong. */
    UNI_ERR_CALLBACK = 5,    /**< A callback failed, is unbound or gave a non-finite value. */
    UNI_ERR_DIVERGED = 6,    /**< A state stopped being finite. */
    UNI_ERR_NUMERIC = 7,     /**< A factorisation or an iteration broke down. */
    UNI_ERR_UNSUPPORTED = 8, /**< This build or this kind of model cannot do it. */
    UNI_ERR_CANCELLED = 9    /**< Cancelled before there was any result to keep. */
} uni_status;

/** The cause of this thread's latest failure, and its remedy. Valid until the next failure. */
UNI_API const char *uni_last_error(void);

/** The release of these headers. */
#define UNI_VERSION_MAJOR 0
#define UNI_VERSION_MINOR 2
#define UNI_VERSION_PATCH 0

/** Whether they are of this release or a later one. It may be used in `#if`. */
#define UNI_VERSION_AT_LEAST(major, minor, patch)                                                  \
    (UNI_VERSION_MAJOR != (major)   ? UNI_VERSION_MAJOR > (major)                                  \
     : UNI_VERSION_MINOR != (minor) ? UNI_VERSION_MINOR > (minor)                                  \
                                    : UNI_VERSION_PATCH >= (patch))

/** The release of the library that is running, such as "0.1.0". */
UNI_API const char *uni_version(void);

UNI_END_DECLARATIONS

#endif
