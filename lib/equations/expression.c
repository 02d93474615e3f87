/* Recursive descent. From loose to tight: comparison, sum, product, sign, power. */
#include "equations/expression.h"

enum {
    MOST_DEPTH = 256,
    MOST_FACTORS = 4 /* so few multiplications beat pow(), and are as exact */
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
    uni_function function;
    bool swapped;
} infix;

static const infix infixes[] = {
    {"<=", COMPARISON, UNI_OP_AT_MOST, false},
    {">=", COMPARISON, UNI_OP_AT_MOST, true},
    {"==", COMPARISON, UNI_OP_EQUAL, false},
    {"!=", COMPARISON, UNI_OP_UNEQUAL, false},
    {"<", COMPARISON, UNI_OP_LESS, false},
    {">", COMPARISON, UNI_OP_LESS, true},
    {"+", SUM, UNI_OP_ADD, false},
    {"-", SUM, UNI_OP_SUBTRACT, false},
    {"*", PRODUCT, UNI_OP_MULTIPLY, false},
    {"/", PRODUCT, UNI_OP_DIVIDE, false},
};

static int compare_with_symbol(const void *key, const void *symbol)
{
    const uni_word *name = key;
    const char *other = (*(uni_symbol *const *)symbol)->name;
    const int order = strncmp(name->start, other, (size_t)name->length);
    return order ? order : -(other[name->length] != '\0');
}

uni_symbol *uni_parser_find(const uni_parser *parser, uni_word name)
{
    uni_symbol **found = bsearch(&name, parser->symbols, parser->symbol_count, sizeof(uni_symbol *),
                                 compare_with_symbol);
    return found ? *found : NULL;
}

static uni_status unknown_name(const uni_parser *parser, const uni_cursor *place, uni_word name)
{
    const size_t most_listed = 24;
    if (uni_word_is(name, "t"))
        return UNI_FAIL_AT(place, "to use t, give its range in a line 'time in [LOW, HIGH]'");
    uni_set_message("unknown name '%.*s'; the names on offer are", name.length, name.start);
    for (size_t i = 0; i < uni_min(parser->symbol_count, most_listed); i++)
        uni_set_message("%s %s,", uni_last_error(), parser->symbols[i]->name);
    return UNI_FAIL_AT(place, "%s %s", uni_last_error(),
                       parser->symbol_count > most_listed ? "..." : "pi, e");
}

static uni_status parse_name(uni_parser *parser, const uni_cursor *place, uni_word name,
                             uni_expression *value)
{
    uni_symbol *symbol = uni_parser_find(parser, name);
    if (!symbol) {
        const bool pi = uni_word_is(name, "pi") || uni_word_is(name, "\u03C0");
        *value = uni_expression_constant(parser->graph, pi ? M_PI : M_E);
        return pi || uni_word_is(name, "e") ? UNI_OK : unknown_name(parser, place, name);
    }
    if (symbol->progress == UNI_PARSING)
        return UNI_FAIL_AT(place, "'%s' is defined in terms of itself", symbol->name);
    UNI_TRY(uni_parse_definition(parser, symbol));
    *value = symbol->value;
    return UNI_OK;
}

static uni_status find_function(const uni_parser *parser, const uni_cursor *place, uni_word name,
                                uni_function *function)
{
    for (*function = 0; *function < parser->function_count; ++*function)
        if (uni_word_is(name, uni_functions[*function].name) ||
            (*function == UNI_OP_LOG && uni_word_is(name, "ln")))
            return UNI_OK;
    if (uni_parser_find(parser, name))
        return UNI_FAIL_AT(place,
                           "'%.*s' is not a function; to multiply, write '*' before the bracket",
                           name.length, name.start);
    uni_set_message("unknown function '%.*s'; the functions on offer are", name.length, name.start);
    for (size_t i = 0; i < parser->function_count; i++)
        uni_set_message("%s %s,", uni_last_error(), uni_functions[i].name);
    return UNI_FAIL_AT(place, "%s ln, delay", uni_last_error());
}

static uni_status call_delay(uni_parser *parser, const uni_cursor *place,
                             const uni_expression *operands, uni_expression *value)
{
    uni_delay_calls *delays = parser->delays;
    const uni_expression_node *input = &parser->graph->nodes[operands[0]];
    const size_t source = input->kind == UNI_EXPRESSION_ARGUMENT
                              ? (size_t)input->operation.operands[0]
                              : UNI_REGISTER_ONE;
    size_t k = 0;
    while (k < delays->count &&
           (delays->calls[k].source != source || delays->calls[k].time != operands[1]))
        k++;
    if (k == UNI_MAX_DELAYS)
        return UNI_FAIL_AT(place, "the file has more than %d different delays", UNI_MAX_DELAYS);
    if (k == delays->count)
        delays->calls[delays->count++] = (struct uni_delay_call){*place, source, operands[1]};
    *value = uni_expression_argument(parser->graph, delays->first_register + k);
    return UNI_OK;
}

/* `place` is past the opening bracket, and `start` at the name. */
static uni_status parse_call(uni_parser *parser, uni_cursor *place, const uni_cursor *start,
                             uni_word name, uni_expression *value)
{
    const bool delay = parser->delays && uni_word_is(name, "delay");
    uni_function function = UNI_FUNCTION_COUNT;
    if (!delay)
        UNI_TRY(find_function(parser, start, name, &function));
    const size_t arity = delay ? 2 : uni_functions[function].arity;
    uni_expression operands[UNI_MAX_OPERANDS] = {0};
    size_t count = 0;
    bool more = true;
    for (; more && count < arity; more = uni_cursor_accept(place, ","))
        UNI_TRY(uni_parse_expression(parser, place, &operands[count++]));
    if (more || count < arity)
        return UNI_FAIL_AT(start, "%.*s takes %zu argument%s", name.length, name.start, arity,
                           arity == 1 ? "" : "s");
    if (delay)
        UNI_TRY(call_delay(parser, start, operands, value));
    else
        *value =
            uni_expression_apply(parser->graph, function, operands[0], operands[1], operands[2]);
    return uni_cursor_expect(place, ")");
}

static uni_status parse_primary(uni_parser *parser, uni_cursor *place, uni_expression *value)
{
    if (uni_cursor_accept(place, "(")) {
        UNI_TRY(uni_parse_expression(parser, place, value));
        return uni_cursor_expect(place, ")");
    }
    const uni_cursor start = *place;
    const uni_word name = uni_cursor_name(place);
    if (name.length)
        return uni_cursor_accept(place, "(") ? parse_call(parser, place, &start, name, value)
                                             : parse_name(parser, &start, name, value);
    double number;
    if (!uni_cursor_number(place, &number))
        return UNI_FAIL_WANTING(place, "a finite number, a name or '('");
    *value = uni_expression_constant(parser->graph, number);
    return UNI_OK;
}

static uni_expression raise_to(uni_expression_graph *graph, uni_expression base,
                               uni_expression exponent)
{
    const double factors =
        uni_expression_is_constant(graph, exponent) ? graph->nodes[exponent].value : 0;
    if (!(factors >= 1 && factors <= MOST_FACTORS) || factors != floor(factors))
        return uni_expression_apply(graph, UNI_OP_POW, base, exponent, 0);
    uni_expression product = base;
    for (int i = 1; i < (int)factors; i++)
        product = uni_expression_apply(graph, UNI_OP_MULTIPLY, product, base, 0);
    return product;
}

/* A power may have a sign, and so may its exponent: -2^-x^2 is -(2^(-(x^2))). Every recursion and
 * every operand passes through here, so the limits are kept here. */
static uni_status parse_signed(uni_parser *parser, uni_cursor *place, uni_expression *value)
{
    uni_expression_graph *graph = parser->graph;
    UNI_TRY(graph->status);
    if (++parser->depth > MOST_DEPTH)
        return UNI_FAIL_AT(place, "brackets and definitions are nested more than %d deep",
                           MOST_DEPTH);
    if (graph->count > parser->most_nodes)
        return UNI_FAIL_AT(place, "the equations have more than %zu operations and numbers",
                           parser->most_nodes);
    if (uni_cursor_accept(place, "-")) {
        UNI_TRY(parse_signed(parser, place, value));
        *value = uni_expression_apply(graph, UNI_OP_NEGATE, *value, 0, 0);
    } else if (uni_cursor_accept(place, "+")) {
        UNI_TRY(parse_signed(parser, place, value));
    } else {
        UNI_TRY(parse_primary(parser, place, value));
        if (uni_cursor_accept(place, "^") || uni_cursor_accept(place, "**")) {
            uni_expression exponent = 0;
            UNI_TRY(parse_signed(parser, place, &exponent));
            *value = raise_to(graph, *value, exponent);
        }
    }
    parser->depth--;
    return UNI_OK;
}

static const infix *accept_infix(uni_cursor *place, precedence level)
{
    for (size_t i = 0; i < UNI_COUNT(infixes); i++)
        if (infixes[i].level == level && uni_cursor_accept(place, infixes[i].symbol))
            return &infixes[i];
    return NULL;
}

static uni_status parse_level(uni_parser *parser, uni_cursor *place, precedence level,
                              uni_expression *value)
{
    if (level == SIGN)
        return parse_signed(parser, place, value);
    UNI_TRY(parse_level(parser, place, level + 1, value));
    const infix *found;
    for (size_t count = 0; (found = accept_infix(place, level)); count++) {
        if (level == COMPARISON && count > 0)
            return UNI_FAIL_AT(place, "comparisons do not chain; write (a < x)*(x < b)");
        uni_expression operands[2] = {0};
        operands[found->swapped] = *value;
        UNI_TRY(parse_level(parser, place, level + 1, &operands[!found->swapped]));
        *value = uni_expression_apply(parser->graph, found->function, operands[0], operands[1], 0);
    }
    return parser->graph->status;
}

uni_status uni_parse_expression(uni_parser *parser, uni_cursor *place, uni_expression *value)
{
    return parse_level(parser, place, COMPARISON, value);
}

uni_status uni_parse_constant(uni_parser *parser, uni_cursor *place, double *value)
{
    uni_cursor_skip_spaces(place);
    const uni_cursor start = *place;
    uni_expression result = 0;
    UNI_TRY(uni_parse_expression(parser, place, &result));
    if (!uni_expression_is_constant(parser->graph, result))
        return UNI_FAIL_AT(
            &start, "this must be a constant, but it depends on a state, an input, "
                    "a param with a range or t; a quantity that varies is defined with 'let'");
    *value = parser->graph->nodes[result].value;
    return isfinite(*value) ? UNI_OK
                            : UNI_FAIL_AT(&start, "this comes to %g, not a finite number", *value);
}

uni_status uni_parse_definition(uni_parser *parser, uni_symbol *symbol)
{
    if (symbol->progress == UNI_PARSED)
        return UNI_OK;
    symbol->progress = UNI_PARSING;
    uni_cursor place = symbol->body;
    if (symbol->constant) {
        double number = 0;
        UNI_TRY(uni_parse_constant(parser, &place, &number));
        symbol->value =
            uni_expression_constant(parser->graph, symbol->instead ? *symbol->instead : number);
    } else {
        UNI_TRY(uni_parse_expression(parser, &place, &symbol->value));
    }
    symbol->progress = UNI_PARSED;
    return uni_cursor_expect_end(&place);
}
