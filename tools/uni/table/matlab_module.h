/* The module that reads MATLAB files. matio brings HDF5 and dozens of other libraries with it, so
 * it is loaded only when such a file is met. */
#ifndef TABLE_MATLAB_MODULE_H
#define TABLE_MATLAB_MODULE_H

#include <stdbool.h>
#include <stddef.h>

/* Is told of a real matrix. Returns room for its entries, column by column, or NULL to stop. */
typedef double *matlab_taker(const char *name, size_t rows, size_t columns, void *user);

/* Hands over each real matrix, those in structures too. Returns NULL, or what went wrong. */
typedef const char *matlab_reader(const char *path, matlab_taker *take, void *user);

matlab_reader matlab_read_matrices;

#endif
