/* The compiled form of equations: straight-line code over an array of slots. Slot 0 is t, then
 * come the states, the inputs and one slot for each instruction. Constants have negative slots. */
#ifndef EQUATIONS_PROGRAM_H
#define EQUATIONS_PROGRAM_H

#include "common/input.h"

enum {
    MOST_SLOTS = 1 << 16, /* they live on the stack of each caller */
    MOST_OPERANDS = 3
};

typedef enum operation {
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_NEGATE,
    OP_LESS,
    OP_LESS_OR_EQUAL,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_SELECT,
    OP_CALL_UNARY,
    OP_CALL_BINARY
} operation;

typedef struct instruction {
    operation operation;
    int operands[MOST_OPERANDS];
    union {
        double (*unary)(double);
        double (*binary)(double, double);
    };
} instruction;

typedef struct program {
    size_t states, inputs;
    size_t constant_count, instruction_count;
    double *constants; /* in the order of their slots, once the program is finished */
    instruction *instructions;
    int *results; /* the slot of each derivative */
} program;

/* What an expression comes to: a number known now, or a slot. */
typedef struct term {
    bool known;
    double value;
    int slot;
} term;

typedef struct function {
    const char *name;
    size_t arity;
    instruction code;
} function;

/* NULL if there is none. */
const function *function_named(span name);
const char *function_names(arena *memory);

/* Applies an instruction to terms: now if all are known, otherwise by adding it to the program. */
term program_apply(program *code, arena *memory, instruction step, const term *operands,
                   size_t count);
term program_power(program *code, arena *memory, term base, term exponent);

size_t program_slots(const program *code);

/* Ends the program, with one term for the derivative of each state. */
void program_finish(program *code, arena *memory, const term *derivatives);

void program_run(const program *code, double t, const double *y, const double *u, double *dydt);

#endif
