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
