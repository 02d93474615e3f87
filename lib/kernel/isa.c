#include "kernel/isa.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static uni_isa best_supported(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return UNI_ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return UNI_ISA_AVX2;
#endif
    return UNI_ISA_BASELINE;
}

static uni_isa choose(void)
{
    const uni_isa best = best_supported();
    const char *cap = getenv("UNI_ISA");
    if (cap && strcmp(cap, "baseline") == 0)
        return UNI_ISA_BASELINE;
    if (cap && strcmp(cap, "avx2") == 0 && best > UNI_ISA_AVX2)
        return UNI_ISA_AVX2;
    return best;
}

uni_isa uni_isa_in_use(void)
{
    static atomic_int chosen = -1;
    if (chosen < 0)
        chosen = (int)choose();
    return (uni_isa)chosen;
}
