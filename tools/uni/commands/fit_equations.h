/* `uni fit --equations`: the constants of known equations. */
#ifndef COMMANDS_FIT_EQUATIONS_H
#define COMMANDS_FIT_EQUATIONS_H

#include "cli/logs.h"

extern const option_spec fit_equations_options[];

/* clang-format off */
#define EQUATIONS_GROUP {"Known equations", fit_equations_options}
/* clang-format on */

/* Refuses the options that need --equations without it, and those that do not apply with it. */
bool fit_equations_check(invocation *call);

/* Estimates, saves the model and says what was found. */
bool fit_equations(uni_model **model, invocation *call, const recording *log,
                   const uni_options *options);

#endif
