/* The alerts of a controller's step, in words. */
#include "control/workspace.h"

#include <stdio.h>

_Static_assert(UNI_ALERT_MEASUREMENT == 1 << UNI_BAD_MEASUREMENT &&
                   UNI_ALERT_SETPOINT_OUTSIDE == 1 << UNI_SETPOINT_OUTSIDE &&
                   UNI_ALERT_UNREACHABLE == 1 << UNI_UNREACHABLE &&
                   UNI_ALERT_STATE_OUTSIDE == 1 << UNI_STATE_OUTSIDE &&
                   UNI_ALERT_LIMIT == 1 << UNI_LIMIT_BROKEN &&
                   UNI_ALERT_UNCONVERGED == 1 << UNI_UNCONVERGED &&
                   UNI_ALERT_FAILED == 1 << UNI_STEP_FAILED &&
                   UNI_ALERT_STALLED == 1 << UNI_STALLED,
               "the core's alerts are the public ones");

#define EXPLAIN(...) snprintf(controller->explanation, sizeof controller->explanation, __VA_ARGS__)

/* The channel is the row of an output or of a state. */
static void explain_limit(uni_controller *controller, uni_alert_detail detail)
{
    const uni_dynamics *dynamics = &controller->loop_model.dynamics;
    const uni_limit *limit = &controller->mpc.problem.limits[detail.channel];
    const size_t output = detail.channel - uni_first_output_row(dynamics);
    const bool above = detail.value > limit->high;
    char state[32];
    snprintf(state, sizeof state, "state %zu", detail.channel - uni_first_state_row(dynamics));
    EXPLAIN("the limit %s %s %g cannot be met: the best plan reaches %g",
            output < dynamics->outputs ? controller->model->signals.names[output] : state,
            above ? "<=" : ">=", above ? limit->high : limit->low, detail.value);
}

static void explain_output(uni_controller *controller, uni_alert alert, uni_alert_detail detail)
{
    const char *name = controller->model->signals.names[detail.channel];
    const uni_range range = controller->model->signals.ranges[detail.channel];
    if (alert == UNI_ALERT_MEASUREMENT)
        EXPLAIN("the measurement %s = %g is unusable, and the model's prediction stood in for it",
                name, detail.value);
    else if (alert == UNI_ALERT_UNREACHABLE)
        EXPLAIN("the set-point %s = %g cannot be held within the limits and beside any other "
                "set-points; the controller comes as near as it can",
                name, detail.value);
    else if (alert == UNI_ALERT_STALLED)
        EXPLAIN("the loop has stalled short of the set-point %s = %g, and no other plan that was "
                "tried is better; %s",
                name, detail.value,
                controller->tuning.iterations == 1
                    ? "the real-time mode tries few, so allow more iterations"
                    : "lengthen the horizon, widen the limits, or lower the inputs' weights");
    else
        EXPLAIN(
            "the %s %s = %g is outside the trained region, %g to %g; learn the model on a wider "
            "range",
            alert == UNI_ALERT_SETPOINT_OUTSIDE ? "set-point" : "measurement", name, detail.value,
            range.low, range.high);
}

static void explain_unconverged(uni_controller *controller)
{
    const size_t iterations = controller->mpc.planner.iterations;
    if (iterations >= controller->tuning.iterations)
        EXPLAIN("the plan had not converged after %zu iterations, and the best so far was used; "
                "allow more, or raise the move weights",
                iterations);
    else
        EXPLAIN("no step lowered the plan's cost in iteration %zu, and the best so far was used; "
                "the model may have a kink there, or grow too fast for this horizon",
                iterations);
}

const char *uni_controller_explain(uni_controller *controller, uni_alert alert)
{
    UNI_MASK_TRAPS();
    if (!controller || !(controller->mpc.alerts & alert))
        return "";
    const int kind = __builtin_ctz(controller->mpc.alerts & alert);
    if (kind == UNI_STEP_FAILED)
        return controller->failure;
    if (kind == UNI_UNCONVERGED)
        explain_unconverged(controller);
    else if (kind == UNI_LIMIT_BROKEN)
        explain_limit(controller, controller->mpc.details[kind]);
    else
        explain_output(controller, 1U << kind, controller->mpc.details[kind]);
    return controller->explanation;
}
