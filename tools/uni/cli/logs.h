/* Logs as the command line names them. */
#ifndef CLI_LOGS_H
#define CLI_LOGS_H

#include "cli/deliver.h"
#include "table/recording.h"

extern const option_spec table_reading_options[], column_options[], prediction_options[];

/* clang-format off */
#define READING_GROUP {"Reading tables", table_reading_options}
#define COLUMNS_GROUP {"Columns that are not named as in the model", column_options}
/* clang-format on */
#define RUNS_OPTION                                                                                \
    OPTION("runs", OPTION_TEXT, "COLUMN", "A new run starts wherever this column changes")

table_options table_options_from(const invocation *call);

/* Reads every operand, with the columns that --outputs, --inputs and --time name. */
bool logs_read(recording *log, invocation *call);

/* Reads the operands after the first, with the columns that the model names unless options do. */
bool logs_read_for(recording *log, invocation *call, const uni_model *model);

#endif
