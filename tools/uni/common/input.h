/* Input files, where "-" is standard input, and their text. */
#ifndef COMMON_INPUT_H
#define COMMON_INPUT_H

#include "common/arena.h"

/* A view of bytes, which it does not own. */
typedef struct text_span {
    const char *start;
    size_t length;
} span;

span span_of(const char *text);
bool span_is(span text, const char *word);

/* At most the first `length` bytes, without cutting a character. */
span span_shortened(span text, size_t length);

void input_close(FILE **stream);
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration */
#define SCOPED_INPUT(name) __attribute__((cleanup(input_close))) FILE *name = NULL

/* A file that gzip has compressed is unpacked as it is read. */
bool input_open(FILE **stream, const char *path);

/* Directly after a read, refuses a stream that has failed. */
bool input_check(FILE *stream, const char *name);

/* The most bytes that a compressed file of this size may unpack to, and the refusal of more. */
size_t unpacked_limit(size_t packed);
bool refuse_unpacked_size(const char *name);

/* Whether a path ends in this extension, such as ".mat", in any case. */
bool has_extension(const char *path, const char *extension);

/* The path, or "standard input", for messages. */
const char *input_name(const char *path);

/* The rest of a stream of at most `limit` bytes, as UTF-8 with a NUL after it. `encoding` is
 * NULL if it is UTF-8 already. */
bool input_read_text(span *text, arena *memory, FILE *stream, const char *name,
                     const char *encoding, size_t limit);

/* Replaces text in this encoding by UTF-8 with a NUL after it. */
bool input_convert(span *text, arena *memory, const char *name, const char *encoding);

span without_byte_order_mark(span text);

/* Refuses text, found on this line of this file, that is not UTF-8. */
bool require_utf8(span text, const char *name, size_t line);

/* Whether two UTF-8 names differ in case at most. */
bool same_but_for_case(const char *first, const char *second);

/* The number of characters in UTF-8 text. */
size_t characters_in(span text);

#endif
