#include "export/code_flow.h"

#include "export/code_leaves.h"
#include "export/templates.h"

#include <stdio.h>

/* A float cannot hold a late time. */
static bool solves_in_single(const uni_flow *flow)
{
    return flow->settings.single && !flow->problem.timed;
}

/* The most values of a program of operations that are needed at one time. */
static uni_status count_live_values(const uni_program *program, size_t *most)
{
    UNI_SCOPED_POOL(pool);
    bool *live = UNI_TAKE(&pool, bool, program->register_count);
    UNI_TRY(pool.status);
    size_t count = *most = 0;
    for (size_t n = program->instruction_count; n-- > 0;) {
        const uni_instruction *instruction = &program->instructions[n];
        for (size_t row = instruction->target_count; row-- > 0;) {
            count -= live[instruction->target + row];
            for (size_t k = 0; k < uni_source_count(instruction, row); k++) {
                const ptrdiff_t source = uni_operand(instruction, row, k);
                if (source >= 0 && !live[source]) {
                    live[source] = true;
                    count++;
                }
            }
            *most = uni_max(*most, count);
        }
    }
    return UNI_OK;
}

/* A small substep is one long chain of dependent operations, which leaves the processor idle. Two
 * vectors then go through it together, as long as their values nearly fit into the registers. */
static size_t ways_for(size_t live_values)
{
    enum {
        FEW_VALUES = 48
    };
    return live_values <= FEW_VALUES ? 2 : 1;
}

/* Tables */

static void write_settings(const uni_flow *flow, uni_text *source)
{
    const size_t n = flow->problem.states, m = flow->problem.inputs;
    uni_text_append(source,
                    "#define LEAVES %zu\n#define RELATIVE %s /* tolerance */\n\n"
                    "/* The solver. Its tolerance is in units of the model's, and its substeps are "
                    "shares of the step. */\n"
                    "#define SINGLE %d\n#define SUBSTEP_TOLERANCE %s\n#define FIRST_SHARE %s\n"
                    "#define MOST_FLOAT_ATTEMPTS %d\n#define MOST_DOUBLE_ATTEMPTS %d\n\n",
                    flow->leaf_count, uni_numeral_of(flow->problem.relative).text,
                    solves_in_single(flow), uni_numeral_of(flow->settings.tolerance).text,
                    uni_numeral_of(flow->settings.first_step).text, UNI_MOST_SINGLE_ATTEMPTS,
                    UNI_MOST_ATTEMPTS);
    uni_text_append(source,
                    "/* What follows the states in a substep's x, and the inputs in its u. */\n"
                    "enum { DONE = %zu, SHARE = %zu, ATTEMPTS_LEFT = %zu, CARRIED = %zu };\n"
                    "enum { FLOOR = %zu, NORM_WEIGHT = %zu, EPSILON = %zu, HELD = %zu };\n\n",
                    n + UNI_SUBSTEP_DONE, n + UNI_SUBSTEP_SHARE, n + UNI_SUBSTEP_ATTEMPTS_LEFT,
                    n + UNI_SUBSTEP_STATES, m + UNI_SUBSTEP_FLOOR, m + UNI_SUBSTEP_NORM_WEIGHT,
                    m + UNI_SUBSTEP_EPSILON, m + UNI_SUBSTEP_INPUTS);
}

static void write_entry(uni_text *source, size_t value)
{
    uni_text_append(source, "%zu,", value);
    uni_code_gap(source, 4);
}

static void write_sums(const uni_flow *flow, uni_text *source)
{
    const uni_projection *projection = &flow->projection;
    const size_t vectors = projection->sums * (projection->sums + 3) / 2;
    uni_text_append(source, "/* Sparse vectors: each conserved sum; then, for each pair b <= a of "
                            "them, the products of\n"
                            " * their entries. */\nTABLE int sum_bounds[] = {");
    for (size_t k = 0; k <= vectors; k++)
        write_entry(source, projection->bounds[k]);
    uni_text_append(source,
                    "};\nTABLE struct {\n    int state;\n    double value;\n} sum_terms[] = {");
    for (size_t j = 0; j < projection->bounds[vectors]; j++) {
        uni_text_append(source, "{%zu, %s},", projection->coefficients[j].state,
                        uni_numeral_of(projection->coefficients[j].value).text);
        uni_code_gap(source, 4);
    }
    uni_text_append(source, "};\nTABLE int summed[] = {");
    size_t summed = 0;
    for (size_t i = 0; i < flow->problem.states; i++) {
        if (projection->involved[i])
            write_entry(source, i);
        summed += projection->involved[i];
    }
    uni_text_append(source, "}; /* the states that are in a sum */\n#define SUMMED %zu\n\n",
                    summed);
}

static void write_invariants(const uni_flow *flow, uni_text *source)
{
    const uni_flow_problem *problem = &flow->problem;
    bool any = flow->projection.sums > 0;
    uni_text_append(source, "/* For each state: its absolute tolerance, and whether it never falls "
                            "below zero. */\nTABLE double absolute");
    uni_code_table(source, 1, problem->states, problem->absolute, 0, 1);
    uni_text_append(source, "TABLE unsigned char positive[] = {");
    for (size_t i = 0; i < problem->states; i++) {
        write_entry(source, problem->invariants.positive[i]);
        any |= problem->invariants.positive[i];
    }
    uni_text_append(source, "};\n\n#define HAS_INVARIANTS %d\n#define SUMS %zu\n\n", any,
                    flow->projection.sums);
    if (flow->projection.sums > 0)
        write_sums(flow, source);
}

/* The solver */

/* A pattern that has '`' for the precision. */
static uni_status fill_in_precision(const uni_code *code, const char *pattern)
{
    UNI_SCOPED_TEXT(filled);
    for (size_t plain; *pattern; pattern += plain + (pattern[plain] != '\0')) {
        plain = strcspn(pattern, "`");
        uni_text_append(&filled, "%.*s%s", (int)plain, pattern, pattern[plain] ? code->lanes : "");
    }
    UNI_TRY(filled.status);
    uni_code_fill(code->text, code->exported, filled.characters);
    return UNI_OK;
}

static bool has_vector_form(uni_function function)
{
    char opening[64];
    (void)snprintf(opening, sizeof opening, "INLINE `s %s_`(", uni_functions[function].name);
    return uni_is_operator(function) || strstr(UNI_TEMPLATE_ARITHMETIC_C, opening);
}

/* A function's formula, applied to each lane in turn. */
static void write_by_lanes(const uni_code *code, const uni_function_row *row)
{
    const char *type = code->lanes;
    uni_text_append(code->text, "NOT_INLINE %ss %s_%s(", type, row->name, type);
    for (size_t k = 0; k < row->arity; k++)
        uni_text_append(code->text, "%s%ss all_%c", k > 0 ? ", " : "", type, "abc"[k]);
    uni_text_append(code->text, ")\n{\n    for (int p = 0; p < %s_lanes; p++) {\n", type);
    for (size_t k = 0; k < row->arity; k++)
        uni_text_append(code->text, "        const double %c = ((%s *)&all_%c)[p];\n", "abc"[k],
                        type, "abc"[k]);
    uni_text_append(code->text,
                    "        ((%s *)&all_a)[p] = (%s)(%s);\n    }\n    return all_a;\n}\n\n", type,
                    type, row->value);
}

static uni_status write_solver(uni_exported_model *exported, const char *precision, size_t ways,
                               uni_text *source)
{
    const uni_program *program = &exported->substep->program;
    uni_code code = {
        .exported = exported, .text = source, .lanes = precision, .interleaved = ways > 1};
    bool used[UNI_FUNCTION_COUNT] = {false};
    for (size_t n = 0; n < program->instruction_count; n++)
        for (size_t row = 0; row < program->instructions[n].target_count; row++)
            used[program->instructions[n].operations[row].function] = true;
    for (uni_function function = 0; function < UNI_FUNCTION_COUNT; function++)
        if (used[function] && !has_vector_form(function))
            write_by_lanes(&code, &uni_functions[function]);

    char name[sizeof "substep_double"];
    (void)snprintf(name, sizeof name, "substep_%s", precision);
    uni_text_append(source,
                    "/* One attempted substep by the method '%s': the stages, the error estimate, "
                    "the acceptance\n"
                    " * and the next size. The share that is done ends as 1, or as 2 or more on a "
                    "failure. */\n",
                    uni_method_name(exported->flow->settings.method));
    UNI_TRY(uni_code_program(
        &code, name, UNI_HAS(TIME) | UNI_HAS(STEP) | UNI_HAS(STATE) | UNI_HAS(INPUT), program));
    return fill_in_precision(&code, UNI_TEMPLATE_SOLVER_C);
}

uni_status uni_code_flow(uni_exported_model *exported, uni_text *source)
{
    const uni_flow *flow = exported->flow;
    write_settings(flow, source);
    write_invariants(flow, source);
    uni_code_fill(source, exported, UNI_TEMPLATE_VECTORS_C);
    UNI_TRY(fill_in_precision(&(uni_code){exported, source, .lanes = "float"},
                              UNI_TEMPLATE_ARITHMETIC_C));
    UNI_TRY(fill_in_precision(&(uni_code){exported, source, .lanes = "double"},
                              UNI_TEMPLATE_ARITHMETIC_C));
    uni_code_fill(source, exported, UNI_TEMPLATE_STRIPS_C);
    size_t live = 0;
    UNI_TRY(count_live_values(&exported->substep->program, &live));
    uni_text_append(source,
                    "/* The solver holds so many states, and takes so many vectors through a "
                    "substep at once. */\n"
                    "enum { SLOTS = VECTOR_BYTES ? 64 : 1, WAYS = VECTOR_BYTES ? %zu : 1 };\n\n",
                    ways_for(live));
    UNI_TRY(write_solver(exported, "double", ways_for(live), source));
    if (solves_in_single(flow))
        UNI_TRY(write_solver(exported, "float", ways_for(live), source));
    if (flow->leaf_count > 0)
        uni_code_leaves(exported, source);
    uni_code_fill(source, exported, UNI_TEMPLATE_FLOW_C);
    return source->status;
}

/* The stack */

/* In kilobytes, for the templates' vectors, strips and slots of these sizes. Compilers do not share
 * the places of spilled values perfectly, so each live value is given several. */
static size_t stack_size(const uni_exported_model *exported, size_t live, size_t vector_bytes,
                         size_t strip, size_t slots)
{
    enum {
        PLACES_PER_VALUE = 3,
        OTHER_VECTORS = 128,
        OTHER_BYTES = 2048
    };
    const uni_flow *flow = exported->flow;
    const uni_program *substep = &exported->substep->program;
    const size_t n = flow->problem.states, d = uni_flow_arguments(&flow->problem),
                 sums = flow->projection.sums;
    const size_t solvers =
        slots * (substep->states + substep->inputs + 1) * (sizeof(float) + sizeof(double));
    const size_t strips = strip * (sizeof(double) * (2 * d + 4 * n + sums * (sums + 3) / 2) +
                                   sizeof(float) * (3 * d + n + uni_most_units(flow)));
    const size_t sorting = flow->leaf_count * (strip + 1) * sizeof(uint32_t);
    size_t maps = 0;
    for (size_t i = 0; i < exported->subroutine_count; i++)
        maps = uni_max(maps, exported->subroutines[i].program.register_count * sizeof(double));
    const size_t spills = (PLACES_PER_VALUE * live * ways_for(live) + OTHER_VECTORS) * vector_bytes;
    return uni_divide_up(solvers + strips + sorting + maps + spills + OTHER_BYTES, 1024);
}

uni_status uni_code_describe_flow(const uni_exported_model *exported, uni_text *header)
{
    const uni_flow *flow = exported->flow;
    size_t live = 0;
    UNI_TRY(count_live_values(&exported->substep->program, &live));
    uni_text_append(header, "/* A step meets a relative tolerance of %g, by the method '%s'",
                    flow->problem.relative, uni_method_name(flow->settings.method));
    if (flow->leaf_count > 0)
        uni_text_append(
            header,
            " where the learnt step of %g\n * does not cover the state. That is told as OUTSIDE%s",
            flow->dt, flow->extrapolates ? ", but this model extrapolates there if it can" : "");
    uni_text_append(
        header,
        ".\n * Compiled with optimisation, a call needs under %zu kB of stack; under %zu kB with ",
        stack_size(exported, live, 64, 64, 64), stack_size(exported, live, sizeof(double), 1, 1));
    uni_code_fill(header, exported, "$_SCALAR. */\n");
    return UNI_OK;
}
