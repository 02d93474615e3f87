/* Prints what the figures depend on, as one JSON object. */
#include "harness.h"

#include "kernel/isa.h"

#include <stdio.h>

char *openblas_get_corename(void) __attribute__((weak));

int main(void)
{
    static const char *const names[] = {"baseline", "AVX2", "AVX-512"};
    printf("{\"libuni kernels\": \"%s\", \"BLAS kernel\": \"%s\", \"GEMM\": \"%.1f GFLOP/s\"}\n",
           names[uni_isa_in_use()], openblas_get_corename ? openblas_get_corename() : "unknown",
           1 / bench_limit(1e9));
    return 0;
}
