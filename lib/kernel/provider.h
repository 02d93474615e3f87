/* Every call of BLAS or LAPACKE stands between these two, since OpenBLAS takes only so many callers
 * at once. Its serial build has no locks, and gives wrong products to a second one. The others have
 * a fixed number of buffers, and print, crash or exit when those run out. */
#ifndef UNI_KERNEL_PROVIDER_H
#define UNI_KERNEL_PROVIDER_H

void uni_provider_enter(void);
void uni_provider_leave(void);

#endif
