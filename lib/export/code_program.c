/* A scheme's program as C statements. Instruction n writes the array r<n>. */
#include "export/code.h"

#include <math.h>

typedef struct body {
    uni_code *code;
    uni_text *text;
    const uni_program *program;
} body;

static void write_array(const body *b, uni_span span)
{
    if (span.number < UNI_OPERAND_COUNT)
        uni_text_append(b->text, "%s", uni_operand_name((uni_operand)span.number));
    else if (span.first >= b->program->result_register)
        uni_text_append(b->text, "result");
    else
        uni_text_append(b->text, "r%zu", span.number - UNI_OPERAND_COUNT + 1);
}

static void write_register(const body *b, size_t source)
{
    const uni_span span = uni_program_span_of(b->program, source);
    write_array(b, span);
    if (span.number >= UNI_OPERAND_STATE)
        uni_text_append(b->text, "[%zu]", source - span.first);
}

/* A pointer to successive registers, which are copied only if they are not in one array. */
static void write_registers(const body *b, size_t first, size_t count)
{
    if (count == 0) {
        uni_text_append(b->text, "0");
        return;
    }
    const uni_span span = uni_program_span_of(b->program, first);
    if (span.number >= UNI_OPERAND_STATE && first + count <= span.first + span.count) {
        write_array(b, span);
        uni_text_append(b->text, first > span.first ? " + %zu" : "", first - span.first);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uni_text_append(b->text, i == 0 ? "(const double[]){" : ", ");
        write_register(b, first + i);
    }
    uni_text_append(b->text, "}");
}

static void write_term(const body *b, const uni_term *term, bool first)
{
    const bool mixed = term->weight != 0 && term->step_weight != 0;
    const double factor = term->step_weight != 0 ? term->step_weight : term->weight;
    const bool negative = factor < 0 && !mixed;
    if (!first)
        uni_code_gap(b->text, 8);
    uni_text_append(b->text, "%s", first ? (negative ? "-" : "") : (negative ? "- " : "+ "));
    if (mixed)
        uni_text_append(b->text, "(%s + %s * dt) * ", uni_numeral_of(term->weight).text,
                        uni_numeral_of(factor).text);
    else if (term->source == UNI_REGISTER_ONE && term->step_weight == 0) {
        uni_text_append(b->text, "%s", uni_numeral_of(fabs(factor)).text);
        return;
    } else if (fabs(factor) != 1)
        uni_text_append(b->text, "%s * ", uni_numeral_of(fabs(factor)).text);
    if (!mixed && term->step_weight != 0)
        uni_text_append(b->text, term->source == UNI_REGISTER_ONE ? "dt" : "dt * ");
    if (mixed || term->source != UNI_REGISTER_ONE)
        write_register(b, term->source);
}

static void write_sums(const body *b, const uni_instruction *sums, uni_span target)
{
    for (size_t i = 0; i < sums->target_count; i++) {
        const size_t first = sums->bounds[i], end = sums->bounds[i + 1];
        uni_text_append(b->text, "    ");
        write_array(b, target);
        uni_text_append(b->text, "[%zu] = %s", i, first == end ? "0.0" : "");
        for (size_t term = first; term < end; term++)
            write_term(b, &sums->terms[term], term == first);
        uni_text_append(b->text, ";\n");
    }
}

static void write_call(const body *b, const uni_instruction *call, uni_span target)
{
    if (call->operation == UNI_APPROXIMATE) {
        uni_text_append(b->text, "    map%zu(",
                        uni_subject_find(b->code->subject, call->approximator) + 1);
        write_registers(b, call->source, call->source_count);
    } else {
        uni_code_fill(b->text, b->code->subject, "    @_known_part(");
        write_register(b, call->source);
        uni_text_append(b->text, ", ");
        write_registers(b, call->source + 1, b->program->outputs);
        uni_text_append(b->text, ", ");
        write_registers(b, call->source + 1 + b->program->outputs, b->program->inputs);
    }
    uni_text_append(b->text, ", ");
    write_array(b, target);
    uni_text_append(b->text, ");\n");
}

static void write_scalar(const body *b, const uni_instruction *instruction)
{
    static const char *const openings[] = {[UNI_PRODUCT] = "",
                                           [UNI_SINE] = "sin(",
                                           [UNI_EXP] = "exp(",
                                           [UNI_LOG] = "log(",
                                           [UNI_CLIP] = "lesser(greater("};
    uni_text_append(b->text, "    ");
    write_register(b, instruction->target);
    uni_text_append(b->text, " = %s", openings[instruction->operation]);
    write_register(b, instruction->source);
    if (instruction->operation == UNI_PRODUCT) {
        uni_text_append(b->text, " * ");
        write_register(b, instruction->source + 1);
    } else if (instruction->operation == UNI_CLIP) {
        b->code->helpers |= UNI_HELPER_LESSER | UNI_HELPER_GREATER;
        uni_text_append(b->text, ", %s), %s)", uni_numeral_of(instruction->low).text,
                        uni_numeral_of(instruction->high).text);
    } else {
        uni_text_append(b->text, ")");
    }
    uni_text_append(b->text, ";\n");
}

void uni_code_program(uni_code *code, const uni_program *program)
{
    const body b = {code, code->text, program};
    for (size_t n = 0; n < program->instruction_count; n++) {
        const uni_instruction *instruction = &program->instructions[n];
        const uni_operation operation = instruction->operation;
        const uni_span target = uni_program_span(program, UNI_OPERAND_COUNT + n);
        if (target.count > 0 && target.first < program->result_register)
            uni_text_append(b.text, "    double r%zu[%zu];\n", n + 1, target.count);
        if (operation == UNI_SUMS)
            write_sums(&b, instruction, target);
        else if (operation == UNI_APPROXIMATE || operation == UNI_CALL_BACK)
            write_call(&b, instruction, target);
        else
            write_scalar(&b, instruction);
    }
}
