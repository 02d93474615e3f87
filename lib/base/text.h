/* A growing string. Like a pool, it is checked once, at the end. */
#ifndef UNI_BASE_TEXT_H
#define UNI_BASE_TEXT_H

#include "base/status.h"

typedef struct uni_text {
    char *characters; /* from uni_allocate(); NULL while empty */
    size_t length, capacity;
    uni_status status;
} uni_text;

void uni_text_append(uni_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
