/* Creating a controller, and one step of its loop. */
#include "control/alerts.h"
#include "control/formulation.h"
#include "control/initial_plan.h"
#include "control/settings.h"

#include <stdio.h>

static uni_status check_request(const uni_model *model, uni_control structure, size_t horizon)
{
    UNI_REQUIRE((unsigned)structure <= UNI_CONTROL_ADAPTIVE, "%d is not a control structure",
                (int)structure);
    UNI_REQUIRE(model->signals.inputs > 0,
                "the model has no inputs, so there is nothing to control it with; learn it from "
                "equations or data that have one");
    UNI_REQUIRE(model->dt > 0, "a backward model cannot control; use the forward one");
    UNI_REQUIRE(horizon <= UNI_MAX_HORIZON, "the horizon is %zu steps; the limit is %d", horizon,
                UNI_MAX_HORIZON);
    /* The tangents of every register, at every stage, are the bulk. */
    const double size = (double)(model->states + model->signals.inputs);
    const double registers = (double)model->programs[UNI_ROLE_STEP].register_count;
    return uni_check_memory(registers * size * fmax((double)horizon, 100) * sizeof(double),
                            "the controller");
}

static uni_status take_arrays(uni_controller *controller, size_t horizon)
{
    uni_pool *pool = &controller->pool;
    const uni_dynamics *point = &controller->point;
    const size_t rows = uni_most_rows(point), size = point->states + point->inputs;
    controller->settings = UNI_TAKE(pool, uni_row_setting, rows);
    controller->reference = UNI_TAKE(pool, double, (point->outputs * horizon));
    controller->disturbances = UNI_TAKE(pool, double, (point->inputs * horizon));
    controller->applied = UNI_TAKE(pool, double, point->inputs);
    controller->measured = UNI_TAKE(pool, double, point->outputs);
    controller->setpoint = UNI_TAKE(pool, double, point->outputs);
    controller->start = UNI_TAKE(pool, double, size);
    controller->near = UNI_TAKE(pool, double, size);
    controller->weights = UNI_TAKE(pool, double, rows);
    controller->problem =
        (uni_control_problem){.horizon = horizon,
                              .start = controller->start,
                              .drift = controller->estimate.drift,
                              .bias = controller->estimate.bias,
                              .is_disturbance = UNI_TAKE(pool, bool, point->inputs),
                              .limits = UNI_TAKE(pool, uni_limit, rows),
                              .weights = UNI_TAKE(pool, double, (rows * horizon)),
                              .references = UNI_TAKE(pool, double, (rows * horizon))};
    return pool->status;
}

static uni_status create(uni_controller **controller, const uni_model *model, uni_control structure,
                         size_t horizon)
{
    UNI_TRY(check_request(model, structure, horizon));
    UNI_OWNED(uni_controller) made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    if (structure == UNI_CONTROL_ADAPTIVE) {
        UNI_TRY(uni_supervisor_init(&made->supervisor, &made->pool, model));
        model = made->supervisor.in_use;
    }
    made->structure = structure;
    made->model = model;
    uni_pool *pool = &made->pool;
    UNI_TRY(uni_dynamics_init(&made->point, pool, model, 1));
    UNI_TRY(uni_step_response_init(&made->response, pool, model, &made->point));
    UNI_TRY(uni_disturbance_observer_init(&made->estimate, pool, model, &made->point));
    UNI_TRY(take_arrays(made, horizon > 0 ? horizon : made->response.horizon));
    UNI_TRY(uni_target_init(&made->target, pool, &made->point, &made->response, &made->problem));
    UNI_TRY(uni_planner_init(&made->planner, pool, model, &made->problem, &made->point));
    made->problem.terminal = made->target.terminal;
    made->problem.centre = made->target.z;
    uni_controller_set_defaults(made);
    *controller = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_controller_create(uni_controller **controller, const uni_model *model,
                                 uni_control structure, size_t horizon)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    UNI_REQUIRE_GIVEN(model);
    return UNI_KEEPING_LAST_ERROR(create(controller, model, structure, horizon));
}

void uni_controller_free(uni_controller *controller)
{
    if (!controller)
        return;
    uni_observer_free(controller->estimate.observer);
    uni_supervisor_free(&controller->supervisor);
    uni_pool_free(&controller->pool);
    uni_release(controller);
}

size_t uni_controller_horizon(const uni_controller *controller)
{
    return controller ? controller->problem.horizon : 0;
}

size_t uni_controller_iterations(const uni_controller *controller)
{
    return controller ? controller->planner.iterations : 0;
}

uni_adapter *uni_controller_adapter(uni_controller *controller)
{
    return controller ? controller->supervisor.adapter : NULL;
}

static void start_afresh(uni_controller *controller)
{
    uni_disturbance_observer_reset(&controller->estimate);
    if (controller->structure == UNI_CONTROL_ADAPTIVE)
        uni_supervisor_restart(&controller->supervisor);
    controller->planner.warm = controller->target.found = false;
}

uni_status uni_controller_reset(uni_controller *controller, const double *u)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    UNI_REQUIRE(!u || uni_all_finite(controller->point.inputs, u),
                "the input to take over from is not finite");
    start_afresh(controller);
    controller->has_plan = false;
    controller->knows_input = u != NULL;
    if (u)
        uni_copy(controller->point.inputs, u, controller->applied);
    return UNI_OK;
}

static void assume_rest(uni_controller *controller)
{
    const uni_control_problem *problem = &controller->problem;
    for (size_t j = 0; j < controller->point.inputs; j++)
        controller->applied[j] =
            problem->is_disturbance[j]
                ? controller->disturbances[j * problem->horizon]
                : uni_clamp(0, problem->limits[j].low, problem->limits[j].high);
}

static uni_status observe(uni_controller *controller, double t)
{
    uni_disturbance_observer *estimate = &controller->estimate;
    if (controller->structure == UNI_CONTROL_ADAPTIVE)
        return uni_supervisor_update(&controller->supervisor, estimate, t, controller->measured,
                                     controller->applied);
    if (controller->structure == UNI_CONTROL_INTERNAL_MODEL)
        uni_disturbance_observer_damp(estimate, controller->spectral_radius);
    return uni_disturbance_observer_update(estimate, t, controller->measured, controller->applied);
}

static uni_status plan(uni_controller *controller, double t, const double *y)
{
    UNI_REQUIRE(y, "uni_controller_step: 'y' is NULL");
    UNI_REQUIRE(isfinite(t), "the time is %g; it must be finite", t);
    UNI_REQUIRE(controller->has_reference,
                "the controller has nothing to follow; give it a set-point or a reference first");
    uni_controller_check_measurement(controller, y);
    UNI_TRY(observe(controller, t));
    if (!controller->estimate.started)
        return UNI_OK;
    uni_controller_formulate(controller, t);
    UNI_TRY(uni_find_initial_plan(&controller->planner));
    UNI_TRY(uni_planner_improve(&controller->planner));
    controller->has_plan = controller->planner.warm = true;
    uni_controller_check_plan(controller);
    return UNI_OK;
}

/* The plan's first input or, without a plan, the last input again. */
static void apply(uni_controller *controller)
{
    const uni_control_problem *problem = &controller->problem;
    const size_t n = controller->point.states, m = controller->point.inputs;
    const double *planned = controller->planner.plan.z + 2 * n + m;
    for (size_t j = 0; j < m; j++) {
        const double last = controller->applied[j];
        const double wanted = controller->has_plan && isfinite(planned[j]) ? planned[j] : last;
        controller->applied[j] = problem->is_disturbance[j]
                                     ? controller->disturbances[j * problem->horizon]
                                     : uni_clip_input(problem, m, j, last, wanted);
    }
    controller->knows_input = true;
}

/* Moves the reference and the forecasts on by a step, holding their last values. */
static void shift_references(uni_controller *controller)
{
    const size_t outputs = controller->point.outputs, horizon = controller->problem.horizon;
    uni_copy(outputs * (horizon - 1), controller->reference + outputs, controller->reference);
    for (size_t j = 0; j < controller->point.inputs; j++) {
        double *values = controller->disturbances + j * horizon;
        uni_copy(horizon - 1, values + 1, values);
    }
}

uni_status uni_controller_step(uni_controller *controller, double t, const double *y, double *u,
                               unsigned *alerts)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    UNI_REQUIRE_GIVEN(u);
    controller->alerts = 0;
    uni_controller_resolve(controller);
    if (!controller->knows_input)
        assume_rest(controller);
    uni_planner_shift(&controller->planner);
    const uni_status status = UNI_KEEPING_LAST_ERROR(plan(controller, t, y));
    if (status != UNI_OK) {
        controller->alerts |= UNI_ALERT_FAILED;
        snprintf(controller->failure, sizeof controller->failure, "%s", uni_last_error());
        start_afresh(controller);
    }
    apply(controller);
    shift_references(controller);
    uni_copy(controller->point.inputs, controller->applied, u);
    if (alerts)
        *alerts = controller->alerts;
    return status;
}

uni_status uni_controller_latest_plan(const uni_controller *controller, double *u, double *y)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    UNI_REQUIRE(controller->has_plan, "there is no plan yet; take a step first");
    const uni_dynamics *point = &controller->point;
    const uni_control_problem *problem = &controller->problem;
    for (size_t k = 0; k < problem->horizon; k++) {
        const double *values =
            controller->planner.plan.values + k * controller->planner.qp.riccati.rows;
        for (size_t j = 0; u && j < point->inputs; j++)
            *u++ = uni_clamp(values[j], problem->limits[j].low, problem->limits[j].high);
        if (y)
            uni_copy(point->outputs, values + uni_first_output_row(point), y + k * point->outputs);
    }
    return UNI_OK;
}
