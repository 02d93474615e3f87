/* What commands share at their start and their end: models in, results and plots out. */
#ifndef CLI_DELIVER_H
#define CLI_DELIVER_H

#include "cli/summary.h"
#include "draw/chart.h"
#include "table/results.h"

#include <uni/uni.h>

OWNABLE(uni_data);
OWNABLE(uni_model);
OWNABLE(uni_options);
OWNABLE(uni_plant);
OWNABLE(uni_predictor);
OWNABLE(uni_stepper);
OWNABLE(uni_system);

#define RESULTS_OPTION                                                                             \
    OPTION("output", OPTION_OUTPUT, "OUT.csv", "Write the results here, not to standard output",   \
           .letter = 'o')
#define ENCODING_OPTION                                                                            \
    OPTION("encoding", OPTION_TEXT, "NAME", "Encoding of text files, if it is not UTF-8")

/* "-" is standard input. */
bool model_load(uni_model **model, const char *path);

/* The names of a model's outputs, then of its inputs. */
const char **channel_names(arena *memory, const uni_model *model);

/* `name`, with underscores added until no output or input of the model has it. */
const char *unused_name(arena *memory, const uni_model *model, const char *name);

/* The list that an option gives, which must have one number for each of these names. */
bool numbers_for(double **values, invocation *call, const char *option, const char *const *names,
                 size_t count);

/* `rows` times from `start`, `dt` apart, as a person would write them: 0.3, not 3 x 0.1. */
double *even_times(arena *memory, double start, double dt, size_t rows);

/* Writes the results to -o or to standard output, and finishes the summary. Under --json without
 * -o, the results go inside the summary, as "columns". */
bool deliver_results(const invocation *call, const results *table, json_t *summary);

/* Writes the charts, one below the other, to the file that --plot names. */
bool deliver_plot(const invocation *call, const chart *charts, size_t count);

#endif
