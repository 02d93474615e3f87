/* A step to a tolerance, which flow/ takes as a whole. The known part is the system's own f. */
#include "scheme/family.h"
#include "scheme/known.h"

static void step(const uni_part *part, uni_value *next)
{
    const uni_scheme *scheme = part->scheme;
    const size_t n = uni_scheme_core(scheme), width = 1 + n + uni_scheme_known_inputs(scheme);
    const uni_value *u = uni_write_known_inputs(part, part->u);
    uni_value *arguments = uni_values(part->writer, width);
    if (!arguments)
        return;
    for (size_t i = 0; i < width; i++)
        arguments[i] = i == 0 ? part->t : i <= n ? part->x[i - 1] : u[i - 1 - n];
    const uni_instruction advance = {.kind = UNI_ADVANCE,
                                     .source_count = width,
                                     .target_count = n,
                                     .routine = &scheme->flow->routine};
    const size_t first = uni_write_call(part->writer, advance, arguments);
    for (size_t i = 0; i < n; i++)
        next[i] = uni_register(part->writer, first + i);
}

const uni_scheme_family uni_flow_family = {.step = step};
