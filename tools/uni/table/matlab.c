/* MATLAB files as tables: a vector is a column, and a matrix runs along its longer side. */
#include "table/matlab_module.h"

#include "table/table.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

typedef struct matrix {
    const char *name;
    size_t rows, columns;
    double *entries;
} matrix;

typedef struct matrices {
    arena *memory;
    size_t count, channels;
    matrix *found;
} matrices;

static double *take_matrix(const char *name, size_t rows, size_t columns, void *user)
{
    matrices *all = user;
    all->channels += rows < columns ? rows : columns;
    if (all->channels > MOST_COLUMNS)
        return NULL;
    double *entries = TAKE(all->memory, double, rows *columns);
    APPEND(all->memory, all->found, all->count,
           (matrix){arena_printf(all->memory, "%s", name), rows, columns, entries});
    return entries;
}

/* The module is beside the command in a build, and under the library folder once installed. */
static matlab_reader *load_module(arena *memory)
{
    char program[PATH_MAX];
    const char *home = realpath("/proc/self/exe", program) ? dirname(program) : MODULE_FOLDER;
    const char *const folders[] = {
        home, arena_printf(memory, "%s/%s", home, MODULE_FOLDER_FROM_BIN), MODULE_FOLDER};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        void *module = dlopen(arena_printf(memory, "%s/uni-matlab.so", folders[i]), RTLD_LAZY);
        if (module)
            return (matlab_reader *)dlsym(module, "matlab_read_matrices");
    }
    return NULL;
}

static void add_column(table *read, const matrix *from, size_t channel)
{
    const bool upright = from->rows >= from->columns;
    const size_t length = upright ? from->rows : from->columns;
    column added = {.name = from->name, .kind = COLUMN_NUMBERS, .length = length};
    if (from->rows > 1 && from->columns > 1)
        added.name = arena_printf(&read->memory, "%s.%zu", from->name, channel + 1);
    added.values = upright ? from->entries + channel * length : TAKE(&read->memory, double, length);
    for (size_t i = 0; i < length; i++) {
        if (!upright)
            added.values[i] = from->entries[channel + i * from->rows];
        if (isinf(added.values[i]) && !added.fault)
            added.fault = arena_printf(&read->memory, "%s, column %s: the value is not finite",
                                       table_place(read, i), added.name);
    }
    APPEND(&read->memory, read->columns, read->count, added);
    if (length > read->rows)
        read->rows = length;
}

bool table_read_matlab(table *read, const char *path)
{
    read->name = path;
    read->lines.of_arrays = true;
    matlab_reader *read_matrices = load_module(&read->memory);
    REQUIRE(read_matrices,
            "cannot read %s: this uni was built without matio, or its module "
            "uni-matlab.so is missing; save the data as CSV",
            path);
    matrices all = {.memory = &read->memory};
    const char *complaint = read_matrices(path, take_matrix, &all);
    REQUIRE(!complaint, "cannot read %s: %s", path, complaint);
    REQUIRE(all.count,
            "%s holds no real vector or matrix; from a table or a timeseries, save "
            "the plain arrays",
            path);
    for (const matrix *each = all.found; each < all.found + all.count; each++)
        for (size_t i = 0; i < each->rows && i < each->columns; i++)
            add_column(read, each, i);
    return true;
}
