/* The linker sends the library's calloc(), realloc() and free() here. */
#include "failing.h"

#include "support/suite.h"

#include <execinfo.h>
#include <fcntl.h>
#include <jansson.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_FRAMES = 48,
    LISTED_FRAMES = 8, /* enough to pass through base/memory.c */
    MOST_STACKS = 1 << 16,
#ifdef __SANITIZE_ADDRESS__
    FAILURES_PER_STACK = 1 /* forking is several times slower */
#else
    FAILURES_PER_STACK = 2 /* the second finds what the first round of a loop left behind */
#endif
};

typedef struct stack {
    void *frames[MOST_FRAMES];
    int depth;
} stack;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_size_t requests;
static atomic_long live;
static bool armed, forking, failed, every;
static size_t failures, faults;
static stack latest;
static int list = -1;

static size_t count_visit(const stack *at)
{
    static struct {
        uint64_t hash;
        size_t visits;
    } seen[MOST_STACKS];
    uint64_t hash = 1;
    for (int i = 0; i < at->depth; i++)
        hash = (hash ^ (uintptr_t)at->frames[i]) * 0x9e3779b97f4a7c15 + (hash >> 32);
    size_t slot = (hash >> 32) % MOST_STACKS;
    while (seen[slot].visits > 0 && seen[slot].hash != hash)
        slot = (slot + 1) % MOST_STACKS;
    seen[slot].hash = hash;
    return ++seen[slot].visits;
}

/* addr2line turns what this prints into lines of source. */
static void blame_latest(void)
{
    if (faults++ == 0)
        backtrace_symbols_fd(latest.frames, latest.depth, STDERR_FILENO);
}

/* True in the copy. */
static bool fork_and_wait(void)
{
    const pid_t copy = fork();
    if (copy == 0)
        return true;
    int ending = 0;
    if (copy < 0 || waitpid(copy, &ending, 0) < 0 || ending != 0)
        blame_latest();
    return false;
}

static bool choose_to_fail(void)
{
    latest.depth = backtrace(latest.frames, MOST_FRAMES);
    const size_t visits = count_visit(&latest);
    if (visits == 1 && list >= 0)
        backtrace_symbols_fd(latest.frames,
                             latest.depth < LISTED_FRAMES ? latest.depth : LISTED_FRAMES, list);
    if (visits > FAILURES_PER_STACK && !(every && forking))
        return false;
    failures++;
    failed = !forking || fork_and_wait();
    return failed;
}

static bool must_fail(void)
{
    requests++;
    pthread_mutex_lock(&lock);
    const bool fails = armed && !failed && choose_to_fail();
    pthread_mutex_unlock(&lock);
    return fails;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);
void __real_free(void *block), __wrap_free(void *block);

void *__wrap_calloc(size_t count, size_t size)
{
    void *block = must_fail() ? NULL : __real_calloc(count, size);
    live += block != NULL;
    return block;
}

void *__wrap_realloc(void *block, size_t size)
{
    const bool is_new = !block;
    void *moved = must_fail() ? NULL : __real_realloc(block, size);
    live += is_new && moved;
    return moved;
}

void __wrap_free(void *block)
{
    live -= block != NULL;
    __real_free(block);
}

static void *allocate_for_jansson(size_t size)
{
    return __wrap_calloc(1, size);
}

void include_jansson(void)
{
    json_set_alloc_funcs(allocate_for_jansson, __wrap_free);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static bool ends_well(failing_job job, const void *context)
{
    live = 0;
    failed = false;
    armed = true;
    const uni_status status = job(context);
    armed = false;
    const bool well = live == 0 && status == (failed ? UNI_ERR_MEMORY : UNI_OK);
    if (!well && faults == 0)
        fprintf(stderr, "%s, status %d and %ld blocks leaked: %s\n",
                failed ? "After a failure" : "With no failure", status, (long)live,
                uni_last_error());
    return well;
}

static void conclude(void)
{
    ck_assert_msg(failures > 0 && faults == 0, "%zu of %zu failures were mishandled", faults,
                  failures);
    if (list >= 0)
        dprintf(list, "%zu failures\n", failures);
    failures = 0;
}

void fail_allocations(failing_job job, const void *context)
{
    every = getenv("UNI_EVERY_ALLOCATION") != NULL;
    forking = true;
    const bool well = ends_well(job, context);
    if (failed)
        _exit(!well);
    ck_assert(well);
    conclude();
}

void fail_allocations_afresh(failing_job job, const void *context)
{
    forking = false;
    do {
        if (!ends_well(job, context))
            blame_latest();
    } while (failed);
    conclude();
}

size_t allocations_so_far(void)
{
    return requests;
}

void start_listing_stacks(void)
{
    const char *path = getenv("UNI_FAILED_STACKS");
    if (path)
        list = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
}
