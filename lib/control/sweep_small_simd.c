/* Riccati's sweep with constant sizes, so that the matrices of a small plant stay in registers. */
#include "control/sweeps.h"
#include "kernel/vector.h"

#define UNI_SWEEP_INLINE UNI_INLINE
#define UNI_SWEEP_UNROLLED

#include "control/core/sweep.h"

#define SIZES(X) X(1, 1) X(2, 1) X(3, 1) X(2, 2)

#define DEFINE_SWEEP(n, m)                                                                         \
    static void sweep_##n##_##m(uni_riccati *problem)                                              \
    {                                                                                              \
        double scratch[UNI_RICCATI_SCRATCH((n) + (m), (n) + (m))] = {0};                           \
        uni_sweep(problem, n, m, n, (n) + (m), scratch);                                           \
    }
SIZES(DEFINE_SWEEP)

static uni_sweep_function find(size_t states, size_t inputs)
{
#define RETURN_IF_SIZED(n, m)                                                                      \
    if (states == (n) && inputs == (m))                                                            \
        return sweep_##n##_##m;
    SIZES(RETURN_IF_SIZED)
    return NULL;
}

const uni_small_sweeps UNI_PER_ISA(uni_small_sweeps) = {find};
