#include "cli/operand.h"
#include "commands/commands.h"
#include "common/input.h"
#include "common/output.h"
#include "show/analysis.h"
#include "text/number.h"

#include <string.h>

/* A column's name may hold an equals sign, so the last one counts. */
static bool analyse(uni_analysis **analysis, uni_model **model, invocation *call)
{
    size_t count;
    const char **names = option_items(call, "at", &count);
    double *values = TAKE(&call->memory, double, count);
    for (size_t i = 0; i < count; i++) {
        const char *sign = strrchr(names[i], '=');
        if (!sign || !number_parse(sign + 1 + strspn(sign + 1, " "), &values[i]))
            return WRONG_USAGE(call, "--at: '%s' is not of the form NAME=NUMBER", names[i]);
        while (sign > names[i] && sign[-1] == ' ')
            sign--;
        names[i] = arena_text(&call->memory, names[i], (size_t)(sign - names[i]));
    }
    if (!operand_is_equations(call)) {
        TRY(operand_model(model, call, 0, UNI_METHOD_AUTO));
        TRY_UNI(uni_analyse(analysis, *model, count, names, values));
        return true;
    }
    SCOPED_EQUATIONS(known);
    TRY(equations_read_with_params(&known, call, call->operands[0]));
    TRY_UNI(uni_analyse_system(analysis, known.system, count, names, values));
    return true;
}

static bool list_channels(channel_list *list, invocation *call, const uni_analysis *analysis,
                          bool inputs)
{
    size_t count;
    const char **names = option_items(call, inputs ? "inputs" : "outputs", &count);
    return channel_list_init(list, &call->memory, analysis, inputs, count, names);
}

static bool run(invocation *call)
{
    OWNED(uni_model) model = NULL;
    OWNED(uni_analysis) analysis = NULL;
    TRY(analyse(&analysis, &model, call));
    findings found = {&call->memory, analysis, .model = model};
    TRY(list_channels(&found.outputs, call, analysis, false) &&
        list_channels(&found.inputs, call, analysis, true));
    findings_list_pairs(&found);
    TRY(findings_add_figures(&found));
    const bool json = option_given(call, "json");
    if (json || option_given(call, "report") || option_given(call, "plot"))
        TRY(findings_add_step_responses(&found) && findings_add_other_curves(&found));
    if (option_given(call, "report")) {
        FILE *stream;
        TRY(output_open(&stream, option_text(call, "report")) &&
            analysis_report_write(stream, &found, page_file_name(call->operands[0])));
    }
    if (option_given(call, "plot")) {
        figure page = {0};
        TRY(analysis_plot_charts(&page, &found) && deliver_plot(call, page.charts, page.count));
    }
    if (option_given(call, "matrices"))
        TRY(state_space_write(&found, option_text(call, "matrices")));
    say_findings(call, &found);
    summary_finish(call, json ? findings_summary(&found) : NULL);
    return true;
}

static const option_spec options[] = {
    OPTION("at", OPTION_TEXT, "NAME=VALUE,...",
           "The operating point: inputs, outputs or t (default: the middle of the ranges)"),
    OPTION("outputs", OPTION_TEXT, "A,B", "Show only these outputs"),
    OPTION("inputs", OPTION_TEXT, "C,D", "Show only these inputs"),
    PARAM_OPTION,
    ENCODING_OPTION,
    {0},
};

static const option_spec file_options[] = {
    OPTION("report", OPTION_OUTPUT, "REPORT.html", "Write the tables and all plots as one page"),
    OPTION("plot", OPTION_OUTPUT, "FILE.svg", "Draw the responses and the static curves"),
    OPTION("matrices", OPTION_OUTPUT, "FILE.json|FILE.mat",
           "Write A, B, C and D for python-control or MATLAB"),
    {0},
};

const command analyse_command = {
    .name = "analyse",
    .summary = "Show a model's steady state, gains, poles and responses",
    .usage = "MODEL [--at NAME=VALUE,...] [--report REPORT.html]",
    .description =
        "Finds a steady state and linearises there. Gives the gains, poles, zeros, time constants "
        "and dead times, and the nearest first-order model with dead time, for tuning a PID. The "
        "report and --json add the step and frequency responses and the static curves. Inputs that "
        "--at does not name move to hold the outputs that it does. MODEL may be an equation file.",
    .examples = {{"What a fitted model is like", "uni analyse plant.json --report plant.html"},
                 {"The heating that holds 50 degrees, and the plant there",
                  "uni analyse heater.json --at temperature=50"},
                 {"Matrices for the design of a controller",
                  "uni analyse cart-pole.ode --matrices linear.mat"}},
    .least_operands = 1,
    .most_operands = 1,
    .groups = {{"What to analyse", options}, {"Files", file_options}},
    .run = run,
};
