/* uni export: a model that runs without libuni. */
#include "cli/operand.h"
#include "commands/commands.h"

#include "common/output.h"
#include "loop/tuning.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>
#include <uni/export.h>

typedef enum format {
    FORMAT_C,
    FORMAT_FMU,
    FORMAT_ONNX
} format;

typedef struct exporters {
    __typeof__(uni_export_c_in) *c;
    __typeof__(uni_export_fmu) *fmu;
    __typeof__(uni_export_onnx) *onnx;
    __typeof__(uni_export_controller_c) *controller_c;
    __typeof__(uni_export_controller_fmu) *controller_fmu;
} exporters;

/* libuni-export brings libzip and a cryptography library with it, which would slow the start of
 * every other command. It lies beside the libuni.so that is in use. */
static bool load_exporters(exporters *write, arena *memory)
{
#ifdef LINKED_EXPORT
    (void)memory;
    *write = (exporters){uni_export_c_in, uni_export_fmu, uni_export_onnx, uni_export_controller_c,
                         uni_export_controller_fmu};
#else
    Dl_info core;
    const char *home = dladdr(uni_version(), &core) ? core.dli_fname : "";
    const int folder = (int)(basename(home) - home);
    void *library = dlopen(arena_printf(memory, "%.*slibuni-export.so.0", folder, home), RTLD_NOW);
    REQUIRE(library, "exporting needs libuni-export, of release %s: %s", uni_version(), dlerror());
    *write =
        (exporters){dlsym(library, "uni_export_c_in"), dlsym(library, "uni_export_fmu"),
                    dlsym(library, "uni_export_onnx"), dlsym(library, "uni_export_controller_c"),
                    dlsym(library, "uni_export_controller_fmu")};
#endif
    return true;
}

static const option_spec controller_options[] = {
    OPTION("controller", OPTION_CHOICE, "mpc", "Add the observer and a predictive controller"),
    OPTION("noise", OPTION_TEXT, "[NAME=]SIZE", "The deviation of the measurements' noise"),
    OPTION("disturbance", OPTION_TEXT, "NAME=VALUE",
           "An input that is measured, and its first value"),
    OPTION("input", OPTION_NUMBERS, "U1,U2", "The inputs before the start (default: at rest)"),
    OPTION("outputs", OPTION_TEXT, "A,B", "Those that are measured (default: all)"),
    {0},
};

static bool check_controller_usage(invocation *call, format chosen)
{
    const option_spec *const groups[] = {controller_options, aim_options, tuning_options, NULL};
    const bool controls = option_given(call, "controller");
    for (size_t i = 0; !controls && groups[i]; i++)
        for (const option_spec *option = groups[i]; option->name; option++)
            if (option_given(call, option->name))
                return WRONG_USAGE(call, "--%s belongs to --controller mpc", option->name);
    if (controls && chosen == FORMAT_ONNX)
        return WRONG_USAGE(call, "a controller is exported as C or as an FMU");
    if (controls && (option_given(call, "backward") || option_given(call, "ensemble")))
        return WRONG_USAGE(call, "--backward and --ensemble are for a model, not for a controller");
    if (controls && option_given(call, "param") && !operand_is_equations(call))
        return WRONG_USAGE(call, "--param is for an equation file");
    return true;
}

static bool check_usage(invocation *call, format chosen)
{
    static const struct {
        const char *option, *name;
        format only;
    } particular[] = {{"compiler", "fmu", FORMAT_FMU},
                      {"sources-only", "fmu", FORMAT_FMU},
                      {"graph", "onnx", FORMAT_ONNX},
                      {"precision", "c", FORMAT_C}};
    for (size_t i = 0; i < COUNT_OF(particular); i++)
        if (option_given(call, particular[i].option) && chosen != particular[i].only)
            return WRONG_USAGE(call, "--%s belongs to --format %s", particular[i].option,
                               particular[i].name);
    if (option_given(call, "compiler") && option_given(call, "sources-only"))
        return WRONG_USAGE(call, "give --compiler or --sources-only, not both");
    if (option_number(call, "dt", 1) <= 0)
        return WRONG_USAGE(call, "--dt must be positive; to run backward, add --backward");
    if (output_is_standard(option_text(call, "output")))
        return WRONG_USAGE(call, "an export is named after its file; give -o a file");
    return true;
}

/* "" for none, and NULL for the usual one. */
static const char *compiler_of(const invocation *call)
{
    return option_given(call, "sources-only") ? "" : option_text(call, "compiler");
}

static void say_fmu(const invocation *call, int has_binary)
{
    if (!has_binary && !compiler_of(call))
        notice("there is no 'cc', so the FMU has no binary; name a C compiler with --compiler");
    say(call, "Wrote %s, with its sources%s.\n", option_text(call, "output"),
        has_binary ? " and a binary" : " only");
}

static json_t *summary_of(const invocation *call, const uni_model *model, double dt, int has_binary)
{
    return json_pack("{ss, sf, sI, sb}", "format", option_text(call, "format"), "dt",
                     dt != 0 ? dt : uni_model_dt(model), "states",
                     (json_int_t)uni_model_state_count(model), "binary", has_binary);
}

static bool set_disturbances(const tuned *control, invocation *call)
{
    double *values;
    TRY(named_numbers(&values, call, "disturbance", control->names + control->outputs,
                      control->inputs, false));
    size_t count = 0;
    for (size_t j = 0; j < control->inputs; j++)
        if (!isnan(values[j])) {
            TRY_UNI(uni_controller_set_disturbance(control->controller, j, 1, values + j));
            count++;
        }
    REQUIRE(count < control->inputs,
            "every input of the model is a --disturbance; leave one to control with");
    return true;
}

static bool export_controller(invocation *call, const exporters *write, format chosen)
{
    const char *path = option_text(call, "output");
    SCOPED_TUNED(control);
    TRY(tuned_create(&control, call, UNI_CONTROL_PREDICTIVE, true) &&
        set_disturbances(&control, call));
    if (option_given(call, "setpoint"))
        TRY_UNI(uni_controller_set_setpoint(control.controller, control.setpoint));
    const size_t horizon = uni_controller_horizon(control.controller);
    size_t bytes = 0;
    int has_binary = 0;
    if (chosen == FORMAT_C) {
        TRY_UNI(write->controller_c(control.controller, option_choice(call, "precision", 0), path,
                                    &bytes));
        say(call, "Wrote %s and its header. The controller plans %zu steps ahead, in %zu bytes.\n",
            path, horizon, bytes);
    } else {
        TRY_UNI(write->controller_fmu(control.controller, path, compiler_of(call), &has_binary));
        say_fmu(call, has_binary);
    }
    json_t *summary = summary_of(call, control.model, 0, has_binary);
    json_object_set_new(summary, "horizon", json_integer((json_int_t)horizon));
    if (chosen == FORMAT_C)
        json_object_set_new(summary, "bytes", json_integer((json_int_t)bytes));
    summary_finish(call, summary);
    return true;
}

static bool export_model(invocation *call, const exporters *write, format chosen)
{
    const char *path = option_text(call, "output");
    OWNED(uni_model) whole = NULL;
    TRY(operand_model(&whole, call, 0, UNI_METHOD_AUTO));
    const uni_model *model =
        option_given(call, "ensemble") ? whole : uni_model_representative(whole);
    if (model != whole)
        say(call,
            "This is the single model that stands for the ensemble; --ensemble exports all.\n");
    /* The backward half of a model is exported at its own step, which leaves a range free. */
    const bool backward = option_given(call, "backward");
    const uni_model *half =
        backward && uni_model_backward(model) ? uni_model_backward(model) : model;
    double dt = option_number(call, "dt", backward && half == model ? uni_model_dt(model) : 0);
    dt = backward ? -dt : dt;

    int has_binary = 0;
    if (chosen == FORMAT_C) {
        TRY_UNI(write->c(half, dt, option_choice(call, "precision", 0), path));
        say(call, "Wrote %s and its header.\n", path);
    } else if (chosen == FORMAT_FMU) {
        TRY_UNI(write->fmu(half, dt, path, compiler_of(call), &has_binary));
        say_fmu(call, has_binary);
    } else {
        const int graph = option_choice(call, "graph", UNI_ONNX_STEP);
        TRY_UNI(write->onnx(half, dt, path, (uni_onnx_graph)graph));
        say(call, "Wrote %s.\n", path);
        if (graph == UNI_ONNX_STEP && uni_model_state_count(half) != uni_model_output_count(half))
            say(call,
                "Its state x has %zu entries; --graph start exports the graph that fills it.\n",
                uni_model_state_count(half));
    }
    summary_finish(call, summary_of(call, half, dt, has_binary));
    return true;
}

static bool run(invocation *call)
{
    const format chosen = (format)option_choice(call, "format", FORMAT_C);
    exporters write;
    TRY(check_usage(call, chosen) && check_controller_usage(call, chosen) &&
        load_exporters(&write, &call->memory));
    return (option_given(call, "controller") ? export_controller : export_model)(call, &write,
                                                                                 chosen);
}

static const option_spec options[] = {
    OPTION("format", OPTION_CHOICE, "c|fmu|onnx", "What to write", .required = true),
    OPTION("output", OPTION_OUTPUT, "PATH", "The file, whose name also names the model in it",
           .required = true, .letter = 'o'),
    OPTION("dt", OPTION_NUMBER, "DT",
           "The step: of equations, or if the model allows another than its own"),
    PARAM_OPTION,
    ENCODING_OPTION,
    OPTION("precision", OPTION_CHOICE, "double|single", "Of the C code (default: double)"),
    FLAG("ensemble", "Write all members, not the single model that stands for them"),
    FLAG("backward", "Step backward in time"),
    OPTION("compiler", OPTION_TEXT, "PROGRAM", "The C compiler for the FMU's binary (default: cc)"),
    FLAG("sources-only", "Put no binary in the FMU"),
    OPTION("graph", OPTION_CHOICE, "step|start|correct",
           "What the ONNX graph computes (default: step)"),
    {0},
};

const command export_command = {
    .name = "export",
    .summary = "Write a model or a controller as C, an FMU or an ONNX graph",
    .usage = "MODEL --format c|fmu|onnx -o PATH\nSYSTEM.ode --dt DT --format c|fmu|onnx -o PATH\n"
             "MODEL --format c|fmu --controller mpc -o PATH",
    .description = "Writes a model that runs without libuni: one C99 file and its header, which "
                   "need only libm and no heap; an FMI 2.0 co-simulation FMU; or one step as an "
                   "ONNX graph. Each flags a state outside the trained region.",
    .examples = {{"plant.c and plant.h, for firmware",
                  "uni export model.json --format c -o plant.c"},
                 {"A controller for a microcontroller",
                  "uni export model.json --format c --controller mpc --horizon 30 \\\n"
                  "      --iterations 1 --precision single -o loop.c"},
                 {"For Simulink or a Modelica tool",
                  "uni export model.json --format fmu -o plant.fmu"},
                 {"For ONNX Runtime", "uni export model.json --format onnx -o plant.onnx"}},
    .least_operands = 1,
    .most_operands = 1,
    .groups = {{"What to write", options},
               {"A controller", controller_options},
               {"What it aims for", aim_options},
               {"Its tuning", tuning_options}},
    .run = run,
};
