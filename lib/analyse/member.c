#include "analyse/member.h"

#include "base/numbers.h"
#include "kernel/blas.h"

/* Results: x from y for a start; otherwise f or the next x, and then y. */
static uni_status write_program(uni_member *self, uni_pool *pool, bool starting,
                                uni_program *program)
{
    const size_t all = uni_scheme_states(&self->scheme), m = self->inputs, p = self->outputs;
    uni_writer writer;
    uni_writer_begin(&writer, pool, all, m, p);
    uni_part part = {&writer, &self->scheme, .t = uni_register(&writer, UNI_REGISTER_TIME)};
    part.x = uni_registers(&writer, UNI_REGISTER_STATE, all);
    part.u = uni_registers(&writer, writer.program.input_register, m);
    part.u_next = uni_registers(&writer, writer.program.next_input_register, m);
    part.y = uni_registers(&writer, writer.program.measured_register, p);
    uni_value *results = uni_values(&writer, all + p);
    if (results && (starting || self->dt > 0))
        uni_scheme_write(&part, starting ? UNI_ROLE_START : UNI_ROLE_STEP, results);
    else if (results)
        uni_scheme_write_derivative(&part, part.t, part.x, part.u, results);
    if (results && !starting)
        uni_scheme_write(&part, UNI_ROLE_OUTPUT, results + self->states);
    UNI_TRY(uni_writer_finish(&writer, self->states + (starting ? 0 : p), results, program));
    program->magnitudes = self->model->programs[UNI_ROLE_STEP].magnitudes;
    return UNI_OK;
}

static void find_scales(uni_member *self, const uni_state_entry *entries)
{
    const uni_range *outputs = self->model->signals.ranges, *inputs = outputs + self->outputs;
    double *scale = self->scales;
    for (const uni_state_entry *entry = entries; entry < entries + self->states; entry++)
        *scale++ = entry->kind == UNI_ENTRY_INPUT
                       ? uni_scale_of(inputs[entry->channel])
                       : uni_scale_of(self->core_ranges[entry->channel]) /
                             (entry->kind == UNI_ENTRY_SLOPE ? self->dt : 1);
    for (size_t j = 0; j < self->inputs; j++)
        *scale++ = uni_scale_of(inputs[j]);
    for (size_t i = 0; i < self->outputs; i++)
        *scale++ = uni_scale_of(outputs[i]);
}

/* The next input moves by itself, after x and u. */
static size_t directions_of(const uni_member *self)
{
    return self->states + 2 * self->inputs;
}

uni_status uni_member_init(uni_member *self, uni_pool *pool, const uni_model *model, size_t index,
                           double t)
{
    const uni_scheme *source = &model->members[index];
    const size_t m = model->signals.inputs, p = model->signals.outputs;
    const bool continuous = model->member_count == 1 && uni_scheme_has_derivative(source) &&
                            source->validity == UNI_AT_ANY_STEP;
    *self = (uni_member){
        model, index, *source, .inputs = m, p, continuous ? 0 : model->dt, t, model->state_ranges};
    for (size_t k = 0; k < index; k++)
        self->core_ranges += uni_scheme_states(&model->members[k]);
    self->scheme.input_channels = UNI_COPY(pool, uni_input_channel, source->input_channels, m);
    UNI_TRY(pool->status);
    for (size_t j = 0; j < m; j++)
        self->scheme.input_channels[j].dead_time = 0;
    const size_t all = uni_scheme_states(&self->scheme);
    const size_t n = self->states = continuous ? uni_scheme_core(source) : all;
    if (n * model->member_count > UNI_MOST_ANALYSED_STATES)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                        "the model has about %zu states besides its dead times; an analysis takes "
                        "at most %d",
                        n * model->member_count, UNI_MOST_ANALYSED_STATES);

    const size_t directions = directions_of(self);
    uni_state_entry *entries = UNI_TAKE(pool, uni_state_entry, all);
    self->scales = UNI_TAKE(pool, double, n + m + p);
    self->values = UNI_TAKE(pool, double, n + p);
    self->jacobian = UNI_TAKE(pool, double, (n + p) * (n + m));
    self->identity = UNI_TAKE(pool, double, (all + 2 * m) * directions);
    self->tangents = UNI_TAKE(pool, double, (n + p) * directions);
    UNI_TRY(pool->status);
    uni_scheme_list_states(&self->scheme, entries);
    find_scales(self, entries);
    for (size_t d = 0; d < directions; d++)
        self->identity[(d < n ? d : d + all - n) * directions + d] = 1;
    UNI_TRY(write_program(self, pool, true, &self->start));
    UNI_TRY(write_program(self, pool, false, &self->program));
    return uni_frame_init(&self->frame, pool, &self->program, 1,
                          (uni_frame_needs){.directions = directions});
}

static void set_arguments(const uni_member *self, uni_frame *frame, const double *z)
{
    *frame->time = self->t;
    *frame->step = self->model->dt;
    uni_copy(self->states, z, frame->state);
    uni_copy(self->inputs, z + self->states, frame->input);
    uni_copy(self->inputs, z + self->states, frame->next_input);
}

uni_status uni_member_start(uni_member *self, const double *y, double *z)
{
    UNI_SCOPED_POOL(pool);
    uni_frame frame;
    UNI_TRY(uni_frame_init(&frame, &pool, &self->start, 1, (uni_frame_needs){0}));
    set_arguments(self, &frame, z);
    uni_copy(self->outputs, y, frame.measured);
    UNI_TRY(uni_frame_run(&frame));
    uni_copy(self->states, frame.results, z);
    return UNI_OK;
}

static void take_values(uni_member *self, const double *z)
{
    for (size_t i = 0; i < self->states + self->outputs; i++)
        self->values[i] = self->frame.results[i] - (self->dt > 0 && i < self->states ? z[i] : 0);
}

uni_status uni_member_evaluate(uni_member *self, const double *z)
{
    set_arguments(self, &self->frame, z);
    UNI_TRY(uni_frame_run(&self->frame));
    take_values(self, z);
    return UNI_OK;
}

uni_status uni_member_differentiate(uni_member *self, const double *z)
{
    const size_t n = self->states, m = self->inputs, rows = n + self->outputs;
    const size_t directions = directions_of(self);
    const double *along_input = self->identity + self->program.states * directions;
    set_arguments(self, &self->frame, z);
    UNI_TRY(
        uni_frame_tangent(&self->frame, &(uni_tangent){.directions = directions,
                                                       .state = self->identity,
                                                       .input = along_input,
                                                       .next_input = along_input + m * directions,
                                                       .results = self->tangents}));
    take_values(self, z);
    for (size_t i = 0; i < rows; i++) {
        const double *slopes = self->tangents + i * directions;
        for (size_t j = 0; j < n + m; j++)
            self->jacobian[i + j * rows] =
                slopes[j] + (j >= n ? slopes[j + m] : -(self->dt > 0 && i == j));
    }
    return UNI_OK;
}

bool uni_member_is_finite(const uni_member *self)
{
    const size_t rows = self->states + self->outputs;
    return uni_all_finite(rows, self->values) &&
           uni_all_finite(rows * (self->states + self->inputs), self->jacobian);
}

/* A step that reads the next input, x' = A x + B u + N u', has the usual form in the state x - N u,
 * where B gains A N and D gains C N. */
uni_status uni_member_linearise(uni_linear *system, uni_pool *pool, uni_member *self,
                                const double *z)
{
    const size_t n = self->states, m = self->inputs, directions = directions_of(self);
    uni_linear whole = {.inputs = m, .outputs = self->outputs, .dt = self->dt};
    UNI_TRY(uni_linear_init(&whole, pool, n, &whole));
    UNI_TRY(uni_member_differentiate(self, z));
    if (!uni_member_is_finite(self))
        return UNI_FAIL(UNI_ERR_NUMERIC, "the model or its slope is not finite at the operating "
                                         "point; name other values of its inputs and outputs");
    for (size_t i = 0; i < whole.ld; i++)
        for (size_t j = 0; j < n + m; j++)
            *uni_linear_at(&whole, i, j) = self->tangents[i * directions + j];
    uni_gemm('N', 'T', whole.ld, m, n, 1, whole.matrix, whole.ld, self->tangents + n + m,
             directions, 1, uni_linear_b(&whole), whole.ld);
    for (size_t j = 0; j < m; j++)
        whole.delays[j] =
            (double)self->model->members[self->index].input_channels[j].dead_time * self->model->dt;
    if (self->dt > 0)
        return uni_linear_without_idle_states(system, pool, &whole);
    *system = whole;
    return UNI_OK;
}
