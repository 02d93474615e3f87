#include "table/module.h"

#include "common/arena.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

/* A module is beside the command in a build, and under the library folder once installed. */
void *module_function(const char *module, const char *function)
{
    SCOPED_ARENA(memory);
    char program[PATH_MAX];
    const char *home = realpath("/proc/self/exe", program) ? dirname(program) : MODULE_FOLDER;
    const char *const folders[] = {
        home, arena_printf(&memory, "%s/%s", home, MODULE_FOLDER_FROM_BIN), MODULE_FOLDER};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        void *loaded = dlopen(arena_printf(&memory, "%s/%s", folders[i], module), RTLD_LAZY);
        if (loaded)
            return dlsym(loaded, function);
    }
    return NULL;
}
