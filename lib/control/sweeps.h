/* The library's instances of Riccati's sweep, for each instruction set. */
#ifndef UNI_CONTROL_SWEEPS_H
#define UNI_CONTROL_SWEEPS_H

#include "control/core/riccati.h"
#include "kernel/isa.h"

typedef void (*uni_sweep_function)(uni_riccati *problem);

/* For rows whose width is a multiple of UNI_LANE_GROUP. */
typedef struct uni_wide_sweep {
    uni_sweep_function sweep;
    /* Takes a row of Jacobians from a block, of `size` entries in `lanes`, to that row of each of
     * the first `count` stages, which are `stride` apart. */
    void (*gather)(size_t size, size_t lanes, const double *block, size_t count, size_t stride,
                   double *row);
} uni_wide_sweep;

/* For small plants, whose states are all computed, and whose rows are not padded. */
typedef struct uni_small_sweeps {
    uni_sweep_function (*find)(size_t states, size_t inputs); /* NULL if there is none */
} uni_small_sweeps;

UNI_DECLARE_PER_ISA(uni_wide_sweep, uni_wide_sweep);
UNI_DECLARE_PER_ISA(uni_small_sweeps, uni_small_sweeps);

#endif
