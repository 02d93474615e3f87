/* An approximator's graph as a C function. A node that is read once, entry by entry, becomes part
 * of its reader's expression; so a radial basis is one loop, and needs no array of distances. */
#include "export/code.h"

#include <stdio.h>

typedef struct function {
    uni_code *code;
    uni_text *text;
    const uni_graph *graph;
    size_t number;
    size_t *readers;
    bool *stored; /* has an array of its own */
} function;

/* A C expression for an entry's number. With a `width`, it is i * width + j. */
typedef struct position {
    char text[32];
    size_t width;
} position;

static bool is_scalar_constant(const uni_node *node)
{
    return node->kind == UNI_NODE_CONSTANT && node->length == 1;
}

static void choose_arrays(function *f)
{
    const uni_node *nodes = f->graph->nodes;
    for (size_t n = 0; n < f->graph->count; n++) {
        const uni_node *node = &nodes[n];
        const uni_node_kind kind = node->kind;
        if (f->readers[n] == 0)
            continue;
        f->stored[n] = kind == UNI_NODE_INPUT || kind == UNI_NODE_JOIN || kind == UNI_NODE_REDUCE ||
                       kind == UNI_NODE_AFFINE ||
                       (kind == UNI_NODE_CONSTANT ? node->length > 1 : f->readers[n] > 1);
        if (kind == UNI_NODE_VIEW || kind == UNI_NODE_GATHER || kind == UNI_NODE_AFFINE)
            f->stored[node->a] = true;
        for (size_t i = 0; kind == UNI_NODE_COMBINE && i < 2; i++) {
            const size_t operand = i == 0 ? node->a : node->b;
            if (nodes[operand].length < node->length && !is_scalar_constant(&nodes[operand]))
                f->stored[operand] = true;
        }
    }
}

static void write_name(const function *f, size_t n)
{
    if (f->graph->nodes[n].kind == UNI_NODE_CONSTANT)
        uni_text_append(f->text, "map%zu_values%zu", f->number, n);
    else if (n == 0 || n + 1 == f->graph->count)
        uni_text_append(f->text, n == 0 ? "z" : "g");
    else
        uni_text_append(f->text, "v%zu", n);
}

static void write_view(const function *f, const uni_node *node, position at)
{
    write_name(f, node->a);
    uni_text_append(f->text, node->first > 0 ? "[%zu + " : "[", node->first);
    const bool wraps = node->length > node->stretch * node->period;
    if (node->stretch == 1 && at.width == node->period)
        uni_text_append(f->text, "j");
    else if (node->stretch == at.width && !wraps)
        uni_text_append(f->text, "i");
    else {
        uni_text_append(f->text, at.width > 0 ? "(%s)" : "%s", at.text);
        if (node->stretch > 1)
            uni_text_append(f->text, " / %zu", node->stretch);
        if (wraps)
            uni_text_append(f->text, " %% %zu", node->period);
    }
    uni_text_append(f->text, "]");
}

typedef struct spelling {
    const char *before, *between, *after;
    unsigned helper;
} spelling;

static const spelling maps[] = {
    [UNI_MAP_NEGATE] = {"-(", "", ")", 0},
    [UNI_MAP_SQUARE] = {"square(", "", ")", UNI_HELPER_SQUARE},
    [UNI_MAP_ABS] = {"fabs(", "", ")", 0},
    [UNI_MAP_EXP] = {"exp(", "", ")", 0},
    [UNI_MAP_TANH] = {"hyperbolic_tangent(", "", ")", UNI_HELPER_TANH},
    [UNI_MAP_LOGISTIC] = {"logistic(", "", ")", UNI_HELPER_TANH | UNI_HELPER_LOGISTIC},
    [UNI_MAP_RELU] = {"greater(", "", ", 0.0)", UNI_HELPER_GREATER},
    [UNI_MAP_LOG] = {"log(", "", ")", 0},
    [UNI_MAP_SINE] = {"sin(", "", ")", 0}};

static const spelling operators[] = {[UNI_ADD] = {"(", " +", ")", 0},
                                     [UNI_SUBTRACT] = {"(", " -", ")", 0},
                                     [UNI_MULTIPLY] = {"(", " *", ")", 0},
                                     [UNI_DIVIDE] = {"(", " /", ")", 0},
                                     [UNI_MINIMUM] = {"lesser(", ",", ")", UNI_HELPER_LESSER},
                                     [UNI_MAXIMUM] = {"greater(", ",", ")", UNI_HELPER_GREATER}};

static void write_entry(const function *f, size_t n, position at, bool enclosed);

/* `enclosed`: it stands alone, and needs no brackets of its own. */
static void write_formula(const function *f, size_t n, position at, bool enclosed)
{
    const uni_node *node = &f->graph->nodes[n];
    if (node->kind == UNI_NODE_CONSTANT) {
        uni_text_append(f->text, "%s", uni_numeral_of(node->values[0]).text);
    } else if (node->kind == UNI_NODE_VIEW) {
        write_view(f, node, at);
    } else if (node->kind == UNI_NODE_GATHER) {
        write_name(f, node->a);
        uni_text_append(f->text, "[map%zu_indices%zu[%s]]", f->number, n, at.text);
    } else {
        const bool binary = node->kind == UNI_NODE_COMBINE;
        const spelling *s = binary ? &operators[node->operation] : &maps[node->map];
        const bool infix = s->before[0] == '(';
        f->code->helpers |= s->helper;
        uni_text_append(f->text, "%s", infix && enclosed ? "" : s->before);
        write_entry(f, node->a, at, !infix);
        if (binary) {
            uni_text_append(f->text, "%s", s->between);
            uni_code_gap(f->text, 16);
            write_entry(f, node->b, at, !infix);
        }
        uni_text_append(f->text, "%s", infix && enclosed ? "" : s->after);
    }
}

static void write_entry(const function *f, size_t n, position at, bool enclosed)
{
    if (f->graph->nodes[n].length == 1)
        at = (position){"0", 0};
    if (!f->stored[n]) {
        write_formula(f, n, at, enclosed);
        return;
    }
    write_name(f, n);
    uni_text_append(f->text, "[%s]", at.text);
}

/* Begins the statement that sets `count` entries of node n, from entry `first` on. */
static void write_loop(const function *f, size_t n, size_t first, size_t count)
{
    uni_text_append(f->text, "    for (long i = 0; i < %zu; i++)\n        ", count);
    write_name(f, n);
    uni_text_append(f->text, first > 0 ? "[%zu + i] = " : "[i] = ", first);
}

static void write_join(const function *f, size_t n)
{
    const uni_node *node = &f->graph->nodes[n];
    const size_t parts[] = {node->a, node->b};
    for (size_t i = 0, first = 0; i < 2; first += f->graph->nodes[parts[i++]].length) {
        write_loop(f, n, first, f->graph->nodes[parts[i]].length);
        write_entry(f, parts[i], (position){"i", 0}, true);
        uni_text_append(f->text, ";\n");
    }
}

static void write_reduction(const function *f, size_t n)
{
    static const char *const neutral[] = {[UNI_ADD] = "0.0",
                                          [UNI_MULTIPLY] = "1.0",
                                          [UNI_MINIMUM] = "INFINITY",
                                          [UNI_MAXIMUM] = "-INFINITY"};
    const uni_node *node = &f->graph->nodes[n];
    const spelling *s = &operators[node->operation];
    position at = {.width = node->columns};
    (void)snprintf(at.text, sizeof at.text, "i * %zu + j", node->columns);
    f->code->helpers |= s->helper;
    uni_text_append(f->text,
                    "    for (long i = 0; i < %zu; i++) {\n"
                    "        double total = %s;\n"
                    "        for (long j = 0; j < %zu; j++)\n"
                    "            total",
                    node->length, neutral[node->operation], node->columns);
    if (s->helper)
        uni_text_append(f->text, " = %stotal, ", s->before);
    else
        uni_text_append(f->text, "%s= ", s->between);
    write_entry(f, node->a, at, true);
    uni_text_append(f->text, "%s;\n        ", s->helper ? s->after : "");
    write_name(f, n);
    uni_text_append(f->text, "[i] = total;\n    }\n");
}

static void write_affine(const function *f, size_t n)
{
    const uni_node *node = &f->graph->nodes[n];
    const size_t vectors = node->length / node->rows;
    f->code->helpers |= UNI_HELPER_AFFINE;
    if (vectors > 1)
        uni_text_append(f->text, "    for (long i = 0; i < %zu; i++)\n    ", vectors);
    uni_text_append(f->text, "    affine(%zu, %zu, map%zu_weights%zu, ", node->rows, node->columns,
                    f->number, n);
    uni_text_append(f->text, node->bias ? "map%zu_biases%zu, " : "0, ", f->number, n);
    write_name(f, node->a);
    uni_text_append(f->text, vectors > 1 ? " + i * %zu, " : ", ", node->columns);
    write_name(f, n);
    uni_text_append(f->text, vectors > 1 ? " + i * %zu);\n" : ");\n", node->rows);
}

static void write_statement(const function *f, size_t n)
{
    const uni_node *node = &f->graph->nodes[n];
    const bool last = n + 1 == f->graph->count;
    if (node->kind == UNI_NODE_CONSTANT && last) {
        for (size_t i = 0; i < node->length; i++)
            uni_text_append(f->text, "    g[%zu] = %s;\n", i, uni_numeral_of(node->values[i]).text);
        return;
    }
    if (node->kind == UNI_NODE_CONSTANT || !(f->stored[n] || last))
        return;
    if (!last)
        uni_text_append(f->text, "    double v%zu[%zu];\n", n, node->length);
    if (node->kind == UNI_NODE_JOIN) {
        write_join(f, n);
    } else if (node->kind == UNI_NODE_REDUCE) {
        write_reduction(f, n);
    } else if (node->kind == UNI_NODE_AFFINE) {
        write_affine(f, n);
    } else {
        write_loop(f, n, 0, node->length);
        write_formula(f, n, (position){"i", 0}, true);
        uni_text_append(f->text, ";\n");
    }
}

static void write_tables(const function *f, size_t n)
{
    const uni_node *node = &f->graph->nodes[n];
    if (node->kind == UNI_NODE_CONSTANT && f->stored[n] && n + 1 < f->graph->count) {
        uni_text_append(f->text, "static const double map%zu_values%zu", f->number, n);
        uni_code_table(f->text, 1, node->length, node->values, 0, 1);
    }
    if (node->kind == UNI_NODE_AFFINE) {
        uni_text_append(f->text, "static const double map%zu_weights%zu", f->number, n);
        uni_code_table(f->text, node->columns, node->rows, node->values, 1, node->columns);
    }
    if (node->bias) {
        uni_text_append(f->text, "static const double map%zu_biases%zu", f->number, n);
        uni_code_table(f->text, 1, node->rows, node->bias, 0, 1);
    }
    if (node->kind == UNI_NODE_GATHER) {
        uni_text_append(f->text, "static const unsigned map%zu_indices%zu[%zu] = {\n   ", f->number,
                        n, node->length);
        for (size_t i = 0; i < node->length; i++) {
            uni_code_gap(f->text, 4);
            uni_text_append(f->text, "%zu,", node->indices[i]);
        }
        uni_text_append(f->text, "\n};\n");
    }
}

void uni_code_graph(uni_code *code, size_t number)
{
    const uni_lowered *lowered = &code->subject->lowered[number];
    const uni_graph *graph = &lowered->graph;
    uni_pool *pool = &code->subject->pool;
    function f = {code, code->text, graph, number + 1, uni_graph_readers(graph, pool), NULL};
    f.stored = UNI_TAKE(pool, bool, graph->count);
    if (pool->status != UNI_OK)
        return;
    choose_arrays(&f);

    const uni_approximator *approximator = lowered->approximator;
    uni_text_append(f.text, "/* A learnt map (%s) from %zu scaled arguments to %zu values. */\n\n",
                    uni_family_name(approximator->family->family), approximator->inputs,
                    approximator->outputs);
    for (size_t n = 1; n < graph->count; n++)
        if (f.readers[n] > 0)
            write_tables(&f, n);
    uni_text_append(f.text, "\nstatic void map%zu(const double z[], double g[])\n{\n%s", f.number,
                    f.readers[0] > 0 ? "" : "    (void)z;\n");
    for (size_t n = 1; n < graph->count; n++)
        if (f.readers[n] > 0)
            write_statement(&f, n);
    uni_text_append(f.text, "}\n\n");
}
