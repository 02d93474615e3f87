#include "truth/plant.h"

#include "base/clock.h"
#include "base/numbers.h"

#include <float.h>

enum {
    STEPS_PER_CHECK =
        48, /* the path is checked for stiffness, stalling and blow-up after so many steps */
    MOST_CHECKS = 20000,
    SLIDING_STEPS = 8192
};

/* RK45 meets its tolerance with steps that move the state by about this share of a scale. */
#define FIRST_MOVE 0.01
#define SHORTEST_FIRST_STEP 1e-6

/* With more time constants than this left in the step, Radau's method is the cheaper. */
#define STIFF_TIME_CONSTANTS 30

/* The integration stalls if it covers less than this share of the step between two checks, and is
 * not speeding up. */
#define LEAST_ADVANCE 1e-6

/* A path has blown up at this many times its scale and its start. */
#define BLOWN_UP 1e12

/* In scales per step: the steepest slope that fixed steps can follow. */
#define GENTLE_SLOPE 100

static bool is_interrupted(void *context)
{
    uni_plant *plant = context;
    plant->interrupt = plant->deadline > 0 && uni_seconds() > plant->deadline
                           ? UNI_FAIL(UNI_ERR_CANCELLED, "the time ran out")
                           : uni_team_poll(plant->team);
    return plant->interrupt != UNI_OK;
}

uni_status uni_plant_create(uni_plant **plant, const uni_system *system)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(plant);
    UNI_REQUIRE_GIVEN(system);
    UNI_TRY(uni_system_refuse_delays(system));
    UNI_OWNED(uni_plant) made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    uni_field_init(&made->field, &made->pool, system);
    uni_radau_init(&made->radau, &made->pool, &made->field);
    made->state = UNI_TAKE(&made->pool, double, made->field.states);
    made->slope = UNI_TAKE(&made->pool, double, made->field.states);
    UNI_TRY(made->pool.status);
    const uni_driver_poll poll = {is_interrupted, made};
    UNI_TRY(uni_driver_create(&made->explicit_driver, &made->field, NULL, poll));
    UNI_TRY(uni_driver_create(&made->implicit_driver, &made->field, &made->radau, poll));
    *plant = UNI_MOVE(made);
    return UNI_OK;
}

void uni_plant_free(uni_plant *plant)
{
    if (!plant)
        return;
    uni_driver_free(plant->explicit_driver);
    uni_driver_free(plant->implicit_driver);
    uni_pool_free(&plant->pool);
    uni_release(plant);
}

static void set_interval(uni_field *field, double t, double dt, const double *u,
                         const double *u_next)
{
    field->t = t;
    field->dt = dt;
    field->u = u;
    field->u_next = u_next;
}

uni_status uni_plant_derivative(uni_plant *plant, double t, const double *y, const double *u,
                                double *dydt)
{
    if (is_interrupted(plant))
        return plant->interrupt;
    set_interval(&plant->field, t, 1, u, NULL);
    return uni_field_evaluate(&plant->field, 0, y, dydt) ? UNI_OK
                                                         : uni_field_explain(&plant->field);
}

/* The largest row sum of the scaled Jacobian bounds its eigenvalues. */
static bool is_stiff(uni_plant *plant, double tau)
{
    uni_field *field = &plant->field;
    double *jacobian = plant->radau.jacobian;
    if (!uni_field_jacobian(field, tau, plant->state, plant->slope, jacobian))
        return false;
    for (size_t i = 0; i < field->states; i++) {
        double sum = 0;
        for (size_t j = 0; j < field->states; j++)
            sum += fabs(jacobian[j * field->states + i]) * field->scales[j];
        if (sum / field->scales[i] * (1 - tau) > STIFF_TIME_CONSTANTS)
            return true;
    }
    return false;
}

/* Where f jumps and both sides push towards the jump, as dry friction does, error control stalls.
 * Short fixed steps chatter across it, and follow the sliding motion to first order. */
static bool slide(uni_plant *plant, double tau)
{
    const double h = (1 - tau) / SLIDING_STEPS;
    for (int k = 0; k < SLIDING_STEPS; k++) {
        const double now = tau + k * h;
        if (!uni_field_evaluate(&plant->field, now, plant->state, plant->slope) ||
            uni_field_norm(&plant->field, plant->slope) > GENTLE_SLOPE ||
            !uni_driver_force(plant->explicit_driver, now, h, plant->state))
            return false;
    }
    return true;
}

static uni_status blow_up(const uni_plant *plant, double tau)
{
    const uni_field *field = &plant->field;
    return UNI_FAIL(UNI_ERR_DIVERGED, "the path blows up near t = %g, at %s",
                    field->t + tau * field->dt,
                    uni_field_name_point(field, plant->state, field->u));
}

/* Ends a step on which error control makes no more headway. */
static uni_status finish_stalled(uni_plant *plant, double tau)
{
    if (!plant->field.fault.seen && slide(plant, tau))
        return UNI_OK;
    UNI_TRY(plant->interrupt);
    return plant->field.fault.seen ? uni_field_explain(&plant->field) : blow_up(plant, tau);
}

/* Takes plant->state from tau = 0 to 1. */
static uni_status integrate(uni_plant *plant)
{
    uni_field *field = &plant->field;
    if (!uni_field_evaluate(field, 0, plant->state, plant->slope))
        return uni_field_explain(field);
    const double bound = BLOWN_UP * (1 + uni_field_norm(field, plant->state));
    uni_driver *driver = plant->explicit_driver;
    uni_driver_restart(driver, uni_clamp(FIRST_MOVE / uni_field_norm(field, plant->slope),
                                         SHORTEST_FIRST_STEP, 1));
    double tau = 0, previous_advance = 0;
    for (int check = 0; check < MOST_CHECKS; check++) {
        const double before = tau;
        field->fault.seen = false;
        const bool moving = uni_driver_advance(driver, STEPS_PER_CHECK, &tau, plant->state);
        UNI_TRY(plant->interrupt);
        if (uni_field_norm(field, plant->state) >= bound)
            return blow_up(plant, tau);
        if (tau >= 1)
            return UNI_OK;
        if (uni_field_is_stopped(field) ||
            !uni_field_evaluate(field, tau, plant->state, plant->slope))
            return uni_field_explain(field);

        const double advance = tau - before;
        const bool stalls = advance < LEAST_ADVANCE && advance < 2 * previous_advance;
        previous_advance = advance;
        const bool smooth_but_fast =
            !field->fault.seen && uni_field_norm(field, plant->slope) > GENTLE_SLOPE;
        if (driver == plant->explicit_driver && is_stiff(plant, tau)) {
            plant->was_stiff = true;
            driver = plant->implicit_driver;
            uni_driver_restart(driver, fmax(advance / STEPS_PER_CHECK, DBL_MIN));
        } else if (!moving || (stalls && !smooth_but_fast)) {
            return finish_stalled(plant, tau);
        }
    }
    return UNI_FAIL(UNI_ERR_DIVERGED,
                    "the step of %g from t = %g was not done after %d adaptive steps", field->dt,
                    field->t, MOST_CHECKS * STEPS_PER_CHECK);
}

static uni_status check_values(const uni_signals *signals, size_t first, size_t count,
                               const double *values)
{
    for (size_t i = 0; values && i < count; i++)
        UNI_REQUIRE(isfinite(values[i]), "%s is %g; it must be finite", signals->names[first + i],
                    values[i]);
    return UNI_OK;
}

uni_status uni_plant_step(uni_plant *plant, double t, double dt, double *y, const double *u,
                          const double *u_next)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(plant);
    UNI_REQUIRE_GIVEN(y);
    const uni_signals *signals = &plant->field.system->signals;
    UNI_REQUIRE(u || signals->inputs == 0, "the system has %zu inputs, but 'u' is NULL",
                signals->inputs);
    UNI_REQUIRE(isfinite(t) && isfinite(dt) && dt != 0,
                "the step is %g, from t = %g; both must be finite, and the step not zero", dt, t);
    UNI_TRY(check_values(signals, 0, signals->outputs, y));
    UNI_TRY(check_values(signals, signals->outputs, signals->inputs, u));
    UNI_TRY(check_values(signals, signals->outputs, signals->inputs, u_next));
    set_interval(&plant->field, t, dt, u, u_next);
    uni_copy(signals->outputs, y, plant->state);
    plant->interrupt = UNI_OK;
    UNI_TRY(integrate(plant));
    uni_copy(signals->outputs, plant->state, y);
    return UNI_OK;
}

uni_status uni_plant_run(uni_plant *plant, double t0, double dt, size_t steps, const double *y0,
                         const double *u, size_t ldu, double *path)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(plant);
    UNI_REQUIRE_GIVEN(y0);
    UNI_REQUIRE_GIVEN(path);
    const size_t states = plant->field.states, inputs = plant->field.system->signals.inputs;
    UNI_REQUIRE(ldu == 0 || ldu >= inputs, "ldu is %zu, but the system has %zu inputs", ldu,
                inputs);
    uni_copy(states, y0, path);
    uni_copy(states, y0, plant->state);
    for (size_t k = 0; k < steps; k++) {
        const uni_status status = uni_plant_step(plant, t0 + (double)k * dt, dt, plant->state,
                                                 u ? u + k * ldu : NULL, NULL);
        if (status != UNI_OK)
            return UNI_FAIL(status, "step %zu: %s", k + 1, uni_last_error());
        uni_copy(states, plant->state, path + (k + 1) * states);
    }
    return UNI_OK;
}
