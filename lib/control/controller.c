/* Creating a controller, and one step of its loop. */
#include "control/internal_model.h"
#include "control/step_response.h"

#include <stdio.h>

enum {
    DEFAULT_ITERATIONS = 50,
    LENGTHENING = 4 /* of a default horizon, at most, in the search for a better plan */
};

static const double DEFAULT_TOLERANCE = 1e-6;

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
    /* The tangents of every register, in the fewest lanes, are the bulk. */
    const double size = (double)(model->states + model->signals.inputs);
    const double registers = (double)model->programs[UNI_ROLE_STEP].register_count;
    return uni_check_memory(2 * UNI_LANE_GROUP * registers * size * sizeof(double),
                            "the controller");
}

static uni_row_setting default_row(double weight, uni_range range)
{
    const bool known = uni_range_is_known(range);
    return (uni_row_setting){.weight = weight,
                             .reference = NAN,
                             .low = known ? range.low : -INFINITY,
                             .high = known ? range.high : INFINITY};
}

static uni_status make_tuning(uni_controller *controller, size_t horizon)
{
    const uni_dynamics *dynamics = &controller->loop_model.dynamics;
    const size_t inputs = dynamics->inputs, outputs = dynamics->outputs;
    const uni_range *ranges = controller->model->signals.ranges;
    uni_pool *pool = &controller->pool;
    uni_tuning *tuning = &controller->tuning;
    UNI_TRY(uni_step_response_init(&tuning->response, pool, controller->model, dynamics));
    tuning->horizon = horizon > 0 ? horizon : tuning->response.horizon;
    tuning->longest_horizon = horizon > 0 ? horizon : LENGTHENING * tuning->horizon;
    tuning->rows = uni_most_rows(dynamics);
    tuning->bounds = 2 * tuning->rows;
    tuning->iterations = DEFAULT_ITERATIONS;
    tuning->tolerance = DEFAULT_TOLERANCE;
    tuning->terminal_multiple = 1;
    tuning->has_latent_states = uni_model_has_latent_states(controller->model);
    uni_row_setting *settings = UNI_TAKE(pool, uni_row_setting, tuning->rows);
    double *region = UNI_TAKE(pool, double, 2 * outputs);
    tuning->settings = controller->settings = settings;
    tuning->is_disturbance = controller->is_disturbance = UNI_TAKE(pool, bool, inputs);
    tuning->region = region;
    UNI_TRY(pool->status);

    for (size_t j = 0; j < inputs; j++) {
        settings[j] = default_row(0, ranges[outputs + j]);
        settings[inputs + j] = default_row(NAN, UNI_NO_RANGE);
    }
    for (size_t i = 0; i < outputs; i++) {
        const uni_row_setting output = settings[2 * inputs + i] = default_row(NAN, ranges[i]);
        region[2 * i] = output.low;
        region[2 * i + 1] = output.high;
    }
    for (size_t row = uni_first_zone_row(dynamics); row < tuning->rows; row++)
        settings[row] = default_row(0, UNI_NO_RANGE);
    return UNI_OK;
}

/* Takes two real-time steps at the nominal point, and forgets them. The first step that counts then
 * finds its code and its memory loaded, and takes no longer than the others. */
static void rehearse(uni_controller *controller, double *y)
{
    uni_mpc *mpc = &controller->mpc;
    const uni_dynamics *dynamics = mpc->problem.dynamics;
    const uni_step_response *response = &controller->tuning.response;
    double *u = y + dynamics->outputs;
    controller->tuning.iterations = 1;
    uni_dynamics_output(dynamics, response->t, response->nominal, NULL, y);
    uni_mpc_set_reference(mpc, 1, y, dynamics->outputs);
    for (int k = 0; k < 2; k++)
        (void)uni_mpc_step(mpc, response->t + k * dynamics->dt, y, u);
    controller->tuning.iterations = DEFAULT_ITERATIONS;
}

static uni_status make_core(uni_controller *controller)
{
    uni_pool *pool = &controller->pool;
    const uni_mpc_host host = {&controller->loop_model.dynamics, &controller->tuning,
                               UNI_TAKE(pool, uni_limit, controller->tuning.rows),
                               controller->loop_model.sweep, uni_loop_model_filter};
    uni_arena need = {.alignment = UNI_LANE_GROUP};
    uni_mpc_lay_out(&controller->mpc, &host, &need);
    UNI_TRY(uni_check_memory((double)need.number_count * sizeof(double), "the controller"));
    const uni_arena arena = {UNI_TAKE(pool, double, need.number_count),
                             UNI_TAKE(pool, unsigned char, need.byte_count), need.alignment, 0, 0};
    const size_t states = controller->model->states;
    if (controller->structure == UNI_CONTROL_INTERNAL_MODEL)
        controller->powers = UNI_TAKE(pool, double, 2 * states * states);
    double *signals = UNI_TAKE(pool, double, host.dynamics->outputs + host.dynamics->inputs);
    UNI_TRY(pool->status);
    uni_mpc_init(&controller->mpc, &host, arena);
    rehearse(controller, signals);
    uni_mpc_init(&controller->mpc, &host, arena);
    return UNI_OK;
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
    UNI_TRY(uni_loop_model_init(&made->loop_model, &made->pool, model));
    UNI_TRY(make_tuning(made, horizon));
    UNI_TRY(uni_loop_model_reserve(&made->loop_model, &made->pool, made->tuning.horizon));
    UNI_TRY(make_core(made));
    UNI_TRY(uni_controller_set_filter(made, uni_default_filter(&made->tuning.response, model)));
    *controller = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_controller_create(uni_controller **controller, const uni_model *model,
                                 uni_control structure, size_t horizon)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    UNI_REQUIRE_GIVEN(model);
    return UNI_KEEPING_LAST_ERROR(
        create(controller, uni_model_representative(model), structure, horizon));
}

void uni_controller_free(uni_controller *controller)
{
    if (!controller)
        return;
    uni_loop_model_free(&controller->loop_model);
    uni_supervisor_free(&controller->supervisor);
    uni_pool_free(&controller->pool);
    uni_release(controller);
}

size_t uni_controller_horizon(const uni_controller *controller)
{
    return controller ? controller->tuning.horizon : 0;
}

size_t uni_controller_iterations(const uni_controller *controller)
{
    return controller ? controller->mpc.planner.iterations : 0;
}

uni_adapter *uni_controller_adapter(uni_controller *controller)
{
    return controller ? controller->supervisor.adapter : NULL;
}

static void restart_supervisor(uni_controller *controller)
{
    if (controller->structure == UNI_CONTROL_ADAPTIVE)
        uni_supervisor_restart(&controller->supervisor);
}

uni_status uni_controller_reset(uni_controller *controller, const double *u)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    UNI_REQUIRE(!u || uni_all_finite(controller->model->signals.inputs, u),
                "the input to take over from is not finite");
    uni_mpc_reset(&controller->mpc, u);
    restart_supervisor(controller);
    return UNI_OK;
}

/* The estimate */

const double *uni_controller_state(const uni_controller *controller)
{
    return controller ? uni_disturbance_observer_state(&controller->mpc.estimate) : NULL;
}

uni_status uni_controller_set_state(uni_controller *controller, size_t states, const double *x)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    UNI_REQUIRE_GIVEN(x);
    UNI_REQUIRE(states == controller->model->states,
                "the count of states is %zu, and the controller's model has %zu", states,
                controller->model->states);
    for (size_t i = 0; i < states; i++)
        UNI_REQUIRE(isfinite(x[i]), "entry %zu of the state is %g; it must be finite", i, x[i]);
    uni_disturbance_observer_start_at(&controller->mpc.estimate, x, UNI_START_GIVEN);
    restart_supervisor(controller);
    return UNI_OK;
}

/* A step */

static bool observe(uni_controller *controller, double t)
{
    uni_mpc *mpc = &controller->mpc;
    if (controller->structure == UNI_CONTROL_ADAPTIVE)
        return uni_supervisor_update(&controller->supervisor, &mpc->estimate, t, mpc->measured,
                                     mpc->applied);
    if (controller->structure == UNI_CONTROL_INTERNAL_MODEL)
        uni_internal_model_damp(controller);
    return uni_disturbance_observer_update(&mpc->estimate, t, mpc->measured, mpc->applied);
}

static uni_status plan(uni_controller *controller, double t, const double *y)
{
    UNI_REQUIRE(y, "uni_controller_step: 'y' is NULL");
    UNI_REQUIRE(isfinite(t), "the time is %g; it must be finite", t);
    UNI_REQUIRE(controller->has_aim,
                "the controller has nothing to follow; give it a set-point, a reference, a zone or "
                "a price first");
    controller->loop_model.fault = UNI_OK;
    uni_mpc_measure(&controller->mpc, t, y);
    const uni_outcome outcome =
        observe(controller, t) ? uni_mpc_solve(&controller->mpc, t) : UNI_NO_ESTIMATE;
    if (outcome == UNI_PLANNED)
        return UNI_OK;
    UNI_TRY(controller->loop_model.fault);
    if (outcome == UNI_NO_ESTIMATE)
        return UNI_FAIL(UNI_ERR_DIVERGED, "the estimate stopped being finite at t = %g", t);
    if (outcome == UNI_NO_FINITE_PATH)
        return UNI_FAIL(UNI_ERR_DIVERGED,
                        "at t = %g the model's prediction is not finite for any input that was "
                        "tried; check the measurement, or shorten the horizon",
                        t);
    return UNI_FAIL(UNI_ERR_NUMERIC,
                    "at t = %g the model has no finite slope along the plan; keep the plant within "
                    "the model's region",
                    t);
}

uni_status uni_controller_step(uni_controller *controller, double t, const double *y, double *u,
                               unsigned *alerts)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    UNI_REQUIRE_GIVEN(u);
    uni_mpc_begin_step(&controller->mpc);
    const uni_status status = UNI_KEEPING_LAST_ERROR(plan(controller, t, y));
    if (status != UNI_OK) {
        snprintf(controller->failure, sizeof controller->failure, "%s", uni_last_error());
        restart_supervisor(controller);
    }
    uni_mpc_end_step(&controller->mpc, status != UNI_OK, u);
    if (alerts)
        *alerts = controller->mpc.alerts;
    return status;
}

uni_status uni_controller_latest_plan(const uni_controller *controller, double *u, double *y)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(controller);
    const uni_mpc *mpc = &controller->mpc;
    UNI_REQUIRE(mpc->has_plan, "there is no plan yet; take a step first");
    const uni_dynamics *dynamics = mpc->problem.dynamics;
    for (size_t k = 0; k < controller->tuning.horizon; k++) {
        const double *values = mpc->planner.plan.values + k * mpc->planner.qp.riccati.rows;
        for (size_t j = 0; u && j < dynamics->inputs; j++)
            *u++ = uni_within(&mpc->problem.limits[j], values[j]);
        if (y)
            uni_copy(dynamics->outputs, values + uni_first_output_row(dynamics),
                     y + k * dynamics->outputs);
    }
    return UNI_OK;
}
