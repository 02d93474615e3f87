#include "commands/fit_equations.h"

#include "cli/equations.h"
#include "cli/training.h"
#include "common/output.h"
#include "show/estimates.h"

#include <uni/constants.h>

OWNABLE(uni_estimates);

const option_spec fit_equations_options[] = {
    OPTION("equations", OPTION_INPUT, "PLANT.ode",
           "Estimate each param that has a range; columns are matched to the equations by name"),
    PARAM_OPTION,
    FLAG("remainder", "Learn terms that the equations lack, if they help on held-out rows"),
    OPTION("remainder-of", OPTION_TEXT, "A,B",
           "The same, for the derivatives of these states only"),
    OPTION("write-equations", OPTION_OUTPUT, "FILE.ode", "Write the equations with the estimates"),
    {0},
};

bool fit_equations_check(invocation *call)
{
    for (const option_spec *option = fit_equations_options; option->name; option++)
        if (option_given(call, option->name) && !option_given(call, "equations"))
            return WRONG_USAGE(call, "--%s needs --equations PLANT.ode", option->name);
    return true;
}

static bool write_equations(const char *path, const uni_estimates *estimates)
{
    FILE *stream;
    char *text;
    TRY(output_open(&stream, path));
    TRY_UNI(uni_estimates_to_equations(&text, estimates));
    fputs(text, stream);
    uni_text_free(text);
    return true;
}

bool fit_equations(uni_model **model, invocation *call, const recording *log,
                   const uni_options *options)
{
    SCOPED_EQUATIONS(known);
    OWNED(uni_estimates) estimates = NULL;
    size_t count;
    const char **states = option_items(call, "remainder-of", &count);
    const char *written = option_text(call, "write-equations");
    TRY(equations_read_to_learn(&known, call, option_text(call, "equations")));
    const uni_status status =
        count > 0 || option_given(call, "remainder")
            ? uni_estimate_remainder(&estimates, known.system, log->data, count, states, options)
            : uni_estimate_constants(&estimates, known.system, log->data, options);
    TRY(training_end(status));
    say_constants(call, estimates); /* even if they make no model */
    TRY_UNI(uni_model_from_estimates(model, estimates, log->data));
    TRY(training_save(call, *model));
    TRY(!written || write_equations(written, estimates));
    say_fit(call, estimates, *model);
    summary_finish(call, estimates_summary(estimates, *model));
    return true;
}
