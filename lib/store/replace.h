/* Writing files so that a failure or a crash leaves the old ones whole. */
#ifndef UNI_STORE_REPLACE_H
#define UNI_STORE_REPLACE_H

#include "base/status.h"

typedef struct uni_file {
    const char *path;
    const void *bytes;
    size_t length;
} uni_file;

/* Each file is written beside its target and synced; only when all are whole do they take their
 * targets' places. Symbolic links are followed, and permissions kept. A device, a pipe or an open
 * descriptor such as /dev/stdout cannot be replaced, and is appended to. */
uni_status uni_replace_files(size_t count, const uni_file *files);

#endif
