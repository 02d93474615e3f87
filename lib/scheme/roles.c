/* Writing a scheme's start, step, output and correction: what all families share. */
#include "base/numbers.h"
#include "scheme/family.h"
#include "scheme/known.h"

enum {
    SECANT_ITERATIONS = 8,
    MOST_GROWTH = 4 /* of the length of a move, in one of those */
};

/* The share of the squared innovation that a move must remove. Where the outputs cannot be met,
 * rounding would otherwise decide on the last moves, and so on half the digits of the state. */
static const double LEAST_FALL = 1e-6;

static size_t first_delay_slot(const uni_part *part)
{
    const uni_scheme_family *family = uni_family_of(part->scheme);
    return uni_scheme_core(part->scheme) + (family->history ? family->history(part->scheme) : 0);
}

/* An input with dead time d passes through d slots of the state: u(k-1), ..., u(k-d). Sources
 * read those slots themselves. */
static bool delay_inputs(const uni_part *part, uni_part *delayed)
{
    const uni_scheme *scheme = part->scheme;
    uni_value *u = uni_values(part->writer, 2 * scheme->inputs);
    if (!u)
        return false;
    uni_value *u_next = u + scheme->inputs;
    const uni_value *line = part->x + first_delay_slot(part);
    for (size_t i = 0; i < scheme->inputs; i++) {
        const size_t d = scheme->sources ? 0 : scheme->input_channels[i].dead_time;
        u[i] = d == 0 ? part->u[i] : line[d - 1];
        u_next[i] = d == 0 ? part->u_next[i] : d == 1 ? part->u[i] : line[d - 2];
        line += d;
    }
    *delayed = *part;
    delayed->delay_lines = part->x + first_delay_slot(part);
    delayed->u = u;
    delayed->u_next = u_next;
    return true;
}

static void advance_delays(const uni_part *part, bool starting, uni_value *x)
{
    size_t slot = first_delay_slot(part);
    for (size_t i = 0; i < part->scheme->inputs; i++)
        for (size_t d = 0; d < part->scheme->input_channels[i].dead_time; d++, slot++)
            x[slot] = starting || d == 0 ? part->u[i] : part->x[slot - 1];
}

static uni_value transform(uni_writer *writer, const uni_output_channel *channel, uni_value y)
{
    if (channel->transform == UNI_TRANSFORM_NONE)
        return y;
    const uni_value shifted = uni_add(writer, uni_constant(writer, channel->shift), 1, y);
    const uni_value logarithm = uni_apply(
        writer, UNI_OP_LOG, uni_clip(writer, shifted, uni_transform_floor(channel), INFINITY));
    if (channel->transform == UNI_TRANSFORM_LOG)
        return logarithm;
    return uni_apply(writer, UNI_OP_EXP, uni_add(writer, (uni_value){0}, 0.5, logarithm));
}

static uni_value restore(uni_writer *writer, const uni_output_channel *channel, uni_value w)
{
    if (channel->transform == UNI_TRANSFORM_NONE)
        return w;
    const uni_value shifted = channel->transform == UNI_TRANSFORM_LOG
                                  ? uni_apply(writer, UNI_OP_EXP, w)
                                  : uni_multiply(writer, w, w);
    return uni_add(writer, uni_constant(writer, -channel->shift), 1, shifted);
}

static void measure_core(const uni_part *part, uni_value *x)
{
    for (size_t i = 0; i < part->scheme->outputs; i++)
        x[i] = transform(part->writer, &part->scheme->output_channels[i], part->y[i]);
}

static void map_latent_states(const uni_part *part, uni_value *w)
{
    const uni_scheme *scheme = part->scheme;
    uni_part delayed;
    if (!delay_inputs(part, &delayed))
        return;
    if (uni_scheme_has_known_states(scheme)) {
        uni_write_known_outputs(&delayed, w);
        return;
    }
    uni_value *z = uni_values(part->writer, scheme->output_map->inputs);
    if (!z)
        return;
    memcpy(z, part->x, scheme->order * sizeof *z);
    for (size_t i = 0, next = scheme->order; scheme->feedthrough && i < scheme->inputs; i++)
        if (scheme->input_channels[i].lags > 0)
            z[next++] = delayed.u[i];
    uni_approximate(part->writer, scheme->output_map,
                    part->parameter_offset + scheme->dynamics->parameter_count, z, w);
}

/* w - g(x), over the spread of each output; returns its squared norm. */
static uni_value write_innovation(const uni_part *part, const uni_value *x, const uni_value *w,
                                  uni_value *innovation)
{
    uni_writer *writer = part->writer;
    uni_part at = *part;
    at.x = x;
    map_latent_states(&at, innovation);
    uni_value squares = {0};
    for (size_t k = 0; k < part->scheme->outputs; k++) {
        const double spread = uni_innovation_scale(part->scheme, k);
        innovation[k] =
            uni_add(writer, (uni_value){0}, 1 / spread, uni_add(writer, w[k], -1, innovation[k]));
        uni_settle(writer, 1, &innovation[k]);
        squares = uni_add(writer, squares, 1, uni_multiply(writer, innovation[k], innovation[k]));
    }
    return squares;
}

static void add_gain(const uni_part *part, const double *gain, const uni_value *innovation,
                     uni_value *x)
{
    const size_t order = part->scheme->order;
    for (size_t k = 0; k < part->scheme->outputs; k++)
        for (size_t i = 0; i < order; i++)
            x[i] = uni_add(part->writer, x[i], gain[k * order + i], innovation[k]);
}

/* The secant's estimate of the length a that ends the innovation, from its fall d over the last
 * one: a (e'd) / (d'd). */
static uni_value secant_length(uni_writer *writer, uni_value length, size_t count,
                               const uni_value *before, const uni_value *after)
{
    uni_value along = {0}, squares = {0};
    for (size_t k = 0; k < count; k++) {
        uni_value fall = uni_add(writer, before[k], -1, after[k]);
        uni_settle(writer, 1, &fall);
        along = uni_add(writer, along, 1, uni_multiply(writer, before[k], fall));
        squares = uni_add(writer, squares, 1, uni_multiply(writer, fall, fall));
    }
    const uni_value ratio = uni_apply(
        writer, UNI_OP_REGULAR, uni_operate(writer, UNI_OP_DIVIDE, (uni_value[]){along, squares}));
    return uni_multiply(writer, length, uni_clip(writer, ratio, -MOST_GROWTH, MOST_GROWTH));
}

/* Moves the latent states along the gain K until they give the measured outputs: x += a K e, for
 * the innovation e. With a linear output map, a = 1 is exact. Otherwise a comes from the secant
 * method, and a move that does not lower |e| is not taken. */
static void meet_outputs(const uni_part *part, const double *gain, uni_value *x)
{
    uni_writer *writer = part->writer;
    const size_t outputs = part->scheme->outputs, states = uni_scheme_states(part->scheme);
    uni_value *w = uni_values(writer, 3 * outputs + states);
    if (!w)
        return;
    uni_value *e = w + outputs, *tried_e = e + outputs, *tried = tried_e + outputs;
    measure_core(part, w);
    uni_value squares = write_innovation(part, x, w, e), length = uni_constant(writer, 1);
    if (part->scheme->output_map ? part->scheme->output_map->features == 0
                                 : uni_scheme_measures_only_states(part->scheme)) {
        add_gain(part, gain, e, x);
        return;
    }
    for (int iteration = 0; iteration < SECANT_ITERATIONS; iteration++) {
        memcpy(tried, x, states * sizeof *x);
        for (size_t k = 0; k < outputs; k++)
            tried_e[k] = uni_multiply(writer, length, e[k]);
        add_gain(part, gain, tried_e, tried);
        uni_settle(writer, part->scheme->order, tried);
        const uni_value tried_squares = write_innovation(part, tried, w, tried_e);
        const uni_value bar = uni_add(writer, (uni_value){0}, 1 - LEAST_FALL, squares);
        const uni_value better =
            uni_operate(writer, UNI_OP_LESS, (uni_value[]){tried_squares, bar});
        length = secant_length(writer, length, outputs, e, tried_e);
        squares = uni_operate(writer, UNI_OP_SELECT, (uni_value[]){better, tried_squares, squares});
        for (size_t i = 0; i < part->scheme->order; i++)
            x[i] = uni_operate(writer, UNI_OP_SELECT, (uni_value[]){better, tried[i], x[i]});
        for (size_t k = 0; k < outputs; k++)
            e[k] = uni_operate(writer, UNI_OP_SELECT, (uni_value[]){better, tried_e[k], e[k]});
    }
}

static void write_start(const uni_part *part, uni_role role, uni_value *x)
{
    const uni_scheme *scheme = part->scheme;
    for (size_t i = 0; i < uni_scheme_states(scheme); i++)
        x[i] = uni_constant(part->writer,
                            i < scheme->order ? uni_range_middle(scheme->latent_ranges[i]) : 0);
    if (scheme->order == 0)
        measure_core(part, x);
    if (uni_family_of(part->scheme)->start)
        uni_family_of(part->scheme)->start(part, role, x);
    advance_delays(part, true, x);
    if (role == UNI_ROLE_START && scheme->latent_gains)
        meet_outputs(part, scheme->latent_gains, x);
}

typedef struct clipping {
    const uni_part *part;
    const uni_scale *scale;
    uni_value *x;
} clipping;

static void clip_core(void *context, uni_argument argument)
{
    clipping *at = context;
    const uni_scheme *scheme = at->part->scheme;
    uni_scale scale = *at->scale++;
    if (argument.kind != UNI_ARGUMENT_CORE || argument.lag != 0)
        return;
    const size_t i = argument.channel;
    if (scheme->order > 0)
        scale = (uni_scale){uni_range_middle(scheme->latent_ranges[i]),
                            uni_range_half_width(scheme->latent_ranges[i])};
    const double reach = scheme->clip * scale.spread;
    at->x[i] = uni_clip(at->part->writer, at->x[i], scale.centre - reach, scale.centre + reach);
}

static void write_step(const uni_part *part, uni_value *next)
{
    const uni_scheme *scheme = part->scheme;
    uni_part delayed;
    if (!delay_inputs(part, &delayed))
        return;
    uni_family_of(part->scheme)->step(&delayed, next);
    if (scheme->clip > 0 && scheme->dynamics)
        uni_visit_arguments(scheme, clip_core,
                            &(clipping){part, scheme->dynamics->input_scales, next});
    advance_delays(part, false, next);
}

static void write_output(const uni_part *part, uni_value *y)
{
    const uni_scheme *scheme = part->scheme;
    if (scheme->order > 0)
        map_latent_states(part, y);
    else
        memcpy(y, part->x, scheme->outputs * sizeof *y);
    for (size_t i = 0; i < scheme->outputs; i++) {
        y[i] = restore(part->writer, &scheme->output_channels[i], y[i]);
        if (scheme->output_channels[i].non_negative)
            y[i] = uni_clip(part->writer, y[i], 0, INFINITY);
    }
}

static void write_correction(const uni_part *part, uni_value *x)
{
    memcpy(x, part->x, uni_scheme_states(part->scheme) * sizeof *x);
    const uni_scheme *scheme = part->scheme;
    if (scheme->latent_gains)
        meet_outputs(part, scheme->latent_gains + scheme->order * scheme->outputs, x);
    if (scheme->order > 0)
        return;
    measure_core(part, x);
    if (uni_family_of(part->scheme)->correct)
        uni_family_of(part->scheme)->correct(part, x);
}

void uni_scheme_write(const uni_part *part, uni_role role, uni_value *results)
{
    if (role == UNI_ROLE_STEP)
        write_step(part, results);
    else if (role == UNI_ROLE_OUTPUT)
        write_output(part, results);
    else if (role == UNI_ROLE_CORRECT)
        write_correction(part, results);
    else
        write_start(part, role, results);
}
