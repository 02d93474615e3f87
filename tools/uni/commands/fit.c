#include "cli/logs.h"
#include "cli/training.h"
#include "commands/commands.h"
#include "commands/fit_equations.h"
#include "show/description.h"
#include "show/faults.h"

#include <math.h>
#include <time.h>

enum {
    PLOTTED_WARMUP = 50, /* rows, or a tenth of a short run */
    WARMUP_SHARE = 10
};

static bool plot(invocation *call, const uni_model *model, const recording *log)
{
    OWNED(uni_predictor) predictor = NULL;
    prediction shown;
    OWNED(uni_data) cleaned = NULL;
    const size_t run = longest_run(log->data);
    size_t rows;
    uni_data_run_values(log->data, run, &rows);
    TRY(run_without_faults(&cleaned, &call->memory, model, log, run));
    recording drawn = *log;
    drawn.data = cleaned;
    const size_t warmup =
        rows / WARMUP_SHARE < PLOTTED_WARMUP ? 1 + rows / WARMUP_SHARE : PLOTTED_WARMUP;
    TRY(predict_longest_run(&shown, &predictor, call, model, &drawn, warmup));
    figure page = {0};
    figure_add_prediction(&page, &call->memory, &shown, true);
    const size_t first_input = page.count;
    figure_add_inputs(&page, &call->memory, &shown);
    for (size_t i = 0; i < shown.outputs && i < MOST_SHOWN_CHANNELS; i++)
        chart_add_faults(&page.charts[i], &call->memory, model, run, i, &shown.measured);
    for (size_t i = first_input; i < page.count; i++)
        chart_add_faults(&page.charts[i], &call->memory, model, run,
                         shown.outputs + i - first_input, &shown.measured);
    chart curve;
    if (learning_curve_chart(&curve, model))
        APPEND(&call->memory, page.charts, page.count, curve);
    return deliver_plot(call, page.charts, page.count);
}

/* Reading a long log counts against --time-limit. Waiting for a pipe does not, as it takes no
 * processor time. */
static bool deduct_reading_time(uni_options *options, const invocation *call)
{
    const double least_share = 0.01, limit = option_number(call, "time-limit", 0);
    const double left = limit - (double)clock() / CLOCKS_PER_SEC;
    if (limit > 0)
        TRY_UNI(uni_options_set_time_limit(options, fmax(left, least_share * limit)));
    return true;
}

static bool run(invocation *call)
{
    SCOPED_RECORDING(log);
    OWNED(uni_options) options = NULL;
    OWNED(uni_model) model = NULL;
    size_t outputs, inputs;
    const char *words;
    option_items(call, "outputs", &outputs);
    option_items(call, "inputs", &inputs);
    TRY(fit_equations_check(call));
    TRY(logs_read(&log, call) && training_start(&options, call, outputs, inputs));
    TRY(deduct_reading_time(options, call));
    if (option_given(call, "equations"))
        return fit_equations(&model, call, &log, options) &&
               (!option_given(call, "plot") || plot(call, model, &log));
    TRY(training_end(uni_fit(&model, log.data, options)));
    TRY(!option_given(call, "plot") || plot(call, model, &log));
    TRY(model_in_words(&words, &call->memory, model) && training_save(call, model));
    say(call, "%s", words);
    say_training(call, model);
    json_t *summary = model_summary(model);
    json_object_set_new(summary, "set_aside", faults_summary(model, &log));
    summary_finish(call, summary);
    return true;
}

static const option_spec options[] = {
    OPTION("outputs", OPTION_TEXT, "A,B", "The measured columns, by name or by number from 1",
           .required = true),
    OPTION("inputs", OPTION_TEXT, "C,D", "The columns that drive them"),
    OPTION("time", OPTION_TEXT, "COLUMN",
           "The column of times or dates; DATE,TIME if they are in two"),
    OPTION("dt", OPTION_NUMBER, "DT", "The step between rows, in place of --time"),
    RUNS_OPTION,
    MODEL_OPTION,
    OPTION("ahead", OPTION_COUNT, "K", "Judge models K steps ahead (default: by free runs)"),
    OPTION("members", OPTION_COUNT, "N", "Models in the ensemble"),
    OPTION("effort", OPTION_NUMBER, "X",
           "Search X times as much as usual, with repeatable results"),
    OPTION("plot", OPTION_OUTPUT, "FILE.svg", "Draw the model along the log"),
    {0},
};

static const option_spec knowledge_options[] = {
    OPTION("angle", OPTION_TEXT, "A,B", "Outputs that wrap after 360 degrees or 2 pi"),
    OPTION("integral", OPTION_TEXT, "A,B", "Outputs that are integrals, such as a position"),
    OPTION("non-negative", OPTION_TEXT, "A,B", "Outputs that are never below zero"),
    OPTION("period", OPTION_NUMBER, "ROWS", "The outputs repeat after so many rows"),
    OPTION("loop", OPTION_CHOICE, "open|closed",
           "Whether the inputs came from feedback (default: as the log shows)"),
    OPTION("screening", OPTION_CHOICE, "no|yes",
           "Set aside spikes, sentinels, and frozen or held readings (default: yes)"),
    {0},
};

const command fit_command = {
    .name = "fit",
    .summary = "Identify a model from logs",
    .usage = "DATA... --outputs A,B [--inputs C,D] --time COLUMN -o MODEL\n"
             "DATA... --outputs A,B [--inputs C,D] --dt DT -o MODEL\n"
             "DATA... --equations PLANT.ode --outputs A,B [--inputs C,D] --time COLUMN -o MODEL",
    .description = "Finds a model of logs that may be noisy, have gaps and show only some states. "
                   "Each file is "
                   "a run of its own. Whatever the options leave open is searched for, and judged "
                   "on rows held "
                   "out in time. Ctrl-C saves the best model so far.",
    .examples = {{"A plant with one input and one output",
                  "uni fit log.csv --inputs u --outputs y --dt 0.1 -o plant.json"},
                 {"A monthly series, to be forecast one step ahead",
                  "uni fit river.csv --outputs flow --time month --ahead 1 -o river.json"},
                 {"Equations that a person can read",
                  "uni fit log.csv --inputs u --outputs y --dt 0.1 -o terms.json \\\n"
                  "      --method narmax --approximator polynomial"},
                 {"The unknown constants of your own equations",
                  "uni fit log.csv --equations plant.ode --inputs u --outputs y --dt 0.1 \\\n"
                  "      -o plant.json"}},
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .groups = {{"Columns and files", options},
               {"What you know", knowledge_options},
               EQUATIONS_GROUP,
               FIT_GROUPS,
               READING_GROUP},
    .run = run,
};
