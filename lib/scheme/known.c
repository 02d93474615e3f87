#include "scheme/known.h"

#include "program/equations.h"

/* u(k + offset), for an offset of at most 1.  */
static uni_value sample(const uni_part *part, size_t input, ptrdiff_t offset)
{
    if (offset >= 0)
        return offset == 0 ? part->u[input] : part->u_next[input];
    const uni_value *line = part->delay_lines;
    for (size_t i = 0; i < input; i++)
        line += part->scheme->input_channels[i].dead_time;
    return line[-offset - 1];
}

static uni_value delayed_input(const uni_part *part, const uni_source *source)
{
    const double offset = floor(part->middle - source->delay);
    const uni_value held = sample(part, source->input, (ptrdiff_t)offset);
    if (part->scheme->hold != UNI_HOLD_LINEAR)
        return held;
    const uni_value rise =
        uni_add(part->writer, sample(part, source->input, (ptrdiff_t)offset + 1), -1, held);
    return uni_add(part->writer, held, part->fraction - source->delay - offset, rise);
}

const uni_value *uni_write_known_inputs(const uni_part *part, const uni_value *u)
{
    const uni_scheme *scheme = part->scheme;
    if (!scheme->sources)
        return u;
    uni_value *inputs = uni_values(part->writer, scheme->source_count);
    for (size_t j = 0; inputs && j < scheme->source_count; j++) {
        const uni_source *source = &scheme->sources[j];
        if (source->input == scheme->inputs)
            inputs[j] = uni_constant(part->writer, source->value);
        else if (source->delay > 0 && part->delay_lines &&
                 scheme->input_channels[source->input].dead_time > 0)
            inputs[j] = delayed_input(part, source);
        else
            inputs[j] = u[source->input];
    }
    return inputs;
}

void uni_write_known_outputs(const uni_part *part, uni_value *y)
{
    const uni_scheme *scheme = part->scheme;
    const uni_equations *equations = scheme->known_part.equations;
    const size_t lines = uni_equations_output_count(equations);
    const uni_value *u = uni_write_known_inputs(part, part->u);
    uni_value *g = uni_values(part->writer, lines);
    if (!u || !g)
        return;
    if (!uni_scheme_measures_only_states(scheme))
        uni_write_program(part->writer, &equations->outputs->value, part->t, part->x, u, g);
    for (size_t k = 0; k < scheme->outputs; k++) {
        const size_t measures = scheme->output_channels[k].measures;
        y[k] = measures < scheme->order ? part->x[measures] : g[measures - scheme->order];
    }
}

double uni_next_input_change(const uni_scheme *scheme, double from)
{
    double next = 1;
    for (size_t j = 0; scheme->sources && j < scheme->source_count; j++) {
        const double share = scheme->sources[j].delay - floor(scheme->sources[j].delay);
        next = share > from ? fmin(next, share) : next;
    }
    return next;
}
