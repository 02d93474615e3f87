/* The C export: a header, and a source file that holds the programs and the trained region. */
#include "export/code.h"

#include "base/numbers.h"
#include "export/code_flow.h"
#include "export/code_loop.h"
#include "export/templates.h"

#include <stdio.h>

static const char affine[] =
    "/* image = weights * vector + biases; the weights come one column after another. */\n"
    "LOCAL inline void affine(long rows, long columns, const double *restrict weights,\n"
    "                          const double *biases, const double *vector, double *restrict "
    "image)\n"
    "{\n"
    "    for (long i = 0; i < rows; i++)\n"
    "        image[i] = biases ? biases[i] : 0.0;\n"
    "    /* Four columns at a time, so that fewer sums wait for each other. */\n"
    "    for (long j = 0; j < columns / 4 * 4; j += 4)\n"
    "        for (long i = 0; i < rows; i++) {\n"
    "            const double *w = weights + j * rows + i, *v = vector + j;\n"
    "            image[i] += (w[0] * v[0] + w[rows] * v[1]) +\n"
    "                        (w[2 * rows] * v[2] + w[3 * rows] * v[3]);\n"
    "        }\n"
    "    for (long j = columns / 4 * 4; j < columns; j++)\n"
    "        for (long i = 0; i < rows; i++)\n"
    "            image[i] += weights[j * rows + i] * vector[j];\n"
    "}\n";

static const char hyperbolic_tangent[] =
    "/* Within a few roundings of tanh(), in plain arithmetic that compilers vectorise: Lambert's "
    "continued\n"
    " * fraction gives tanh(a / 4), which is doubled twice by tanh(2y) = 2 t / (1 + t * t). */\n"
    "LOCAL inline double hyperbolic_tangent(double a)\n"
    "{\n"
    "    const double y = 0.25 * (fabs(a) > 20.0 ? copysign(20.0, a) : a);\n"
    "    const double s = y * y, s2 = s * s;\n"
    "    const double p =\n"
    "        y * ((34459425.0 + 4729725.0 * s) + s2 * ((135135.0 + 990.0 * s) + s2));\n"
    "    const double q =\n"
    "        (34459425.0 + 16216200.0 * s) + s2 * ((945945.0 + 13860.0 * s) + 45.0 * s2);\n"
    "    const double above = 2.0 * p * q, below = p * p + q * q;\n"
    "    return 2.0 * above * below / (above * above + below * below);\n"
    "}\n";

static const char regular[] = "LOCAL inline double regular(double slope)\n"
                              "{\n    return isfinite(slope) ? slope : 0.0;\n}\n";

static const char step_by[] =
    "$_CALLABLE int @_step_by(double t, double dt, double x[], const double u[],\n"
    "        const double u_next[])";

static uni_status write_programs(uni_code *code)
{
    for (size_t i = 0; i < code->exported->subroutine_count; i++)
        UNI_TRY(uni_code_subroutine(code, i));
    for (uni_role role = 0; role < UNI_ROLE_COUNT; role++) {
        const uni_role_function *function = &uni_role_functions[role];
        if (role == UNI_ROLE_SEED || (role == UNI_ROLE_STEP && code->exported->flow))
            continue;
        uni_text_append(code->text, "/* %s */\n", function->purpose);
        UNI_TRY(uni_code_program(code, function->name, function->arguments,
                                 &code->exported->model->programs[role]));
    }
    return code->exported->observer ? uni_code_observer_programs(code) : UNI_OK;
}

static void write_names(uni_text *source, const uni_exported_model *exported, const char *array,
                        size_t first, size_t count)
{
    uni_code_fill(source, exported, array);
    for (size_t i = first; i < first + count; i++) {
        uni_code_string(source, exported->model->signals.names[i]);
        uni_text_append(source, ",");
        uni_code_gap(source, 4);
    }
    uni_text_append(source, "0};\n");
}

static void write_region(uni_text *source, const uni_model *model)
{
    const size_t count = model->states + model->signals.inputs + 1;
    uni_text_append(source,
                    "/* The trained region: of each state, of each input, and of time. */\n"
                    "TABLE double region[%zu][2] = {\n",
                    count);
    for (const uni_range *range = model->state_ranges; range < model->state_ranges + count; range++)
        uni_text_append(source, "    {%s, %s},\n", uni_numeral_of(range->low).text,
                        uni_numeral_of(range->high).text);
    uni_text_append(source, "};\n\n");
}

static void write_step_by(uni_text *source, const uni_exported_model *exported)
{
    const uni_range steps = exported->model->steps;
    uni_text_append(source, "\n");
    uni_code_fill(source, exported, step_by);
    if (!uni_exported_model_has_step_range(exported)) {
        uni_text_append(source, "\n{\n    return advance(t, dt, x, u, u_next);\n}\n");
        return;
    }
    const char *size = exported->dt < 0 ? "-dt" : "dt";
    uni_text_append(source,
                    "\n{\n"
                    "    const int trained = %s >= %s && %s <= %s;\n"
                    "    const int status = advance(t, dt, x, u, u_next);\n",
                    size, uni_numeral_of(steps.low).text, size, uni_numeral_of(steps.high).text);
    uni_code_fill(source, exported,
                  "    return status == $_OK && !trained ? $_OUTSIDE : status;\n}\n");
}

static uni_status write_source(uni_exported_model *exported, const char *header_name,
                               uni_text *source)
{
    const uni_model *model = exported->model;
    const size_t outputs = model->signals.outputs;
    UNI_SCOPED_TEXT(middle);
    uni_code code = {.exported = exported, .text = &middle};
    UNI_TRY(write_programs(&code));

    uni_text_append(source,
                    UNI_EXPORT_OPENING ". It is C99, and needs only libm. */\n"
                                       "#include \"%s\"\n\n",
                    header_name);
    uni_code_fill(source, exported, UNI_TEMPLATE_PREAMBLE_C);
    write_names(source, exported, "const char *const @_output_names[] = {", 0, outputs);
    write_names(source, exported, "const char *const @_input_names[] = {", outputs,
                model->signals.inputs);
    if (code.calls_affine)
        uni_text_append(source, "\n%s", affine);
    if (code.calls_tanh)
        uni_text_append(source, "\n%s", hyperbolic_tangent);
    if (code.calls_regular)
        uni_text_append(source, "\n%s", regular);
    UNI_TRY(middle.status);
    uni_text_append(source, "\n%s", middle.characters);
    if (exported->flow) {
        UNI_TRY(uni_code_flow(exported, source));
    } else {
        write_region(source, model);
        uni_code_fill(source, exported, UNI_TEMPLATE_REGION_C);
    }
    uni_code_fill(source, exported, UNI_TEMPLATE_FUNCTIONS_C);
    if (uni_model_takes_uneven_steps(model))
        write_step_by(source, exported);
    if (!exported->observer)
        return source->status;
    UNI_SCOPED_TEXT(loop);
    uni_code_observer(exported, &loop);
    if (exported->controller)
        uni_code_controller(exported, &loop);
    return uni_code_cores(exported, &loop, source);
}

static void write_summary(uni_text *header, const uni_model *model)
{
    const uni_signals *signals = &model->signals;
    uni_text_append(header, UNI_EXPORT_OPENING ": the method '%s'",
                    uni_method_name(uni_model_method(model)));
    if (model->member_count > 1)
        uni_text_append(header, ", in an ensemble of %zu", model->member_count);
    uni_text_append(header, ".\n *\n");
    for (size_t i = 0; i < signals->outputs + signals->inputs; i++) {
        const bool output = i < signals->outputs;
        uni_text_append(header, " *   %s[%zu]  ", output ? "y" : "u",
                        output ? i : i - signals->outputs);
        uni_code_string(header, signals->names[i]);
        if (uni_range_is_known(signals->ranges[i]))
            uni_text_append(header, ", trained from %g to %g", signals->ranges[i].low,
                            signals->ranges[i].high);
        uni_text_append(header, "\n");
    }
    if (uni_calendar_unit_of(model))
        uni_text_append(header, " *   t     in %s\n", uni_calendar_unit_of(model)->meaning);
    uni_text_append(header, " */\n");
}

static uni_status write_header(const uni_exported_model *exported, uni_text *header)
{
    const uni_model *model = exported->model;
    write_summary(header, model);
    if (exported->flow)
        UNI_TRY(uni_code_describe_flow(exported, header));
    uni_code_fill(header, exported,
                  "#ifndef $_H\n#define $_H\n\n#include <stddef.h>\n\n#define $_STATES ");
    uni_text_append(header, "%zu\n", model->states);
    uni_code_fill(header, exported, "#define $_OUTPUTS ");
    uni_text_append(header, "%zu\n", model->signals.outputs);
    uni_code_fill(header, exported, "#define $_INPUTS ");
    uni_text_append(header, "%zu\n", model->signals.inputs);
    uni_code_fill(header, exported, "#define $_DT ");
    uni_text_append(header, exported->dt < 0 ? "(%s)" : "%s", uni_numeral_of(exported->dt).text);
    uni_text_append(header, "\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    uni_code_fill(header, exported, UNI_TEMPLATE_DECLARATIONS_H);
    if (uni_model_takes_uneven_steps(model)) {
        uni_text_append(header, "\n/* A step of another length.");
        if (uni_exported_model_has_step_range(exported))
            uni_text_append(header, " The trained region has those from %g to %g.",
                            model->steps.low, model->steps.high);
        uni_text_append(header, " */\n");
        uni_code_fill(header, exported, step_by);
        uni_text_append(header, ";\n");
    }
    if (exported->known_part) {
        uni_text_append(header, "\n/* For you to define: the known part ");
        uni_code_string(header, exported->known_part);
        uni_code_fill(
            header, exported,
            ". */\n$_CALLABLE void @_known_part(double t, const double y[], const double u[], "
            "double dydt[]);\n");
    }
    if (exported->observer)
        uni_code_observer_declarations(exported, header);
    if (exported->controller)
        uni_code_controller_declarations(exported, header);
    uni_text_append(header, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
    return header->status;
}

uni_status uni_code_model(uni_exported_model *exported, const char *header_name, uni_text *header,
                          uni_text *source)
{
    UNI_TRY(write_header(exported, header));
    UNI_TRY(write_source(exported, header_name, source));
    if (!exported->single)
        return UNI_OK;
    UNI_TRY(uni_code_make_single(header));
    return uni_code_make_single(source);
}
