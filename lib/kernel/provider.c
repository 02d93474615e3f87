#include "kernel/provider.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

/* Weak, since other providers lack them. */
int openblas_get_parallel(void) __attribute__((weak));
char *openblas_get_config(void) __attribute__((weak));

enum {
    USUAL_SEATS = 128 /* another provider may be a front for OpenBLAS, as FlexiBLAS is */
};

static sem_t seats;

/* OpenBLAS has two buffers for each thread that it was built for; its own threads may hold one. */
static unsigned count_seats(void)
{
    static const char key[] = "MAX_THREADS=";
    if (openblas_get_parallel && openblas_get_parallel() == 0)
        return 1;
    const char *entry = openblas_get_config ? strstr(openblas_get_config(), key) : NULL;
    return entry ? (unsigned)strtoul(entry + strlen(key), NULL, 10) : USUAL_SEATS;
}

static void set_out_seats(void)
{
    sem_init(&seats, 0, count_seats());
}

void uni_provider_enter(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_out_seats);
    while (sem_wait(&seats) != 0) /* a signal came */
        continue;
}

void uni_provider_leave(void)
{
    sem_post(&seats);
}
