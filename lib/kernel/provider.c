#include "kernel/provider.h"

#include <pthread.h>
#include <stdbool.h>

/* Weak, since other providers lack it. */
int openblas_get_parallel(void) __attribute__((weak));

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static bool must_take_turns(void)
{
    return openblas_get_parallel && openblas_get_parallel() == 0;
}

void uni_provider_enter(void)
{
    if (must_take_turns())
        pthread_mutex_lock(&turn);
}

void uni_provider_leave(void)
{
    if (must_take_turns())
        pthread_mutex_unlock(&turn);
}
