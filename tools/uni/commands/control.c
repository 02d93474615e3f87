#include "cli/logs.h"
#include "commands/commands.h"
#include "loop/loop.h"

enum {
    MOST_STEPS = 100000000
};

static bool check_form(invocation *call)
{
    if (!option_given(call, "setpoint") && !option_given(call, "reference") &&
        !option_given(call, "zone") && !option_given(call, "price"))
        return WRONG_USAGE(
            call, "give --setpoint NAME=VALUE or --reference FILE, or else --zone or --price");
    if (option_given(call, "forgetting") &&
        option_choice(call, "controller", UNI_CONTROL_PREDICTIVE) != UNI_CONTROL_ADAPTIVE)
        return WRONG_USAGE(call, "--forgetting needs --controller adaptive");
    const uint64_t steps = option_count(call, "steps", 0);
    REQUIRE(steps > 0 && steps <= MOST_STEPS, "--steps must be between 1 and %d", MOST_STEPS);
    return true;
}

static bool set_loop_options(const tuned *control, invocation *call)
{
    uni_controller *controller = control->controller;
    if (option_given(call, "forgetting"))
        TRY_OPTION("forgetting", uni_adapter_set_forgetting(uni_controller_adapter(controller),
                                                            option_number(call, "forgetting", 0)));
    size_t count;
    const double *x = option_numbers(call, "estimate", &count);
    if (x)
        TRY_OPTION("estimate", uni_controller_set_state(controller, count, x));
    return true;
}

static void release_loop(loop *closed)
{
    uni_pid_free(closed->pid);
    plant_release(&closed->plant);
    tuned_release(&closed->control);
}

static bool run(invocation *call)
{
    TRY(check_form(call));
    __attribute__((cleanup(release_loop)))
    loop closed = {.steps = option_count(call, "steps", 0),
                   .preview = option_count(call, "preview", SIZE_MAX)};
    return tuned_create(&closed.control, call,
                        option_choice(call, "controller", UNI_CONTROL_PREDICTIVE),
                        !option_given(call, "plant")) &&
           set_loop_options(&closed.control, call) &&
           plant_open(&closed.plant, call, &closed.control) && loop_connect(&closed, call) &&
           loop_run(&closed, call) && loop_report(&closed, call);
}

static const option_spec loop_options[] = {
    OPTION("plant", OPTION_INPUT, "FILE",
           "The plant: equations, or a model in .json (default: MODEL)"),
    OPTION("controller", OPTION_CHOICE, "mpc|imc|adaptive",
           "Predictive (the default), internal-model or adaptive control"),
    OPTION("from", OPTION_NUMBERS, "X1,X2", "The plant's first state, or a model's first outputs",
           .required = true),
    OPTION("steps", OPTION_COUNT, "N", "Steps to take; N + 1 rows come out", .required = true),
    OPTION("reference", OPTION_INPUT, "FILE", "Follow the columns that are named after outputs"),
    OPTION("preview", OPTION_COUNT, "N",
           "Steps ahead that the controller sees of that file (default: its horizon)"),
    OPTION("estimate", OPTION_NUMBERS, "X1,X2", "The controller's first state (default: at rest)"),
    OPTION("forgetting", OPTION_NUMBER, "F", "Of adaptive control, in each step (default 0.99)"),
    FLAG("no-baseline", "Do not run a PID controller for comparison"),
    RESULTS_OPTION,
    OPTION("plot", OPTION_OUTPUT, "FILE.svg", "Draw the outputs and inputs"),
    {0},
};

static const option_spec plant_options[] = {
    OPTION("noise", OPTION_TEXT, "[NAME=]SIZE", "Add noise of this deviation to measurements"),
    OPTION("disturbance", OPTION_TEXT, "NAME=VALUE",
           "Fix an input at a number, or at a column of the reference file"),
    OPTION("input", OPTION_NUMBERS, "U1,U2", "The inputs before the start (default: at rest)"),
    OPTION("outputs", OPTION_TEXT, "A,B", "Those that are measured, or the plant's names for all"),
    OPTION("inputs", OPTION_TEXT, "C,D", "The plant's inputs that are the model's inputs"),
    OPTION("time", OPTION_TEXT, "COLUMN",
           "The reference file's time (default: t, or a row a step)"),
    OPTION("param", OPTION_TEXT, "NAME=VALUE", "Another value for a param of the plant"),
    OPTION("dt", OPTION_NUMBER, "DT", "The step, for equations or a learnt right-hand side"),
    {0},
};

const command control_command = {
    .name = "control",
    .summary = "Close a loop around a plant",
    .usage = "MODEL [--plant SYSTEM.ode] --from X1,X2 --setpoint NAME=VALUE --steps N\n"
             "SYSTEM.ode --dt DT --from X1,X2 --reference FILE --steps N",
    .description =
        "Controls a plant with a model, or with known equations, beside a PID controller, "
        "and writes CSV: the time, the plant's states, and its inputs, each held from "
        "its row to the next. Options with a NAME may be repeated.",
    .examples = {{"Bring a pendulum to rest at an angle",
                  "uni control pendulum.json --plant driven-pendulum.ode --from 1.4,0 \\\n"
                  "      --setpoint theta=0.1 --steps 100 --limit torque=-2:2 --plot loop.svg"},
                 {"Balance a pole, with its own equations as the model",
                  "uni control cart-pole.ode --dt 0.05 --from 0,0,0.4,0 \\\n"
                  "      --setpoint x=0 --steps 100"}},
    .least_operands = 1,
    .most_operands = 1,
    .groups = {{"The loop", loop_options},
               {"What to aim for", aim_options},
               {"The plant", plant_options},
               {"Tuning", tuning_options},
               READING_GROUP},
    .run = run,
};
