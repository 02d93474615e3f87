#include "control/core/disturbance_observer.h"

/* Without a measurement the prediction stands, and the filter is told the same. */
static bool predict_only(uni_disturbance_observer *estimate, double t, const double *applied)
{
    const uni_dynamics *dynamics = estimate->dynamics;
    double *z = estimate->z;
    uni_dynamics_step(dynamics, t - dynamics->dt, z, applied, estimate->drift, z);
    uni_dynamics_output(dynamics, t, z, estimate->bias, estimate->y);
    return estimate->filter(estimate, t, estimate->y, applied) != NULL;
}

static void predict_and_correct(uni_disturbance_observer *estimate, double t,
                                const double *observed, const double *y, const double *applied)
{
    const uni_dynamics *dynamics = estimate->dynamics;
    double *z = estimate->z;
    uni_dynamics_step(dynamics, t - dynamics->dt, z, applied, NULL, z);
    for (size_t i = 0; i < dynamics->states; i++) {
        const double correction = estimate->state_gain * (observed[i] - z[i]);
        z[i] += correction;
        estimate->drift[i] += estimate->gain * (correction - estimate->drift[i]);
    }
    uni_dynamics_output(dynamics, t, z, NULL, estimate->y);
    for (size_t i = 0; i < dynamics->outputs; i++)
        if (!isnan(y[i]))
            estimate->bias[i] +=
                estimate->gain *
                uni_nearest_turn(y[i] - estimate->y[i] - estimate->bias[i], 0, dynamics->turns[i]);
}

bool uni_disturbance_observer_update(uni_disturbance_observer *estimate, double t, const double *y,
                                     const double *applied)
{
    const uni_dynamics *dynamics = estimate->dynamics;
    bool informed = estimate->start != UNI_START_UNKNOWN;
    for (size_t i = 0; i < dynamics->outputs; i++)
        informed |= !isnan(y[i]);
    uni_copy(dynamics->inputs, applied, estimate->z + dynamics->states);
    if (!informed)
        return !estimate->started || predict_only(estimate, t, applied);

    const double *observed = estimate->filter(estimate, t, y, applied);
    if (!observed)
        return false;
    if (estimate->started)
        predict_and_correct(estimate, t, observed, y, applied);
    else
        uni_copy(dynamics->states, observed, estimate->z);
    estimate->started = true;
    estimate->start = UNI_START_UNKNOWN;
    return uni_all_finite(dynamics->states, estimate->z);
}
