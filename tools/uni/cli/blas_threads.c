#include "cli/blas_threads.h"

#include "common/arena.h"

#include <dlfcn.h>
#include <sched.h>

static cpu_set_t all_cores;
static bool narrowed;

/* As it loads, before main(), OpenBLAS starts a thread for each core that it sees; they spin for a
 * while, and each reserves 128 MB. So the libraries load with the process held to one core. */
static void hide_other_cores(void)
{
    cpu_set_t one_core;
    CPU_ZERO(&one_core);
    CPU_SET(sched_getcpu(), &one_core);
    narrowed = sched_getaffinity(0, sizeof all_cores, &all_cores) == 0 &&
               sched_setaffinity(0, sizeof one_core, &one_core) == 0;
}

__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(void) = hide_other_cores;

void blas_use_one_thread(void)
{
    if (narrowed)
        sched_setaffinity(0, sizeof all_cores, &all_cores);
    const char *const setters[] = {"openblas_set_num_threads", "flexiblas_set_num_threads"};
    for (size_t i = 0; i < COUNT_OF(setters); i++) {
        void (*set_threads)(int) = (void (*)(int))dlsym(RTLD_DEFAULT, setters[i]);
        if (set_threads)
            set_threads(1);
    }
}
