#include "commands/fit_equations.h"

const option_spec fit_equations_options[] = {{0}};

bool fit_equations_check(invocation *call)
{
    return call != NULL;
}

bool fit_equations(uni_model **model, invocation *call, const recording *log,
                   const uni_options *options)
{
    (void)model, (void)log, (void)options;
    return WRONG_USAGE(call, "--equations is not in this build");
}
