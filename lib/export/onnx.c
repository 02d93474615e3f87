/* The graphs on offer, and the ONNX model around one. */
#include "export/onnx.h"

#include "base/numbers.h"
#include "base/plain_locale.h"
#include "export/code.h"
#include "store/replace.h"

#include <stdio.h>
#include <uni/export.h>

/* Field numbers and constants of onnx.proto. */
enum {
    MODEL_IR_VERSION = 1,
    MODEL_PRODUCER_NAME = 2,
    MODEL_PRODUCER_VERSION = 3,
    MODEL_GRAPH = 7,
    MODEL_OPSET_IMPORT = 8,
    MODEL_METADATA = 14,
    GRAPH_NAME = 2,
    GRAPH_DOC_STRING = 10,
    OPSET_DOMAIN = 1,
    OPSET_VERSION = 2,
    ENTRY_KEY = 1,
    ENTRY_VALUE = 2,
    IR_VERSION = 7,
    OPERATOR_SET = 12
};

static void take(uni_onnx *onnx, uni_register_group group, bool needed)
{
    const uni_program *program = &onnx->exported->model->programs[UNI_ROLE_STEP];
    const size_t width = uni_group_size(program, group);
    if (needed && width > 0)
        onnx->arguments[group] = uni_onnx_input(onnx, uni_group_name(group), width);
}

static bool reads(const uni_onnx *onnx, uni_role role, uni_register_group group)
{
    return uni_program_reads(&onnx->exported->model->programs[role], group);
}

static void give(uni_onnx *onnx, const char *name, uni_role role)
{
    uni_onnx_output(onnx, name, uni_onnx_program(onnx, &onnx->exported->model->programs[role]),
                    UNI_ELEMENT_DOUBLE);
}

/* The region of x and u and, where they are inputs of the graph, of t and the step. */
static void give_outside(uni_onnx *onnx)
{
    const uni_model *model = onnx->exported->model;
    const size_t count = model->states + model->signals.inputs;
    const uni_range steps = model->steps;
    const uni_range signed_steps = model->dt < 0 ? (uni_range){-steps.high, -steps.low} : steps;
    const struct {
        uni_register_group group;
        const uni_range *ranges;
    } bounded[] = {{UNI_GROUP_STATE, model->state_ranges},
                   {UNI_GROUP_INPUT, model->state_ranges + model->states},
                   {UNI_GROUP_TIME, model->state_ranges + count},
                   {UNI_GROUP_STEP, &signed_steps}};
    double *lows = UNI_TAKE(&onnx->exported->pool, double, count + 2);
    double *highs = UNI_TAKE(&onnx->exported->pool, double, count + 2);
    if (!highs)
        return;
    uni_tensor parts[UNI_COUNT(bounded)];
    size_t used = 0, width = 0;
    for (size_t i = 0; i < UNI_COUNT(bounded); i++) {
        parts[used] = onnx->arguments[bounded[i].group];
        for (size_t j = 0; j < parts[used].width; j++, width++) {
            lows[width] = bounded[i].ranges[j].low;
            highs[width] = bounded[i].ranges[j].high;
        }
        used += parts[used].width > 0;
    }
    const uni_tensor point = uni_onnx_join(onnx, used, parts);
    const uni_tensor low = uni_onnx_matrix(onnx, 1, width, lows);
    const uni_tensor high = uni_onnx_matrix(onnx, 1, width, highs);
    uni_onnx_output(onnx, "outside", uni_onnx_beyond(onnx, point, low, high), UNI_ELEMENT_BOOL);
}

static const char *write_step(uni_onnx *onnx, bool free_step)
{
    take(onnx, UNI_GROUP_STATE, true);
    take(onnx, UNI_GROUP_INPUT, true);
    take(onnx, UNI_GROUP_NEXT_INPUT, reads(onnx, UNI_ROLE_STEP, UNI_GROUP_NEXT_INPUT));
    take(onnx, UNI_GROUP_TIME,
         reads(onnx, UNI_ROLE_STEP, UNI_GROUP_TIME) ||
             reads(onnx, UNI_ROLE_OUTPUT, UNI_GROUP_TIME));
    take(onnx, UNI_GROUP_STEP, free_step);
    give(onnx, "x_next", UNI_ROLE_STEP);
    give(onnx, "y", UNI_ROLE_OUTPUT);
    give_outside(onnx);
    return "One step from the state x to x_next. y is the outputs at x, and outside tells whether "
           "x or u is beyond the trained region.";
}

static const char *write_start(uni_onnx *onnx)
{
    take(onnx, UNI_GROUP_MEASURED, true);
    take(onnx, UNI_GROUP_INPUT, true);
    take(onnx, UNI_GROUP_TIME, reads(onnx, UNI_ROLE_START, UNI_GROUP_TIME));
    onnx->arguments[UNI_GROUP_NEXT_INPUT] = onnx->arguments[UNI_GROUP_INPUT];
    give(onnx, "x", UNI_ROLE_START);
    return "The state x that goes with the outputs y.";
}

static const char *write_correction(uni_onnx *onnx)
{
    take(onnx, UNI_GROUP_STATE, true);
    take(onnx, UNI_GROUP_INPUT, true);
    take(onnx, UNI_GROUP_MEASURED, true);
    take(onnx, UNI_GROUP_TIME, reads(onnx, UNI_ROLE_CORRECT, UNI_GROUP_TIME));
    give(onnx, "x_corrected", UNI_ROLE_CORRECT);
    return "The state x after measuring the outputs y.";
}

static void write_metadata(uni_message *file, const char *key, const char *value)
{
    uni_message entry = {0};
    uni_message_string(&entry, ENTRY_KEY, key);
    uni_message_string(&entry, ENTRY_VALUE, value);
    uni_message_nest(file, MODEL_METADATA, &entry);
}

static void write_model(uni_onnx *onnx, uni_message *file)
{
    uni_exported_model *exported = onnx->exported;
    const uni_signals *signals = &exported->model->signals;
    uni_message operators = {0};
    uni_message_integer(file, MODEL_IR_VERSION, IR_VERSION);
    uni_message_string(file, MODEL_PRODUCER_NAME, "libuni");
    uni_message_string(file, MODEL_PRODUCER_VERSION, uni_version());
    uni_message_nest(file, MODEL_GRAPH, &onnx->graph);
    uni_message_string(&operators, OPSET_DOMAIN, "");
    uni_message_integer(&operators, OPSET_VERSION, OPERATOR_SET);
    uni_message_nest(file, MODEL_OPSET_IMPORT, &operators);
    write_metadata(file, "dt", uni_numeral_of(exported->dt).text);
    for (size_t i = 0; i < signals->outputs + signals->inputs; i++) {
        const bool output = i < signals->outputs;
        char key[32];
        (void)snprintf(key, sizeof key, "%s[%zu]", output ? "y" : "u",
                       output ? i : i - signals->outputs);
        write_metadata(file, key,
                       uni_exported_model_label(exported, exported->model->signals.names[i]));
    }
}

uni_status uni_export_onnx(const uni_model *model, double dt, const char *path,
                           uni_onnx_graph graph)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE((unsigned)graph <= UNI_ONNX_CORRECT, "%d is not a uni_onnx_graph", (int)graph);
    UNI_SCOPED_PLAIN_LOCALE(locale);
    UNI_SCOPED_EXPORTED_MODEL(exported);
    if (model && model->members->flow)
        return UNI_FAIL(
            UNI_ERR_UNSUPPORTED,
            "a model with a tolerance falls back to a solver that chooses its own substeps, which "
            "these ONNX graphs cannot; export it as C or an FMU, or learn it without a tolerance");
    UNI_TRY(uni_exported_model_init(&exported, model, dt, path));
    UNI_TRY(uni_exported_model_refuse_known_part(&exported));
    uni_onnx onnx = {.exported = &exported};
    onnx.subgraphs = UNI_TAKE(&exported.pool, uni_subgraph, exported.subroutine_count);
    UNI_TRY(exported.pool.status);

    const bool free_step = dt == 0 && uni_range_is_known(exported.model->steps);
    const char *purpose = graph == UNI_ONNX_STEP    ? write_step(&onnx, free_step)
                          : graph == UNI_ONNX_START ? write_start(&onnx)
                                                    : write_correction(&onnx);
    uni_message_string(&onnx.graph, GRAPH_NAME, exported.name);
    uni_message_string(&onnx.graph, GRAPH_DOC_STRING, purpose);
    __attribute__((cleanup(uni_message_free))) uni_message file = {0};
    write_model(&onnx, &file);
    UNI_TRY(exported.pool.status);
    UNI_TRY(file.status);
    return uni_replace_files(1, &(uni_file){path, file.bytes, file.length});
}
