#include "loop/plant.h"

#include "cli/operand.h"

#include <math.h>
#include <string.h>

OWNABLE(uni_controller);

void plant_release(plant *opened)
{
    uni_stepper_free(opened->stepper);
    uni_model_free(opened->owned);
    uni_plant_free(opened->truth);
    equations_release(&opened->known);
}

/* GSL integrates equations, unless they have `output` lines or delays, which only a model has. */
static bool open_equations(plant *opened, invocation *call, const char *path)
{
    equations *known = &opened->known;
    TRY(equations_read_with_params(known, call, path));
    if (uni_system_output(known->system, 0) || uni_system_delay(known->system, 0, NULL)) {
        size_t substeps;
        TRY(accurate_substeps(&substeps, known->system, opened->dt) &&
            model_of_equations(&opened->owned, &call->memory, known, opened->dt, substeps));
        opened->model = opened->owned;
        return true;
    }
    opened->signal_count = known->state_count;
    opened->signals = variable_names(&call->memory, known->states, known->state_count);
    opened->input_count = known->input_count;
    opened->inputs = known->inputs;
    opened->x = TAKE(&call->memory, double, known->state_count);
    TRY_UNI(uni_plant_create(&opened->truth, known->system));
    return true;
}

static bool open_model(plant *opened, arena *memory)
{
    const uni_model *model = opened->model;
    opened->signal_count = uni_model_output_count(model);
    opened->signals = channel_names(memory, model);
    opened->input_count = uni_model_input_count(model);
    opened->inputs = TAKE(memory, variable, opened->input_count);
    for (size_t j = 0; j < opened->input_count; j++) {
        variable *input = &opened->inputs[j];
        input->name = uni_model_input_name(model, j);
        TRY_UNI(uni_model_input_range(model, j, &input->low, &input->high));
    }
    opened->x = TAKE(memory, double, uni_model_state_count(model));
    TRY_UNI(uni_stepper_create(&opened->stepper, model));
    return true;
}

bool plant_open(plant *opened, invocation *call, const tuned *control)
{
    const char *path = option_given(call, "plant") ? option_text(call, "plant") : call->operands[0];
    opened->dt = uni_model_dt(control->model);
    const bool is_model =
        option_given(call, "plant") ? has_extension(path, ".json") : !operand_is_equations(call);
    if (!is_model) {
        TRY(open_equations(opened, call, path));
    } else if (option_given(call, "param")) {
        return WRONG_USAGE(call, "--param is for an equation file, and the plant is a model");
    } else if (option_given(call, "plant")) {
        TRY(model_load(&opened->owned, path));
        opened->model = uni_model_representative(opened->owned);
    } else {
        opened->model = control->model;
    }
    return opened->truth || open_model(opened, &call->memory);
}

/* A controller takes what it does not measure to be at rest, so its first estimate is that state.
 */
static bool start_at_rest(plant *opened, arena *memory, const double *y, const double *u)
{
    OWNED(uni_controller) finder = NULL;
    TRY_UNI(uni_controller_create(&finder, opened->model, UNI_CONTROL_PREDICTIVE, 1));
    TRY_UNI(uni_controller_set_setpoint(finder, y));
    TRY_UNI(uni_controller_reset(finder, u));
    TRY_UNI(uni_controller_step(finder, 0, y, TAKE(memory, double, opened->input_count), NULL));
    REQUIRE(uni_controller_state(finder), "--from is far outside the region of the plant's model");
    memcpy(opened->x, uni_controller_state(finder),
           uni_model_state_count(opened->model) * sizeof(double));
    return true;
}

bool plant_start(plant *opened, invocation *call, const double *u, double *signals)
{
    const size_t given = opened->known.system ? opened->known.state_count : opened->signal_count;
    double *from;
    TRY(numbers_for(&from, call, "from", opened->signals, given));
    memcpy(signals, from, given * sizeof *from);
    if (opened->known.system && opened->model)
        TRY_UNI(uni_stepper_start(opened->stepper, 0, opened->dt, signals, u, opened->x));
    if (opened->known.system)
        memcpy(opened->x, from, given * sizeof *from);
    else
        TRY(start_at_rest(opened, &call->memory, from, u));
    if (opened->model)
        TRY_UNI(uni_stepper_output(opened->stepper, 0, opened->x, u, signals));
    return true;
}

uni_status plant_step(plant *opened, double t, const double *u, double *signals)
{
    const uni_status status =
        opened->truth ? uni_plant_step(opened->truth, t, opened->dt, opened->x, u, NULL)
                      : uni_stepper_step(opened->stepper, t, opened->dt, opened->x, u, NULL, NULL);
    if (status != UNI_OK)
        return status;
    if (!opened->truth)
        return uni_stepper_output(opened->stepper, t + opened->dt, opened->x, u, signals);
    memcpy(signals, opened->x, opened->signal_count * sizeof *signals);
    return UNI_OK;
}
