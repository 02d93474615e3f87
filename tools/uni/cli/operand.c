#include "cli/operand.h"

#include "common/input.h"
#include "show/prediction.h"

#include <math.h>

/* The error of a step, in ranges: the first that RK4 can reach. It cannot reach a small one across
 * a jump in f. */
static const double TOLERANCES[] = {1e-9, 1e-6, 1e-4};

bool operand_is_equations(const invocation *call)
{
    return has_extension(call->operands[0], ".ode");
}

bool accurate_substeps(size_t *substeps, const uni_system *system, double dt)
{
    uni_status status = UNI_ERR_NUMERIC;
    for (size_t i = 0; i < COUNT_OF(TOLERANCES) && status == UNI_ERR_NUMERIC; i++)
        status = uni_system_substeps(system, dt, TOLERANCES[i], NULL, substeps);
    TRY_UNI(status);
    return true;
}

bool operand_model(uni_model **model, invocation *call, double dt, uni_method method)
{
    if (!operand_is_equations(call))
        return option_given(call, "param")
                   ? WRONG_USAGE(call, "--param is for an equation file, and %s is a model",
                                 input_name(call->operands[0]))
                   : model_load(model, call->operands[0]);
    if (dt == 0 && !option_given(call, "dt"))
        return WRONG_USAGE(call, "--dt is required with an equation file");
    dt = fabs(option_number(call, "dt", dt));
    SCOPED_EQUATIONS(known);
    OWNED(uni_options) options = NULL;
    size_t substeps = 1;
    TRY(equations_read_with_params(&known, call, call->operands[0]));
    TRY(method != UNI_METHOD_AUTO || accurate_substeps(&substeps, known.system, dt));
    TRY_UNI(uni_options_create(&options));
    TRY_UNI(uni_options_set_method(options, method));
    TRY_UNI(uni_model_from_system(model, known.system, dt, substeps, options));
    return true;
}

const char **output_lines(arena *memory, const uni_system *system, size_t *count)
{
    const char **names = NULL;
    for (*count = 0; uni_system_output(system, *count);) {
        const char *name = uni_system_output(system, *count);
        APPEND(memory, names, *count, name);
    }
    return names;
}

/* A log of equations has the states or `output` lines that --outputs names, or else all those
 * lines. Without any line, as many columns as states are the states, whatever their names. */
static bool measured_model(uni_model **model, invocation *call, double dt, uni_method method)
{
    TRY(operand_model(model, call, dt, method));
    if (!operand_is_equations(call))
        return true;
    OWNED(uni_system) system = NULL;
    size_t lines, count;
    TRY_UNI(uni_system_from_model(&system, *model));
    const char **all = output_lines(&call->memory, system, &lines);
    const char **named = option_items(call, "outputs", &count);
    if (lines == 0 && (count == 0 || count >= uni_model_output_count(*model)))
        return true;
    OWNED(uni_model) whole = *model;
    *model = NULL;
    TRY_OPTION("outputs", uni_model_with_outputs(model, whole, count > 0 ? count : lines,
                                                 count > 0 ? named : all));
    return true;
}

bool operand_model_with_logs(uni_model **model, recording *log, invocation *call, uni_method method)
{
    if (!operand_is_equations(call) || option_given(call, "dt"))
        return measured_model(model, call, 0, method) && logs_read_for(log, call, *model);
    OWNED(uni_model) any_step = NULL; /* it tells which columns to read */
    TRY(measured_model(&any_step, call, 1, UNI_METHOD_EULER) && logs_read_for(log, call, any_step));
    if (!log->time_name)
        return WRONG_USAGE(call, "with an equation file, give --dt or the column of --time");

    const size_t width = 1 + uni_model_output_count(any_step) + uni_model_input_count(any_step);
    size_t rows, gaps, uneven;
    const double *values = uni_data_run_values(log->data, longest_run(log->data), &rows);
    double *t = TAKE(&call->memory, double, rows), dt;
    for (size_t row = 0; row < rows; row++)
        t[row] = values[row * width];
    TRY_UNI(uni_stamps_spacing(rows, t, &dt, &gaps, &uneven));
    return measured_model(model, call, dt, method);
}
