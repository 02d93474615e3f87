/* The value, the tangent and the adjoint of a program: the one derivative of every step. */
#include "base/numbers.h"
#include "scheme/functions.h"

#define INLINE static inline __attribute__((always_inline))

static double *row(const uni_frame *frame, size_t index)
{
    return frame->registers + index * frame->lanes;
}

/* Values */

INLINE void sum_lanes(const uni_instruction *sums, double *registers, size_t lanes, size_t width)
{
    const double *h = registers + UNI_REGISTER_STEP * lanes;
    for (size_t i = 0; i < sums->target_count; i++) {
        const uni_term *end = sums->terms + sums->bounds[i + 1];
        for (size_t first = 0; first < lanes; first += width) {
            double total[UNI_LANE_GROUP] = {0};
            for (const uni_term *term = sums->terms + sums->bounds[i]; term < end; term++) {
                const double *source = registers + term->source * lanes + first;
#pragma omp simd
                for (size_t p = 0; p < width; p++)
                    total[p] += (term->weight + h[first + p] * term->step_weight) * source[p];
            }
            memcpy(registers + (sums->target + i) * lanes + first, total, width * sizeof *total);
        }
    }
}

INLINE void sum(const uni_frame *frame, const uni_instruction *sums)
{
    if (frame->lanes == 1)
        sum_lanes(sums, frame->registers, 1, 1);
    else
        sum_lanes(sums, frame->registers, frame->lanes, UNI_LANE_GROUP);
}

INLINE uni_status execute(uni_frame *frame, bool recording)
{
    const uni_program *program = frame->program;
    for (size_t i = 0; i < program->instruction_count; i++) {
        const uni_instruction *next = &program->instructions[i];
        if (next->operation == UNI_SUMS)
            sum(frame, next);
        else if (next->operation != UNI_APPROXIMATE)
            UNI_TRY(uni_apply_function(frame, next, recording ? frame->records[i] : NULL));
        else if (recording)
            uni_approximator_record(next->approximator, frame->lanes, row(frame, next->source),
                                    row(frame, next->target), frame->records[i]);
        else
            uni_approximator_evaluate(next->approximator, frame->lanes, row(frame, next->source),
                                      row(frame, next->target), frame->scratch);
    }
    return UNI_OK;
}

static uni_status run(uni_frame *frame)
{
    return execute(frame, false);
}

static uni_status record(uni_frame *frame)
{
    return execute(frame, true);
}

/* Tangents */

/* A tangent being formed as a sum of others, each with a weight for every lane. */
typedef struct combination {
    size_t directions, lanes;
    double *total;
    bool begun; /* whether `total` holds anything yet */
    size_t waiting;
    const double *weights[UNI_TERMS_AT_ONCE], *sources[UNI_TERMS_AT_ONCE];
} combination;

INLINE void combine_terms(const combination *sum, size_t count, bool begun)
{
    const size_t lanes = sum->lanes, size = sum->directions * lanes;
    const double *sources[UNI_TERMS_AT_ONCE];
    double weights[UNI_TERMS_AT_ONCE][UNI_LANE_GROUP];
    double *total = sum->total;
    for (size_t first = 0; first < lanes; first += UNI_LANE_GROUP) {
        /* A single lane fills its vectors with directions instead. */
        for (size_t j = 0; j < count; j++) {
            sources[j] = sum->sources[j];
            if (lanes == 1)
                uni_fill(UNI_LANE_GROUP, sum->weights[j][0], weights[j]);
            else
                memcpy(weights[j], sum->weights[j] + first, sizeof weights[j]);
        }
        size_t at = first;
        for (; at + UNI_LANE_GROUP <= size; at += uni_max(lanes, UNI_LANE_GROUP)) {
#pragma omp simd
            for (size_t p = 0; p < UNI_LANE_GROUP; p++) {
                double value = begun ? total[at + p] : 0;
                for (size_t j = 0; j < count; j++)
                    value += weights[j][p] * sources[j][at + p];
                total[at + p] = value;
            }
        }
        for (; at < size; at++) {
            double value = begun ? total[at] : 0;
            for (size_t j = 0; j < count; j++)
                value += weights[j][0] * sources[j][at];
            total[at] = value;
        }
    }
}

INLINE void combine_count(const combination *sum, size_t count)
{
    if (sum->begun)
        combine_terms(sum, count, true);
    else
        combine_terms(sum, count, false);
}

static void flush(combination *sum)
{
    _Static_assert(UNI_TERMS_AT_ONCE == 4, "each count has a loop of its own");
    switch (sum->waiting) {
    case 0:
        return;
    case 1:
        combine_count(sum, 1);
        break;
    case 2:
        combine_count(sum, 2);
        break;
    case 3:
        combine_count(sum, 3);
        break;
    default:
        combine_count(sum, 4);
    }
    sum->waiting = 0;
    sum->begun = true;
}

static void include(combination *sum, const double *weights, const double *source)
{
    if (!source)
        return;
    sum->weights[sum->waiting] = weights;
    sum->sources[sum->waiting] = source;
    if (++sum->waiting == UNI_TERMS_AT_ONCE)
        flush(sum);
}

static combination begin(const uni_frame *frame, const uni_tangent *tangent, size_t target)
{
    const uni_program *program = frame->program;
    const size_t size = tangent->directions * frame->lanes;
    double *total = target >= program->result_register
                        ? tangent->results + (target - program->result_register) * size
                        : frame->tangent_store + (target - program->argument_count) * size;
    return (combination){.directions = tangent->directions, .lanes = frame->lanes, .total = total};
}

static void clear(combination *sum)
{
    memset(sum->total, 0, sum->directions * sum->lanes * sizeof *sum->total);
    sum->begun = true;
}

static void finish(uni_frame *frame, combination *sum, size_t target)
{
    flush(sum);
    if (!sum->begun && target >= frame->program->result_register)
        clear(sum);
    frame->tangents[target] = sum->begun ? sum->total : NULL;
}

static void push_sums(uni_frame *frame, const uni_instruction *sums, const uni_tangent *tangent)
{
    sum(frame, sums);
    for (size_t i = 0; i < sums->target_count; i++) {
        combination total = begin(frame, tangent, sums->target + i);
        for (size_t j = sums->bounds[i]; j < sums->bounds[i + 1]; j++) {
            const uni_term term = sums->terms[j];
            if (!frame->tangents[term.source])
                continue;
            double *weights = frame->weights + total.waiting * frame->lanes;
            for (size_t p = 0; p < frame->lanes; p++)
                weights[p] = term.weight + frame->step[p] * term.step_weight;
            include(&total, weights, frame->tangents[term.source]);
        }
        finish(frame, &total, sums->target + i);
    }
}

/* The chain rule through a call whose Jacobian is in frame->slopes. */
static void push_slopes(uni_frame *frame, const uni_instruction *call, const uni_tangent *tangent)
{
    for (size_t k = 0; k < call->target_count; k++) {
        combination total = begin(frame, tangent, call->target + k);
        for (size_t i = 0; i < call->source_count; i++)
            include(&total, frame->slopes + (i * call->target_count + k) * frame->lanes,
                    frame->tangents[call->source + i]);
        finish(frame, &total, call->target + k);
    }
}

/* The same through an approximator whose parameters move too: one reverse sweep for each output
 * gives its row of both Jacobians. */
static void push_parameters(uni_frame *frame, const uni_instruction *call, double *kept,
                            const uni_tangent *tangent)
{
    const size_t lanes = frame->lanes;
    const double *z = row(frame, call->source);
    uni_approximator_record(call->approximator, lanes, z, row(frame, call->target), kept);
    for (size_t k = 0; k < call->target_count; k++) {
        combination total = begin(frame, tangent, call->target + k);
        clear(&total);
        uni_fill(call->source_count * lanes, 0, frame->slopes);
        uni_approximator_pull_back_output(call->approximator, lanes, z, kept, k, frame->slopes,
                                          total.total + call->parameter_offset * lanes,
                                          frame->scratch);
        for (size_t i = 0; i < call->source_count; i++)
            include(&total, frame->slopes + i * lanes, frame->tangents[call->source + i]);
        finish(frame, &total, call->target + k);
    }
}

static void bind(uni_frame *frame, size_t first, size_t count, const double *tangents, size_t size)
{
    for (size_t i = 0; i < count; i++)
        frame->tangents[first + i] = tangents ? tangents + i * size : NULL;
}

static uni_status push(uni_frame *frame, const uni_tangent *tangent)
{
    const uni_program *program = frame->program;
    const size_t size = tangent->directions * frame->lanes;
    bind(frame, UNI_REGISTER_STATE, program->states, tangent->state, size);
    bind(frame, program->input_register, program->inputs, tangent->input, size);
    bind(frame, program->next_input_register, program->inputs, tangent->next_input, size);
    bind(frame, program->measured_register, program->outputs, tangent->measured, size);
    for (size_t i = 0; i < program->instruction_count; i++) {
        const uni_instruction *next = &program->instructions[i];
        if (next->operation == UNI_SUMS) {
            push_sums(frame, next, tangent);
        } else if (next->operation != UNI_APPROXIMATE) {
            UNI_TRY(uni_apply_function(frame, next, frame->slopes));
            push_slopes(frame, next, tangent);
        } else if (tangent->parameters) {
            push_parameters(frame, next, frame->records[i], tangent);
        } else {
            uni_approximator_linearise(next->approximator, frame->lanes, row(frame, next->source),
                                       row(frame, next->target), frame->slopes, frame->scratch);
            push_slopes(frame, next, tangent);
        }
    }
    return UNI_OK;
}

/* Adjoints */

static double *bar(const uni_frame *frame, size_t index)
{
    return frame->adjoints + index * frame->lanes;
}

static void pull_sums(const uni_frame *frame, const uni_instruction *sums)
{
    for (size_t i = 0; i < sums->target_count; i++) {
        const double *target = bar(frame, sums->target + i);
        for (size_t j = sums->bounds[i]; j < sums->bounds[i + 1]; j++) {
            const uni_term term = sums->terms[j];
            if (term.source < UNI_REGISTER_STATE)
                continue;
            double *source = bar(frame, term.source);
#pragma omp simd
            for (size_t p = 0; p < frame->lanes; p++)
                source[p] += (term.weight + frame->step[p] * term.step_weight) * target[p];
        }
    }
}

static void pull_slopes(const uni_frame *frame, const uni_instruction *call, const double *slopes)
{
    for (size_t i = 0; i < call->source_count; i++)
        for (size_t k = 0; k < call->target_count; k++, slopes += frame->lanes) {
            const double *target = bar(frame, call->target + k);
            double *source = bar(frame, call->source + i);
#pragma omp simd
            for (size_t p = 0; p < frame->lanes; p++)
                source[p] += slopes[p] * target[p];
        }
}

static void pull_approximator(const uni_frame *frame, const uni_instruction *call,
                              const double *kept, const uni_adjoint *adjoint, bool to_arguments)
{
    const double *z = row(frame, call->source), *g_bar = bar(frame, call->target);
    double *z_bar = to_arguments ? bar(frame, call->source) : NULL;
    if (adjoint->gradient)
        uni_approximator_pull_back_sum(call->approximator, frame->lanes, z, kept, g_bar, z_bar,
                                       adjoint->gradient + call->parameter_offset, frame->scratch);
    else
        uni_approximator_pull_back(call->approximator, frame->lanes, z, kept, g_bar, z_bar,
                                   adjoint->parameters
                                       ? adjoint->parameters + call->parameter_offset * frame->lanes
                                       : NULL,
                                   frame->scratch);
}

static uni_status pull(uni_frame *frame, const uni_adjoint *adjoint)
{
    const uni_program *program = frame->program;
    /* No parameter acts before the first approximator: only the state's adjoint lies beyond it. */
    size_t first = 0;
    while (!adjoint->state && first < program->instruction_count &&
           program->instructions[first].operation != UNI_APPROXIMATE)
        first++;

    uni_fill(program->result_register * frame->lanes, 0, frame->adjoints);
    uni_copy(program->result_count * frame->lanes, adjoint->results,
             bar(frame, program->result_register));
    for (size_t i = program->instruction_count; i-- > first;) {
        const uni_instruction *last = &program->instructions[i];
        if (last->operation == UNI_SUMS)
            pull_sums(frame, last);
        else if (last->operation == UNI_APPROXIMATE)
            pull_approximator(frame, last, frame->records[i], adjoint, adjoint->state || i > first);
        else
            pull_slopes(frame, last, frame->records[i]);
    }
    if (adjoint->state)
        uni_copy(program->states * frame->lanes, bar(frame, UNI_REGISTER_STATE), adjoint->state);
    return UNI_OK;
}

const uni_interpreter UNI_PER_ISA(uni_interpreter) = {run, record, push, pull};
