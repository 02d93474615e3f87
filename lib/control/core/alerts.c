#include "control/core/alerts.h"

/* In scales (halves of the trained range): the excess that a soft limit allows, that which the
 * trained region allows, and the distance of a measurement that no sensor would give. */
static const double NOTABLE_EXCESS = 1e-3, NOTABLE_DISTANCE = 2e-2, ABSURD_DISTANCE = 1e4;

/* The first detail of each kind is kept. */
static void raise_alert(uni_mpc *mpc, enum uni_alert_kind kind, size_t channel, double value)
{
    if (!(mpc->alerts & 1U << kind))
        mpc->details[kind] = (uni_alert_detail){channel, value};
    mpc->alerts |= 1U << kind;
}

void uni_mpc_check_measurement(uni_mpc *mpc, const double *y)
{
    const uni_tuning *tuning = mpc->tuning;
    const size_t outputs = mpc->problem.dynamics->outputs;
    const size_t first = uni_first_output_row(mpc->problem.dynamics);
    for (size_t i = 0; i < outputs; i++) {
        const double low = tuning->region[2 * i], high = tuning->region[2 * i + 1];
        for (size_t k = 0; k < tuning->horizon; k++) {
            const double wanted = mpc->reference[k * outputs + i];
            if (wanted < low || wanted > high)
                raise_alert(mpc, UNI_SETPOINT_OUTSIDE, i, wanted);
        }
        mpc->measured[i] = NAN;
        if (tuning->settings[first + i].unmeasured)
            continue;
        const double value = uni_nearest_turn(y[i], isfinite(low + high) ? (low + high) / 2 : 0,
                                              mpc->problem.dynamics->turns[i]);
        const double distance =
            fabs(value - uni_clamp(value, low, high)) / mpc->problem.limits[first + i].scale;
        if (!(distance < ABSURD_DISTANCE)) {
            raise_alert(mpc, UNI_BAD_MEASUREMENT, i, y[i]);
            continue;
        }
        mpc->measured[i] = value;
        if (distance > NOTABLE_DISTANCE)
            raise_alert(mpc, UNI_STATE_OUTSIDE, i, y[i]);
    }
}

static void check_setpoints(uni_mpc *mpc)
{
    const uni_control_problem *problem = &mpc->problem;
    const uni_target *target = &mpc->target;
    const size_t first = uni_first_output_row(problem->dynamics);
    const bool judged = target->found && (target->settled || !problem->real_time);
    size_t furthest = 0;
    double distance = 0;
    for (size_t i = 0; mpc->steady && i < problem->dynamics->outputs; i++) {
        const uni_limit *limit = &problem->limits[first + i];
        const double wanted = mpc->reference[i];
        if (!isnan(wanted) &&
            (uni_excess(limit, wanted) != 0 || (judged && (target->limited || target->moving[i]))))
            raise_alert(mpc, UNI_UNREACHABLE, i, wanted);
        const double off = fabs(mpc->planner.plan.values[first + i] - wanted) / limit->scale;
        if (off > distance) {
            furthest = i;
            distance = off;
        }
    }
    if (mpc->search.exhausted && !(mpc->alerts & 1U << UNI_UNREACHABLE))
        raise_alert(mpc, UNI_STALLED, furthest, mpc->reference[furthest]);
}

/* Finds the worst excess over a limit that the user has set. A zone is none. */
static void check_limits(uni_mpc *mpc)
{
    const uni_control_problem *problem = &mpc->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    double worst = NOTABLE_EXCESS;
    for (size_t row = uni_first_output_row(dynamics); row < problem->rows; row++) {
        if (!mpc->tuning->settings[row].limited ||
            (row >= uni_first_zone_row(dynamics) && row < uni_first_state_row(dynamics)))
            continue;
        for (size_t k = 0; k < problem->horizon; k++) {
            const double value = mpc->planner.plan.values[k * problem->rows + row];
            const double excess =
                fabs(uni_excess(&problem->limits[row], value)) / problem->limits[row].scale;
            if (excess > worst) {
                worst = excess;
                mpc->alerts |= 1U << UNI_LIMIT_BROKEN;
                mpc->details[UNI_LIMIT_BROKEN] = (uni_alert_detail){row, value};
            }
        }
    }
}

void uni_mpc_check_plan(uni_mpc *mpc)
{
    check_setpoints(mpc);
    check_limits(mpc);
    if (!mpc->planner.converged && !mpc->problem.real_time)
        mpc->alerts |= 1U << UNI_UNCONVERGED;
}
