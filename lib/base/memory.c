#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ALIGNMENT = 64
};

struct uni_pool_block {
    _Alignas(ALIGNMENT) struct uni_pool_block *older;
};

/* calloc leaves large blocks untouched until they are used, but does not align them: so a block is
 * a little longer, and keeps its own address just below the aligned one. */
static char *aligned_within(char *raw)
{
    return raw + ALIGNMENT - (uintptr_t)raw % ALIGNMENT;
}

static void *hand_out(char *raw)
{
    char *aligned = aligned_within(raw);
    memcpy(aligned - sizeof raw, &raw, sizeof raw);
    return aligned;
}

static char *raw_of(void *block)
{
    return ((char **)block)[-1];
}

/* 0 if that overflows. */
static size_t raw_bytes(size_t header, size_t count, size_t size)
{
    size_t bytes = 0;
    const bool overflows = __builtin_mul_overflow(count, size, &bytes) ||
                           __builtin_add_overflow(bytes, header + ALIGNMENT, &bytes);
    return overflows ? 0 : bytes;
}

static void *run_out(size_t count, size_t size)
{
    uni_set_message("out of memory: could not allocate %.3g MB",
                    (double)count * (double)size / 1e6);
    return NULL;
}

static void *allocate_after(size_t header, size_t count, size_t size)
{
    const size_t bytes = raw_bytes(header, count, size);
    char *raw = bytes ? calloc(1, bytes) : NULL;
    return raw ? hand_out(raw) : run_out(count, size);
}

/* realloc moves the pages of a large block, so its `kept` items never stand in memory twice. */
static void *grow(void *block, size_t kept, size_t count, size_t size)
{
    const ptrdiff_t offset = (char *)block - raw_of(block);
    const size_t bytes = raw_bytes(0, count, size);
    char *raw = bytes ? realloc(raw_of(block), bytes) : NULL;
    if (!raw)
        return run_out(count, size);
    if (aligned_within(raw) != raw + offset)
        memmove(aligned_within(raw), raw + offset, kept * size);
    return hand_out(raw);
}

void *uni_allocate(size_t count, size_t size)
{
    return allocate_after(0, count, size);
}

void uni_release(void *block)
{
    if (block)
        free(raw_of(block));
}

uni_status uni_check_memory(double bytes, const char *what)
{
    static const double always_there = 1 << 24; /* asking the system takes microseconds */
    if (bytes <= always_there)
        return UNI_OK;
    const double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (bytes <= installed)
        return UNI_OK;
    return UNI_FAIL(UNI_ERR_MEMORY,
                    "%s would need %.3g GB of memory, and this machine has %.3g GB; "
                    "choose a smaller size",
                    what, bytes / 1e9, installed / 1e9);
}

void *uni_pool_take(uni_pool *pool, size_t count, size_t size)
{
    struct uni_pool_block *block =
        pool->status == UNI_OK ? allocate_after(sizeof *block, count, size) : NULL;
    if (!block) {
        pool->status = UNI_ERR_MEMORY;
        return NULL;
    }
    block->older = pool->newest;
    pool->newest = block;
    return block + 1;
}

void *uni_pool_copy(uni_pool *pool, const void *source, size_t count, size_t size)
{
    void *copy = uni_pool_take(pool, count, size);
    if (copy && count > 0)
        memcpy(copy, source, count * size);
    return copy;
}

char *uni_pool_string(uni_pool *pool, const char *text)
{
    return text ? uni_pool_copy(pool, text, strlen(text) + 1, 1) : NULL;
}

void uni_pool_free(uni_pool *pool)
{
    while (pool->newest) {
        struct uni_pool_block *block = pool->newest;
        pool->newest = block->older;
        uni_release(block);
    }
    pool->status = UNI_OK;
}

uni_status uni_reserve(void *array_address, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity)
        return UNI_OK;
    const size_t grown_capacity = needed > 2 * *capacity ? needed : 2 * *capacity;
    void *array = NULL;
    memcpy(&array, array_address, sizeof array);
    void *grown =
        array ? grow(array, *capacity, grown_capacity, size) : uni_allocate(grown_capacity, size);
    if (!grown)
        return UNI_ERR_MEMORY;
    memcpy(array_address, &grown, sizeof grown);
    *capacity = grown_capacity;
    return UNI_OK;
}
