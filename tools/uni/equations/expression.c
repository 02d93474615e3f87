/* Expressions, by recursive descent. From loose to tight: comparison, sum, product, sign, power. */
#include "equations/compiler.h"

#include "text/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEPTH = 256
};

typedef enum precedence {
    COMPARISON,
    SUM,
    PRODUCT,
    SIGN
} precedence;

typedef struct infix {
    const char *symbol;
    precedence level;
    operation operation;
    bool swapped;
} infix;

static const infix infixes[] = {
    {"<=", COMPARISON, OP_LESS_OR_EQUAL, false},
    {">=", COMPARISON, OP_LESS_OR_EQUAL, true},
    {"==", COMPARISON, OP_EQUAL, false},
    {"!=", COMPARISON, OP_UNEQUAL, false},
    {"<", COMPARISON, OP_LESS, false},
    {">", COMPARISON, OP_LESS, true},
    {"+", SUM, OP_ADD, false},
    {"-", SUM, OP_SUBTRACT, false},
    {"*", PRODUCT, OP_MULTIPLY, false},
    {"/", PRODUCT, OP_DIVIDE, false},
};

static int compare_with_symbol(const void *key, const void *symbol)
{
    const span *name = key;
    const char *other = (*(statement *const *)symbol)->name;
    const int order = strncmp(name->start, other, name->length);
    return order ? order : -(other[name->length] != '\0');
}

statement *compiler_lookup(const compiler *unit, span name)
{
    statement **found =
        bsearch(&name, unit->symbols, unit->symbol_count, sizeof(statement *), compare_with_symbol);
    return found ? *found : NULL;
}

static bool unknown_name(const compiler *unit, const cursor *place, span name)
{
    if (span_is(name, "t"))
        return FAIL_AT(place, "to use t, give its range in a line 'time in [LOW, HIGH]'");
    const char **names = TAKE(unit->memory, const char *, unit->symbol_count + 2);
    size_t count = 0;
    for (; count < unit->symbol_count; count++)
        names[count] = unit->symbols[count]->name;
    names[count++] = "pi";
    names[count++] = "e";
    return FAIL_AT(place, "unknown name '%.*s'; the names on offer are %s", (int)name.length,
                   name.start, arena_join(unit->memory, names, count));
}

static bool compile_name(compiler *unit, const cursor *place, span name, term *value)
{
    statement *definition = compiler_lookup(unit, name);
    if (!definition) {
        const bool pi = span_is(name, "pi") || span_is(name, "\u03C0");
        *value = (term){.known = true, .value = pi ? M_PI : M_E};
        return pi || span_is(name, "e") || unknown_name(unit, place, name);
    }
    if (definition->progress == COMPILING)
        return FAIL_AT(place, "'%s' is defined in terms of itself", definition->name);
    TRY(compile_definition(unit, definition));
    *value = definition->value;
    return true;
}

/* `place` is past the opening bracket, and `start` at the name. */
static bool compile_call(compiler *unit, cursor *place, const cursor *start, span name, term *value)
{
    const function *called = function_named(name);
    if (!called && compiler_lookup(unit, name))
        return FAIL_AT(start, "'%.*s' is not a function; to multiply, write '*' before the bracket",
                       (int)name.length, name.start);
    if (!called)
        return FAIL_AT(start, "unknown function '%.*s'; the functions on offer are %s",
                       (int)name.length, name.start, function_names(unit->memory));
    term operands[MOST_OPERANDS];
    size_t count = 0;
    bool more = true;
    for (; more && count < called->arity; more = cursor_accept(place, ","))
        TRY(compile_expression(unit, place, &operands[count++]));
    if (more || count < called->arity)
        return FAIL_AT(start, "%s takes %zu argument%s", called->name, called->arity,
                       plural(called->arity));
    *value = program_apply(unit->code, unit->memory, called->code, operands, count);
    return cursor_expect(place, ")");
}

static bool compile_primary(compiler *unit, cursor *place, term *value)
{
    if (cursor_accept(place, "("))
        return compile_expression(unit, place, value) && cursor_expect(place, ")");
    const cursor start = *place;
    const span name = cursor_name(place);
    if (name.length)
        return cursor_accept(place, "(") ? compile_call(unit, place, &start, name, value)
                                         : compile_name(unit, &start, name, value);
    unsigned marks = 0;
    *value = (term){.known = true};
    const char *end = number_scan(place->at, false, &value->value, &marks);
    if (!end)
        return cursor_wanted(place, "a finite number, a name or '('");
    place->at = end;
    return true;
}

static bool compile_signed(compiler *unit, cursor *place, term *value);

/* The exponent may have its own sign and its own power: 2^-x^2 is 2^(-(x^2)). */
static bool compile_power(compiler *unit, cursor *place, term *value)
{
    TRY(compile_primary(unit, place, value));
    if (!cursor_accept(place, "^") && !cursor_accept(place, "**"))
        return true;
    term exponent;
    TRY(compile_signed(unit, place, &exponent));
    *value = program_power(unit->code, unit->memory, *value, exponent);
    return true;
}

/* Every recursion and every operand passes through here, so the limits are kept here. */
static bool compile_signed(compiler *unit, cursor *place, term *value)
{
    if (++unit->depth > MOST_DEPTH)
        return FAIL_AT(place, "brackets and definitions are nested more than %d deep", MOST_DEPTH);
    if (program_slots(unit->code) > MOST_SLOTS)
        return FAIL_AT(place, "the equations have more than %d operations and numbers", MOST_SLOTS);
    if (cursor_accept(place, "-")) {
        TRY(compile_signed(unit, place, value));
        const instruction negate = {.operation = OP_NEGATE};
        *value = program_apply(unit->code, unit->memory, negate, value, 1);
    } else {
        TRY((cursor_accept(place, "+") ? compile_signed : compile_power)(unit, place, value));
    }
    unit->depth--;
    return true;
}

static const infix *accept_infix(cursor *place, precedence level)
{
    for (size_t i = 0; i < COUNT_OF(infixes); i++)
        if (infixes[i].level == level && cursor_accept(place, infixes[i].symbol))
            return &infixes[i];
    return NULL;
}

static bool compile_level(compiler *unit, cursor *place, precedence level, term *value)
{
    if (level == SIGN)
        return compile_signed(unit, place, value);
    TRY(compile_level(unit, place, level + 1, value));
    const infix *found;
    for (size_t count = 0; (found = accept_infix(place, level)); count++) {
        if (level == COMPARISON && count > 0)
            return FAIL_AT(place, "comparisons do not chain; write (a < x)*(x < b)");
        term operands[2];
        operands[found->swapped] = *value;
        TRY(compile_level(unit, place, level + 1, &operands[!found->swapped]));
        const instruction step = {.operation = found->operation};
        *value = program_apply(unit->code, unit->memory, step, operands, 2);
    }
    return true;
}

bool compile_expression(compiler *unit, cursor *place, term *value)
{
    return compile_level(unit, place, COMPARISON, value);
}

bool compile_constant(compiler *unit, cursor *place, double *value)
{
    cursor_skip_spaces(place);
    const cursor start = *place;
    term result;
    TRY(compile_expression(unit, place, &result));
    if (!result.known)
        return FAIL_AT(&start, "this must be a constant, but it depends on a state, an input or "
                               "t; a quantity that varies is defined with 'let'");
    *value = result.value;
    return isfinite(*value) || FAIL_AT(&start, "this comes to %g, not a finite number", *value);
}

bool compile_definition(compiler *unit, statement *definition)
{
    if (definition->progress == COMPILED)
        return true;
    definition->progress = COMPILING;
    cursor place = definition->body;
    definition->value.known = true;
    TRY(definition->kind == STATEMENT_PARAM
            ? compile_constant(unit, &place, &definition->value.value)
            : compile_expression(unit, &place, &definition->value));
    definition->progress = COMPILED;
    return cursor_expect_end(&place);
}
