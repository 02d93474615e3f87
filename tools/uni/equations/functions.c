/* The functions that equations may call. Each passes NaN on, so that a fault is never hidden. */
#include "equations/program.h"

#include <math.h>
#include <string.h>

static double sign(double x)
{
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

static double step(double x)
{
    return x >= 0 ? 1 : x < 0 ? 0 : x;
}

static double minimum(double a, double b)
{
    return a < b || isnan(a) ? a : b;
}

static double maximum(double a, double b)
{
    return a > b || isnan(a) ? a : b;
}

/* Has the sign of the period, so that mod(t, period) repeats through t = 0. */
static double modulo(double x, double period)
{
    return x - period * floor(x / period);
}

/* clang-format off */
#define UNARY(name, routine) {name, 1, {OP_CALL_UNARY, .unary = (routine)}}
#define BINARY(name, routine) {name, 2, {OP_CALL_BINARY, .binary = (routine)}}

static const function functions[] = {
    UNARY("sin", sin),       UNARY("cos", cos),       UNARY("tan", tan),
    UNARY("asin", asin),     UNARY("acos", acos),     UNARY("atan", atan),
    UNARY("sinh", sinh),     UNARY("cosh", cosh),     UNARY("tanh", tanh),
    UNARY("asinh", asinh),   UNARY("acosh", acosh),   UNARY("atanh", atanh),
    UNARY("exp", exp),       UNARY("expm1", expm1),   UNARY("log", log),
    UNARY("ln", log),        UNARY("log1p", log1p),   UNARY("log2", log2),
    UNARY("log10", log10),   UNARY("sqrt", sqrt),     UNARY("cbrt", cbrt),
    UNARY("abs", fabs),      UNARY("sign", sign),     UNARY("step", step),
    UNARY("floor", floor),   UNARY("ceil", ceil),     UNARY("round", round),
    UNARY("erf", erf),       UNARY("erfc", erfc),     BINARY("atan2", atan2),
    BINARY("hypot", hypot),  BINARY("pow", pow),      BINARY("mod", modulo),
    BINARY("min", minimum),  BINARY("max", maximum),  {"if", 3, {.operation = OP_SELECT}},
};
/* clang-format on */

const function *function_named(span name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (span_is(name, functions[i].name))
            return &functions[i];
    return NULL;
}

const char *function_names(arena *memory)
{
    const char *names[COUNT_OF(functions)];
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        names[i] = functions[i].name;
    return arena_join(memory, names, COUNT_OF(functions));
}
