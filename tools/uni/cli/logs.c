#include "cli/logs.h"

#include "table/order.h"
#include "table/stamps.h"
#include "text/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* In steps. A fit loses less by ignoring a logger's jitter than by doing without lags and dead
 * time. A model of one fixed step could not follow an uneven log at all. */
static const double clock_jitter = 0.03, most_jitter = 0.1;

const option_spec table_reading_options[] = {
    ENCODING_OPTION,
    OPTION("sheet", OPTION_TEXT, "NAME",
           "The sheet of a workbook, or the file in a zip archive (default: the one that has the "
           "columns)"),
    OPTION("separator", OPTION_CHOICE, "comma|semicolon|tab|bar|spaces",
           "What stands between cells (default: found from the file)"),
    OPTION("decimal", OPTION_CHOICE, "point|comma",
           "The decimal mark; the other may then group thousands"),
    OPTION("dates", OPTION_CHOICE, "day-first|month-first|year-first",
           "How to read 01/02/2024 or 01/02/03"),
    OPTION("missing", OPTION_TEXT, "MARK", "A further mark of missing values, such as -999 or ?"),
    OPTION("header", OPTION_COUNT, "LINE", "The line with the names of the columns; 0 for none"),
    {0},
};

const option_spec column_options[] = {
    OPTION("outputs", OPTION_TEXT, "A,B", "The columns of the outputs"),
    OPTION("inputs", OPTION_TEXT, "C,D", "The columns of the inputs"),
    OPTION("time", OPTION_TEXT, "COLUMN", "The column of times or dates"),
    {0},
};

const option_spec prediction_options[] = {
    OPTION("warmup", OPTION_COUNT, "N", "The first N rows set the state (required)"),
    OPTION("ahead", OPTION_COUNT, "K",
           "Predict row k from the outputs up to row k - K (default: run freely)"),
    {0},
};

table_options table_options_from(const invocation *call)
{
    return (table_options){
        .encoding = option_text(call, "encoding"),
        .sheet = option_text(call, "sheet"),
        .separator = "\0,;\t| "[1 + option_choice(call, "separator", -1)],
        .decimal = "\0.,"[1 + option_choice(call, "decimal", -1)],
        .dates = (date_order)(1 + option_choice(call, "dates", -1)),
        .missing = option_text(call, "missing"),
        .runs = option_text(call, "runs"),
        .time = option_text(call, "time"),
        .header_given = option_given(call, "header"),
        .header_line = option_count(call, "header", 0),
    };
}

static bool select_time(column_choice *chosen, invocation *call)
{
    if (option_given(call, "time") && option_given(call, "dt"))
        return WRONG_USAGE(call, "give either --time COLUMN or --dt DT, not both");
    if (option_given(call, "time") || option_given(call, "dt"))
        chosen->time = option_text(call, "time");
    chosen->dt = option_number(call, "dt", chosen->dt);
    chosen->runs = option_text(call, "runs");
    REQUIRE(chosen->time || chosen->dt > 0, "--dt is %g; the step between rows must be positive",
            chosen->dt);
    return true;
}

static bool asks_for_uneven_steps(const invocation *call)
{
    const char *method = option_text(call, "method");
    return option_given(call, "step-range") ||
           (method && strcasecmp(method, uni_method_name(UNI_METHOD_NARMAX)) != 0);
}

/* The table's own time column; NULL if it has none that is not a channel. */
static const column *own_time(const table *read, const column_choice *chosen)
{
    const char *name = table_guess_time(read);
    column *time, *channel;
    if (!name || !table_find(&time, read, name))
        return NULL;
    for (size_t i = 0; i < chosen->outputs + chosen->inputs; i++)
        if (table_find(&channel, read, chosen->names[i]) && channel == time)
            return NULL;
    return time;
}

static double own_step(const table *read, const column_choice *chosen)
{
    return own_time(read, chosen) ? table_usual_step(read) : 0;
}

static void want(table_options *options, arena *memory, const char *name)
{
    double number;
    if (!number_parse(name, &number))
        APPEND(memory, options->wanted, options->wanted_count, name);
}

/* Stamps that are not followed still show the order of the rows. T is more often a temperature. */
static bool read_log(table *read, invocation *call, size_t operand, const column_choice *chosen)
{
    table_options options = table_options_from(call);
    options.time = chosen->time;
    for (size_t i = 0; i < chosen->outputs + chosen->inputs; i++)
        want(&options, &call->memory, chosen->names[i]);
    if (chosen->time && !strchr(chosen->time, ','))
        want(&options, &call->memory, chosen->time);
    TRY(table_read(read, call->operands[operand], &options));
    const column *time = chosen->time ? NULL : own_time(read, chosen);
    if (time &&
        (time->kind != COLUMN_NUMBERS || !name_answers_to(time->name, "t") || *time->name == 't'))
        table_put_oldest_first(read, time);
    return true;
}

bool logs_read(recording *log, invocation *call)
{
    if (!option_given(call, "time") && !option_given(call, "dt"))
        return WRONG_USAGE(call, "say when the rows were taken, with --time COLUMN or --dt DT");
    column_choice chosen = {.jitter = asks_for_uneven_steps(call) ? 0 : clock_jitter};
    const char **outputs = option_items(call, "outputs", &chosen.outputs);
    const char **inputs = option_items(call, "inputs", &chosen.inputs);
    if (!outputs)
        return WRONG_USAGE(call, "--outputs names no column");
    chosen.names = TAKE(&call->memory, const char *, chosen.outputs + chosen.inputs);
    for (size_t i = 0; i < chosen.outputs + chosen.inputs; i++)
        chosen.names[i] = i < chosen.outputs ? outputs[i] : inputs[i - chosen.outputs];
    TRY(select_time(&chosen, call));
    for (size_t i = 0; i < call->operand_count; i++) {
        SCOPED_TABLE(read);
        TRY(read_log(&read, call, i, &chosen));
        const double unused = chosen.time ? 0 : own_step(&read, &chosen);
        TRY(recording_add(log, &call->memory, &read, &chosen));
        if (i == 0)
            TRY_UNI(uni_data_set_unused_step(log->data, unused));
    }
    return true;
}

static bool rename_channels(const char **names, size_t count, invocation *call, const char *option)
{
    size_t given;
    const char **others = option_items(call, option, &given);
    REQUIRE(!given || given == count, "--%s names %zu column%s, but the model has %zu: %s", option,
            given, plural(given), count, arena_join(&call->memory, names, count));
    for (size_t i = 0; i < given; i++)
        names[i] = others[i];
    return true;
}

/* The time of equations is called t, so a model of them follows such a column if there is one. */
static bool follows_column_t(const invocation *call, const uni_model *model, const table *read)
{
    SCOPED_ARENA(memory);
    double *ignored = TAKE(&memory, double, uni_model_output_count(model));
    const bool from_logs = uni_model_interval(model, 0.5, 1, ignored, ignored, ignored) == UNI_OK;
    column *found;
    return !from_logs && !option_given(call, "dt") &&
           strcmp(unused_name(&memory, model, "t"), "t") == 0 && table_find(&found, read, "t");
}

static bool nearly_equal(double step, double other)
{
    return fabs(step - other) <= most_jitter * other;
}

/* A model that was fitted with --dt meets a log with a time column. It follows one that counts in
 * its steps. One like that of its own log is ignored, as that was; any other is ambiguous. */
static bool check_own_time_column(column_choice *chosen, invocation *call, const uni_model *model,
                                  const table *read)
{
    const double step = own_step(read, chosen), unused = uni_model_unused_step(model);
    const double dt = uni_model_dt(model);
    const char *name = table_guess_time(read);
    column *time;
    bool complete = true; /* a missing channel is reported first, by the caller */
    for (size_t i = chosen->without_outputs ? chosen->outputs : 0;
         i < chosen->outputs + chosen->inputs; i++)
        complete &= table_has(read, chosen->names[i]);
    if (step == 0 || !complete || !table_find(&time, read, name))
        return true;
    const bool counts_steps = nearly_equal(step, dt) && (unused == 0 || nearly_equal(unused, dt));
    REQUIRE(counts_steps || nearly_equal(step, unused),
            "%s: the column %s has a step of %.9g, and the model was fitted with --dt %.9g%s; say "
            "--time %s if both are in one unit, or else give the step between rows with --dt",
            read->name, name, step, dt,
            unused > 0 ? arena_printf(&call->memory, " on a log with a step of %.9g", unused) : "",
            name);

    /* Unless rows are missing, the stamps would change nothing but the times of the results. */
    bool has_gaps = false;
    for (size_t row = 1; time->kind == COLUMN_NUMBERS && row < time->length; row++)
        has_gaps |= time->values[row] - time->values[row - 1] > 1.5 * step;
    if (counts_steps && has_gaps)
        chosen->time = arena_printf(&call->memory, "%s", name);
    return true;
}

bool logs_read_for(recording *log, invocation *call, const uni_model *model)
{
    column_choice chosen = {.outputs = uni_model_output_count(model),
                            .inputs = uni_model_input_count(model),
                            .names = channel_names(&call->memory, model),
                            .time = uni_model_time_name(model),
                            .dt = uni_model_dt(model),
                            .jitter = most_jitter,
                            .exact_stamps = uni_model_takes_uneven_steps(model),
                            .without_outputs =
                                !option_count(call, "warmup", 0) && !option_count(call, "ahead", 0),
                            .row_for_row = true};
    TRY(select_time(&chosen, call) &&
        rename_channels(chosen.names, chosen.outputs, call, "outputs") &&
        rename_channels(chosen.names + chosen.outputs, chosen.inputs, call, "inputs"));
    log->dates.clock = uni_model_clock(model);
    log->clock_is_set = uni_model_time_name(model) || log->dates.clock;
    REQUIRE(chosen.time || !log->dates.clock,
            "the model follows the calendar, so it needs dates; name their column with --time");
    for (size_t i = 1; i < call->operand_count; i++) {
        SCOPED_TABLE(read);
        TRY(read_log(&read, call, i, &chosen));
        if (!chosen.time && i == 1 && follows_column_t(call, model, &read))
            chosen.time = "t";
        column_choice own = chosen;
        TRY(own.time || option_given(call, "dt") ||
            check_own_time_column(&own, call, model, &read));
        TRY(recording_add(log, &call->memory, &read, &own));
    }
    return true;
}
