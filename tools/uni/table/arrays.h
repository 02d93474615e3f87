/* Files of arrays as tables: a vector is a column, and a matrix runs along its longer side. */
#ifndef TABLE_ARRAYS_H
#define TABLE_ARRAYS_H

#include "table/archive.h"
#include "table/table.h"

/* In the table's memory. */
typedef struct matrix {
    const char *name; /* NULL if the file holds nothing else, and gives it none */
    size_t rows, columns;
    double *entries; /* column by column */
    column_kind kind;
} matrix;

bool table_add_matrix(table *read, const matrix *added);

bool table_read_matlab(table *read, const char *path);

/* An .npy file, and an .npz archive of them. */
bool table_read_numpy(table *read, span bytes);
bool table_read_numpy_archive(table *read, const archive *arrays);

#endif
