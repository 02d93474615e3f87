/* Output files. Each is written beside its place, and all are moved there together once the
 * command has succeeded, so a failure touches none. Devices and pipes are written directly. */
#ifndef COMMON_OUTPUT_H
#define COMMON_OUTPUT_H

#include "common/failure.h"

/* Whether `path` could be written, asked before any long work. */
bool output_check(const char *path);

/* Whether `path` is NULL, "-" or another name of standard output. */
bool output_is_standard(const char *path);

/* Whether two paths name one regular file, present or yet to be made. */
bool same_file(const char *first, const char *second);

/* The stream for `path`, which the caller does not close. Write errors surface on commit. */
bool output_open(FILE **stream, const char *path);

bool outputs_commit(void);
void outputs_discard(void);

#endif
