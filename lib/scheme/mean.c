/* The mean derivative (E-TUNI): g = (y(t + h) - y(t)) / h, so that y' = y + h g is exact. With
 * h < 0 the same formula is the backward network. */
#include "scheme/family.h"

static void step(const uni_part *part, uni_value *next)
{
    uni_scheme_write_derivative(part, part->t, part->x, part->u, next);
    for (size_t i = 0; i < uni_scheme_core(part->scheme); i++)
        next[i] = uni_add_step(part->writer, part->x[i], 1, next[i]);
}

const uni_scheme_family uni_mean_family = {.step = step};
