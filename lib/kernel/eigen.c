#include "kernel/eigen.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "kernel/provider.h"

#include <lapacke.h>

enum {
    WORK_PER_ROW = 34 /* a block of 32 columns, and two more */
};

uni_status uni_symmetric_eigen(size_t n, double *a, double *values)
{
    UNI_SCOPED_POOL(pool);
    double *work = UNI_TAKE(&pool, double, (WORK_PER_ROW * n));
    UNI_TRY(pool.status);
    int info = !uni_all_finite(n * n, a);
    if (info == 0 && n > 0) {
        uni_provider_enter();
        info = LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'V', 'L', (int)n, a, (int)n, values, work,
                                  (int)(WORK_PER_ROW * n));
        uni_provider_leave();
    }
    return info == 0 ? UNI_OK : UNI_FAIL(UNI_ERR_NUMERIC, "an eigenvalue iteration broke down");
}

uni_status uni_eigenvalues(size_t n, double *a, double _Complex *values)
{
    UNI_SCOPED_POOL(pool);
    double *real = UNI_TAKE(&pool, double, (2 + WORK_PER_ROW) * n);
    UNI_TRY(pool.status);
    double *imaginary = real + n, *work = imaginary + n;
    int info = !uni_all_finite(n * n, a);
    if (info == 0 && n > 0) {
        uni_provider_enter();
        info = LAPACKE_dgeev_work(LAPACK_COL_MAJOR, 'N', 'N', (int)n, a, (int)n, real, imaginary,
                                  NULL, 1, NULL, 1, work, (int)(WORK_PER_ROW * n));
        uni_provider_leave();
    }
    for (size_t i = 0; i < n; i++)
        values[i] = real[i] + I * imaginary[i];
    return info == 0 ? UNI_OK : UNI_FAIL(UNI_ERR_NUMERIC, "the QR iteration did not converge");
}

void uni_balance(size_t n, double *a, size_t lda, double *scales)
{
    int first, last;
    if (n == 0)
        return;
    uni_provider_enter();
    LAPACKE_dgebal_work(LAPACK_COL_MAJOR, 'S', (int)n, a, (int)lda, &first, &last, scales);
    uni_provider_leave();
}
