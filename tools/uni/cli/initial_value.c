#include "cli/initial_value.h"

#include "cli/operand.h"

#include <math.h>
#include <string.h>
#include <uni/integrate.h>

OWNABLE(uni_integrator);

static bool take_steps(const uni_model *model, const initial_value_problem *run)
{
    OWNED(uni_stepper) stepper = NULL;
    TRY_UNI(uni_model_check_step(model, run->dt));
    TRY_UNI(uni_stepper_create(&stepper, model));
    TRY_UNI(uni_stepper_run(stepper, run->times[0], run->dt, run->steps, run->start, run->input, 0,
                            run->values, run->outside));
    return true;
}

bool initial_value_needs_integrator(const invocation *call)
{
    return option_given(call, "adaptive") ||
           uni_method_class_of((uni_method)option_choice(call, "method", 0)) ==
               UNI_CLASS_IMPLICIT_ADAMS;
}

static bool integrate(const invocation *call, const uni_model *model,
                      const initial_value_problem *run)
{
    const double usual_tolerance = 1e-8, absolute_share = 0.01;
    const double tolerance = option_number(call, "tolerance", usual_tolerance);
    OWNED(uni_integrator) integrator = NULL;
    TRY_UNI(uni_integrator_create(&integrator, model,
                                  (uni_method)option_choice(call, "method", UNI_METHOD_RK45)));
    TRY_UNI(option_given(call, "adaptive") || !option_given(call, "method")
                ? uni_integrator_set_tolerance(integrator, tolerance, absolute_share * tolerance)
                : uni_integrator_set_max_step(integrator, fabs(run->dt)));
    if (uni_model_input_count(model))
        TRY_UNI(uni_integrator_set_inputs(integrator, 1, run->times, run->input,
                                          uni_model_input_count(model), UNI_HOLD_ZERO_ORDER));
    TRY_UNI(uni_integrator_run(integrator, run->steps + 1, run->times, run->start, run->values,
                               run->outside));
    return true;
}

/* Latent states are estimated from the start, as from a log whose first row alone is measured. */
static bool run_as_log(const uni_model *model, const initial_value_problem *run)
{
    SCOPED_ARENA(memory);
    OWNED(uni_data) log = NULL;
    OWNED(uni_predictor) predictor = NULL;
    const size_t outputs = uni_model_output_count(model), inputs = uni_model_input_count(model),
                 rows = run->steps + 1;
    double *u = inputs ? arena_take(&memory, rows, inputs * sizeof *u) : NULL;
    for (size_t i = 0; u && i < inputs * rows; i++)
        u[i] = run->input[i % inputs];
    for (size_t i = 0; i < outputs * rows; i++)
        run->values[i] = i < outputs ? run->start[i] : NAN;
    TRY_UNI(uni_model_check_step(model, run->dt));
    TRY_UNI(uni_data_create(&log, outputs, inputs));
    TRY_UNI(uni_data_set_clock(log, uni_model_clock(model), NULL));
    TRY_UNI(uni_data_add_stamped_run(log, rows, run->times, run->values, outputs, u, inputs));
    TRY_UNI(uni_predictor_create(&predictor, model));
    TRY_UNI(uni_predictor_run(predictor, log, 0));
    memcpy(run->values, uni_predictor_outputs(predictor), outputs * rows * sizeof *run->values);
    memcpy(run->outside, uni_predictor_outside(predictor), rows);
    return true;
}

/* The reference solution, which stiff equations have too. A build without GSL has none. */
static bool solve_equations(const invocation *call, const uni_model *model,
                            const initial_value_problem *run)
{
    OWNED(uni_system) system = NULL;
    OWNED(uni_plant) plant = NULL;
    TRY_UNI(uni_system_from_model(&system, model));
    if (uni_system_delay(system, 0, NULL)) {
        OWNED(uni_model) accurate = NULL;
        size_t substeps;
        TRY(accurate_substeps(&substeps, system, uni_model_dt(model)));
        TRY_UNI(uni_model_from_system(&accurate, system, uni_model_dt(model), substeps, NULL));
        return take_steps(accurate, run);
    }
    if (uni_plant_create(&plant, system) == UNI_ERR_UNSUPPORTED)
        return integrate(call, model, run);
    TRY_UNI(uni_plant_run(plant, run->times[0], run->dt, run->steps, run->start, run->input, 0,
                          run->values));
    return true;
}

bool initial_value_solve(const initial_value_problem *run, const invocation *call,
                         const uni_model *model)
{
    if (initial_value_needs_integrator(call))
        return integrate(call, model, run);
    if (operand_is_equations(call) && !option_given(call, "method"))
        return solve_equations(call, model, run);
    if (!uni_model_order(model))
        return take_steps(model, run);
    REQUIRE(run->dt >= 0,
            "one row cannot set latent states for a run backward; fit with --order 0");
    notice("the latent states are estimated from one row; a log with --warmup sets them better");
    return run_as_log(model, run);
}

bool initial_value_add_outputs(uni_model **shown, initial_value_problem *run, invocation *call,
                               const uni_model *model)
{
    OWNED(uni_system) system = NULL;
    OWNED(uni_stepper) stepper = NULL;
    size_t lines, count = uni_model_output_count(model);
    TRY_UNI(uni_system_from_model(&system, model));
    const char **added = output_lines(&call->memory, system, &lines);
    if (lines == 0)
        return true;
    const char **names = TAKE(&call->memory, const char *, count + lines);
    for (size_t k = 0; k < count + lines; k++)
        names[k] = k < count ? uni_model_output_name(model, k) : added[k - count];
    TRY_UNI(uni_model_with_outputs(shown, model, count + lines, names));
    TRY_UNI(uni_stepper_create(&stepper, *shown));
    double *x = TAKE(&call->memory, double, uni_model_state_count(*shown));
    double *values = arena_take(&call->memory, run->steps + 1, (count + lines) * sizeof *values);
    TRY_UNI(uni_stepper_start(stepper, run->times[0], run->dt, values, run->input, x));
    for (size_t row = 0; row <= run->steps; row++) {
        memcpy(x, run->values + row * count, count * sizeof *x);
        TRY_UNI(uni_stepper_output(stepper, run->times[row], x, run->input,
                                   values + row * (count + lines)));
    }
    run->values = values;
    return true;
}
