/* An FMU is the C export, the standard's functions around it, and a description, zipped. */
#include "export/fmu.h"

#include "base/numbers.h"
#include "base/plain_locale.h"
#include "control/workspace.h"
#include "export/templates.h"
#include "model/stepper.h"

#include <inttypes.h>
#include <stdio.h>
#include <uni/export.h>

static double default_start(uni_range range)
{
    const double middle = uni_range_middle(range);
    return uni_range_holds(range, 0) || !isfinite(middle) ? 0 : middle;
}

/* The members' states follow one another in x, and each begins with its latent ones. */
static void find_latent_states(uni_fmu *fmu)
{
    const uni_model *model = fmu->exported->model;
    for (size_t m = 0, first = 0; m < model->member_count; m++) {
        const uni_scheme *member = &model->members[m];
        for (size_t k = 0; k < member->order; k++) {
            fmu->starts[fmu->channels + fmu->latents] = uni_range_middle(member->latent_ranges[k]);
            fmu->latent_indices[fmu->latents++] = first + k;
        }
        first += uni_scheme_states(member);
    }
}

/* The outputs' start values become those at rest, so that they agree with the latent states'. */
static uni_status start_outputs_at_rest(uni_fmu *fmu, double *x)
{
    const uni_exported_model *exported = fmu->exported;
    double *y = fmu->starts, *u = y + exported->model->signals.outputs;
    UNI_OWNED(uni_stepper) stepper = NULL;
    UNI_TRY(uni_stepper_create(&stepper, exported->model));
    UNI_TRY(uni_stepper_start(stepper, fmu->start_time, exported->dt, y, u, x));
    for (size_t i = 0; i < fmu->latents; i++)
        x[fmu->latent_indices[i]] = fmu->starts[fmu->channels + i];
    return uni_stepper_output(stepper, fmu->start_time, x, u, y);
}

static void choose_start_time(uni_fmu *fmu)
{
    const uni_model *model = fmu->exported->model;
    const uni_range trained = model->signals.time;
    for (uni_role role = 0; role < UNI_ROLE_COUNT; role++)
        fmu->reads_time |= uni_program_reads(&model->programs[role], UNI_GROUP_TIME);
    if (fmu->reads_time && isfinite(trained.low) && !uni_range_holds(trained, 0))
        fmu->start_time = trained.low;
}

static uni_status choose_variables(uni_fmu *fmu)
{
    const uni_model *model = fmu->exported->model;
    uni_pool *pool = &fmu->exported->pool;
    fmu->signals = model->signals;
    fmu->channels = model->signals.outputs + model->signals.inputs;
    fmu->starts = UNI_TAKE(pool, double, fmu->channels + model->states + 1);
    fmu->latent_indices = UNI_TAKE(pool, size_t, model->states);
    double *x = UNI_TAKE(pool, double, model->states);
    UNI_TRY(pool->status);
    for (size_t i = 0; i < fmu->channels; i++)
        fmu->starts[i] = default_start(model->signals.ranges[i]);
    choose_start_time(fmu);
    find_latent_states(fmu);
    return fmu->latents > 0 ? start_outputs_at_rest(fmu, x) : UNI_OK;
}

static void add_signal(uni_fmu *fmu, size_t index, const char *name, double start)
{
    fmu->signals.names[fmu->channels] = name;
    fmu->signals.ranges[fmu->channels] = UNI_NO_RANGE;
    fmu->signal_indices[fmu->channels] = index;
    fmu->starts[fmu->channels++] = start;
}

static uni_status add_setpoint(uni_fmu *fmu, size_t output, double value)
{
    const uni_signals *own = &fmu->exported->model->signals;
    UNI_SCOPED_TEXT(name);
    uni_text_append(&name, "%s_setpoint", own->names[output]);
    UNI_TRY(name.status);
    add_signal(fmu, own->outputs + output, uni_pool_string(&fmu->exported->pool, name.characters),
               value);
    return fmu->exported->pool.status;
}

static uni_status choose_controller_variables(uni_fmu *fmu)
{
    const uni_signals *own = &fmu->exported->model->signals;
    const uni_mpc *mpc = &fmu->exported->controller->mpc;
    const uni_tuning *tuning = mpc->tuning;
    const size_t outputs = own->outputs, inputs = own->inputs, most = 2 * outputs + inputs + 1;
    UNI_REQUIRE(fmu->exported->controller->has_aim,
                "the FMU gets an input for each set-point that the controller has; give it one");
    uni_pool *pool = &fmu->exported->pool;
    fmu->signals.names = UNI_TAKE(pool, const char *, most);
    fmu->signals.ranges = UNI_TAKE(pool, uni_range, most);
    fmu->signal_indices = UNI_TAKE(pool, size_t, most);
    fmu->starts = UNI_TAKE(pool, double, most + 1);
    UNI_TRY(pool->status);
    for (size_t j = 0; j < inputs; j++)
        if (!tuning->is_disturbance[j])
            add_signal(fmu, 2 * outputs + j, own->names[outputs + j], 0);
    add_signal(fmu, most - 1, "alerts", 0);
    fmu->signals.outputs = fmu->channels;
    for (size_t i = 0; i < outputs; i++)
        if (!tuning->settings[2 * inputs + i].unmeasured)
            add_signal(fmu, i, own->names[i], default_start(own->ranges[i]));
    for (size_t i = 0; i < outputs; i++)
        if (!isnan(mpc->reference[i]))
            UNI_TRY(add_setpoint(fmu, i, mpc->reference[i]));
    for (size_t j = 0; j < inputs; j++)
        if (tuning->is_disturbance[j])
            add_signal(fmu, 2 * outputs + j, own->names[outputs + j],
                       mpc->disturbances[j * tuning->horizon]);
    fmu->signals.inputs = fmu->channels - fmu->signals.outputs;
    choose_start_time(fmu);
    return UNI_OK;
}

/* FNV-1a */
static uint64_t hash_of(const uni_text *text)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < text->length; i++)
        hash = (hash ^ (unsigned char)text->characters[i]) * 0x100000001b3;
    return hash;
}

static void write_guid(uni_fmu *fmu, uint64_t high, uint64_t low)
{
    char digits[33];
    (void)snprintf(digits, sizeof digits, "%016" PRIx64 "%016" PRIx64, high, low);
    (void)snprintf(fmu->guid, sizeof fmu->guid, "{%.8s-%.4s-%.4s-%.4s-%.12s}", digits, digits + 8,
                   digits + 12, digits + 16, digits + 20);
}

/* What the template needs to know of the model. One that takes any step is accurate up to its own.
 */
static void write_constants(const uni_fmu *fmu, uni_text *code)
{
    const uni_model *model = fmu->exported->model;
    const uni_range steps = uni_exported_model_has_step_range(fmu->exported)
                                ? model->steps
                                : (uni_range){0, fmu->exported->dt};
    uni_code_fill(code, fmu->exported,
                  "/* FMI 2.0 co-simulation around a model exported by libuni. */\n"
                  "#include \"@_model.h\"\n\n");
    uni_text_append(code,
                    "#define READS_NEXT_INPUT %d\n#define UNEVEN_STEPS %d\n"
                    "#define SHORTEST_STEP %s\n#define LONGEST_STEP %s\n"
                    "#define LATENT_COUNT %zu\n\nstatic const double start_values",
                    uni_program_reads(&model->programs[UNI_ROLE_STEP], UNI_GROUP_NEXT_INPUT),
                    uni_model_takes_uneven_steps(model), uni_numeral_of(steps.low).text,
                    uni_numeral_of(steps.high).text, fmu->latents);
    uni_code_table(code, 1, fmu->channels + fmu->latents, fmu->starts, 0, 1);
    uni_text_append(code, "#define OUTPUT_COUNT %zu\n#define INPUT_COUNT %zu\n",
                    fmu->signals.outputs, fmu->signals.inputs);
    if (fmu->exported->controller) {
        uni_code_fill(code, fmu->exported, "#define SIGNAL_COUNT (2 * $_OUTPUTS + $_INPUTS + 1)\n");
        uni_code_indices(code, "", "signal_indices", fmu->channels, fmu->signal_indices);
        return;
    }
    uni_text_append(code, "static const long latent_indices[] = {");
    for (size_t i = 0; i < fmu->latents; i++) {
        uni_text_append(code, "%zu,", fmu->latent_indices[i]);
        uni_code_gap(code, 4);
    }
    uni_text_append(code, "-1};\n");
}

enum {
    DESCRIPTION,
    DOCUMENTATION,
    HEADER,
    SOURCE,
    INTERFACE,
    BINARY,
    ENTRY_COUNT
};

/* Sources carry the model's name, so that those of several FMUs can share a folder. */
static const char *const path_patterns[ENTRY_COUNT] = {
    [DESCRIPTION] = "modelDescription.xml",
    [DOCUMENTATION] = "documentation/index.html",
    [HEADER] = "sources/@_model.h",
    [SOURCE] = "sources/@_model.c",
    [INTERFACE] = "sources/@_fmu.c",
    [BINARY] = sizeof(void *) == 8 ? "binaries/linux64/@.so" : "binaries/linux32/@.so"};

static const char documentation[] =
    "<!DOCTYPE html>\n<title>@</title>\n"
    "<p>A model exported by libuni. Its sources are C99 with a 64-bit <code>double</code>, and "
    "need "
    "only libm. Compile them without <code>-ffast-math</code>.\n"
    "<p>To link them into a program, put the importer's <code>fmi2Functions.h</code> on the "
    "include "
    "path; the functions then begin with <code>@_</code>. For a shared library:\n"
    "<pre>cc -O2 -shared -fPIC -DFMI2_OVERRIDE_FUNCTION_PREFIX sources/*.c -lm -o @.so</pre>\n";

typedef struct fmu_files {
    uni_text paths[ENTRY_COUNT], texts[ENTRY_COUNT];
} fmu_files;

static void release_files(fmu_files *files)
{
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        uni_text_release(&files->paths[i]);
        uni_text_release(&files->texts[i]);
    }
}

static uni_status write_files(uni_fmu *fmu, fmu_files *files)
{
    uni_text *texts = files->texts;
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        uni_code_fill(&files->paths[i], fmu->exported, path_patterns[i]);
        UNI_TRY(files->paths[i].status);
    }
    UNI_TRY(uni_code_model(fmu->exported, basename(files->paths[HEADER].characters), &texts[HEADER],
                           &texts[SOURCE]));
    write_constants(fmu, &texts[INTERFACE]);
    write_guid(fmu, hash_of(&texts[SOURCE]), hash_of(&texts[HEADER]) ^ hash_of(&texts[INTERFACE]));
    uni_text_append(&texts[INTERFACE], "static const char model_guid[] = \"%s\";\n", fmu->guid);
    const char *const parts[] = {UNI_TEMPLATE_FMI_C, UNI_TEMPLATE_FMU_STATE_C,
                                 fmu->exported->controller ? UNI_TEMPLATE_FMU_CONTROLLER_C
                                                           : UNI_TEMPLATE_FMU_MODEL_C,
                                 UNI_TEMPLATE_FMU_C};
    for (size_t i = 0; i < UNI_COUNT(parts); i++)
        uni_code_fill(&texts[INTERFACE], fmu->exported, parts[i]);
    UNI_TRY(texts[INTERFACE].status);
    uni_code_fill(&texts[DOCUMENTATION], fmu->exported, documentation);
    UNI_TRY(texts[DOCUMENTATION].status);
    return uni_fmu_describe(fmu, &texts[DESCRIPTION]);
}

static uni_status pack(uni_exported_model *exported, const fmu_files *files, const char *path,
                       const char *compiler, int *has_binary)
{
    uni_file entries[ENTRY_COUNT];
    for (size_t i = 0; i < ENTRY_COUNT; i++)
        entries[i] = (uni_file){files->paths[i].characters, files->texts[i].characters,
                                files->texts[i].length};
    bool built = false;
    if (!compiler || *compiler) {
        const uni_status status = uni_compile(compiler ? compiler : "cc", BINARY - HEADER,
                                              entries + HEADER, &exported->pool, entries + BINARY);
        if (compiler || status != UNI_ERR_UNSUPPORTED)
            UNI_TRY(status);
        built = status == UNI_OK;
    }

    UNI_TRY(uni_zip(path, built ? ENTRY_COUNT : BINARY, entries));
    if (has_binary)
        *has_binary = built;
    return UNI_OK;
}

static uni_status write_fmu(uni_exported_model *exported, const char *path, const char *compiler,
                            int *has_binary)
{
    __attribute__((cleanup(release_files))) fmu_files files = {0};
    uni_fmu fmu = {.exported = exported};
    UNI_TRY(exported->controller ? choose_controller_variables(&fmu) : choose_variables(&fmu));
    UNI_TRY(write_files(&fmu, &files));
    return UNI_KEEPING_LAST_ERROR(pack(exported, &files, path, compiler, has_binary));
}

uni_status uni_export_controller_fmu(const uni_controller *controller, const char *path,
                                     const char *compiler, int *has_binary)
{
    UNI_MASK_TRAPS();
    UNI_SCOPED_PLAIN_LOCALE(locale);
    UNI_SCOPED_EXPORTED_MODEL(exported);
    UNI_TRY(uni_exported_controller_init(&exported, controller, path));
    return write_fmu(&exported, path, compiler, has_binary);
}

uni_status uni_export_fmu(const uni_model *model, double dt, const char *path, const char *compiler,
                          int *has_binary)
{
    UNI_MASK_TRAPS();
    UNI_SCOPED_PLAIN_LOCALE(locale);
    UNI_SCOPED_EXPORTED_MODEL(exported);
    UNI_TRY(uni_exported_model_init(&exported, model, dt, path));
    UNI_TRY(uni_exported_model_refuse_known_part(&exported));
    UNI_REQUIRE(exported.dt > 0, "an FMU runs forward only; export backward steps as C or ONNX");

    return write_fmu(&exported, path, compiler, has_binary);
}
