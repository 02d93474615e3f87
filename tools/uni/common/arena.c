#include "common/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct arena_block {
    _Alignas(max_align_t) struct arena_block *older;
    struct arena_block *newer;
} arena_block;

static _Noreturn void run_out(size_t count, size_t size)
{
    failure_set("out of memory: %.3g GB more are needed", (double)count * (double)size / 1e9);
    failure_print();
    exit(EXIT_FAILURE);
}

static size_t block_bytes(size_t count, size_t size)
{
    if (size && count > (PTRDIFF_MAX - sizeof(arena_block)) / size)
        run_out(count, size);
    return sizeof(arena_block) + count * size;
}

/* Points the neighbours of a new or moved block at it. */
static void *link_block(arena *memory, arena_block *block)
{
    if (block->older)
        block->older->newer = block;
    *(block->newer ? &block->newer->older : &memory->newest) = block;
    return block + 1;
}

void *arena_take(arena *memory, size_t count, size_t size)
{
    arena_block *block = calloc(1, block_bytes(count, size));
    if (!block)
        run_out(count, size);
    block->older = memory->newest;
    return link_block(memory, block);
}

void *arena_resize(arena *memory, void *block, size_t count, size_t size)
{
    if (!block)
        return arena_take(memory, count, size);
    arena_block *moved = realloc((arena_block *)block - 1, block_bytes(count, size));
    if (!moved)
        run_out(count, size);
    return link_block(memory, moved);
}

void *arena_extend(arena *memory, void *array, size_t count, size_t size)
{
    const bool full = (count & (count - 1)) == 0; /* capacities are powers of two */
    return full ? arena_resize(memory, array, count ? 2 * count : 1, size) : array;
}

char *arena_text(arena *memory, const char *text, size_t length)
{
    char *copy = TAKE(memory, char, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_vprintf(arena *memory, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = TAKE(memory, char, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_printf(arena *memory, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(memory, format, arguments);
    va_end(arguments);
    return text;
}

char *arena_append(arena *memory, char *text, const char *format, ...)
{
    SCOPED_ARENA(scratch);
    va_list arguments;
    va_start(arguments, format);
    const char *added = arena_vprintf(&scratch, format, arguments);
    va_end(arguments);
    const size_t length = strlen(text), more = strlen(added) + 1;
    text = arena_resize(memory, text, length + more, 1);
    memcpy(text + length, added, more);
    return text;
}

const char *arena_join(arena *memory, const char *const *names, size_t count)
{
    const size_t longest = 1000;
    char *list = arena_printf(memory, "%s", count ? names[0] : "none");
    for (size_t i = 1; i < count; i++) {
        if (strlen(list) > longest)
            return arena_append(memory, list, " and %zu more", count - i);
        list = arena_append(memory, list, ", %s", names[i]);
    }
    return list;
}

void arena_discard(void *array, size_t from, size_t to)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t lead = (page - (uintptr_t)array % page) % page; /* before the first whole page */
    const size_t first = from > lead ? (from - lead) / page : 0;
    const size_t end = to > lead ? (to - lead) / page : 0;
    if (end > first)
        madvise((char *)array + lead + first * page, (end - first) * page, MADV_DONTNEED);
}

void arena_free(arena *memory)
{
    while (memory->newest) {
        arena_block *block = memory->newest;
        memory->newest = block->older;
        free(block);
    }
}
