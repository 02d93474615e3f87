#ifndef CLI_BLAS_THREADS_H
#define CLI_BLAS_THREADS_H

/* The library spreads its own work over the cores, and the threads of a BLAS would fight with it.
 * main() calls this first. */
void blas_use_one_thread(void);

#endif
