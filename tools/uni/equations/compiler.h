/* What the statements and the expressions of an equation file share. */
#ifndef EQUATIONS_COMPILER_H
#define EQUATIONS_COMPILER_H

#include "equations/cursor.h"
#include "equations/program.h"

typedef enum statement_kind {
    STATEMENT_PARAM,
    STATEMENT_LET,
    STATEMENT_STATE,
    STATEMENT_INPUT,
    STATEMENT_TIME,
    STATEMENT_DERIVATIVE
} statement_kind;

typedef struct statement {
    statement_kind kind;
    const char *name;
    cursor head, body; /* at the name, and after "=" or "in" */
    enum {
        UNVISITED,
        COMPILING,
        COMPILED
    } progress;
    term value;
    size_t index; /* among the states or the inputs */
} statement;

typedef struct compiler {
    arena *memory;
    program *code;
    size_t statement_count, symbol_count;
    statement *statements;
    statement **symbols; /* those that define a name, sorted by it */
    size_t depth;
} compiler;

/* NULL if nothing defines the name. */
statement *compiler_lookup(const compiler *unit, span name);

/* Compiles a param or a let, and first whatever it uses, unless that has been done. */
bool compile_definition(compiler *unit, statement *definition);

bool compile_expression(compiler *unit, cursor *place, term *value);

/* An expression that must come to a finite number now. */
bool compile_constant(compiler *unit, cursor *place, double *value);

#endif
