/* The statements of an equation file. All names are collected first, so lines take any order. */
#include "equations/reader.h"

#include "base/limits.h"
#include "base/plain_locale.h"
#include "equations/compile.h"

#include <jansson.h>

enum {
    MOST_STATEMENTS = 1 << 16,
    MOST_NODES = 1 << 17
};

typedef enum statement_kind {
    PARAM,
    LET,
    OUTPUT,
    STATE,
    INPUT,
    TIME,
    SPAN,
    DERIVATIVE,
    KINDS
} statement_kind;

typedef struct statement {
    uni_symbol symbol; /* first, so that a symbol leads to its statement */
    statement_kind kind;
    size_t index;                       /* among its kind */
    const struct statement *derivative; /* of a state */
    bool ranged; /* a param with a range: an input, unless it is given a value */
} statement;

typedef struct reader {
    uni_pool work, *pool;
    const uni_equation_source *source;
    uni_expression_graph graph;
    uni_parser parser;
    uni_delay_calls delays;
    size_t override_count;
    const char **overrides; /* their names, sorted */
    size_t count, capacity, counts[KINDS];
    statement *statements;
} reader;

static void release(reader *self)
{
    uni_release(self->statements);
    uni_expression_graph_release(&self->graph);
    uni_pool_free(&self->work);
}

static statement *find_statement(const reader *self, const char *name)
{
    return (statement *)uni_parser_find(
        &self->parser, (uni_word){name, (int)strnlen(name, UNI_MAX_EQUATION_BYTES)});
}

/* Lines */

static uni_status read_keyword(statement *line, uni_word word)
{
    static const char *const keywords[] = {"param", "let",  "output", "state",
                                           "input", "time", "span"};
    for (line->kind = 0; line->kind < UNI_COUNT(keywords); line->kind++)
        if (uni_word_is(word, keywords[line->kind]))
            return UNI_OK;
    return UNI_FAIL_WANTING(&line->symbol.head,
                            "param, state, input, output, time, span, let or NAME' = EXPRESSION");
}

static bool is_argument(const statement *line)
{
    return line->kind >= STATE && line->kind <= TIME;
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static uni_status list_overrides(reader *self)
{
    const uni_equation_source *source = self->source;
    self->overrides = UNI_TAKE(&self->work, const char *, source->constant_count + 1);
    UNI_TRY(self->work.status);
    for (size_t i = 0; i < source->constant_count; i++)
        if (source->constants[i].overridden)
            self->overrides[self->override_count++] = source->constants[i].name;
    qsort(self->overrides, self->override_count, sizeof *self->overrides, compare_names);
    return UNI_OK;
}

static bool is_overridden(const reader *self, const char *name)
{
    return bsearch(&name, self->overrides, self->override_count, sizeof name, compare_names);
}

/* The name that follows a keyword. */
static uni_status read_name(statement *line, uni_cursor *place, uni_word *name)
{
    uni_cursor_skip_spaces(place);
    line->symbol.head = *place;
    *name = uni_cursor_name(place);
    if (!name->length)
        return UNI_FAIL_WANTING(place, "a name");
    if (uni_word_is(*name, "t"))
        return UNI_FAIL_AT(&line->symbol.head, "t is the time; choose another name");
    return UNI_OK;
}

/* Reads a line as far as its expression or its range. */
static uni_status read_head(reader *self, statement *line, uni_cursor place)
{
    *line = (statement){.symbol.head = place, .kind = DERIVATIVE};
    uni_symbol *symbol = &line->symbol;
    uni_word name = uni_cursor_name(&place);
    if (!name.length || !uni_cursor_accept_prime(&place))
        UNI_TRY(read_keyword(line, name));
    if (line->kind == TIME)
        name = (uni_word){"t", 1};
    else if (line->kind < TIME)
        UNI_TRY(read_name(line, &place, &name));
    if (line->kind == DERIVATIVE && uni_cursor_accept_prime(&place))
        return UNI_FAIL_AT(&symbol->head,
                           "only first derivatives are given; for x'' = f, declare a "
                           "state v, and write x' = v and v' = f");
    char *copy = UNI_TAKE(self->pool, char, (size_t)name.length + 1);
    UNI_TRY(self->pool->status);
    symbol->name = memcpy(copy, name.start, (size_t)name.length);

    line->ranged = line->kind == PARAM && strchr(place.at, '['); /* no expression has one */
    if (line->ranged && !is_overridden(self, symbol->name))
        line->kind = INPUT;
    if (!line->ranged && !is_argument(line) && line->kind != SPAN)
        UNI_TRY(uni_cursor_expect(&place, "="));
    symbol->body = place;
    symbol->constant = line->kind == PARAM;
    line->index = self->counts[line->kind]++;
    return UNI_OK;
}

static uni_status read_line(reader *self, uni_cursor place)
{
    uni_cursor_skip_spaces(&place);
    if (!*place.at)
        return UNI_OK;
    if (self->count == MOST_STATEMENTS)
        return UNI_FAIL_AT(&place, "the file has more than %d statements", MOST_STATEMENTS);
    UNI_TRY(
        uni_reserve(&self->statements, &self->capacity, self->count + 1, sizeof *self->statements));
    UNI_TRY(read_head(self, &self->statements[self->count++], place));
    if (uni_max(uni_max(self->counts[STATE], self->counts[INPUT]), self->counts[OUTPUT]) >
        UNI_MAX_CHANNELS)
        return UNI_FAIL_AT(&place, "the file has more than %d states or inputs or outputs",
                           UNI_MAX_CHANNELS);
    return UNI_OK;
}

static bool is_utf8(const char *text)
{
    json_error_t error = {0};
    json_decref(json_pack_ex(&error, 0, "s", text));
    return json_error_code(&error) != json_error_invalid_utf8;
}

/* Comments may be in any encoding, so they are left out of the text that is kept. */
static uni_status read_lines(reader *self, uni_equations *equations)
{
    const uni_equation_source *source = self->source;
    char *next = UNI_TAKE(&self->work, char, source->length + 1);
    char *kept = UNI_TAKE(self->pool, char, source->length + 1);
    UNI_TRY(next && kept ? UNI_OK : UNI_ERR_MEMORY);
    const char *end = (char *)memcpy(next, source->text, source->length) + source->length;
    equations->text = kept;
    next += strncmp(next, "\uFEFF", 3) == 0 ? 3 : 0;
    for (size_t number = 1; next < end; number++) {
        char *line = next;
        const size_t length = strcspn(line, "\r\n");
        const bool ends = line[length] != '\0';
        next += length + 1 + (strncmp(line + length, "\r\n", 2) == 0);
        line[strcspn(line, "#\r\n")] = '\0';
        if ((!ends && line + length < end) || !is_utf8(line))
            return UNI_FAIL(
                UNI_ERR_FORMAT,
                "%s, line %zu: this is not UTF-8 text; convert it or, for the command, name "
                "its encoding, as in --encoding windows-1252 or --encoding UTF-16",
                source->name, number);
        kept = stpcpy(stpcpy(kept, line), ends ? "\n" : "");
        UNI_TRY(read_line(self, (uni_cursor){source->name, number, line, line}));
    }
    return UNI_OK;
}

/* Names */

static int compare_symbols(const void *first, const void *second)
{
    const uni_symbol *one = *(uni_symbol *const *)first, *other = *(uni_symbol *const *)second;
    const int order = strcmp(one->name, other->name);
    return order ? order : (one > other) - (one < other);
}

/* Among the declarations. */
static size_t channel_of(const reader *self, const statement *line)
{
    return line->index + (line->kind > STATE ? self->counts[STATE] : 0) +
           (line->kind > INPUT ? self->counts[INPUT] : 0);
}

static uni_status collect_symbols(reader *self)
{
    uni_parser *parser = &self->parser;
    *parser = (uni_parser){.graph = &self->graph,
                           .symbols = UNI_TAKE(&self->work, uni_symbol *, self->count + 1),
                           .function_count = UNI_NAMED_FUNCTIONS,
                           .most_nodes = MOST_NODES,
                           .delays = &self->delays};
    self->delays.first_register = UNI_REGISTER_STATE + self->counts[STATE] + self->counts[INPUT];
    UNI_TRY(self->work.status);
    for (statement *line = self->statements; line < self->statements + self->count; line++) {
        if (line->kind < SPAN)
            parser->symbols[parser->symbol_count++] = &line->symbol;
        if (!is_argument(line))
            continue;
        line->symbol.progress = UNI_PARSED;
        line->symbol.value = uni_expression_argument(
            &self->graph,
            line->kind == TIME ? UNI_REGISTER_TIME : UNI_REGISTER_STATE + channel_of(self, line));
    }
    qsort(parser->symbols, parser->symbol_count, sizeof(uni_symbol *), compare_symbols);
    for (size_t i = 1; i < parser->symbol_count; i++) {
        const uni_symbol *symbol = parser->symbols[i], *before = parser->symbols[i - 1];
        if (strcmp(symbol->name, before->name) == 0)
            return UNI_FAIL_AT(&symbol->head, "'%s' is already defined on line %zu", symbol->name,
                               before->head.line_number);
    }
    return UNI_OK;
}

static uni_status refuse_constant(const reader *self, const char *name)
{
    size_t listed = 0;
    uni_set_message("%s has no param '%s'; it has", self->source->name, name);
    for (const statement *line = self->statements; line < self->statements + self->count; line++)
        if (line->kind == PARAM || line->ranged)
            uni_set_message("%s%s %s", uni_last_error(), listed++ ? "," : "", line->symbol.name);
    return UNI_FAIL(UNI_ERR_ARGUMENT, "%s%s", uni_last_error(), listed ? "" : " none");
}

static uni_status override_constant(reader *self, const uni_named_constant *constant)
{
    statement *line = find_statement(self, constant->name);
    if (!line || line->kind != PARAM)
        return refuse_constant(self, constant->name);
    UNI_REQUIRE(isfinite(constant->value), "'%s' is set to %g; it must be finite", constant->name,
                constant->value);
    line->symbol.instead = &constant->value;
    if (line->ranged) {
        line->symbol.progress = UNI_PARSED;
        line->symbol.value = uni_expression_constant(&self->graph, constant->value);
    }
    return UNI_OK;
}

/* Statements */

static uni_status parse_declaration(reader *self, const statement *line, uni_declaration *declared)
{
    const uni_declaration_form form = line->ranged          ? UNI_DECLARES_PARAMETER
                                      : line->kind == STATE ? UNI_DECLARES_STATE
                                      : line->kind == INPUT ? UNI_DECLARES_INPUT
                                                            : UNI_DECLARES_TIME;
    return uni_parse_declaration(&self->parser, &line->symbol, form, declared);
}

static uni_status parse_span(reader *self, const statement *line, double *span)
{
    uni_cursor place = line->symbol.body;
    if (line->index > 0)
        return UNI_FAIL_AT(&line->symbol.head, "the span is already given");
    UNI_TRY(uni_parse_constant(&self->parser, &place, span));
    if (*span <= 0)
        return UNI_FAIL_AT(&line->symbol.head, "the span is %g; it must be positive", *span);
    return uni_cursor_expect_end(&place);
}

static uni_status attach_derivative(const reader *self, const statement *line)
{
    const uni_symbol *symbol = &line->symbol;
    statement *state = find_statement(self, symbol->name);
    if (!state || state->kind != STATE)
        return UNI_FAIL_AT(&symbol->head,
                           "'%s' is not a state; declare it with 'state %s in [LOW, HIGH]'",
                           symbol->name, symbol->name);
    if (state->derivative)
        return UNI_FAIL_AT(&symbol->head, "%s' is already given on line %zu", symbol->name,
                           state->derivative->symbol.head.line_number);
    state->derivative = line;
    return UNI_OK;
}

static uni_status parse_statements(reader *self, uni_equation_file *file,
                                   uni_named_constant *constants)
{
    for (statement *line = self->statements; line < self->statements + self->count; line++) {
        uni_symbol *symbol = &line->symbol;
        if (line->kind == DERIVATIVE)
            UNI_TRY(attach_derivative(self, line));
        if (is_argument(line))
            UNI_TRY(parse_declaration(self, line, &file->declarations[channel_of(self, line)]));
        else if (line->ranged)
            UNI_TRY(parse_declaration(self, line, &(uni_declaration){0}));
        else if (line->kind == SPAN)
            UNI_TRY(parse_span(self, line, &file->span));
        else
            UNI_TRY(uni_parse_definition(&self->parser, symbol));
        if (line->kind == PARAM)
            constants[line->index] = (uni_named_constant){
                symbol->name, self->graph.nodes[symbol->value].value, symbol->instead != NULL};
    }
    return UNI_OK;
}

/* NULL unless the register is that of an input or of a param with a range. */
static const uni_declaration *input_in(const reader *self, const uni_equation_file *file,
                                       size_t number)
{
    return number >= UNI_REGISTER_STATE + self->counts[STATE] &&
                   number < self->delays.first_register
               ? &file->declarations[number - UNI_REGISTER_STATE]
               : NULL;
}

static uni_status check_delays(reader *self, const uni_equation_file *file)
{
    bool *varies = UNI_TAKE(&self->work, bool, self->graph.count);
    UNI_TRY(self->work.status);
    for (size_t i = 0; i < self->graph.count; i++) {
        const uni_expression_node *node = &self->graph.nodes[i];
        const uni_declaration *input = input_in(self, file, (size_t)node->operation.operands[0]);
        varies[i] = node->kind == UNI_EXPRESSION_ARGUMENT && !(input && input->parameter);
        for (size_t k = 0; node->kind == UNI_EXPRESSION_OPERATION && k < UNI_MAX_OPERANDS; k++)
            varies[i] |= varies[node->operation.operands[k]];
    }
    for (size_t k = 0; k < self->delays.count; k++) {
        const struct uni_delay_call *call = &self->delays.calls[k];
        const uni_declaration *input = input_in(self, file, call->source);
        const double time = self->graph.nodes[call->time].value;
        if (!input || input->parameter)
            return UNI_FAIL_AT(&call->place, "only an input can be delayed, as in 2*delay(u, 0.5)");
        if (varies[call->time])
            return UNI_FAIL_AT(&call->place, "the time of a delay may depend only on params");
        if (!(time >= 0 && isfinite(time)))
            return UNI_FAIL_AT(&call->place, "the delay is %g; it must be finite and not negative",
                               time);
    }
    return UNI_OK;
}

static uni_status refuse_stateless(const reader *self)
{
    return UNI_FAIL(UNI_ERR_FORMAT, "%s has no state; declare one with 'state NAME in [LOW, HIGH]'",
                    self->source->name);
}

static uni_status compile(reader *self, uni_equations *equations)
{
    const size_t states = self->counts[STATE], outputs = self->counts[OUTPUT];
    if (states == 0)
        return refuse_stateless(self);
    uni_expression *f = UNI_TAKE(&self->work, uni_expression, states + outputs);
    const char **output_names = UNI_TAKE(self->pool, const char *, outputs);
    UNI_TRY(f && output_names ? UNI_OK : UNI_ERR_MEMORY);
    for (const statement *line = self->statements; line < self->statements + self->count; line++) {
        if (line->kind == STATE && !line->derivative)
            return UNI_FAIL_AT(&line->symbol.head,
                               "the state %s has no derivative; add a line %s' = EXPRESSION",
                               line->symbol.name, line->symbol.name);
        if (line->kind == STATE)
            f[line->index] = line->derivative->symbol.value;
        if (line->kind == OUTPUT) {
            f[states + line->index] = line->symbol.value;
            output_names[line->index] = line->symbol.name;
        }
    }
    equations->output_names = output_names;
    const uni_parsed_equations parsed = {&self->graph, states, self->counts[INPUT],
                                         outputs,      f,      &self->delays};
    return uni_compile_equations(equations, self->pool, &parsed);
}

uni_status uni_read_equations(uni_equation_file *file, uni_pool *pool,
                              const uni_equation_source *source)
{
    if (source->length > UNI_MAX_EQUATION_BYTES)
        return UNI_FAIL(UNI_ERR_FORMAT, "%s is larger than the limit of %d MB", source->name,
                        UNI_MAX_EQUATION_MEGABYTES);
    UNI_SCOPED_PLAIN_LOCALE(locale);
    __attribute__((cleanup(release))) reader self = {.pool = pool, .source = source};
    uni_equations *equations = UNI_TAKE(pool, uni_equations, 1);
    *file = (uni_equation_file){.equations = equations};
    UNI_TRY(pool->status);
    UNI_TRY(uni_expression_graph_init(&self.graph));
    UNI_TRY(list_overrides(&self));
    UNI_TRY(read_lines(&self, equations));
    UNI_TRY(self.count > 0 ? collect_symbols(&self) : refuse_stateless(&self));
    for (size_t i = 0; i < source->constant_count; i++)
        if (source->constants[i].overridden)
            UNI_TRY(override_constant(&self, &source->constants[i]));

    uni_named_constant *constants = UNI_TAKE(pool, uni_named_constant, self.counts[PARAM]);
    file->declarations =
        UNI_TAKE(pool, uni_declaration, self.counts[STATE] + self.counts[INPUT] + 1);
    UNI_TRY(pool->status);
    equations->constant_count = self.counts[PARAM];
    equations->constants = constants;
    UNI_TRY(parse_statements(&self, file, constants));
    UNI_TRY(self.graph.status);
    UNI_TRY(check_delays(&self, file));
    return compile(&self, equations);
}
