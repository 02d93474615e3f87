#include "kernel/svd.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "kernel/blas.h"
#include "kernel/provider.h"

#include <lapacke.h>

uni_status uni_svd(size_t m, size_t n, double *a, double *u, double *values, double *vt)
{
    const size_t k = uni_min(m, n), length = 4 * k * k + 7 * k + uni_max(m, n); /* as dgesdd asks */
    UNI_SCOPED_POOL(pool);
    double *work = UNI_TAKE(&pool, double, length);
    int *indices = UNI_TAKE(&pool, int, 8 * k);
    UNI_TRY(pool.status);
    int info = !uni_all_finite(m * n, a);
    if (info == 0) {
        uni_provider_enter();
        info = LAPACKE_dgesdd_work(LAPACK_COL_MAJOR, 'S', (int)m, (int)n, a, (int)m, values, u,
                                   (int)m, vt, (int)k, work, (int)length, indices);
        uni_provider_leave();
    }
    return info == 0 ? UNI_OK : UNI_FAIL(UNI_ERR_NUMERIC, "a singular value iteration broke down");
}

uni_status uni_shortest_solution(size_t m, size_t n, double *a, const double *b, double cutoff,
                                 double *x)
{
    const size_t k = uni_min(m, n);
    UNI_SCOPED_POOL(pool);
    double *u = UNI_TAKE(&pool, double, (m + n + 1) * k);
    UNI_TRY(pool.status);
    double *vt = u + m * k, *values = vt + k * n;
    UNI_TRY(uni_svd(m, n, a, u, values, vt));
    for (size_t i = k; i-- > 0;)
        values[i] = values[i] > cutoff * values[0] ? uni_dot(m, u + i * m, b) / values[i] : 0;
    uni_gemv('T', k, n, 1, vt, k, values, 0, x);
    return UNI_OK;
}
