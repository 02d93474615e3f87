/* Riccati's sweep in whole vectors. */
#include "control/sweeps.h"
#include "kernel/transpose.h"

#define UNI_SWEEP_LANES UNI_WIDTH
#define UNI_SWEEP_TILE 4
#define UNI_SWEEP_SUM uni_total
#define UNI_SWEEP_INLINE UNI_INLINE
#define UNI_SWEEP_UNROLLED UNI_UNROLLED
typedef uni_unaligned sweep_vector;

#include "control/core/sweep.h"

/* The narrowest widths are constants, so that the loops along a row are unrolled. */
static void sweep(uni_riccati *problem)
{
    const uni_dynamics *dynamics = problem->dynamics;
    const size_t n = dynamics->states, m = dynamics->inputs, width = dynamics->width;
    if (width == UNI_LANE_GROUP)
        uni_sweep(problem, n, m, dynamics->computed, UNI_LANE_GROUP, problem->scratch);
    else if (width == 2 * UNI_LANE_GROUP)
        uni_sweep(problem, n, m, dynamics->computed, 2 * UNI_LANE_GROUP, problem->scratch);
    else
        uni_sweep(problem, n, m, dynamics->computed, width, problem->scratch);
}

static void gather(size_t size, size_t lanes, const double *block, size_t count, size_t stride,
                   double *row)
{
    for (size_t k = 0; k < count; k += UNI_WIDTH)
        for (size_t j = 0; j < size; j += UNI_WIDTH) {
            uni_vector square[UNI_WIDTH];
            UNI_UNROLLED
            for (size_t i = 0; i < UNI_WIDTH; i++)
                square[i] = j + i < size ? uni_load(block + (j + i) * lanes + k) : uni_broadcast(0);
            uni_transpose(UNI_WIDTH, square);
            UNI_UNROLLED
            for (size_t i = 0; i < UNI_WIDTH; i++)
                if (k + i < count)
                    uni_store(row + (k + i) * stride + j, square[i]);
        }
}

const uni_wide_sweep UNI_PER_ISA(uni_wide_sweep) = {sweep, gather};
