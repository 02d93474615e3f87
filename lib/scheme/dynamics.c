/* Writing a call of the dynamics, which every family is built around. */
#include "scheme/family.h"
#include "scheme/known.h"

typedef struct gathering {
    const uni_part *part;
    uni_value t;
    const uni_value *core, *u, *stored;
    uni_value *z;
} gathering;

static uni_value argument_value(gathering *from, uni_argument argument)
{
    uni_writer *writer = from->part->writer;
    if (uni_argument_is_stored(argument))
        return *from->stored++;
    switch (argument.kind) {
    case UNI_ARGUMENT_CORE:
        return from->core[argument.channel];
    case UNI_ARGUMENT_INPUT:
        return (argument.lag < 0 ? from->part->u_next : from->u)[argument.channel];
    case UNI_ARGUMENT_TIME:
        return from->t;
    case UNI_ARGUMENT_STEP:
        return uni_register(writer, UNI_REGISTER_STEP);
    default:
        return uni_apply(writer, UNI_OP_SIN,
                         uni_add(writer, uni_constant(writer, uni_season_phase(argument)),
                                 uni_season_frequency(from->part->scheme, argument), from->t));
    }
}

static void gather(void *context, uni_argument argument)
{
    gathering *from = context;
    *from->z++ = argument_value(from, argument);
}

void uni_write_dynamics(const uni_part *part, uni_value t, const uni_value *core,
                        const uni_value *u, uni_value *values)
{
    const uni_scheme *scheme = part->scheme;
    uni_value *z = uni_values(part->writer, scheme->dynamics->inputs);
    if (!z)
        return;
    uni_visit_arguments(scheme, gather,
                        &(gathering){part, t, core, u, part->x + uni_scheme_core(scheme), z});
    uni_approximate(part->writer, scheme->dynamics, part->parameter_offset, z, values);
}

void uni_scheme_write_derivative(const uni_part *part, uni_value t, const uni_value *y,
                                 const uni_value *u, uni_value *f)
{
    const uni_scheme *scheme = part->scheme;
    if (!scheme->known_part.name) {
        uni_write_dynamics(part, t, y, u, f);
        return;
    }
    const size_t states = uni_scheme_core(scheme);
    uni_call_back(part->writer, &scheme->known_part, states, uni_scheme_known_inputs(scheme), t, y,
                  uni_write_known_inputs(part, u), f);
    uni_value *remainder = uni_values(part->writer, states);
    if (!scheme->dynamics || !remainder)
        return;
    uni_write_dynamics(part, t, y, u, remainder);
    for (size_t i = 0; i < states; i++)
        if (scheme->order > 0 || !scheme->output_channels[i].known)
            f[i] = uni_add(part->writer, f[i], 1, *remainder++);
}

void uni_write_slope(const uni_part *part, double fraction, const uni_value *y, uni_value *f)
{
    uni_writer *writer = part->writer;
    const double ramp = part->scheme->hold == UNI_HOLD_LINEAR ? fraction : 0;
    uni_value *u = uni_values(writer, part->scheme->inputs);
    if (!u)
        return;
    for (size_t i = 0; i < part->scheme->inputs; i++)
        u[i] = uni_add(writer, part->u[i], ramp, uni_add(writer, part->u_next[i], -1, part->u[i]));
    const uni_value t = uni_add_step(writer, part->t, fraction, uni_constant(writer, 1));
    uni_part now = *part;
    now.fraction = fraction;
    uni_scheme_write_derivative(&now, t, y, u, f);
}
