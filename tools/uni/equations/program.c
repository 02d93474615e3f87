#include "equations/program.h"

#include <alloca.h>
#include <math.h>
#include <string.h>

static inline double evaluate(const instruction *step, const double *slots)
{
    const double a = slots[step->operands[0]], b = slots[step->operands[1]];
    switch (step->operation) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    case OP_NEGATE:
        return -a;
    case OP_LESS:
        return isunordered(a, b) ? NAN : (double)(a < b);
    case OP_LESS_OR_EQUAL:
        return isunordered(a, b) ? NAN : (double)(a <= b);
    case OP_EQUAL:
        return isunordered(a, b) ? NAN : (double)(a == b);
    case OP_UNEQUAL:
        return isunordered(a, b) ? NAN : (double)(a != b);
    case OP_SELECT:
        return isnan(a) ? a : a != 0 ? b : slots[step->operands[2]];
    case OP_CALL_UNARY:
        return step->unary(a);
    case OP_CALL_BINARY:
        return step->binary(a, b);
    }
    __builtin_unreachable();
}

size_t program_slots(const program *code)
{
    return code->constant_count + 1 + code->states + code->inputs + code->instruction_count;
}

void program_run(const program *code, double t, const double *y, const double *u, double *dydt)
{
    double *next = alloca(program_slots(code) * sizeof *next);
    for (size_t i = 0; i < code->constant_count; i++)
        *next++ = code->constants[i];
    const double *slots = next;
    *next++ = t;
    for (size_t i = 0; i < code->states; i++)
        *next++ = y[i];
    for (size_t i = 0; i < code->inputs; i++)
        *next++ = u[i];
    for (size_t i = 0, count = code->instruction_count; i < count; i++)
        next[i] = evaluate(&code->instructions[i], slots);
    for (size_t i = 0; i < code->states; i++)
        dydt[i] = slots[code->results[i]];
}

static int slot_of(program *code, arena *memory, term operand)
{
    if (!operand.known)
        return operand.slot;
    APPEND(memory, code->constants, code->constant_count, operand.value);
    return -(int)code->constant_count;
}

term program_apply(program *code, arena *memory, instruction step, const term *operands,
                   size_t count)
{
    double values[MOST_OPERANDS] = {0};
    bool known = true;
    for (size_t i = 0; i < count; i++) {
        known &= operands[i].known;
        values[i] = operands[i].value;
        step.operands[i] = (int)i;
    }
    if (known)
        return (term){.known = true, .value = evaluate(&step, values)};
    for (size_t i = 0; i < count; i++)
        step.operands[i] = slot_of(code, memory, operands[i]);
    APPEND(memory, code->instructions, code->instruction_count, step);
    return (term){.slot = (int)(code->states + code->inputs + code->instruction_count)};
}

term program_power(program *code, arena *memory, term base, term exponent)
{
    const double most_factors = 4; /* so few multiplications beat pow() and are as exact */
    if (!exponent.known || exponent.value < 1 || exponent.value > most_factors ||
        exponent.value != floor(exponent.value))
        return program_apply(code, memory, (instruction){OP_CALL_BINARY, .binary = pow},
                             (term[]){base, exponent}, 2);
    term product = base;
    for (int i = 1; i < (int)exponent.value; i++)
        product = program_apply(code, memory, (instruction){.operation = OP_MULTIPLY},
                                (term[]){product, base}, 2);
    return product;
}

void program_finish(program *code, arena *memory, const term *derivatives)
{
    code->results = TAKE(memory, int, code->states);
    for (size_t i = 0; i < code->states; i++)
        code->results[i] = slot_of(code, memory, derivatives[i]);
    double *reversed = TAKE(memory, double, code->constant_count);
    for (size_t i = 0; i < code->constant_count; i++)
        reversed[i] = code->constants[code->constant_count - 1 - i];
    code->constants = reversed;
}
