/* Checked allocation. An object or a call takes all its arrays from one pool, checks the pool
 * once, and frees them together. */
#ifndef UNI_BASE_MEMORY_H
#define UNI_BASE_MEMORY_H

#include "base/status.h"

/* Zeroed and aligned for any vector unit; NULL, with the message set, on failure. */
void *uni_allocate(size_t count, size_t size);
void uni_release(void *block);

/* Refuses a job that needs more than the machine has, naming `what` and the amount. */
uni_status uni_check_memory(double bytes, const char *what);

typedef struct uni_pool {
    struct uni_pool_block *newest;
    uni_status status; /* UNI_ERR_MEMORY from the first request that failed */
} uni_pool;

void *uni_pool_take(uni_pool *pool, size_t count, size_t size);
void *uni_pool_copy(uni_pool *pool, const void *source, size_t count, size_t size);
char *uni_pool_string(uni_pool *pool, const char *text); /* NULL stays NULL */
void uni_pool_free(uni_pool *pool);

/* The pool's status, which is then cleared: for an object that outlives a failed call. */
static inline uni_status uni_pool_recover(uni_pool *pool)
{
    const uni_status status = pool->status;
    pool->status = UNI_OK;
    return status;
}

#define UNI_TAKE(pool, type, count) ((type *)uni_pool_take((pool), (count), sizeof(type)))
#define UNI_COPY(pool, type, source, count)                                                        \
    ((type *)uni_pool_copy((pool), (source), (count), sizeof(type)))

/* A pool that is freed when its scope ends, on any path. */
#define UNI_SCOPED_POOL(name) __attribute__((cleanup(uni_pool_free))) uni_pool name = {0}

/* `UNI_OWNED(uni_model) model = NULL;` is a handle that is freed when its scope ends, unless it
 * is given away with UNI_MOVE(model). */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type takes none */
#define UNI_OWNED(type) __attribute__((cleanup(type##_drop))) type *
#define UNI_OWNABLE(type)                                                                          \
    __attribute__((unused)) static inline void type##_drop(struct type **handle)                   \
    {                                                                                              \
        type##_free(*handle);                                                                      \
    }                                                                                              \
    struct type
#define UNI_MOVE(handle)                                                                           \
    __extension__({                                                                                \
        __typeof__(handle) uni_moved = (handle);                                                   \
        (handle) = NULL;                                                                           \
        uni_moved;                                                                                 \
    })

/* Makes room for `needed` items in an array from uni_allocate(), doubling its capacity. Only
 * the first room is zeroed. */
uni_status uni_reserve(void *array_address, size_t *capacity, size_t needed, size_t size);

#endif
