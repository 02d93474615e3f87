/* The little of Protocol Buffers' wire format that ONNX needs. Like a pool, a message is checked
 * once, at the end; a failure passes from a nested message to its parent. */
#ifndef UNI_EXPORT_PROTOBUF_H
#define UNI_EXPORT_PROTOBUF_H

#include "base/status.h"

typedef struct uni_message {
    unsigned char *bytes;
    size_t length, capacity;
    uni_status status;
} uni_message;

void uni_message_integer(uni_message *message, unsigned field, int64_t value);
void uni_message_string(uni_message *message, unsigned field, const char *string);

/* An array of doubles or 64-bit integers, as little-endian bytes. */
void uni_message_words(uni_message *message, unsigned field, size_t count, const void *words);

/* Frees `nested`, and leaves it empty. */
void uni_message_nest(uni_message *message, unsigned field, uni_message *nested);

void uni_message_free(uni_message *message);

#endif
