/* The functions that a model's programs become, and those that they call. */
#include "export/code.h"

#include <stdio.h>

#define STARTING                                                                                   \
    (UNI_HAS(TIME) | UNI_HAS(STEP) | UNI_HAS(INPUT) | UNI_HAS(NEXT_INPUT) | UNI_HAS(MEASURED))
#define AT_A_POINT (UNI_HAS(TIME) | UNI_HAS(STATE) | UNI_HAS(INPUT))

const uni_role_function uni_role_functions[UNI_ROLE_COUNT] = {
    [UNI_ROLE_START] = {"started", "The state that goes with the outputs y.", STARTING},
    [UNI_ROLE_SEED] = {"seeded", "The same, with latent states at rest.", STARTING},
    [UNI_ROLE_STEP] = {"stepped", "The state after one step.",
                       AT_A_POINT | UNI_HAS(STEP) | UNI_HAS(NEXT_INPUT)},
    [UNI_ROLE_OUTPUT] = {"observed", "The outputs.", AT_A_POINT},
    [UNI_ROLE_CORRECT] = {"corrected", "The state after measuring y.",
                          AT_A_POINT | UNI_HAS(MEASURED)}};

typedef struct subroutine_name {
    char text[48];
} subroutine_name;

static subroutine_name name_of(size_t number, const char *ending)
{
    subroutine_name name;
    (void)snprintf(name.text, sizeof name.text, UNI_SUBROUTINE_NAME "%s", number + 1, ending);
    return name;
}

static unsigned arguments_of(const uni_subroutine *subroutine)
{
    return subroutine->approximator ? UNI_HAS(STATE) : AT_A_POINT;
}

uni_status uni_code_subroutine(uni_code *code, size_t number)
{
    const uni_subroutine *subroutine = &code->exported->subroutines[number];
    const uni_approximator *approximator = subroutine->approximator;
    if (approximator)
        uni_text_append(code->text,
                        "/* A learnt map (%s) from %zu scaled arguments to %zu values. */\n",
                        uni_family_name(approximator->family->family), approximator->inputs,
                        approximator->outputs);
    else
        uni_text_append(code->text, "/* The right-hand side of the equations. */\n");
    return uni_code_program(code, name_of(number, "").text, arguments_of(subroutine),
                            &subroutine->program);
}

/* Equations have the entries of their sparse Jacobian as a program. */
uni_status uni_code_linearised_subroutine(uni_code *code, size_t number)
{
    const uni_subroutine *subroutine = &code->exported->subroutines[number];
    const uni_equations *equations = subroutine->equations;
    const subroutine_name name = name_of(number, ""), entries = name_of(number, "_entries");
    if (!uni_equations_have_jacobian(equations))
        return uni_code_linearised(code, name.text, arguments_of(subroutine), &subroutine->program);
    UNI_TRY(uni_code_program(code, entries.text, AT_A_POINT, &equations->jacobian));
    const size_t rows = equations->value.result_count;
    uni_text_append(code->text,
                    "LOCAL void %s_linearised(double t, const double x[], const double u[],\n"
                    "        double result[], double jacobian[])\n{\n"
                    "    double entries[%zu];\n    %s(t, x, u, entries);\n"
                    "    for (long i = 0; i < %zu; i++)\n        result[i] = entries[i];\n"
                    "    for (long i = 0; i < %zu; i++)\n        jacobian[i] = 0;\n",
                    name.text, rows + equations->entry_count, entries.text, rows,
                    rows * (equations->value.states + equations->value.inputs));
    for (size_t e = 0; e < equations->entry_count; e++)
        uni_text_append(code->text, "    jacobian[%zu] = entries[%zu];\n",
                        equations->entries[e].column * rows + equations->entries[e].row, rows + e);
    uni_text_append(code->text, "}\n\n");
    return code->text->status;
}
