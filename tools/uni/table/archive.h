/* A zip archive, unpacked in memory. Workbooks and NumPy's .npz files are such archives. */
#ifndef TABLE_ARCHIVE_H
#define TABLE_ARCHIVE_H

#include "common/input.h"

typedef struct archive_member {
    const char *name;
    span bytes; /* with a NUL after them */
} member;

typedef struct archive {
    const char *name;
    size_t limit; /* in bytes, of its members together, and again of what is made of them */
    size_t count;
    member *members;
} archive;

bool archive_unpack(archive *unpacked, arena *memory, span bytes, const char *name);

/* The member with this name, in any case; or NULL. */
const member *archive_member(const archive *unpacked, const char *name);

#endif
