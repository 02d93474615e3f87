/* Parsing expressions into a graph, and the names that they may use. */
#ifndef UNI_EQUATIONS_EXPRESSION_H
#define UNI_EQUATIONS_EXPRESSION_H

#include "equations/cursor.h"
#include "equations/graph.h"

/* A name and its value. One with a `body` is parsed when it is first needed, so that definitions
 * may come in any order. */
typedef struct uni_symbol {
    const char *name;
    uni_cursor head, body; /* at the name, and at what defines it */
    enum {
        UNI_UNPARSED,
        UNI_PARSING,
        UNI_PARSED
    } progress;
    bool constant;         /* its body must come to a number */
    const double *instead; /* if not NULL, the number that replaces that one */
    uni_expression value;
} uni_symbol;

enum {
    UNI_MAX_DELAYS = 64
};

/* The distinct calls delay(input, time). Call k is the argument in register `first_register` + k.
 */
typedef struct uni_delay_calls {
    size_t first_register, count;
    struct uni_delay_call {
        uni_cursor place;
        size_t source; /* the register of its input; that of the 1 if it is no argument */
        uni_expression time;
    } calls[UNI_MAX_DELAYS];
} uni_delay_calls;

typedef struct uni_parser {
    uni_expression_graph *graph;
    size_t symbol_count;
    uni_symbol **symbols;  /* sorted by name */
    size_t function_count; /* the first so many of uni_functions may be called */
    size_t most_nodes, depth;
    uni_delay_calls *delays;
} uni_parser;

/* NULL if nothing has the name. */
uni_symbol *uni_parser_find(const uni_parser *parser, uni_word name);

uni_status uni_parse_expression(uni_parser *parser, uni_cursor *place, uni_expression *value);

/* An expression that must come to a finite number now. */
uni_status uni_parse_constant(uni_parser *parser, uni_cursor *place, double *value);

/* Parses the symbol's body to the end of its line, unless that has been done. */
uni_status uni_parse_definition(uni_parser *parser, uni_symbol *symbol);

#endif
