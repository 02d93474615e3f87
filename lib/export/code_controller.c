#include "export/code_loop.h"

#include "control/core/formulation.h"
#include "control/workspace.h"
#include "estimate/observer.h"
#include "export/templates.h"

/* Enough for the core where pointers and numbers have 64 bits, and where they have 32. An export
 * does not compile if they are not. */
enum {
    CORE_BYTES = 1280,
    NARROW_CORE_BYTES = 704
};
_Static_assert(sizeof(uni_mpc) <= CORE_BYTES, "an exported controller must hold its core");

/* The controller's, with room only for what is in use. */
static uni_tuning exported_tuning(const uni_controller *controller)
{
    uni_tuning tuning = controller->tuning;
    tuning.rows = uni_rows_in_use(&tuning, &controller->loop_model.dynamics);
    const size_t inputs = controller->model->signals.inputs;
    tuning.bounds = 0;
    for (size_t row = 0; row < tuning.rows; row++)
        if (row >= 2 * inputs || !tuning.is_disturbance[row % inputs])
            tuning.bounds +=
                (size_t)!isinf(tuning.settings[row].low) + !isinf(tuning.settings[row].high);
    if (tuning.iterations == 1)
        tuning.longest_horizon = tuning.horizon;
    return tuning;
}

static uni_arena memory_of(const uni_controller *controller)
{
    const uni_tuning tuning = exported_tuning(controller);
    uni_dynamics dynamics = controller->loop_model.dynamics;
    dynamics.width = uni_size_of(&dynamics);
    uni_arena arena = {.alignment = 1};
    uni_mpc_lay_out(&(uni_mpc){0}, &(uni_mpc_host){.dynamics = &dynamics, .tuning = &tuning},
                    &arena);
    return arena;
}

size_t uni_exported_controller_bytes(const uni_controller *controller, bool single)
{
    const uni_arena arena = memory_of(controller);
    const size_t number = single ? sizeof(float) : sizeof(double);
    /* The observer's numbers, with a spare input, and the time. */
    const size_t numbers = arena.number_count + controller->loop_model.observer->estimate_size + 2;
    return uni_round_up(numbers * number + 2 * sizeof(int) + arena.byte_count + CORE_BYTES, number);
}

void uni_code_controller_declarations(const uni_exported_model *exported, uni_text *header)
{
    const uni_controller *controller = exported->controller;
    const uni_arena arena = memory_of(controller);
    const struct {
        const char *name;
        size_t value;
    } sizes[] = {{"HORIZON", controller->tuning.horizon},
                 {"ITERATIONS", controller->tuning.iterations},
                 {"NUMBERS", arena.number_count},
                 {"BYTES", arena.byte_count}};
    uni_text_append(
        header,
        "\n/* The controller takes at most %zu bytes, and no other memory but the stack. */\n",
        uni_exported_controller_bytes(controller, exported->single));
    for (size_t i = 0; i < UNI_COUNT(sizes); i++) {
        uni_code_fill(header, exported, "#define $_");
        uni_text_append(header, "%s %zu\n", sizes[i].name, sizes[i].value);
    }
    uni_code_fill(header, exported, "#define $_CORE_BYTES ");
    uni_text_append(header, "(sizeof(void *) + sizeof(double) > 8 ? %d : %d)\n", CORE_BYTES,
                    NARROW_CORE_BYTES);
    uni_code_fill(header, exported, "\ntypedef double @_real;\n");
    uni_code_fill(header, exported, UNI_TEMPLATE_CONTROLLER_H);
}

static void write_settings(const uni_tuning *tuning, size_t inputs, uni_text *source)
{
    uni_text_append(source,
                    "/* Of the inputs, their moves, the outputs, their zones and the states. */\n"
                    "static const uni_row_setting row_settings[] = {\n");
    for (const uni_row_setting *row = tuning->settings; row < tuning->settings + tuning->rows;
         row++) {
        const double numbers[] = {row->weight,     row->reference, row->price,
                                  row->end_weight, row->low,       row->high};
        uni_text_append(source, "    {");
        for (size_t i = 0; i < UNI_COUNT(numbers); i++)
            uni_text_append(source, "%s, ", uni_numeral_of(numbers[i]).text);
        uni_text_append(source, "%d, %d},\n", row->limited, row->unmeasured);
    }
    uni_text_append(source, "};\nstatic const bool disturbance_flags[] = {");
    for (size_t j = 0; j < inputs; j++)
        uni_code_entry(source, tuning->is_disturbance[j] ? "true" : "false");
    uni_text_append(source, "};\n");
}

static void write_tuning(const uni_tuning *tuning, const uni_dynamics *dynamics, uni_text *source)
{
    const uni_step_response *response = &tuning->response;
    const size_t size = uni_size_of(dynamics), outputs = dynamics->outputs;
    write_settings(tuning, dynamics->inputs, source);
    uni_code_numbers(source, "", "output_region", 2 * outputs, tuning->region);
    uni_code_numbers(source, "", "nominal_point", size, response->nominal);
    uni_code_numbers(source, "", "usual_sizes", size + outputs, response->scales);
    uni_code_numbers(source, "", "input_effects", outputs * dynamics->inputs, response->effects);
    uni_text_append(source,
                    "static const uni_tuning exported_tuning = {\n"
                    "    .horizon = %zu, .longest_horizon = %zu, .rows = %zu, .bounds = %zu,\n"
                    "    .iterations = %zu,\n"
                    "    .tolerance = %s, .terminal_multiple = %s, .has_latent_states = %d,\n"
                    "    .settings = row_settings, .is_disturbance = disturbance_flags,\n"
                    "    .region = output_region,\n"
                    "    .response = {%s, nominal_point, usual_sizes, %zu, input_effects}};\n",
                    tuning->horizon, tuning->longest_horizon, tuning->rows, tuning->bounds,
                    tuning->iterations, uni_numeral_of(tuning->tolerance).text,
                    uni_numeral_of(tuning->terminal_multiple).text, tuning->has_latent_states,
                    uni_numeral_of(response->t).text, response->horizon);
}

void uni_code_controller(const uni_exported_model *exported, uni_text *source)
{
    const uni_mpc *mpc = &exported->controller->mpc;
    const uni_dynamics *dynamics = mpc->problem.dynamics;
    const uni_tuning tuning = exported_tuning(exported->controller);
    uni_text_append(source,
                    "\n/* The controller's tuning */\n\n#define ROWS %zu\n#define COMPUTED %zu\n"
                    "#define DIRECT %d\n#define FILTER_GAIN %s\n#define KNOWS_FIRST_INPUTS %d\n\n",
                    tuning.rows, dynamics->computed, dynamics->direct,
                    uni_numeral_of(mpc->estimate.gain).text, mpc->knows_input);
    uni_code_indices(source, "", "sources", dynamics->states, dynamics->sources);
    write_tuning(&tuning, dynamics, source);
    uni_code_numbers(source, "", "first_setpoint", dynamics->outputs, mpc->reference);
    uni_code_numbers(source, "", "first_inputs", dynamics->inputs, mpc->applied);
    uni_text_append(source, "static const double first_disturbances");
    uni_code_table(source, 1, dynamics->inputs, mpc->disturbances, 0, tuning.horizon);
    uni_code_fill(source, exported, UNI_TEMPLATE_CONTROLLER_C);
}
