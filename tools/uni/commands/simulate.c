#include "cli/initial_value.h"
#include "cli/operand.h"
#include "commands/commands.h"
#include "show/prediction.h"
#include "text/number.h"

#include <math.h>
#include <string.h>
#include <uni/tolerance.h>

static void add_outputs(results *written, arena *memory, const uni_model *model,
                        const double *values, const char *suffix)
{
    const size_t outputs = uni_model_output_count(model);
    for (size_t i = 0; i < outputs; i++) {
        const char *name = uni_model_output_name(model, i);
        if (suffix)
            name = unused_name(memory, model, arena_printf(memory, "%s%s", name, suffix));
        results_add(written, memory, (result_column){name, .numbers = {values + i, outputs}});
    }
}

/* Time, the outputs, their interval if it was asked for, the flag of the trained region and, unless
 * `runs` is NULL, the run of each row. */
static bool deliver_path(invocation *call, const uni_model *model, const path *along,
                         const char *time_name, const calendar *dates, const double *runs)
{
    arena *memory = &call->memory;
    results written = {.rows = along->rows};
    results_add(&written, memory,
                (result_column){unused_name(memory, model, time_name), along->t, .dates = dates});
    add_outputs(&written, memory, model, along->y.values, NULL);
    if (option_given(call, "interval")) {
        REQUIRE(along->lower, "--interval needs a model from 'uni fit', which knows its errors");
        add_outputs(&written, memory, model, along->lower, "_lower");
        add_outputs(&written, memory, model, along->upper, "_upper");
    }
    results_add(&written, memory,
                (result_column){unused_name(memory, model, "outside"), .flags = along->outside});
    size_t outside = 0, first = 0;
    for (size_t row = 0; row < along->rows; row++)
        if (along->outside[row] && outside++ == 0)
            first = row;
    if (outside) {
        char when[DATE_ROOM];
        *calendar_format(when, dates, strided_at(along->t, first)) = '\0';
        notice("%zu of %zu rows, the first at %s = %s, lie outside the trained region, where %s; "
               "the column '%s' marks them",
               outside, along->rows, written.columns[0].name, when,
               uni_model_falls_back(model) ? "the equations were solved instead"
                                           : "the model may be far off",
               written.columns[written.count - 1].name);
    }
    if (runs)
        results_add(&written, memory,
                    (result_column){unused_name(memory, model, option_text(call, "runs")),
                                    .numbers = {runs, 1}});
    return deliver_results(call, &written,
                           json_pack("{s:I, s:I}", "rows", (json_int_t)along->rows, "outside_rows",
                                     (json_int_t)outside));
}

/* A number or, for a model that follows the calendar, a date. */
static bool start_time(double *start, calendar *dates, invocation *call)
{
    const char *text = option_text(call, "start");
    *start = 0;
    if (!dates->clock)
        return !text || number_parse(text, start) ||
               WRONG_USAGE(call, "--start: '%s' is not a finite number", text);
    REQUIRE(text, "the model follows the calendar; give the date of the first row with --start");
    unsigned forms = 0;
    double seconds;
    const char *end = date_scan(text, ORDER_UNKNOWN, &seconds, &forms);
    if (!end || *end || forms & DATE_EITHER_WAY)
        return WRONG_USAGE(call, "--start: '%s' is not a date such as 2024-01-31", text);
    dates->day = forms & DATE_WITH_DAY ? date_of(seconds).day : 0;
    *start = calendar_stamp(dates->clock, seconds);
    return true;
}

static bool constant_input(double **input, invocation *call, const uni_model *model)
{
    const size_t inputs = uni_model_input_count(model);
    const char **names = channel_names(&call->memory, model) + uni_model_output_count(model);
    if (!inputs || option_given(call, "input"))
        return numbers_for(input, call, "input", names, inputs);
    notice("without --input, %s %s 0", arena_join(&call->memory, names, inputs),
           inputs == 1 ? "is" : "are");
    *input = TAKE(&call->memory, double, inputs);
    return true;
}

/* That of --from or, without it, the one start that an equation file gives. */
static bool first_state(double **start, invocation *call, const uni_model *model)
{
    const size_t outputs = uni_model_output_count(model);
    if (option_given(call, "from"))
        return numbers_for(start, call, "from", channel_names(&call->memory, model), outputs);
    SCOPED_EQUATIONS(known);
    TRY(equations_read_with_params(&known, call, call->operands[0]));
    *start = TAKE(&call->memory, double, outputs);
    for (size_t i = 0; i < outputs; i++) {
        double high;
        if (!uni_system_start(known.system, i, &(*start)[i], &high) || (*start)[i] < high)
            return WRONG_USAGE(call,
                               "give --from Y1,Y2, as the file does not start %s from one value",
                               known.states[i].name);
    }
    return true;
}

static bool run_from_start(invocation *call, const uni_model *model)
{
    arena *memory = &call->memory;
    const size_t steps = option_count(call, "steps", 0);
    calendar dates = {.clock = uni_model_clock(model)};
    initial_value_problem run = {steps, .dt = option_number(call, "dt", uni_model_dt(model))};
    double t0;
    if (option_given(call, "backward"))
        run.dt = -fabs(run.dt);
    TRY(first_state(&run.start, call, model) && constant_input(&run.input, call, model) &&
        start_time(&t0, &dates, call));
    REQUIRE(steps < SIZE_MAX, "--steps is too large");
    run.values = arena_take(memory, steps + 1, uni_model_output_count(model) * sizeof *run.values);
    run.outside = TAKE(memory, unsigned char, steps + 1);
    run.times = even_times(memory, t0, run.dt, steps + 1);
    TRY(initial_value_solve(&run, call, model));
    OWNED(uni_model) shown = NULL;
    TRY(!operand_is_equations(call) || initial_value_add_outputs(&shown, &run, call, model));
    model = shown ? shown : model;
    const size_t outputs = uni_model_output_count(model);
    const char **names = channel_names(memory, model);
    const path along = {.colour = COLOUR_BLUE,
                        .rows = steps + 1,
                        .t = {run.times, 1},
                        .y = {run.values, outputs},
                        .outside = run.outside};
    if (option_given(call, "plot")) {
        figure page = {0};
        figure_add_paths(&page, memory, &along, 1, names, outputs,
                         (axis){"t", .clock = dates.clock});
        TRY(deliver_plot(call, page.charts, page.count));
    }
    return deliver_path(call, model, &along, "t", &dates, NULL);
}

/* The run starts at row `first` of the log. */
static bool predict_run(path *predicted, uni_predictor *predictor, invocation *call,
                        const uni_model *model, const recording *log, size_t run, size_t first)
{
    REQUIRE(uni_predictor_run(predictor, log->data, run) == UNI_OK, "%s%s: %s",
            input_name(call->operands[1]),
            log->labels ? arena_printf(&call->memory, ", run %.15g", log->labels[run]) : "",
            uni_last_error());
    const prediction shown = prediction_of(call, model, log, run, predictor);
    if (option_given(call, "plot") && run == longest_run(log->data)) {
        figure page = {0};
        figure_add_prediction(&page, &call->memory, &shown, true);
        figure_add_inputs(&page, &call->memory, &shown);
        TRY(deliver_plot(call, page.charts, page.count));
    }
    *predicted = shown.predicted;
    const double dt = option_number(call, "dt", uni_model_dt(model));
    if (!log->time_name && (dt == uni_model_dt(model) || !option_given(call, "forecast")))
        predicted->t.values = even_times(&call->memory, 0, dt, predicted->rows);
    if (log->stamps_read) {
        double *t = TAKE(&call->memory, double, predicted->rows);
        for (size_t row = 0; row < predicted->rows; row++)
            t[row] = row < shown.measured.rows ? log->stamps_read[first + row]
                                               : predicted->t.values[row];
        predicted->t.values = t;
    }
    return true;
}

/* An array of the arena with `count` items, and `more` behind them. NULL stays NULL. */
static void *joined(arena *memory, const void *array, size_t count, const void *added, size_t more,
                    size_t size)
{
    if (!added)
        return NULL;
    char *all = arena_resize(memory, (void *)array, count + more, size);
    memcpy(all + count * size, added, more * size);
    return all;
}

static void join_paths(path *all, arena *memory, const path *next)
{
    const size_t rows = all->rows, more = next->rows, row = next->y.stride * sizeof(double);
    all->t =
        (strided){joined(memory, all->t.values, rows, next->t.values, more, sizeof(double)), 1};
    all->y =
        (strided){joined(memory, all->y.values, rows, next->y.values, more, row), next->y.stride};
    all->lower = joined(memory, all->lower, rows, next->lower, more, row);
    all->upper = joined(memory, all->upper, rows, next->upper, more, row);
    all->outside = joined(memory, all->outside, rows, next->outside, more, 1);
    all->rows += more;
}

static bool run_along_log(invocation *call, const uni_model *model, const recording *log)
{
    OWNED(uni_predictor) predictor = NULL;
    TRY(predictor_from_options(&predictor, call, model, option_count(call, "warmup", 0)));
    if (option_count(call, "warmup", 0) < uni_model_least_warmup(model) &&
        uni_model_least_warmup(model) > 1)
        notice("the warm-up is shorter than the %zu rows that the model's dead time and lags span, "
               "so the first results take the signals to have been constant before the log",
               uni_model_least_warmup(model));
    path all = {0}, next;
    double *runs = NULL;
    TRY(log->labels || predict_run(&all, predictor, call, model, log, 0, 0));
    for (size_t run = 0, rows = 0; run < log->label_count; run++) {
        TRY(predict_run(&next, predictor, call, model, log, run,
                        rows - run * option_count(call, "forecast", 0)));
        join_paths(&all, &call->memory, &next);
        while (rows < all.rows)
            APPEND(&call->memory, runs, rows, log->labels[run]);
    }
    return deliver_path(call, model, &all, log->time_name ? log->time_name : "t", &log->dates,
                        runs);
}

static const char *integrator_choice(int number)
{
    const uni_method_class kind = uni_method_class_of((uni_method)number);
    const bool integrates = kind == UNI_CLASS_RUNGE_KUTTA || kind == UNI_CLASS_ADAMS ||
                            kind == UNI_CLASS_IMPLICIT_ADAMS;
    return integrates && number != UNI_METHOD_TABLEAU ? uni_method_name((uni_method)number) : NULL;
}

static const option_spec start_options[] = {
    OPTION("from", OPTION_NUMBERS, "Y1,Y2",
           "The first state (default: the starts of an equation file)"),
    OPTION("steps", OPTION_COUNT, "N", "Steps to take; N + 1 rows come out"),
    OPTION("input", OPTION_NUMBERS, "U1,U2", "Constant inputs (default 0)"),
    FLAG("backward", "Run back in time"),
    FLAG("adaptive", "Integrate a learnt right-hand side in steps of its own choosing"),
    OPTION("tolerance", OPTION_NUMBER, "X", "Relative error of an adaptive step (default 1e-8)"),
    OPTION("start", OPTION_TEXT, "TIME", "The time or date of the first row (default 0)"),
    {0},
};

static const option_spec log_options[] = {
    RUNS_OPTION,
    OPTION("forecast", OPTION_COUNT, "N", "Add N rows past the end, under the last input"),
    OPTION("interval", OPTION_NUMBER, "LEVEL",
           "Add the bounds that hold the outputs with this probability, such as 0.9"),
    {0},
};

static const option_spec shared_options[] = {
    RESULTS_OPTION,
    OPTION("dt", OPTION_NUMBER, "DT", "The step between rows (default: the model's)"),
    OPTION("method", OPTION_CHOICE, "METHOD", "Run a learnt right-hand side in another integrator",
           .choice = integrator_choice),
    PARAM_OPTION,
    OPTION("plot", OPTION_OUTPUT, "FILE.svg",
           "Draw the results, with a phase portrait of two states"),
    {0},
};

static bool refuse_options(invocation *call, const option_spec *options, const char *why)
{
    for (; options->name; options++)
        if (option_given(call, options->name))
            return WRONG_USAGE(call, "--%s %s", options->name, why);
    return true;
}

static bool check_form(invocation *call)
{
    if (option_given(call, "tolerance") && !option_given(call, "adaptive"))
        return WRONG_USAGE(call, "--tolerance needs --adaptive");
    if (option_given(call, "adaptive") &&
        option_choice(call, "method", UNI_METHOD_RK45) != UNI_METHOD_RK45)
        return WRONG_USAGE(call, "--adaptive integrates with rk45, and takes no other --method");
    if (call->operand_count == 2)
        return refuse_options(call, start_options,
                              "does not go with DATA, which sets the start and the inputs") &&
               (option_given(call, "warmup") ||
                WRONG_USAGE(call, "--warmup N is required with DATA"));
    const char *why = "needs DATA: uni simulate MODEL DATA --warmup N";
    return refuse_options(call, prediction_options, why) &&
           refuse_options(call, log_options, why) && refuse_options(call, column_options, why) &&
           (operand_is_equations(call) || refuse_options(call, table_reading_options, why)) &&
           (((option_given(call, "from") || operand_is_equations(call)) &&
             option_given(call, "steps")) ||
            WRONG_USAGE(call, "give --from Y1,Y2 and --steps N, or DATA and --warmup N"));
}

static bool change_integrator(uni_model **changed, const invocation *call, const uni_model *model)
{
    OWNED(uni_options) options = NULL;
    TRY_UNI(uni_options_create(&options));
    TRY_UNI(uni_options_set_method(options, (uni_method)option_choice(call, "method", 0)));
    const double dt = fabs(option_number(call, "dt", uni_model_dt(model)));
    TRY_UNI(uni_model_with_integrator(changed, model, dt, options));
    return true;
}

static bool run(invocation *call)
{
    OWNED(uni_model) loaded = NULL;
    OWNED(uni_model) changed = NULL;
    SCOPED_RECORDING(log);
    TRY(check_form(call));
    const bool along_log = call->operand_count == 2;
    const bool own_steps = along_log || !initial_value_needs_integrator(call);
    const uni_method method =
        own_steps ? (uni_method)option_choice(call, "method", 0) : UNI_METHOD_AUTO;
    /* From a start, the model of equations only holds them unless a method is named. */
    TRY(along_log ? operand_model_with_logs(&loaded, &log, call, method)
                  : operand_model(&loaded, call, 0, method ? method : UNI_METHOD_RK4));
    TRY(!method || operand_is_equations(call) || change_integrator(&changed, call, loaded));
    const uni_model *model = changed ? changed : loaded;
    return along_log ? run_along_log(call, model, &log) : run_from_start(call, model);
}

const command simulate_command = {
    .name = "simulate",
    .summary = "Run a model from a start, or along a log",
    .usage = "MODEL --from Y1,Y2 --steps N\nMODEL DATA --warmup N [--ahead K]",
    .description =
        "Runs a model and writes CSV: the time, the outputs, and 'outside', which is 1 where the "
        "model is outside its trained region. With DATA, a row comes out for each that goes in, "
        "and "
        "a free run reads no output after the warm-up. MODEL may be an equation file, with --dt.",
    .examples = {{"A hundred steps from a start",
                  "uni simulate pendulum.json --from 0.5,0 --steps 100 --plot swing.svg"},
                 {"The equations themselves, with another constant",
                  "uni simulate pendulum.ode --dt 0.1 --param g=1.62 --from 0.5,0 --steps 100"},
                 {"Back in time", "uni simulate pendulum.json --from 0.5,0 --steps 10 --backward"},
                 {"A free run under the inputs of a log",
                  "uni simulate plant.json log.csv --warmup 50 -o simulated.csv"},
                 {"A year past the end of a monthly series",
                  "uni simulate river.json river.csv --warmup 24 --ahead 1 \\\n"
                  "      --forecast 12 --interval 0.9"}},
    .least_operands = 1,
    .most_operands = 2,
    .groups = {{"From a start", start_options},
               {"Along a log", prediction_options},
               {"Runs and forecasts along a log", log_options},
               {"Both forms", shared_options},
               COLUMNS_GROUP,
               READING_GROUP},
    .run = run,
};
