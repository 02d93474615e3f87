#include "control/alerts.h"

#include <stdio.h>

/* In scales (halves of the trained range): the excess that a soft limit allows, that which the
 * trained region allows, and the distance of a measurement that no sensor would give. */
static const double NOTABLE_EXCESS = 1e-3, NOTABLE_DISTANCE = 2e-2, ABSURD_DISTANCE = 1e4;

static uni_alert_detail *detail_of(uni_controller *controller, uni_alert alert)
{
    return &controller->details[__builtin_ctz(alert)];
}

/* The first detail of each kind is kept. */
static void raise_alert(uni_controller *controller, uni_alert alert, size_t channel, double value)
{
    if (!(controller->alerts & alert))
        *detail_of(controller, alert) = (uni_alert_detail){channel, value};
    controller->alerts |= alert;
}

/* How far a value lies outside an output's trained range, in scales. */
static double distance_outside(const uni_controller *controller, size_t output, double value)
{
    const uni_range range = controller->model->signals.ranges[output];
    if (!uni_range_is_known(range))
        return 0;
    return fabs(value - uni_clamp(value, range.low, range.high)) / uni_scale_of(range);
}

void uni_controller_check_measurement(uni_controller *controller, const double *y)
{
    const size_t outputs = controller->point.outputs;
    for (size_t i = 0; i < outputs; i++) {
        const double distance = distance_outside(controller, i, y[i]);
        const bool usable = isfinite(y[i]) && distance < ABSURD_DISTANCE;
        controller->measured[i] = usable ? y[i] : NAN;
        if (!usable)
            raise_alert(controller, UNI_ALERT_MEASUREMENT, i, y[i]);
        else if (distance > NOTABLE_DISTANCE)
            raise_alert(controller, UNI_ALERT_STATE_OUTSIDE, i, y[i]);

        const uni_range range = controller->model->signals.ranges[i];
        for (size_t k = 0; uni_range_is_known(range) && k < controller->problem.horizon; k++) {
            const double wanted = controller->reference[k * outputs + i];
            if (wanted < range.low || wanted > range.high)
                raise_alert(controller, UNI_ALERT_SETPOINT_OUTSIDE, i, wanted);
        }
    }
}

static void check_target(uni_controller *controller)
{
    const uni_target *target = &controller->target;
    const uni_limit *limits = controller->problem.limits + uni_first_output_row(&controller->point);
    for (size_t i = 0; controller->steady && i < controller->point.outputs; i++) {
        const double wanted = controller->reference[i];
        if (!isnan(wanted) && (uni_excess(&limits[i], wanted) != 0 ||
                               (target->found && (target->limited || target->moving[i]))))
            raise_alert(controller, UNI_ALERT_UNREACHABLE, i, wanted);
    }
}

/* Finds the worst excess over a limit that the user has set. */
static void check_limits(uni_controller *controller)
{
    const uni_control_problem *problem = &controller->problem;
    const size_t first = uni_first_output_row(&controller->point);
    double worst = NOTABLE_EXCESS;
    for (size_t row = first; row < problem->rows; row++)
        for (size_t k = 0; controller->settings[row].limited && k < problem->horizon; k++) {
            const double value = controller->planner.plan.values[k * problem->rows + row];
            const double excess =
                fabs(uni_excess(&problem->limits[row], value)) / problem->limits[row].scale;
            if (excess > worst) {
                worst = excess;
                controller->alerts |= UNI_ALERT_LIMIT;
                *detail_of(controller, UNI_ALERT_LIMIT) = (uni_alert_detail){row - first, value};
            }
        }
}

void uni_controller_check_plan(uni_controller *controller)
{
    check_target(controller);
    check_limits(controller);
    if (!controller->planner.converged && controller->problem.iterations > 1)
        controller->alerts |= UNI_ALERT_UNCONVERGED;
}

#define EXPLAIN(...) snprintf(controller->explanation, sizeof controller->explanation, __VA_ARGS__)

/* Channels past the outputs are entries of the state. */
static void explain_limit(uni_controller *controller, uni_alert_detail detail)
{
    const uni_dynamics *point = &controller->point;
    const uni_limit *limit =
        &controller->problem.limits[uni_first_output_row(point) + detail.channel];
    const bool above = detail.value > limit->high;
    char state[32];
    snprintf(state, sizeof state, "state %zu", detail.channel - point->outputs);
    EXPLAIN("the limit %s %s %g cannot be met: the best plan reaches %g",
            detail.channel < point->outputs ? controller->model->signals.names[detail.channel]
                                            : state,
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
    else
        EXPLAIN(
            "the %s %s = %g is outside the trained region, %g to %g; learn the model on a wider "
            "range",
            alert == UNI_ALERT_SETPOINT_OUTSIDE ? "set-point" : "measurement", name, detail.value,
            range.low, range.high);
}

const char *uni_controller_explain(uni_controller *controller, uni_alert alert)
{
    UNI_MASK_TRAPS();
    if (!controller || !(controller->alerts & alert))
        return "";
    alert = 1U << __builtin_ctz(controller->alerts & alert);
    if (alert == UNI_ALERT_FAILED)
        return controller->failure;
    if (alert == UNI_ALERT_UNCONVERGED)
        EXPLAIN(
            "the plan had not converged after %zu iterations, and the best so far was used; allow "
            "more, or raise the move weights",
            controller->planner.iterations);
    else if (alert == UNI_ALERT_LIMIT)
        explain_limit(controller, *detail_of(controller, alert));
    else
        explain_output(controller, alert, *detail_of(controller, alert));
    return controller->explanation;
}
