/* The statements of an equation file. All names are collected first, so lines take any order. */
#include "equations/equations.h"

#include "equations/compiler.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES = 4 << 20
};

static bool accept_prime(cursor *place)
{
    /* Word processors turn the apostrophe into a closing quote or a true prime. */
    return cursor_accept(place, "'") || cursor_accept(place, "\u2019") ||
           cursor_accept(place, "\u2032");
}

static bool read_keyword(statement *line, span word)
{
    static const char *const keywords[] = {"param", "let", "state", "input", "time"};
    for (size_t kind = 0; kind < COUNT_OF(keywords); kind++)
        if (span_is(word, keywords[kind])) {
            line->kind = (statement_kind)kind;
            return true;
        }
    return cursor_wanted(&line->head, "param, state, input, time, let or NAME' = EXPRESSION");
}

/* Reads a line as far as its expression or its range. */
static bool read_head(statement *line, arena *memory, cursor place)
{
    *line = (statement){.kind = STATEMENT_DERIVATIVE, .head = place};
    span name = cursor_name(&place);
    if (!name.length || !accept_prime(&place))
        TRY(read_keyword(line, name));
    if (line->kind == STATEMENT_TIME) {
        name = span_of("t");
    } else if (line->kind != STATEMENT_DERIVATIVE) {
        cursor_skip_spaces(&place);
        line->head = place;
        name = cursor_name(&place);
        TRY(name.length || cursor_wanted(&place, "a name"));
        if (span_is(name, "t"))
            return FAIL_AT(&line->head, "t is the time; choose another name");
    }
    if (line->kind == STATEMENT_DERIVATIVE && accept_prime(&place))
        return FAIL_AT(&line->head, "only first derivatives are given; for x'' = f, declare a "
                                    "state v, and write x' = v and v' = f");
    const bool ranged = line->kind >= STATEMENT_STATE && line->kind <= STATEMENT_TIME;
    if (!cursor_accept(&place, ranged ? "in" : "="))
        return cursor_wanted(&place, ranged ? "'in [LOW, HIGH]'" : "'='");
    line->name = arena_text(memory, name.start, name.length);
    line->body = place;
    return true;
}

static bool read_statements(compiler *unit, const char *name, span text)
{
    char *next = arena_text(unit->memory, text.start, text.length);
    const char *end = next + text.length;
    for (size_t number = 1; next < end; number++) {
        char *line = next;
        const size_t length = strcspn(line, "\r\n"), code = strcspn(line, "#\r\n");
        const bool holds_nul = line + length < end && !line[length];
        TRY(require_utf8((span){line, holds_nul ? length + 1 : code}, name, number));
        next += length + 1 + (strncmp(line + length, "\r\n", 2) == 0);
        line[code] = '\0';
        cursor place = {name, number, line, line};
        cursor_skip_spaces(&place);
        if (!*place.at)
            continue;
        if (unit->statement_count == MOST_SLOTS)
            return FAIL_AT(&place, "the file has more than %d statements", MOST_SLOTS);
        statement read;
        TRY(read_head(&read, unit->memory, place));
        APPEND(unit->memory, unit->statements, unit->statement_count, read);
    }
    return true;
}

static int compare_symbols(const void *first, const void *second)
{
    const statement *one = *(statement *const *)first, *other = *(statement *const *)second;
    const int order = strcmp(one->name, other->name);
    return order ? order : (one > other) - (one < other);
}

static bool collect_symbols(compiler *unit)
{
    unit->symbols = TAKE(unit->memory, statement *, unit->statement_count);
    for (size_t i = 0; i < unit->statement_count; i++) {
        statement *line = &unit->statements[i];
        if (line->kind == STATEMENT_STATE)
            line->index = unit->code->states++;
        if (line->kind == STATEMENT_INPUT)
            line->index = unit->code->inputs++;
        if (line->kind != STATEMENT_DERIVATIVE)
            unit->symbols[unit->symbol_count++] = line;
    }
    qsort(unit->symbols, unit->symbol_count, sizeof(statement *), compare_symbols);
    for (size_t i = 0; i < unit->symbol_count; i++) {
        statement *line = unit->symbols[i];
        if (i > 0 && strcmp(line->name, unit->symbols[i - 1]->name) == 0)
            return FAIL_AT(&line->head, "'%s' is already defined on line %zu", line->name,
                           unit->symbols[i - 1]->head.line_number);
        if (line->kind == STATEMENT_STATE)
            line->value.slot = (int)(1 + line->index);
        if (line->kind == STATEMENT_INPUT)
            line->value.slot = (int)(1 + unit->code->states + line->index);
        if (line->kind >= STATEMENT_STATE)
            line->progress = COMPILED;
    }
    return true;
}

static bool compile_range(compiler *unit, const statement *line, variable *range)
{
    cursor place = line->body;
    range->name = line->name;
    TRY(cursor_expect(&place, "[") && compile_constant(unit, &place, &range->low));
    TRY(cursor_expect(&place, ",") && compile_constant(unit, &place, &range->high));
    TRY(cursor_expect(&place, "]") && cursor_expect_end(&place));
    return range->low < range->high ||
           FAIL_AT(&line->head, "the range of %s, [%g, %g], is %s; write the lower bound first",
                   line->name, range->low, range->high,
                   range->low == range->high ? "empty" : "reversed");
}

/* `derivatives` has the statement that gives each state's, as far as they have been seen. */
static bool compile_derivative(compiler *unit, statement *line, const statement **derivatives)
{
    const statement *state = compiler_lookup(unit, span_of(line->name));
    if (!state || state->kind != STATEMENT_STATE)
        return FAIL_AT(&line->head,
                       "'%s' is not a state; declare it with 'state %s in [LOW, HIGH]'", line->name,
                       line->name);
    if (derivatives[state->index])
        return FAIL_AT(&line->head, "%s' is already given on line %zu", line->name,
                       derivatives[state->index]->head.line_number);
    derivatives[state->index] = line;
    return compile_definition(unit, line);
}

static bool compile_statement(compiler *unit, statement *line, equations *parsed,
                              const statement **derivatives)
{
    switch (line->kind) {
    case STATEMENT_STATE:
        return compile_range(unit, line, &parsed->states[line->index]);
    case STATEMENT_INPUT:
        return compile_range(unit, line, &parsed->inputs[line->index]);
    case STATEMENT_TIME:
        parsed->timed = true;
        return compile_range(unit, line, &parsed->time);
    case STATEMENT_DERIVATIVE:
        return compile_derivative(unit, line, derivatives);
    default:
        return compile_definition(unit, line);
    }
}

static bool finish(compiler *unit, const equations *parsed, const statement **derivatives)
{
    term *results = TAKE(unit->memory, term, parsed->state_count);
    for (size_t i = 0; i < parsed->state_count; i++) {
        const char *name = parsed->states[i].name;
        if (!derivatives[i])
            return FAIL_AT(&compiler_lookup(unit, span_of(name))->head,
                           "the state %s has no derivative; add a line %s' = EXPRESSION", name,
                           name);
        results[i] = derivatives[i]->value;
    }
    program_finish(unit->code, unit->memory, results);
    return true;
}

bool equations_parse(equations *parsed, arena *memory, const char *name, span text)
{
    compiler unit = {.memory = memory, .code = TAKE(memory, program, 1)};
    TRY(read_statements(&unit, name, without_byte_order_mark(text)) && collect_symbols(&unit));
    *parsed = (equations){.state_count = unit.code->states,
                          .input_count = unit.code->inputs,
                          .states = TAKE(memory, variable, unit.code->states),
                          .inputs = TAKE(memory, variable, unit.code->inputs),
                          .program = unit.code};
    const statement **derivatives = TAKE(memory, const statement *, parsed->state_count);
    for (size_t i = 0; i < unit.statement_count; i++)
        TRY(compile_statement(&unit, &unit.statements[i], parsed, derivatives));
    REQUIRE(parsed->state_count, "%s has no state; declare one with 'state NAME in [LOW, HIGH]'",
            name);
    return finish(&unit, parsed, derivatives);
}

bool equations_read(equations *parsed, arena *memory, const char *path, const char *encoding)
{
    SCOPED_INPUT(stream);
    span text;
    return input_open(&stream, path) &&
           input_read_text(&text, memory, stream, input_name(path), encoding, MOST_BYTES) &&
           equations_parse(parsed, memory, input_name(path), text);
}

int equations_rhs(double t, const double y[], const double u[], double dydt[], void *user)
{
    program_run(((const equations *)user)->program, t, y, u, dydt);
    return 0;
}

bool equations_system(uni_system **system, const equations *parsed)
{
    TRY_UNI(uni_system_create_driven(system, parsed->state_count, parsed->input_count,
                                     equations_rhs, (void *)parsed));
    for (size_t i = 0; i < parsed->state_count; i++) {
        const variable *state = &parsed->states[i];
        TRY_UNI(uni_system_set_state(*system, i, state->name, state->low, state->high));
    }
    for (size_t i = 0; i < parsed->input_count; i++) {
        const variable *input = &parsed->inputs[i];
        TRY_UNI(uni_system_set_input(*system, i, input->name, input->low, input->high));
    }
    if (parsed->timed)
        TRY_UNI(uni_system_set_time(*system, parsed->time.low, parsed->time.high));
    return true;
}
