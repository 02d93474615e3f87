#include "control/disturbance_observer.h"

#include "estimate/observer.h"

uni_status uni_loop_observer_create(uni_observer **observer, const uni_model *model)
{
    const double least_drift = 0.5;
    UNI_TRY(uni_observer_create(observer, model));
    if (model->uncertainty.noise && model->uncertainty.drift < least_drift)
        return uni_observer_set_drift(*observer, least_drift);
    return UNI_OK;
}

uni_status uni_loop_observer_update(uni_observer *observer, double t, const double *y,
                                    const double *applied)
{
    const double most_jitter = 0.25, dt = observer->model->dt;
    const double steps = (t - observer->t) / dt;
    if (observer->started && round(steps) >= 1 && fabs(steps - round(steps)) <= most_jitter)
        observer->t = t - round(steps) * dt;
    return uni_observer_update_held(observer, t, y, applied);
}

uni_status uni_disturbance_observer_init(uni_disturbance_observer *estimate, uni_pool *pool,
                                         const uni_model *model, uni_dynamics *point)
{
    *estimate =
        (uni_disturbance_observer){.point = point,
                                   .state_gain = 1,
                                   .z = UNI_TAKE(pool, double, point->states + point->inputs),
                                   .drift = UNI_TAKE(pool, double, point->states),
                                   .bias = UNI_TAKE(pool, double, point->outputs),
                                   .y = UNI_TAKE(pool, double, point->outputs)};
    UNI_TRY(pool->status);
    return uni_loop_observer_create(&estimate->observer, model);
}

void uni_disturbance_observer_reset(uni_disturbance_observer *estimate)
{
    estimate->started = false;
    uni_observer_reset(estimate->observer);
    uni_disturbance_observer_clear(estimate);
}

void uni_disturbance_observer_clear(uni_disturbance_observer *estimate)
{
    uni_fill(estimate->point->states, 0, estimate->drift);
    uni_fill(estimate->point->outputs, 0, estimate->bias);
}

/* A state gain g shrinks every mode by 1 - g. Twice the least that would do keeps the correction
 * and the disturbance filter, which act in series, from ringing together. */
void uni_disturbance_observer_damp(uni_disturbance_observer *estimate, double spectral_radius)
{
    const double pole = 1 - estimate->gain;
    estimate->state_gain = spectral_radius > pole ? fmin(2 * (1 - pole / spectral_radius), 1) : 0;
}

/* Without a measurement the prediction stands, and the observer is told the same. */
static uni_status predict_only(uni_disturbance_observer *estimate, double t, const double *applied)
{
    uni_dynamics *point = estimate->point;
    double *z = estimate->z;
    UNI_TRY(uni_dynamics_step(point, t - point->dt, z, applied, estimate->drift, z));
    UNI_TRY(uni_dynamics_output(point, t, z, estimate->bias, estimate->y));
    return uni_loop_observer_update(estimate->observer, t, estimate->y, applied);
}

static uni_status predict_and_correct(uni_disturbance_observer *estimate, double t, const double *y,
                                      const double *applied)
{
    uni_dynamics *point = estimate->point;
    const double *observed = uni_observer_state(estimate->observer);
    double *z = estimate->z;
    UNI_TRY(uni_dynamics_step(point, t - point->dt, z, applied, NULL, z));
    for (size_t i = 0; i < point->states; i++) {
        const double correction = estimate->state_gain * (observed[i] - z[i]);
        z[i] += correction;
        estimate->drift[i] += estimate->gain * (correction - estimate->drift[i]);
    }
    UNI_TRY(uni_dynamics_output(point, t, z, NULL, estimate->y));
    for (size_t i = 0; i < point->outputs; i++)
        if (!isnan(y[i]))
            estimate->bias[i] += estimate->gain * (y[i] - estimate->y[i] - estimate->bias[i]);
    return UNI_OK;
}

uni_status uni_disturbance_observer_update(uni_disturbance_observer *estimate, double t,
                                           const double *y, const double *applied)
{
    const uni_dynamics *point = estimate->point;
    bool measured = false;
    for (size_t i = 0; i < point->outputs; i++)
        measured |= !isnan(y[i]);
    uni_copy(point->inputs, applied, estimate->z + point->states);
    if (!measured)
        return estimate->started ? predict_only(estimate, t, applied) : UNI_OK;

    UNI_TRY(uni_loop_observer_update(estimate->observer, t, y, applied));
    if (estimate->started)
        return predict_and_correct(estimate, t, y, applied);
    uni_copy(point->states, uni_observer_state(estimate->observer), estimate->z);
    estimate->started = true;
    return UNI_OK;
}
