#include "export/protobuf.h"

#include "base/memory.h"

#include <endian.h>
#include <string.h>

enum {
    WIRE_VARINT = 0,
    WIRE_DELIMITED = 2
};

static void put(uni_message *message, size_t length, const void *bytes)
{
    if (message->status == UNI_OK)
        message->status =
            uni_reserve(&message->bytes, &message->capacity, message->length + length, 1);
    if (message->status != UNI_OK || length == 0)
        return;
    memcpy(message->bytes + message->length, bytes, length);
    message->length += length;
}

/* Seven bits a byte, lowest first; the eighth says that more follow. */
static void put_varint(uni_message *message, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        put(message, 1, &(unsigned char){(unsigned char)(value | 0x80)});
    put(message, 1, &(unsigned char){(unsigned char)value});
}

static void put_field(uni_message *message, unsigned field, unsigned wire, uint64_t value)
{
    put_varint(message, field << 3 | wire);
    put_varint(message, value);
}

void uni_message_integer(uni_message *message, unsigned field, int64_t value)
{
    put_field(message, field, WIRE_VARINT, (uint64_t)value);
}

void uni_message_string(uni_message *message, unsigned field, const char *string)
{
    put_field(message, field, WIRE_DELIMITED, strlen(string));
    put(message, strlen(string), string);
}

void uni_message_words(uni_message *message, unsigned field, size_t count, const void *words)
{
    uint64_t word = 0;
    put_field(message, field, WIRE_DELIMITED, count * sizeof word);
    for (size_t i = 0; i < count; i++) {
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        word = htole64(word);
        put(message, sizeof word, &word);
    }
}

void uni_message_nest(uni_message *message, unsigned field, uni_message *nested)
{
    if (message->status == UNI_OK)
        message->status = nested->status;
    put_field(message, field, WIRE_DELIMITED, nested->length);
    put(message, nested->length, nested->bytes);
    uni_message_free(nested);
}

void uni_message_free(uni_message *message)
{
    uni_release(message->bytes);
    *message = (uni_message){0};
}
