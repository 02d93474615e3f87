/* The first operand of a command: a model, or an equation file in its place. */
#ifndef CLI_OPERAND_H
#define CLI_OPERAND_H

#include "cli/equations.h"
#include "cli/logs.h"

/* Whether the first operand is an equation file, and not a model. */
bool operand_is_equations(const invocation *call);

/* The substeps in which RK4 integrates the system as accurately as it can. */
bool accurate_substeps(size_t *substeps, const uni_system *system, double dt);

/* The names of its `output` lines, which last as long as the system. */
const char **output_lines(arena *memory, const uni_system *system, size_t *count);

/* The first operand. An equation file is integrated over steps of --dt or else of `dt`, by the
 * `method`, or by RK4 in as many substeps as make it accurate. With `dt` 0, --dt is required. */
bool operand_model(uni_model **model, invocation *call, double dt, uni_method method);

/* The same, and the logs that follow it. Without --dt, equations take the logs' usual step. */
bool operand_model_with_logs(uni_model **model, recording *log, invocation *call,
                             uni_method method);

#endif
