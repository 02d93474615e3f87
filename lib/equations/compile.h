/* From the expressions of an equation file to its programs. */
#ifndef UNI_EQUATIONS_COMPILE_H
#define UNI_EQUATIONS_COMPILE_H

#include "equations/expression.h"
#include "program/equations.h"

typedef struct uni_parsed_equations {
    uni_expression_graph *graph;
    size_t states, inputs, outputs;
    const uni_expression *results; /* f, then the outputs */
    const uni_delay_calls *delays;
} uni_parsed_equations;

/* Completes equations that have their text, their constants and the names of their outputs. */
uni_status uni_compile_equations(uni_equations *equations, uni_pool *pool,
                                 const uni_parsed_equations *parsed);

#endif
