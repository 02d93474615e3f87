/* Every call of BLAS or LAPACKE stands between these two. The serial build of OpenBLAS has no
 * locks and gives wrong products to concurrent callers, so with it they take turns. */
#ifndef UNI_KERNEL_PROVIDER_H
#define UNI_KERNEL_PROVIDER_H

void uni_provider_enter(void);
void uni_provider_leave(void);

#endif
