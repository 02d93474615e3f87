/* Memory that is freed together. If the machine has none left, the command ends with status 1. */
#ifndef COMMON_ARENA_H
#define COMMON_ARENA_H

#include "common/failure.h"

#include <stdarg.h>

typedef struct arena {
    struct arena_block *newest;
} arena;

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Zeroed. */
void *arena_take(arena *memory, size_t count, size_t size) __attribute__((returns_nonnull));
#define TAKE(memory, type, count) ((type *)arena_take((memory), (count), sizeof(type)))

/* Resizes a block of this arena, or NULL, in the manner of realloc(). */
void *arena_resize(arena *memory, void *block, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Makes room for one more item in an array of `count`, which only this call has ever sized. */
void *arena_extend(arena *memory, void *array, size_t count, size_t size)
    __attribute__((returns_nonnull));
#define APPEND(memory, array, count, ...)                                                          \
    ((array) = arena_extend((memory), (array), (count), sizeof(__typeof__(*(array)))),             \
     (array)[(count)++] = (__VA_ARGS__))

char *arena_text(arena *memory, const char *text, size_t length) __attribute__((returns_nonnull));
char *arena_printf(arena *memory, const char *format, ...) PRINTF_LIKE(2)
    __attribute__((returns_nonnull));
char *arena_vprintf(arena *memory, const char *format, va_list arguments)
    __attribute__((returns_nonnull, format(printf, 2, 0)));

/* Adds to a text that arena_printf() made, and returns where it now is. */
char *arena_append(arena *memory, char *text, const char *format, ...) PRINTF_LIKE(3)
    __attribute__((returns_nonnull));

/* "a, b, c", cut short if the list is too long for a message. */
const char *arena_join(arena *memory, const char *const *names, size_t count);

/* Gives the memory of an array back to the system, as its reader moves on from byte `from` to byte
 * `to`. Nothing before `to` may be read again. */
void arena_discard(void *array, size_t from, size_t to);

void arena_free(arena *memory);

/* An arena that is freed when its scope ends. */
#define SCOPED_ARENA(name) __attribute__((cleanup(arena_free))) arena name = {0}

/* `OWNED(uni_model) model = NULL;` is a handle that is freed when its scope ends. A type needs
 * one `OWNABLE(type);` first. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration */
#define OWNED(type) __attribute__((cleanup(type##_disown))) type *
#define OWNABLE(type)                                                                              \
    __attribute__((unused)) static inline void type##_disown(struct type **handle)                 \
    {                                                                                              \
        type##_free(*handle);                                                                      \
    }                                                                                              \
    struct type

#endif
