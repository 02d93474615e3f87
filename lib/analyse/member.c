#include "analyse/member.h"

#include "analyse/dead_time.h"
#include "base/numbers.h"
#include "kernel/blas.h"

/* Results: x from y for a start; otherwise f or the next x, and then y. */
static uni_status write_program(uni_member *member, uni_pool *pool, bool starting,
                                uni_program *program)
{
    const size_t all = uni_scheme_states(&member->scheme), m = member->inputs, p = member->outputs;
    uni_writer writer;
    uni_writer_begin(&writer, pool, all, m, p);
    uni_part part = {&writer, &member->scheme, .t = uni_register(&writer, UNI_REGISTER_TIME)};
    part.x = uni_registers(&writer, UNI_REGISTER_STATE, all);
    part.u = uni_registers(&writer, writer.program.input_register, m);
    part.u_next = uni_registers(&writer, writer.program.next_input_register, m);
    part.y = uni_registers(&writer, writer.program.measured_register, p);
    uni_value *results = uni_values(&writer, all + p);
    if (results && (starting || member->dt > 0))
        uni_scheme_write(&part, starting ? UNI_ROLE_START : UNI_ROLE_STEP, results);
    else if (results)
        uni_scheme_write_derivative(&part, part.t, part.x, part.u, results);
    if (results && !starting)
        uni_scheme_write(&part, UNI_ROLE_OUTPUT, results + member->states);
    UNI_TRY(uni_writer_finish(&writer, member->states + (starting ? 0 : p), results, program));
    program->magnitudes = member->model->programs[UNI_ROLE_STEP].magnitudes;
    return UNI_OK;
}

static void find_scales(uni_member *member, const uni_state_entry *entries)
{
    const uni_range *outputs = member->model->signals.ranges, *inputs = outputs + member->outputs;
    double *scale = member->scales;
    for (const uni_state_entry *entry = entries; entry < entries + member->states; entry++)
        *scale++ = entry->kind == UNI_ENTRY_INPUT
                       ? uni_scale_of(inputs[entry->channel])
                       : uni_scale_of(member->core_ranges[entry->channel]) /
                             (entry->kind == UNI_ENTRY_SLOPE ? member->dt : 1);
    for (size_t j = 0; j < member->inputs; j++)
        *scale++ = uni_scale_of(inputs[j]);
    for (size_t i = 0; i < member->outputs; i++)
        *scale++ = uni_scale_of(outputs[i]);
}

/* The next input moves by itself, after x and u. */
static size_t directions_of(const uni_member *member)
{
    return member->states + 2 * member->inputs;
}

uni_status uni_member_init(uni_member *member, uni_pool *pool, const uni_model *model, size_t index,
                           double t)
{
    const uni_scheme *source = &model->members[index];
    const size_t m = model->signals.inputs, p = model->signals.outputs;
    const bool continuous = model->member_count == 1 && uni_scheme_has_derivative(source) &&
                            source->validity == UNI_AT_ANY_STEP &&
                            !uni_has_staggered_delays(source);
    *member = (uni_member){model,
                           *source,
                           .inputs = m,
                           .outputs = p,
                           .dt = continuous ? 0 : model->dt,
                           .t = t,
                           .core_ranges = model->state_ranges,
                           .delays = UNI_TAKE(pool, double, m)};
    for (size_t k = 0; k < index; k++)
        member->core_ranges += uni_scheme_states(&model->members[k]);
    UNI_TRY(uni_remove_dead_times(&member->scheme, pool, !continuous, member->delays));
    for (size_t j = 0; j < m; j++)
        member->delays[j] *= model->dt;
    const size_t all = uni_scheme_states(&member->scheme);
    const size_t n = member->states = continuous ? uni_scheme_core(source) : all;
    if (n * model->member_count > UNI_MOST_ANALYSED_STATES)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                        "the model has about %zu states besides its dead times; an analysis takes "
                        "at most %d",
                        n * model->member_count, UNI_MOST_ANALYSED_STATES);

    const size_t directions = directions_of(member);
    uni_state_entry *entries = UNI_TAKE(pool, uni_state_entry, all);
    member->scales = UNI_TAKE(pool, double, n + m + p);
    member->values = UNI_TAKE(pool, double, n + p);
    member->jacobian = UNI_TAKE(pool, double, (n + p) * (n + m));
    member->identity = UNI_TAKE(pool, double, (all + 2 * m) * directions);
    member->tangents = UNI_TAKE(pool, double, (n + p) * directions);
    UNI_TRY(pool->status);
    uni_scheme_list_states(&member->scheme, entries);
    find_scales(member, entries);
    for (size_t d = 0; d < directions; d++)
        member->identity[(d < n ? d : d + all - n) * directions + d] = 1;
    UNI_TRY(write_program(member, pool, true, &member->start));
    UNI_TRY(write_program(member, pool, false, &member->program));
    return uni_frame_init(&member->frame, pool, &member->program, 1,
                          (uni_frame_needs){.directions = directions});
}

static void set_arguments(const uni_member *member, uni_frame *frame, const double *z)
{
    *frame->time = member->t;
    *frame->step = member->model->dt;
    uni_copy(member->states, z, frame->state);
    uni_copy(member->inputs, z + member->states, frame->input);
    uni_copy(member->inputs, z + member->states, frame->next_input);
}

uni_status uni_member_start(uni_member *member, const double *y, double *z)
{
    UNI_SCOPED_POOL(pool);
    uni_frame frame;
    UNI_TRY(uni_frame_init(&frame, &pool, &member->start, 1, (uni_frame_needs){0}));
    set_arguments(member, &frame, z);
    uni_copy(member->outputs, y, frame.measured);
    UNI_TRY(uni_frame_run(&frame));
    uni_copy(member->states, frame.results, z);
    const uni_scheme *scheme = &member->scheme;
    for (size_t k = 0; uni_scheme_has_known_states(scheme) && k < member->outputs; k++)
        if (scheme->output_channels[k].measures <
            scheme->order) /* whatever the other outputs say */
            z[scheme->output_channels[k].measures] = y[k];
    return UNI_OK;
}

static void take_values(uni_member *member, const double *z)
{
    for (size_t i = 0; i < member->states + member->outputs; i++)
        member->values[i] =
            member->frame.results[i] - (member->dt > 0 && i < member->states ? z[i] : 0);
}

uni_status uni_member_evaluate(uni_member *member, const double *z)
{
    set_arguments(member, &member->frame, z);
    UNI_TRY(uni_frame_run(&member->frame));
    take_values(member, z);
    return UNI_OK;
}

uni_status uni_member_differentiate(uni_member *member, const double *z)
{
    const size_t n = member->states, m = member->inputs, rows = n + member->outputs;
    const size_t directions = directions_of(member);
    const double *along_input = member->identity + member->program.states * directions;
    set_arguments(member, &member->frame, z);
    UNI_TRY(
        uni_frame_tangent(&member->frame, &(uni_tangent){.directions = directions,
                                                         .state = member->identity,
                                                         .input = along_input,
                                                         .next_input = along_input + m * directions,
                                                         .results = member->tangents}));
    take_values(member, z);
    for (size_t i = 0; i < rows; i++) {
        const double *slopes = member->tangents + i * directions;
        for (size_t j = 0; j < n + m; j++)
            member->jacobian[i + j * rows] =
                slopes[j] + (j >= n ? slopes[j + m] : -(member->dt > 0 && i == j));
    }
    return UNI_OK;
}

bool uni_member_is_finite(const uni_member *member)
{
    const size_t rows = member->states + member->outputs;
    return uni_all_finite(rows, member->values) &&
           uni_all_finite(rows * (member->states + member->inputs), member->jacobian);
}

/* A step that reads the next input, x' = A x + B u + N u', has the usual form in the state x - N u,
 * where B gains A N and D gains C N. */
uni_status uni_member_linearise(uni_linear *system, uni_pool *pool, uni_member *member,
                                const double *z)
{
    const size_t n = member->states, m = member->inputs, directions = directions_of(member);
    const uni_linear like = {.inputs = m, .outputs = member->outputs, .dt = member->dt};
    uni_linear whole;
    UNI_TRY(uni_linear_init(&whole, pool, n, &like));
    UNI_TRY(uni_member_differentiate(member, z));
    if (!uni_member_is_finite(member))
        return UNI_FAIL(UNI_ERR_NUMERIC, "the model or its slope is not finite at the operating "
                                         "point; name other values of its inputs and outputs");
    for (size_t i = 0; i < whole.ld; i++)
        for (size_t j = 0; j < n + m; j++)
            *uni_linear_at(&whole, i, j) = member->tangents[i * directions + j];
    uni_gemm('N', 'T', whole.ld, m, n, 1, whole.matrix, whole.ld, member->tangents + n + m,
             directions, 1, uni_linear_b(&whole), whole.ld);
    uni_copy(m, member->delays, whole.delays);
    if (member->dt > 0)
        return uni_linear_without_idle_states(system, pool, &whole);
    *system = whole;
    return UNI_OK;
}
