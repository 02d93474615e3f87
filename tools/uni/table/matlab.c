#include "table/matlab_module.h"

#include "table/arrays.h"
#include "table/module.h"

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
           (matrix){arena_printf(all->memory, "%s", name), rows, columns, entries, COLUMN_NUMBERS});
    return entries;
}

bool table_read_matlab(table *read, const char *path)
{
    matlab_reader *read_matrices =
        (matlab_reader *)module_function("uni-matlab.so", "matlab_read_matrices");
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
    for (size_t i = 0; i < all.count; i++)
        TRY(table_add_matrix(read, &all.found[i]));
    return true;
}
